import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { CertificateIssuer } from "./certificate-issuer";
import { RotatingCertificateProps } from "./certificate-props";
import { certify } from "./private/certificate";
import { privateKey } from "./private/private-key";
import { requireStrategy } from "./private/strategy";
import { chainOf, issuerOf, trustedOf } from "./private/trust";
import { nextValidity, validityOf } from "./private/validity";
import { certificateNames, Ids } from "../../kit";
import { CredentialBase, CredentialFormat, Expiry, Hcl, IDelivery, Props, Rotation, SecretValue } from "../../public";

/**
 * An X.509 certificate and its key, both new with each rotation. State holds the key.
 *
 * Its fields are `tls.crt`, `tls.key` and `ca.crt`, so a Kubernetes Secret gets the type `kubernetes.io/tls`. Its
 * `resource` is the key.
 */
export class RotatingCertificate extends CredentialBase {
  /** The raw `tls_self_signed_cert` or `tls_locally_signed_cert`. */
  public readonly certificateResource: TerraformResource;

  /** The field `tls.crt`: the current certificate as PEM, followed by any intermediates. It is not sensitive. */
  public readonly certificatePem: string;

  /** The field `ca.crt`: the certificates that clients should trust, as PEM. It is not sensitive. */
  public readonly trustedPem: string;

  /** The field `tls.key`: the current private key, as PKCS #8 PEM. */
  public readonly privateKey: SecretValue;

  /** When the current certificate expires, in RFC 3339. */
  public readonly expiresAt: string;

  private readonly rotation: Rotation;
  private readonly isCa: boolean;
  private readonly issuer?: CertificateIssuer;

  constructor(scope: Construct, id: string, props: RotatingCertificateProps = {}) {
    super(scope, id);
    if ((props as { passwordStore?: unknown }).passwordStore !== undefined) {
      const problem = "the tls provider saves in state every key that it certifies, as it has no write-only argument";
      throw Props.error(this, "passwordStore", problem, "remove it, and protect the state");
    }
    Props.requireWrittenOut(this, { isCa: props.isCa });
    this.isCa = props.isCa ?? false;
    this.issuer = props.issuer;
    const names = certificateNames(this, props);
    const longest = validityOf(this, props);
    const issuer = issuerOf(this, props);
    if (!issuer) {
      requireStrategy(this, props, "fail the handshakes of every client that trusts the old certificate");
    }

    const rotation = (this.rotation = new Rotation(this, Ids.rotation, props));
    rotation.addTrigger("names", Hcl.of`jsonencode(${names})`, "names changed");
    rotation.addTrigger("validity", Hcl.of`tostring(${longest.toHours()})`, "validity changed");
    rotation.addTrigger("isCa", this.isCa ? "true" : undefined, "isCa changed");
    const signer = this.issuer?.rotating?.ownPem ?? issuer?.certificatePem;
    rotation.addTrigger("signer", signer && Hcl.of`sha256(${signer})`, "the CA's certificate changed");
    rotation.addExclusiveTrigger("issuer", issuer && "true");

    const { resource: key, replace, secret } = privateKey(this, rotation, props);
    const validity = nextValidity(props, longest);
    const expiry = { noun: "certificate", validity, acceptExpiry: props.acceptExpiry };
    Expiry.requireLongEnough(this, props, { ...expiry, resource: key });
    const parts = certify(this, props, { key, names, validity, issuer });
    const [certificate] = parts;
    this.certificateResource = certificate;
    this.certificatePem = chainOf(certificate, issuer);
    this.trustedPem = trustedOf(certificate, issuer, rotation.generations);
    this.expiresAt = certificate.getStringAttribute("validity_end_time");
    const applied = this.issue({
      resource: key,
      replace,
      parts,
      rotation,
      format: CredentialFormat.TLS,
      secrets: { "tls.key": secret },
    });
    Expiry.watch(this, props, { ...expiry, rotation, gate: applied.resource, expiresAt: this.expiresAt });
    // These two are not passed to `issue`. They can change with the CA while the credential, and so its version, stays
    // the same.
    this.addField("tls.crt", SecretValue.fromToken(this.certificatePem));
    this.addField("ca.crt", SecretValue.fromToken(this.trustedPem));
    this.privateKey = this.fields["tls.key"];
  }

  /** This CA as the `issuer` of other certificates. They are issued anew whenever it is, and share its `ca.crt`. */
  public asIssuer(): CertificateIssuer {
    if (!this.isCa) {
      throw Props.error(this, "asIssuer", "this certificate cannot sign others", "set isCa: true");
    }
    const pem = { certificatePem: this.certificatePem, privateKey: this.privateKey, rootPem: this.trustedPem };
    return CertificateIssuer.fromRotating(pem, {
      ownPem: this.certificateResource.getStringAttribute("cert_pem"),
      waitFor: (holder) => {
        this.rotation.waitFor(holder);
        this.issuer?.rotating?.waitFor(holder);
      },
    });
  }

  /**
   * Keeps a copy of the live certificate somewhere. Adding or removing a delivery issues no new certificate.
   *
   * @returns the resource that holds the copy
   */
  public deliverTo(delivery: IDelivery): TerraformResource {
    const holder = super.deliverTo(delivery);
    // The copy also holds a rotating CA's certificates, so that CA's waits count from when it was written.
    this.issuer?.rotating?.waitFor(holder);
    return holder;
  }
}
