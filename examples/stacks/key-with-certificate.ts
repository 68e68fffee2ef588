/** A credential of two resources: a key that rotates each year, and a certificate that is renewed in between. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformStack } from "cdktf";
import {
  CredentialBase,
  Delivery,
  Duration,
  RawProvider,
  RawResource,
  Rotation,
  RotationProps,
  RotationSchedule,
  SecretValue,
  Workload,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export interface KeyWithCertificateProps extends RotationProps {
  readonly dnsName: string;
}

/** Its fields are those of a Kubernetes TLS Secret. */
export class KeyWithCertificate extends CredentialBase {
  constructor(scope: Construct, id: string, props: KeyWithCertificateProps) {
    super(scope, id);
    const key = new RawResource(this, "Key", {
      type: "tls_private_key",
      body: { algorithm: "ECDSA", ecdsa_curve: "P256" },
    });
    const privateKey = key.getStringAttribute("private_key_pem");
    const certificate = new RawResource(this, "Certificate", {
      type: "tls_self_signed_cert",
      body: {
        private_key_pem: privateKey,
        dns_names: [props.dnsName],
        allowed_uses: ["digital_signature", "server_auth"],
        validity_period_hours: 90 * 24,
        early_renewal_hours: 30 * 24,
      },
    });
    this.issue({
      resource: key,
      parts: [certificate],
      rotation: new Rotation(this, "Rotation", props),
      replace: true,
      secrets: { "tls.key": SecretValue.fromToken(privateKey) },
      attributes: { "tls.crt": certificate.getStringAttribute("cert_pem") },
    });
  }
}

export default class Certificate extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, "kubernetes");
    new RawProvider(this, "tls", { name: "tls", source: "hashicorp/tls", version: "~> 4.3", settings: {} });

    const schedule = new RotationSchedule(this, "Yearly", { every: Duration.days(365) });
    new KeyWithCertificate(this, "Api", { dnsName: "api.internal", schedule }).deliverTo(
      Delivery.kubernetesSecret({
        namespace: "shop",
        name: "api-tls",
        type: "kubernetes.io/tls",
        restart: [Workload.deployment("api")],
      }),
    );
  }
}
