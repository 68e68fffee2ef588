import { Construct } from "constructs";
import { KeyAlgorithm } from "./key-algorithm";
import { privateKey } from "./private/private-key";
import { requireStrategy } from "./private/strategy";
import { Ids } from "../../kit";
import {
  Adoption,
  CredentialBase,
  EphemeralResource,
  Hcl,
  IPasswordStore,
  Props,
  ResourceOptions,
  Rotation,
  RotationProps,
  SecretValue,
} from "../../public";

/** The props of `RotatingSigningKey`. */
export interface RotatingSigningKeyProps extends RotationProps, ResourceOptions {
  /**
   * The kind of key. Changing it issues a new key; older generations keep theirs.
   *
   * @default KeyAlgorithm.ECDSA_P256
   */
  readonly algorithm?: KeyAlgorithm;

  /**
   * A live `tls_private_key` to take over by its address. It stays until the next rotation, whatever its algorithm.
   * Removing the prop after that apply issues no new key.
   *
   * @default - the first apply generates a key
   */
  readonly adopt?: Adoption;

  /**
   * Keeps the private key here and out of state. The public key is then ephemeral too, so only deliveries can take it.
   *
   * Adding or removing it issues a new key, and under `keepPrevious` needs `revoke`.
   *
   * @default - state holds the private key
   */
  readonly passwordStore?: IPasswordStore;
}

/** A JWT's `alg`, by the first word of the key's OpenSSH form. No other attribute of a stored key names its curve. */
const JWT_ALGORITHMS = {
  "ssh-rsa": "RS256",
  "ecdsa-sha2-nistp256": "ES256",
  "ecdsa-sha2-nistp384": "ES384",
  "ecdsa-sha2-nistp521": "ES512",
  "ssh-ed25519": "EdDSA",
};

const OF_OTHER_GENERATIONS = ["previous_key_id", "previous_public_key", "next_key_id", "next_public_key"];

/**
 * A key pair for signing, such as JWTs, that is new with each rotation.
 *
 * Its fields are `private_key`, `public_key`, `key_id`, `algorithm`, and `public_keys`: a JSON object of all live public
 * keys by id. Under `keepPrevious` it also has the previous and the next public key with their ids.
 */
export class RotatingSigningKey extends CredentialBase {
  /** The current private key, as PKCS #8 PEM. It is ephemeral with a `passwordStore`. */
  public readonly privateKey: SecretValue;

  /** The id of the current key, for a JWT's `kid`. It is not sensitive. */
  public readonly keyId: string;

  constructor(scope: Construct, id: string, props: RotatingSigningKeyProps = {}) {
    super(scope, id);
    requireStrategy(this, props, "end every token that the old key has signed");
    const rotation = new Rotation(this, Ids.rotation, props);
    const { generations } = rotation;
    const { resource, replace, secret } = privateKey(this, rotation, props);
    const stored = secret.ephemeralVersion;
    const source = stored === undefined ? resource : this.publicHalfOf(secret, rotation, props);
    const pem = source.getStringAttribute("public_key_pem");
    const kind = Hcl.of`split(" ", ${source.getStringAttribute("public_key_openssh")})[0]`;
    const publicHalf = { public_key: pem, algorithm: Hcl.of`lookup(${JWT_ALGORITHMS}, ${kind}, "")` };
    // The provider's id is a digest of the public key. With a store, that would be ephemeral, so the id is made from
    // the stored key's version instead.
    this.keyId = stored === undefined ? resource.getStringAttribute("id") : Hcl.of`sha1(${stored})`;

    const byId = (value: string): string => {
      const entry = Hcl.of`{(${this.keyId}) = ${value}}`;
      return Hcl.of`jsonencode(${generations ? Hcl.of`merge(${generations.all(entry)}...)` : entry})`;
    };
    const credential = { resource, replace, rotation };
    if (stored === undefined) {
      this.issue({
        ...credential,
        attributes: { key_id: this.keyId, ...publicHalf },
        secrets: { private_key: secret },
      });
      this.addField("public_keys", SecretValue.fromToken(byId(pem)));
    } else {
      const ephemeral = Object.entries(publicHalf).map(([name, value]) => [
        name,
        SecretValue.fromEphemeral(value, stored),
      ]);
      const secrets = { ...Object.fromEntries(ephemeral), private_key: secret };
      this.issue({ ...credential, attributes: { key_id: this.keyId }, secrets });
      this.addField("public_keys", SecretValue.fromEphemeral(byId(pem), byId(stored)));
    }
    for (const name of generations ? OF_OTHER_GENERATIONS : []) {
      this.addField(name, this.field(name));
    }
    this.privateKey = this.fields.private_key;
  }

  /** The current public key, as SPKI PEM. It is not sensitive. Throws with a `passwordStore`. */
  public get publicKeyPem(): string {
    return this.publicField("public_key");
  }

  /**
   * A field as a string that is not sensitive, such as `public_keys` or `previous_key_id`.
   *
   * Throws for a private key. With a `passwordStore`, only the ids are available.
   */
  public publicField(name: string): string {
    const field = this.field(name);
    if (name.endsWith("private_key")) {
      throw Props.error(this, "publicField", `${Props.shown(name)} is secret`, "use field(), or a delivery");
    }
    if (field.ephemeralVersion !== undefined) {
      const problem = `with a passwordStore, ${Props.shown(name)} is computed from the private key in each run and is ephemeral`;
      throw Props.error(
        this,
        "publicField",
        problem,
        `write it with a delivery, or pass field("${name}") to a write-only argument`,
      );
    }
    return field.unsafeUnmarked();
  }

  private publicHalfOf(key: SecretValue, rotation: Rotation, { provider }: ResourceOptions): EphemeralResource {
    const body = { private_key_pem: key.unsafeUnwrap() };
    const half = new EphemeralResource(this, "PublicKey", { type: "tls_public_key", body, provider });
    rotation.generations?.repeat(half);
    return half;
  }
}
