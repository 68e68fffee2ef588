/** A webhook secret, a JWT signing key, and a certificate from a private CA that rotates too. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformOutput, TerraformStack } from "cdktf";
import {
  Delivery,
  Duration,
  RotatingCertificate,
  RotatingSecret,
  RotatingSigningKey,
  RotationSchedule,
  RotationStrategy,
  Workload,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class KeysAndCertificates extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, "kubernetes");
    const schedule = new RotationSchedule(this, "Monthly", { every: Duration.days(30) });
    // Those who verify learn each new value two days before it is used, and accept the old one for a week after.
    const strategy = RotationStrategy.keepPrevious({ duration: Duration.days(7), activateAfter: Duration.days(2) });
    const toApi = (name: string) =>
      Delivery.kubernetesSecret({ namespace: "shop", name, restart: [Workload.deployment("api")] });

    new RotatingSecret(this, "Webhook", { schedule, strategy }).deliverTo(toApi("webhook"));

    const key = new RotatingSigningKey(this, "Jwt", { schedule, strategy });
    key.deliverTo(toApi("jwt"));
    new TerraformOutput(this, "jwt_public_keys", { value: key.publicField("public_keys") });

    const yearly = new RotationSchedule(this, "Yearly", { every: Duration.days(365) });
    const ca = new RotatingCertificate(this, "Ca", { schedule: yearly, strategy, isCa: true, commonName: "Shop CA" });
    ca.deliverTo(Delivery.kubernetesSecret({ namespace: "clients", name: "shop-ca", keys: { "ca.crt": "ca.crt" } }));

    const api = new RotatingCertificate(this, "Api", { schedule, dnsNames: ["api.internal"], issuer: ca.asIssuer() });
    api.deliverTo(toApi("api-tls"));
  }
}
