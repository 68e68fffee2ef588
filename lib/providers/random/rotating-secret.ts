import { Construct } from "constructs";
import { BCRYPT_BYTES, stableHash, TOO_LONG } from "./private/hash";
import { Shape, shapeOf } from "./private/shape";
import { RotatingSecretProps } from "./secret-props";
import { GeneratedSecret, Ids } from "../../kit";
import { CredentialBase, Hcl, Props, Rotation, SecretValue } from "../../public";
import { useProvider } from "../../terraform/bindings";

/**
 * A random token, webhook secret or key that is new with each rotation.
 *
 * Its field is `value`. No service knows of it, so an older value works wherever it is still held. Under
 * `keepPrevious` the default fields therefore include `previous_value`, and with `activateAfter` also `next_value`.
 */
export class RotatingSecret extends CredentialBase {
  /** The current secret. It is ephemeral with a `passwordStore`. */
  public readonly value: SecretValue;

  constructor(scope: Construct, id: string, props: RotatingSecretProps = {}) {
    super(scope, id);
    const shape = shapeOf(this, props);
    const { currentValue, passwordStore } = props;
    this.checkCurrentValue(props);
    this.checkBcrypt(props, shape);
    useProvider(this, "random");

    const rotation = new Rotation(this, Ids.rotation, props);
    const { generations } = rotation;
    rotation.addExclusiveTrigger("encoding", shape.encoding);
    const { resource, replace, secret } = GeneratedSecret.of(this, {
      ...Props.metaArguments(this, props),
      ...shape.generator,
      rotation,
      passwordStore,
      adopt: props.adopt,
    });

    const inUse = (generated: string, given: (current: SecretValue) => string): SecretValue =>
      SecretValue.fromToken(currentValue ? rotation.keepUntilNextRotation(given(currentValue), generated) : generated);
    const value = passwordStore ? secret : inUse(secret.unsafeUnwrap(), (current) => current.unsafeUnwrap());
    const secrets: Record<string, SecretValue> = { value };
    if (props.bcrypt) {
      const hash = stableHash(this, "bcrypt", secret, generations);
      secrets.bcrypt_hash = inUse(hash, (current) => stableHash(this, "currentValue", current));
    }
    // The id of a random_password is always "none", and a random_bytes has no id.
    const resourceId = passwordStore ? undefined : Hcl.fingerprint(value.unsafeUnwrap());
    this.issue({ resource, replace, rotation, secrets, resourceId });
    this.value = this.fields.value;

    const forms = generations ? ["previous", ...(generations.hasNext ? ["next"] : [])] : [];
    for (const name of forms.flatMap((form) => Object.keys(secrets).map((field) => `${form}_${field}`))) {
      this.addField(name, this.field(name));
    }
  }

  private checkCurrentValue({ currentValue, adopt, passwordStore }: RotatingSecretProps): void {
    if (currentValue === undefined) {
      return;
    }
    Props.requireSecret(this, "currentValue", currentValue);
    if (adopt) {
      throw Props.error(this, "currentValue", "adopt gives the live secret too", "remove one of the two");
    }
    if (passwordStore || currentValue.ephemeralVersion !== undefined) {
      const fix = "give an ordinary value first, and add the passwordStore later, which rotates once";
      throw Props.error(this, "currentValue", "a secret that stays out of state cannot be kept", fix);
    }
  }

  private checkBcrypt({ bcrypt, currentValue, passwordStore, bytes }: RotatingSecretProps, { length }: Shape): void {
    Props.requireWrittenOut(this, { bcrypt });
    if (!bcrypt) {
      return;
    }
    if (passwordStore) {
      const problem = "Terraform cannot keep the hash of a secret that stays out of state";
      throw Props.error(this, "bcrypt", problem, "remove either bcrypt or passwordStore");
    }
    if (length !== undefined && length > BCRYPT_BYTES) {
      const fix =
        bytes === undefined
          ? `set passwordRules.length to ${BCRYPT_BYTES} or less`
          : "use at most 54 bytes, or 36 as hex";
      throw Props.error(this, "bcrypt", TOO_LONG, fix);
    }
    if (Buffer.byteLength(Hcl.withoutTokens(currentValue?.unsafeUnmarked() ?? "", "")) > BCRYPT_BYTES) {
      throw Props.error(this, "currentValue", TOO_LONG, "set bcrypt once a shorter secret is in use");
    }
  }
}
