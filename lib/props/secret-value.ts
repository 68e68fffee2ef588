import { Hcl } from "../terraform";
import { LifecycleError } from "../terraform/private/errors";

/** Computes one secret from another. */
export interface ISecretDerivation {
  /**
   * The new secret, as an expression from `Hcl.of` or as text with tokens.
   *
   * For an ephemeral secret it is called a second time, with the version in place of the secret.
   */
  from(secret: string): string;
}

/**
 * A secret. It has a type of its own so that it becomes a string only through an `unsafe` method, which one can search for.
 */
export class SecretValue {
  /** A secret that Terraform resolves: a variable, or an attribute of a resource or data source. */
  public static fromToken(token: string): SecretValue {
    if (!Hcl.isToken(token)) {
      throw new LifecycleError(
        "invalid-prop",
        "SecretValue.fromToken: token: is not a token; pass a variable's stringValue or a resource's attribute, " +
          "or use SecretValue.unsafePlainText for literal text",
      );
    }
    return new SecretValue(token);
  }

  /**
   * A secret that exists only during a run, and so can go to write-only arguments alone.
   *
   * @param token The value, which must be the same in every run until `version` changes.
   * @param version An ordinary value that changes whenever the secret does.
   */
  public static fromEphemeral(token: string, version: string): SecretValue {
    return new SecretValue(token, version);
  }

  /** A secret written out in the program. It appears in the synthesized JSON, which Terraform's errors quote. */
  public static unsafePlainText(value: string): SecretValue {
    return new SecretValue(value);
  }

  /** For an ephemeral secret, the value that stands for it in state. Otherwise undefined. */
  public readonly ephemeralVersion?: string;

  // In a closure, so that logging or snapshotting the object does not print it.
  private readonly read: () => string;

  private constructor(value: string, ephemeralVersion?: string) {
    this.read = () => value;
    this.ephemeralVersion = ephemeralVersion;
  }

  /** The secret as a string token that Terraform treats as sensitive. */
  public unsafeUnwrap(): string {
    return Hcl.of`sensitive(${this.read()})`;
  }

  /** Throws: a secret in a string template is almost always a mistake. */
  public toString(): string {
    throw new LifecycleError(
      "secret-as-text",
      "a SecretValue was used as a string; call unsafeUnwrap() on it, or use deliverTo()",
    );
  }

  /** The text or token as it was given, for a check at synth. Terraform does not know it as sensitive: never emit it. */
  public unsafeUnmarked(): string {
    return this.read();
  }

  /** A secret that is computed from this one, such as its base64 form. It is ephemeral if this one is. */
  public derive(derivation: ISecretDerivation): SecretValue {
    return new SecretValue(
      derivation.from(this.read()),
      this.ephemeralVersion && derivation.from(this.ephemeralVersion),
    );
  }
}
