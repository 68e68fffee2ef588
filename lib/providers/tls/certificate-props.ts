import { CertificateIssuer } from "./certificate-issuer";
import { KeyAlgorithm } from "./key-algorithm";
import { Duration, ExpiryOptions, ResourceOptions, RotationProps } from "../../public";

/** The addresses in this stack's state of a live key and its certificate. Remove their old definitions. */
export interface CertificateAdoption {
  /** The address of the `tls_private_key`. */
  readonly address: string;

  /**
   * The address of the `tls_self_signed_cert`, or with an `issuer` of the `tls_locally_signed_cert`.
   *
   * @default - the first apply issues a new certificate for the live key
   */
  readonly certificateAddress?: string;

  /**
   * The address of the `tls_cert_request`. A `tls_locally_signed_cert` needs it.
   *
   * @default - there is none
   */
  readonly requestAddress?: string;
}

/** The props of `RotatingCertificate`. It takes no `passwordStore`: the tls provider saves every key that it certifies. */
export interface RotatingCertificateProps extends RotationProps, ExpiryOptions, ResourceOptions {
  /**
   * The host names, such as `api.internal` or `*.api.internal`. Changing them issues a new certificate; their order and
   * letter case do not count.
   *
   * @default - none
   */
  readonly dnsNames?: string[];

  /**
   * The IPv4 and IPv6 addresses. Changing them issues a new certificate; their order and letter case do not count.
   *
   * @default - none
   */
  readonly ipAddresses?: string[];

  /**
   * The subject's common name, of up to 64 characters. Changing it issues a new certificate.
   *
   * @default - the first of `dnsNames` in alphabetical order, or else of `ipAddresses`
   */
  readonly commonName?: string;

  /**
   * How long each certificate is valid, in whole hours. It must be longer than the schedule's period, `activateAfter`
   * and the overlap together. Changing it issues a new certificate.
   *
   * @default - 398 days, or 3650 days for a CA. A certificate that a CA signs cannot be withdrawn, so it gets only the
   * time for which it is in use and half as much again, with at least 7 days to spare
   */
  readonly validity?: Duration;

  /**
   * The kind of key. Changing it issues a new certificate.
   *
   * @default KeyAlgorithm.ECDSA_P256
   */
  readonly algorithm?: KeyAlgorithm;

  /**
   * The CA that signs. Whenever its certificate changes, a new certificate is issued.
   *
   * Adding or removing it issues one too, and under `keepPrevious` needs `revoke`.
   *
   * @default - the certificate is self-signed
   */
  readonly issuer?: CertificateIssuer;

  /**
   * Whether the certificate signs others, through `asIssuer`. Changing it issues a new certificate.
   *
   * @default - it identifies a TLS server or client
   */
  readonly isCa?: boolean;

  /**
   * A live key and certificate to take over. They stay until the next rotation, whatever their names and validity.
   * Removing the prop after that apply issues no new certificate.
   *
   * @default - the first apply creates both
   */
  readonly adopt?: CertificateAdoption;
}
