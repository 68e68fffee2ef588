import { Lazy, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { CREDENTIAL_TYPES, namedAccounts, requireName, RESOURCE_TYPES, upperCased } from "./private/accounts";
import { local, lookUp } from "./private/lookup";
import { digestOf, passwordWrite } from "./private/password-write";
import { requireNewPasswords } from "./private/task-check";
import { Ids } from "../../kit";
import {
  CredentialBase,
  Hcl,
  Marker,
  Props,
  ResourceOptions,
  Resources,
  Rotation,
  RotationOptions,
  SecretValue,
} from "../../public";

/**
 * The props of `VcfDiscoveredRotation`. With neither `schedule` nor `trigger`, each account rotates once.
 *
 * The filters must be known at plan. Changing one rotates the accounts that it brings in.
 */
export interface VcfDiscoveredRotationProps extends RotationOptions, ResourceOptions {
  /** The kind of system whose accounts rotate, in any letter case, such as `VCENTER` or `ESXI`. */
  readonly resourceType: string;

  /**
   * Only the systems of this workload domain.
   *
   * @default - all domains
   */
  readonly domainName?: string;

  /**
   * Only accounts of this type: `USER`, `SYSTEM` or `SERVICE`, in any letter case.
   *
   * @default - all types
   */
  readonly accountType?: string;

  /**
   * Only credentials of this type: `SSH`, `SSO`, `API`, `FTP` or `AUDIT`, in any letter case.
   *
   * @default - all types
   */
  readonly credentialType?: string;

  /**
   * Only users of this name.
   *
   * @default - all users
   */
  readonly username?: string;

  /**
   * How many accounts there is room for, up to 1000. The plan stops if there are more. Changing it rotates nothing.
   *
   * @default 32
   */
  readonly maxAccounts?: number;
}

/**
 * Has SDDC Manager rotate all accounts of a type, one after another, but for those that the stack names elsewhere.
 *
 * It finds them through `vcf_credentials`, which puts every matching password in state. Its one field is `passwords`.
 * `resource` is the `terraform_data` that lists the accounts of the current rotation.
 */
export class VcfDiscoveredRotation extends CredentialBase {
  /** A JSON object with each live password under `<resourceName>/<credentialType>/<username>`. */
  public readonly passwords: SecretValue;

  /** The `vcf_credentials_rotate` resources, in order. Each has `for_each`, with one instance or none. */
  public readonly resources: TerraformResource[];

  constructor(scope: Construct, id: string, props: VcfDiscoveredRotationProps) {
    super(scope, id);
    const meta = Props.metaArguments(this, props);
    const { maxAccounts = 32 } = props;
    if (Hcl.isToken(maxAccounts)) {
      throw Props.error(this, "maxAccounts", "is a token, but decides how many resources there are", "use a number");
    }
    Props.requireInteger(this, "maxAccounts", maxAccounts, 1, 1000);
    const rotation = new Rotation(this, Ids.rotation, {
      schedule: props.schedule,
      trigger: props.trigger,
      revoke: props.revoke,
      hold: props.hold,
    });
    const { all, found } = this.find(props);

    // Terraform runs the instances of one resource in parallel, and SDDC Manager takes one write at a time. So there
    // are `maxAccounts` resources, the slots, each with at most one account. The roster records which accounts there
    // were at the last rotation, and so keeps each in its slot until the next. Accounts that appear meanwhile take the
    // following slots, oldest first.
    const record = Hcl.of`jsonencode({run = plantimestamp(), accounts = keys(${found})})`;
    const roster = new Marker(this, Ids.roster, { triggers: { rotation: rotation.version }, record });
    const listed = local(this, "Listed", Hcl.of`jsondecode(${roster.recorded})`);
    const late = Hcl.of`sort([for k, a in ${found} : format("%s|%s", a.created, k) if !contains(${listed}.accounts, k)])`;
    const order = Hcl.of`concat(${listed}.accounts, [for entry in ${late} : regex("[|](.*)", entry)[0]])`;
    // Each instance's key includes the time of the run that began the rotation. A rotation thus changes every key, and
    // an account stays due until its new instance exists. A failure or -target cannot make Terraform forget that, as it
    // can with replace_triggered_by.
    const instance = Hcl.of`{for a in try([${found}[k]], []) : format("%s %s", ${listed}.run, k) => a}`;
    const slots = local(this, "Slots", Hcl.of`[for k in ${order} : ${instance}]`);

    const account = {
      resourceType: Hcl.of`each.value.type`,
      resourceName: Hcl.of`each.value.name`,
      credentialType: Hcl.of`each.value.credential_type`,
      username: Hcl.of`each.value.user_name`,
    };
    this.resources = Array.from({ length: maxAccounts }, (_, i) => {
      const resource = passwordWrite(this, `Slot${String(i).padStart(3, "0")}`, { ...meta, account });
      resource.addOverride("for_each", Hcl.of`try(${slots}[${i}], {})`);
      return resource;
    });

    const rotated = Hcl.of`merge(${this.resources.map(({ fqn }) => fqn)}...)`;
    const byAccount = Hcl.of`{for k, r in ${rotated} : regex(" (.*)", k)[0] => r.credentials[0].password}`;
    const passwords = local(this, "Passwords", Hcl.of`sensitive(jsonencode(${byAccount}))`);
    const applied = this.issue({
      resource: roster,
      triggers: { passwords: digestOf(passwords) },
      secrets: { passwords: SecretValue.fromToken(passwords) },
    });
    this.passwords = this.fields.passwords;

    const stopUnless = (condition: string, problem: string): void =>
      Resources.amend(applied.resource, { precondition: { condition, message: `${this.node.path}: ${problem}` } });
    stopUnless(
      Hcl.of`(length(${found}) > 0)`,
      "no account matches, or the stack names each elsewhere; check the filters",
    );
    stopUnless(
      Hcl.of`(length(${slots}) <= ${maxAccounts})`,
      `maxAccounts: there are more than ${maxAccounts} accounts; raise it`,
    );
    stopUnless(
      Hcl.of`alltrue([for p in jsondecode(${passwords}) : try(length(p) > 0, false)])`,
      "the provider returned no password for an account, so nothing was delivered; leave it out with a filter",
    );
    requireNewPasswords(this, { gate: applied.resource, rotations: rotated, before: all, retry: roster });
  }

  /** The live password of one account. Terraform stops if the filters do not find that account. */
  public passwordOf(resourceName: string, username: string, credentialType?: string): SecretValue {
    const key = [
      requireName(this, "passwordOf.resourceName", resourceName),
      upperCased(this, "passwordOf.credentialType", credentialType ?? "SSH", CREDENTIAL_TYPES),
      requireName(this, "passwordOf.username", username),
    ].join("/");
    return this.passwords.derive({ from: (json) => Hcl.of`jsondecode(sensitive(${json}))[${key}]` });
  }

  /**
   * `all` is every account that the lookup returns. `found` has those that this construct rotates, by key and without
   * their passwords.
   */
  private find(props: VcfDiscoveredRotationProps): { all: string; found: string } {
    const name = (prop: "domainName" | "username"): string | undefined =>
      props[prop] === undefined ? undefined : requireName(this, prop, props[prop]);
    const choice = (prop: "accountType" | "credentialType", allowed: string[]): string | undefined =>
      props[prop] === undefined ? undefined : upperCased(this, prop, props[prop], allowed);
    const filter = {
      resource_type: upperCased(this, "resourceType", props.resourceType, RESOURCE_TYPES),
      domain_name: name("domainName"),
      account_type: choice("accountType", ["SERVICE", "SYSTEM", "USER"]),
    };
    const all = lookUp(this, filter, { provider: props.provider }).accounts;

    const named = Lazy.stringValue({
      produce: () => {
        const accounts = namedAccounts(this, props.provider).filter(
          ({ resourceType: type }) => type === filter.resource_type || [type, filter.resource_type].some(Hcl.isToken),
        );
        return Hcl.of`${accounts.map((a) => [a.resourceType, a.resourceName, a.credentialType, a.username])}`;
      },
    });
    const wanted = Hcl.of`alltrue([
      c.user_name == ${name("username") ?? Hcl.of`c.user_name`},
      c.credential_type == ${choice("credentialType", CREDENTIAL_TYPES) ?? Hcl.of`c.credential_type`},
      !contains(${named}, [c.resource[0].type, c.resource[0].name, c.credential_type, c.user_name])])`;
    const key = Hcl.of`join("/", [c.resource[0].name, c.credential_type, c.user_name])`;
    const account = Hcl.of`{type = c.resource[0].type, name = c.resource[0].name, credential_type = c.credential_type, user_name = c.user_name, created = c.creation_time}`;
    return { all, found: local(this, "Found", Hcl.of`{for c in ${all} : ${key} => ${account} if ${wanted}}`) };
  }
}
