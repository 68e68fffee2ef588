/** What a certificate's issuer is, what a server sends, and what its clients trust. */
import { X509Certificate } from "crypto";
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Generations, Hcl, Props } from "../../../public";
import { IssuerPem } from "../certificate-issuer";
import { RotatingCertificateProps } from "../certificate-props";

const CERTIFICATE = "-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----";

/** The certificates in some PEM text, in one spelling. Nothing else gets through, such as a key in the same file. */
function certificatesIn(pem: string): string {
  const found = Hcl.of`regexall(${CERTIFICATE}, replace(${pem}, ${"\r"}, ""))`;
  return Hcl.of`nonsensitive(sensitive(join("", formatlist(${"%s\n"}, ${found}))))`;
}

/** The issuer's certificates and key, checked. Undefined for a self-signed certificate. */
export function issuerOf(scope: Construct, { issuer, strategy }: RotatingCertificateProps): IssuerPem | undefined {
  if (issuer === undefined) {
    return undefined;
  }
  if (!issuer?.pem) {
    const fix = "use CertificateIssuer.fromPem(), or asIssuer() of a RotatingCertificate";
    throw Props.error(scope, "issuer", "is not a CertificateIssuer", fix);
  }
  if (issuer.rotating) {
    if (strategy?.activateAfter) {
      const problem = "with activateAfter, the certificate would stay in use after its rotating CA was withdrawn";
      throw Props.error(scope, "strategy", problem, "set activateAfter on the CA, which is what clients trust");
    }
    return issuer.pem;
  }
  const { certificatePem, privateKey, rootPem } = issuer.pem;
  requireCa(scope, "issuer.certificatePem", certificatePem);
  if (rootPem !== undefined) {
    requireCa(scope, "issuer.rootPem", rootPem);
  }
  Props.requireSecret(scope, "issuer.privateKey", privateKey);
  if (privateKey.ephemeralVersion !== undefined) {
    const problem = "is ephemeral, and the tls provider has no write-only argument for it";
    throw Props.error(scope, "issuer.privateKey", problem, "pass a sensitive variable, which state will hold");
  }
  return { certificatePem: certificatesIn(certificatePem), privateKey, rootPem: rootPem && certificatesIn(rootPem) };
}

/** The message never shows the text, which may be a key that was passed by mistake. */
function requireCa(scope: Construct, prop: string, pem: string): void {
  if (Hcl.isToken(pem)) {
    return;
  }
  if (/PRIVATE KEY/.test(pem)) {
    throw Props.error(scope, prop, "holds a private key", "pass the certificate alone");
  }
  let isCa: boolean;
  try {
    isCa = new X509Certificate(pem).ca;
  } catch {
    throw Props.error(scope, prop, "is not a certificate", "pass the PEM text itself, not the name of a file");
  }
  if (!isCa) {
    throw Props.error(scope, prop, "is not the certificate of a CA", "pass one that may sign certificates");
  }
}

/** The certificate, followed by those of its issuer unless clients trust them directly. */
export function chainOf(certificate: TerraformResource, issuer?: IssuerPem): string {
  const own = certificate.getStringAttribute("cert_pem");
  if (issuer?.rootPem === undefined) {
    return own;
  }
  const signer = certificatesIn(certificate.getStringAttribute("ca_cert_pem"));
  return Hcl.of`join("", [${own}, strcontains(${issuer.rootPem}, ${signer}) ? "" : ${signer}])`;
}

/** The certificates that a client needs to accept every live generation. */
export function trustedOf(certificate: TerraformResource, issuer?: IssuerPem, generations?: Generations): string {
  if (issuer?.rootPem !== undefined) {
    return issuer.rootPem;
  }
  // From state and not from the props, since an older generation keeps the CA that signed it.
  const anchor = issuer
    ? certificatesIn(certificate.getStringAttribute("ca_cert_pem"))
    : certificate.getStringAttribute("cert_pem");
  return generations ? Hcl.of`join("", distinct(${generations.all(anchor)}))` : anchor;
}
