import { Construct } from "constructs";
import { IVcfCredential, VcfAccount } from "./account";
import { Account, checkedAccount, claim, identityOf } from "./private/accounts";
import { RotatedAccount } from "./private/rotated-account";
import { upgradeError, Ids } from "../../kit";
import { Adoption, CredentialBase, Hcl, Props, ResourceOptions, Rotation, RotationOptions } from "../../public";

/** An account in a `VcfRotation`. */
export interface VcfRotationAccount extends VcfAccount {
  /**
   * The name of the account in `account()`, and of its password among the fields: letters, digits, `_`, `.` and `-`.
   *
   * An account that is named through a token needs one, and changing it then rotates that account. Otherwise changing
   * it issues no new credential.
   *
   * @default - `<resourceName>_<credentialType>_<username>`, with `-` for any other character
   */
  readonly key?: string;

  /**
   * Any text. Setting, changing or removing it rotates this account alone.
   *
   * @default - none
   */
  readonly trigger?: string;

  /**
   * The `address` of a `vcf_credentials_rotate` that lists this account first. Its password stays until the next rotation.
   *
   * @default - the first apply rotates the account
   */
  readonly adopt?: Adoption;
}

/** The props of `VcfRotation`. With neither `schedule` nor `trigger`, each account rotates once. */
export interface VcfRotationProps extends RotationOptions, ResourceOptions {
  /** The accounts. Adding or editing one rotates that one alone; removing or reordering rotates none. */
  readonly accounts: VcfRotationAccount[];

  /**
   * Whether to stop, before any delivery, when a rotation has not changed the password. Changing it rotates nothing.
   *
   * The provider reports some tasks that failed, or are still running, as done. The check reads `vcf_credentials`,
   * which puts the passwords of all accounts on the listed systems in state, and which crashes the provider on a system
   * for which SDDC Manager has no IP address or no domain.
   * So you must choose: with false, such a rotation goes unnoticed.
   */
  readonly verifyRotation: boolean;
}

interface Entry {
  readonly id: string;
  readonly key: string;
  readonly account: Account;
  readonly given: VcfRotationAccount;
}

/**
 * Has SDDC Manager rotate the passwords of a list of accounts, one after another.
 *
 * It has one field for each account, which holds that password under the account's `key`. `resource` is the last
 * account's; `account()` leads to each.
 */
export class VcfRotation extends CredentialBase {
  /** The credential of each account, in the order in which they rotate. */
  public readonly accounts: IVcfCredential[];

  private readonly byKey = new Map<string, IVcfCredential>();

  constructor(scope: Construct, id: string, props: VcfRotationProps) {
    super(scope, id);
    const meta = Props.metaArguments(this, props);
    const verify = props.verifyRotation;
    if (verify === undefined) {
      const problem = "is not given, and the provider reports some failed rotations as done";
      const fix =
        "set it to true to notice those, which puts all passwords of the listed systems in state; or to false";
      throw upgradeError(this, "verifyRotation", problem, fix, "verifyRotation");
    }
    if (typeof verify !== "boolean") {
      throw Props.error(this, "verifyRotation", "is not a boolean", "write out true or false");
    }
    const rotation = new Rotation(this, Ids.rotation, {
      schedule: props.schedule,
      trigger: props.trigger,
      revoke: props.revoke,
      hold: props.hold,
    });
    for (const { id: child, key, account, given } of this.entries(props)) {
      const { trigger, adopt } = given;
      this.byKey.set(key, new RotatedAccount(this, child, { ...meta, account, rotation, trigger, adopt, verify }));
    }
    this.accounts = [...this.byKey.values()];

    const last = this.accounts[this.accounts.length - 1];
    this.issue({
      resource: last.resource,
      identity: last.version,
      triggers: Object.fromEntries(this.accounts.map(({ node, version }) => [node.id, version])),
      secrets: Object.fromEntries([...this.byKey].map(([key, { password }]) => [key, password])),
    });
  }

  /** The credential of one account, for a delivery of its own. */
  public account(key: string): IVcfCredential {
    const found = this.byKey.get(key);
    if (!found) {
      const fix = `use one of ${[...this.byKey.keys()].join(", ")}`;
      throw Props.error(this, "account", `there is no account ${Props.shown(key)}`, fix);
    }
    return found;
  }

  /** Checked and sorted, so that the order of the list shows nowhere in the output. */
  private entries({ accounts, provider }: VcfRotationProps): Entry[] {
    if (!Array.isArray(accounts) || Hcl.isToken(accounts) || accounts.length === 0) {
      const fix = "list at least one account, or use VcfDiscoveredRotation for those that only Terraform can find";
      throw Props.error(this, "accounts", "is empty or not a list", fix);
    }
    const keys = new Set<string>();
    const entries = accounts.map((given, i): Entry => {
      const prop = `accounts[${i}]`;
      const account = checkedAccount(this, `${prop}.`, given);
      claim(this, prop, "rotation", account, provider);

      const identity = identityOf(account);
      const literal = !identity.some(Hcl.isToken);
      if (!literal && given.key === undefined) {
        throw Props.error(
          this,
          `${prop}.key`,
          "the account is named through a token",
          'give it a key, such as "vcenter"',
        );
      }
      const key =
        given.key ??
        identity
          .slice(1)
          .join("_")
          .replace(/[^\w.-]/g, "-");
      if (!/^[\w.-]+$/.test(key)) {
        throw Props.error(this, `${prop}.key`, `${Props.shown(key)} is not valid`, "use letters, digits, _, . and -");
      }
      if (keys.has(key)) {
        throw Props.error(
          this,
          `${prop}.key`,
          `two accounts have the key ${Props.shown(key)}`,
          "give each a key of its own",
        );
      }
      keys.add(key);
      return { id: (literal ? identity : ["Account", key]).map(encodeURIComponent).join(":"), key, account, given };
    });
    return entries.sort((a, b) => (a.id < b.id ? -1 : 1));
  }
}
