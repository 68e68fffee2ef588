import { Construct } from "constructs";
import { CredentialBase } from "./credential";
import { Duration, Props, SecretValue } from "../props";
import { Hcl, RawResource, Resources, RunMarker, Synthesis } from "../terraform";
import { originOf } from "./private/origin";
import { describeRecords } from "../terraform/private/description";
import { Ids } from "../terraform/private/ids";
import { NOW } from "../terraform/private/times";

/** The props of `SuppliedSecret`. */
export interface SuppliedSecretProps {
  /** The secret, usually from a variable. The first apply after it has changed delivers it. */
  readonly value: SecretValue;

  /**
   * For an ephemeral `value`, which Terraform cannot compare: any text that is not secret. Change it whenever the value
   * changes. The issue date and the deliveries then follow it.
   *
   * @default - the version that `SecretValue.fromEphemeral` was given; an ordinary value takes none
   */
  readonly version?: string;

  /**
   * How long after its issue date the secret is due in `status`. Nothing replaces it by itself.
   *
   * @default - it is never due
   */
  readonly replaceEvery?: Duration;

  /**
   * When the value that the first apply finds was issued: a day in UTC such as `2026-11-02`, or a time in RFC 3339.
   * You can add it later. It has no effect on a later value, which counts from the apply that brought it.
   *
   * @default - the age of the first value is unknown
   */
  readonly issuedAt?: string;
}

/**
 * A secret that a person or another system gives, such as a vendor's API key. It goes to any delivery, and `status`
 * knows its age. Its one field is `value`.
 *
 * `resource` is a `terraform_data` that is replaced when the value changes.
 */
export class SuppliedSecret extends CredentialBase {
  /** The secret. It is ephemeral if the given value is. */
  public readonly value: SecretValue;

  /** How long after its issue date it is due. Undefined if it never is. */
  public readonly replaceEvery?: Duration;

  constructor(scope: Construct, id: string, props: SuppliedSecretProps) {
    super(scope, id);
    this.replaceEvery = props.replaceEvery;
    const secret = this.secretOf(props);
    const { ephemeralVersion } = secret;
    const supplied = Hcl.fingerprint(ephemeralVersion ?? Hcl.of`tostring(${secret.unsafeUnwrap()})`);

    const first = this.noteFirst(props, supplied, ephemeralVersion !== undefined);
    const resource = new RunMarker(this, "Resource", { supplied });
    const hasText = Hcl.of`nonsensitive(sensitive(try(length(trimspace(${secret.unsafeUnwrap()})) > 0, false)))`;
    Resources.amend(resource, {
      dependsOn: [first],
      precondition: Props.condition(this, "value", hasText, "is empty", "give the secret's value"),
    });
    Synthesis.whenComplete(this, { run: () => this.requireComparable(props) });
    this.issue({ resource, secrets: { value: secret } });
    this.value = this.fields.value;
  }

  private secretOf({ value, version }: SuppliedSecretProps): SecretValue {
    Props.requireSecret(this, "value", value);
    const versions = [value.ephemeralVersion, version].filter((one) => one !== undefined);
    if (versions.length === 0) {
      return value;
    }
    const given = versions.map(String).filter(Boolean);
    Props.requireText(this, "version", given.join(""), "any text that you change with the value, such as its date");
    return SecretValue.fromEphemeral(value.unsafeUnmarked(), Hcl.of`join(" ", distinct(${given}))`);
  }

  /**
   * The marker that keeps the digest of the first value. `status` compares that with the present one, and reads the
   * two props here. A digest of a version says nothing of a value, so the marker starts again when the kind changes.
   */
  private noteFirst({ replaceEvery, issuedAt }: SuppliedSecretProps, digest: string, ephemeral: boolean): RawResource {
    if (replaceEvery !== undefined) {
      const limits = { min: Duration.minutes(1), max: Duration.days(36500) };
      Props.requireDuration(this, "replaceEvery", replaceEvery, limits);
    }
    const time = issuedAt === undefined ? undefined : this.timeOf(issuedAt);
    const input = { every: replaceEvery?.toSeconds(), issued: time };
    const body = { input, triggers_replace: { digest, ephemeral } };
    const first = new RawResource(this, Ids.firstValue, { type: "terraform_data", body });
    Resources.amend(first, { ignoreChanges: ["triggers_replace.digest"] });
    describeRecords(first);
    if (time !== undefined) {
      // A day of room, since it may be tomorrow already where the user is.
      const isPast = Hcl.of`try(timecmp(${time}, timeadd(${NOW}, "24h")) <= 0, false)`;
      const fix = "give the day on which the first value was issued, such as 2026-11-02";
      Resources.amend(first, {
        precondition: Props.condition(this, "issuedAt", isPast, "is no date in the past", fix),
      });
    }
    return first;
  }

  /** In RFC 3339. */
  private timeOf(issuedAt: string): string {
    if (!Hcl.isToken(issuedAt)) {
      const exists = (day: string): boolean => new Date(day).toJSON()?.startsWith(day) === true;
      const form = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d))?$/;
      const isDate = { test: (text: string) => form.test(text) && exists(text.slice(0, 10)) && Date.parse(text) > 0 };
      Props.requireMatch(this, "issuedAt", issuedAt, isDate, "a day such as 2026-11-02, or 2026-11-02T09:30:00Z");
    }
    return Hcl.of`(length(${issuedAt}) == 10 ? format("%sT00:00:00Z", ${issuedAt}) : ${issuedAt})`;
  }

  /** The date is right only if each plan can tell whether the value has changed. */
  private requireComparable({ value, version }: SuppliedSecretProps): void {
    const { isEphemeral, lateRead } = originOf(this, value.unsafeUnmarked());
    const isVersioned = (value.ephemeralVersion ?? version) !== undefined;
    if (isEphemeral && !isVersioned) {
      const problem = "is not given, and Terraform cannot see an ephemeral value change";
      throw Props.error(this, "version", problem, "give any text, and change it with the value");
    }
    if (!isEphemeral && value.ephemeralVersion === undefined && version !== undefined) {
      const problem = "is given, but the value is not known to be ephemeral, so a change of it alone would be missed";
      const fix = "remove version; or make the variable ephemeral, or wrap the value with SecretValue.fromEphemeral";
      throw Props.error(this, "version", problem, fix);
    }
    const late = isVersioned ? originOf(this, [value.ephemeralVersion, version]).lateRead : lateRead;
    if (late) {
      const problem = `comes from ${late.node.path}, which Terraform may read only during the apply, and it would then look new`;
      const fix = "give that data source arguments that refer to no resource, or use StoredCredential";
      throw Props.error(this, isVersioned ? "version" : "value", problem, fix);
    }
  }
}
