/** The resources that certify a key. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { algorithmOf } from "./private-key";
import { CertificateNames } from "../../../kit";
import { Adopt, Duration, Hcl, LifecycleCondition, Props, RawResource, Resources } from "../../../public";
import { IssuerPem } from "../certificate-issuer";
import { RotatingCertificateProps } from "../certificate-props";

interface Order {
  readonly key: TerraformResource;
  readonly names: CertificateNames;
  readonly validity: Duration;
  readonly issuer?: IssuerPem;
}

/**
 * Returns the certificate, and then its request if it has one.
 *
 * Each is replaced when the key is. Its other arguments are ignored, or an edit would replace the older generations and
 * an adopted certificate. The provider still replaces one that has expired, for the same key.
 */
export function certify(scope: Construct, props: RotatingCertificateProps, order: Order): TerraformResource[] {
  const { key, names, validity, issuer } = order;
  const create = (id: string, type: string, follows: object, ignored: object): TerraformResource => {
    const resource = new RawResource(scope, id, { type, body: { ...follows, ...ignored }, provider: props.provider });
    Resources.amend(resource, { ignoreChanges: Object.keys(ignored) });
    return resource;
  };
  const ofKey = { private_key_pem: key.getStringAttribute("private_key_pem") };
  const subject = {
    subject: [{ common_name: names.commonName }],
    dns_names: names.dnsNames,
    ip_addresses: names.ipAddresses,
    uris: undefined,
  };
  const terms = {
    validity_period_hours: validity.toHours(),
    early_renewal_hours: undefined,
    allowed_uses: usesOf(scope, props),
    is_ca_certificate: props.isCa ?? false,
    // All generations have one subject, so a client tells them apart by these ids.
    set_subject_key_id: true,
  };
  if (!issuer) {
    const ignored = { ...subject, ...terms, set_authority_key_id: true };
    return adopted(scope, props, create("Certificate", "tls_self_signed_cert", ofKey, ignored));
  }
  const request = create("Request", "tls_cert_request", ofKey, subject);
  const ofRequest = { cert_request_pem: request.getStringAttribute("cert_request_pem") };
  const signer = { ca_cert_pem: issuer.certificatePem, ca_private_key_pem: issuer.privateKey.unsafeUnwrap() };
  const certificate = create("Certificate", "tls_locally_signed_cert", ofRequest, { ...signer, ...terms });
  Resources.amend(certificate, { precondition: readableKey(scope, signer.ca_private_key_pem) });
  return adopted(scope, props, certificate, request);
}

/** The provider would find out only in the apply that rotates, which may be months after the key was set. */
function readableKey(scope: Construct, key: string): LifecycleCondition {
  const label = Hcl.of`regex("-----BEGIN ([^-]+)-----", ${key})[0]`;
  const isKey = Hcl.of`try(contains(["PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY"], ${label}), false)`;
  const valid = Hcl.of`(${isKey} && !strcontains(${key}, "4,ENCRYPTED"))`;
  const problem = "does not start with a private key in PEM that has no passphrase";
  return Props.condition(
    scope,
    "issuer.privateKey",
    valid,
    problem,
    "pass the output of: openssl pkey -in <the key's file>",
  );
}

function usesOf(scope: Construct, props: RotatingCertificateProps): string[] {
  const ofRsa = algorithmOf(scope, props).startsWith("RSA") ? ["key_encipherment"] : [];
  return [
    "digital_signature",
    ...(props.isCa ? ["cert_signing", "crl_signing"] : [...ofRsa, "server_auth", "client_auth"]),
  ];
}

function adopted(
  scope: Construct,
  { adopt }: RotatingCertificateProps,
  ...parts: TerraformResource[]
): TerraformResource[] {
  const [certificate, request] = parts;
  const { certificateAddress, requestAddress } = adopt ?? {};
  if (request && certificateAddress !== undefined && requestAddress === undefined) {
    const fix = "give the address of the certificate's tls_cert_request";
    throw Props.error(
      scope,
      "adopt.requestAddress",
      "is missing, and a new request would replace the certificate",
      fix,
    );
  }
  if (!request && requestAddress !== undefined) {
    throw Props.error(
      scope,
      "adopt.requestAddress",
      "a self-signed certificate has no request",
      "remove it, or set issuer",
    );
  }
  for (const [prop, address, resource] of [
    ["certificateAddress", certificateAddress, certificate],
    ["requestAddress", requestAddress, request],
  ] as const) {
    if (address !== undefined) {
      const type = resource.terraformResourceType;
      Props.requireWrittenOut(scope, { [`adopt.${prop}`]: address });
      Props.requireMatch(scope, `adopt.${prop}`, address, new RegExp(`(^|\\.)${type}\\.`), `the address of a ${type}`);
      Adopt.resource(resource, resource, { address });
    }
  }
  return parts;
}
