import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { answerAt } from "./private/engine";
import { Role } from "./private/role";
import { certificateNames, Ids, refuseSecretImport, shortValidity } from "../../kit";
import {
  Adopt,
  Adoption,
  CredentialBase,
  CredentialFormat,
  Duration,
  Expiry,
  ExpiryOptions,
  Hcl,
  Props,
  RawResource,
  ResourceOptions,
  Resources,
  Rotation,
  RotationProps,
  SecretValue,
} from "../../public";

/** The props of `RotatingVaultCertificate`. Changing the role, a name or `validity` issues a new certificate. */
export interface RotatingVaultCertificateProps extends RotationProps, ExpiryOptions, ResourceOptions {
  /** The role of the PKI engine. It decides the issuer, the kind of key, and which names are allowed. */
  readonly roleName: string;

  /**
   * Where the PKI engine is mounted.
   *
   * @default "pki"
   */
  readonly mount?: string;

  /**
   * The host names, such as `api.internal`. Their order and letter case do not count.
   *
   * @default - none
   */
  readonly dnsNames?: string[];

  /**
   * The IPv4 and IPv6 addresses.
   *
   * @default - none
   */
  readonly ipAddresses?: string[];

  /**
   * The subject's common name.
   *
   * @default - the first of `dnsNames` in alphabetical order, or else of `ipAddresses`
   */
  readonly commonName?: string;

  /**
   * How long each certificate is valid, in whole hours. Vault shortens it to the role's `max_ttl`.
   *
   * @default - the time for which it is in use and half as much again, with at least 7 days to spare; at most 398 days
   */
  readonly validity?: Duration;

  /**
   * A live `vault_pki_secret_backend_cert` to take over by its address. It stays until the next rotation, and is revoked then.
   *
   * @default - a new certificate is issued
   */
  readonly adopt?: Adoption;
}

/** Each of these would replace an adopted certificate or an older generation, or plan an update that does nothing. */
const SET_AT_ISSUE = [
  ...["backend", "name", "common_name", "alt_names", "ip_sans", "uri_sans", "other_sans", "user_ids", "issuer_ref"],
  ...["ttl", "not_after", "format", "private_key_format", "exclude_cn_from_sans", "remove_roots_from_chain"],
];

/**
 * A certificate and its key from Vault's PKI engine, both new with each rotation. A certificate is revoked when it ends.
 * Needs the vault provider, 5.8 or newer.
 *
 * Its fields are `tls.crt`, `tls.key` and `ca.crt`, as those of `RotatingCertificate` are. State holds the key.
 */
export class RotatingVaultCertificate extends CredentialBase {
  /** The field `tls.crt`: the current certificate as PEM, followed by any intermediates. It is not sensitive. */
  public readonly certificatePem: string;

  /** The field `ca.crt`: the top of the issuer's chain for each live certificate, as PEM. It is not sensitive. */
  public readonly trustedPem: string;

  /** The field `tls.key`: the current private key, as PKCS #8 PEM. */
  public readonly privateKey: SecretValue;

  /** When the current certificate expires, in RFC 3339. */
  public readonly expiresAt: string;

  constructor(scope: Construct, id: string, props: RotatingVaultCertificateProps) {
    super(scope, id);
    const { acceptExpiry, validity = shortValidity(props, Duration.days(398)) } = props;
    const names = certificateNames(this, props);
    const limits = { min: Duration.hours(1), max: Duration.days(36500), step: "hours" };
    Props.requireDuration(this, "validity", validity, limits);
    refuseSecretImport(this, props.adopt, "Vault does not keep a certificate's key", "revoke the old certificate");
    const rotation = new Rotation(this, Ids.rotation, props);
    const role = new Role(this, rotation, "pki", props);
    rotation.addTrigger("role", `${role.mount}/${role.name}`, "roleName or mount changed");
    rotation.addTrigger("names", Hcl.of`jsonencode(${names})`, "names changed");
    rotation.addTrigger("validity", props.validity && Hcl.of`tostring(${validity.toHours()})`, "validity changed");

    const resource = new RawResource(this, "Resource", {
      ...Props.metaArguments(this, props),
      type: "vault_pki_secret_backend_cert",
      body: {
        backend: role.mount,
        name: role.name,
        common_name: names.commonName,
        alt_names: names.dnsNames,
        ip_sans: names.ipAddresses,
        ttl: Hcl.of`format("%dh", ${validity.toHours()})`,
        private_key_format: "pkcs8",
        // Unlike `revoke`, this needs no right to revoke the certificates of others.
        revoke_with_key: true,
      },
    });
    Resources.amend(resource, { ignoreChanges: SET_AT_ISSUE });
    const expiry = { noun: "certificate", validity, acceptExpiry };
    Expiry.requireLongEnough(this, props, { ...expiry, resource });
    this.requireFit(role, resource, props);

    const read = (name: string): string => resource.getStringAttribute(name);
    const chain = Hcl.of`regexall(${"(?s)-----BEGIN.*?-----END [A-Z]+-----"}, coalesce(${read("ca_chain")}, ${read("issuing_ca")}))`;
    const pem = (list: string): string => Hcl.of`join("", formatlist(${"%s\n"}, ${list}))`;
    const top = Hcl.of`reverse(${chain})[0]`;
    this.certificatePem = pem(Hcl.of`concat([${read("certificate")}], slice(${chain}, 0, length(${chain}) - 1))`);
    this.trustedPem = pem(Hcl.of`distinct(${rotation.generations?.all(top) ?? [top]})`);
    this.expiresAt = Hcl.of`timeadd("1970-01-01T00:00:00Z", format("%ds", ${read("expiration")}))`;

    Adopt.resource(this, resource, props.adopt);
    const { resource: gate } = this.issue({
      resource,
      rotation,
      replace: true,
      createFirst: true,
      adopted: props.adopt !== undefined,
      // Every certificate for one name has the same id.
      resourceId: read("serial_number"),
      format: CredentialFormat.TLS,
      attributes: { "tls.crt": this.certificatePem, "ca.crt": this.trustedPem },
      secrets: { "tls.key": SecretValue.fromToken(read("private_key")) },
    });
    this.privateKey = this.fields["tls.key"];
    Expiry.watch(this, props, { ...expiry, rotation, gate, expiresAt: this.expiresAt });
    this.stopOnceRevoked(rotation, gate, `${read("backend")}/cert/${read("serial_number")}`, props);
  }

  private requireFit(role: Role, resource: TerraformResource, props: RotationProps): void {
    role.require(
      resource,
      "stored",
      Hcl.of`(!${role.settings}.no_store)`,
      "the role does not store its certificates, so the provider could not revoke one",
      "set the role's no_store to false",
    );
    if (props.schedule?.every) {
      const inUse = Expiry.secondsInUse(props);
      role.require(
        resource,
        "ttl",
        Hcl.of`((${role.settings}.max_ttl > 0 ? ${role.settings}.max_ttl : ${role.mountLimit}) > ${inUse})`,
        `Vault would cut a certificate's life to less than the ${inUse} seconds for which it is in use`,
        "give the role a longer max_ttl, or rotate more often",
      );
    }
  }

  /** The provider never looks at a certificate again. */
  private stopOnceRevoked(
    rotation: Rotation,
    gate: TerraformResource,
    path: string,
    { provider }: ResourceOptions,
  ): void {
    // The newest, or with activateAfter the rotation that replaces a revoked certificate would be stopped too.
    const record = answerAt(this, "Record", rotation.generations?.next(path) ?? path, { provider });
    Resources.amend(gate, {
      postcondition: {
        condition: Hcl.of`nonsensitive(${record}.revocation_time == 0)`,
        message: `${this.node.path}: the certificate was revoked outside Terraform.`,
        remedy: rotation.remedy.withRisk("issues a certificate in place of one that somebody has revoked on purpose"),
      },
    });
  }
}
