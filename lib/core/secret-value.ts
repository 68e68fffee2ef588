import { hcl, isToken } from "./private/hcl";

/**
 * A secret. It has a type of its own so that it becomes a string only through `unsafeUnwrap`, which one can search for.
 */
export class SecretValue {
  /** A secret that Terraform resolves: a variable, or an attribute of a resource or data source. */
  public static fromToken(token: string): SecretValue {
    if (!isToken(token)) {
      throw new Error(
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
    return hcl`sensitive(${this.read()})`;
  }

  /** Throws: a secret in a string template is almost always a mistake. */
  public toString(): string {
    throw new Error("a SecretValue was used as a string; call unsafeUnwrap() on it, or use deliverTo()");
  }

  /**
   * The text or token as given, for the library's own checks and expressions.
   *
   * @internal
   */
  public get _value(): string {
    return this.read();
  }

  /**
   * A secret computed from this one; ephemeral if this one is.
   *
   * @internal
   */
  public _map(compute: (value: string) => string): SecretValue {
    return new SecretValue(compute(this.read()), this.ephemeralVersion && compute(this.ephemeralVersion));
  }
}
