import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { VcfUser } from "./account";
import { Account, checkedAccount, claim } from "./private/accounts";
import { local, lookUp } from "./private/lookup";
import { adoptByAddress } from "./private/password-write";
import { queueOf } from "./private/queue";
import { TASK_ADVICE } from "./private/task-check";
import { Adoption, Duration, Hcl, Props, RawResource, ResourceOptions, Resources } from "../../public";

/** The props of `VcfAutoRotatePolicy`. No change to them rotates a password. */
export interface VcfAutoRotatePolicyProps extends VcfUser, ResourceOptions {
  /**
   * How often SDDC Manager rotates the password: 1 to 90 whole days.
   *
   * @default Duration.days(30)
   */
  readonly every?: Duration;

  /**
   * With false, keeps automatic rotation switched off.
   *
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * SDDC Manager's id of the system, without which the provider cannot read the policy back.
   *
   * @default - looked up at plan through `vcf_credentials`, which puts that system's passwords in state
   */
  readonly resourceId?: string;

  /**
   * The `address` of a `vcf_credentials_auto_rotate_policy` to take over.
   *
   * @default - the first apply sets the policy
   */
  readonly adopt?: Adoption;
}

/** Has SDDC Manager rotate a user's password on its own timer. Removing the construct switches that off. */
export class VcfAutoRotatePolicy extends Construct {
  /** The `vcf_credentials_auto_rotate_policy` resource. */
  public readonly resource: TerraformResource;

  /** When SDDC Manager will next rotate the password; empty while the policy is off. */
  public readonly nextRotation: string;

  constructor(scope: Construct, id: string, props: VcfAutoRotatePolicyProps) {
    super(scope, id);
    const meta = Props.metaArguments(this, props);
    const account = checkedAccount(this, "", props);
    if (account.resourceType === "ESXI") {
      throw Props.error(
        this,
        "resourceType",
        "SDDC Manager has no policy for ESXI",
        "use a VcfRotation with a schedule",
      );
    }
    const every = props.every ?? Duration.days(30);
    Props.requireDuration(this, "every", every, { min: Duration.days(1), max: Duration.days(90), step: "days" });
    const enabled = Props.oneOf(this, "enabled", String(props.enabled ?? true), ["true", "false"]);
    if (enabled !== "true" && enabled !== "false") {
      throw Props.error(this, "enabled", "is a token, but decides the resource's lifecycle", "use true or false");
    }
    if (props.resourceId !== undefined) {
      Props.requireText(this, "resourceId", props.resourceId, "SDDC Manager's id of the system");
    }
    const on = enabled === "true";
    claim(this, "username", on ? "policy" : "disabled policy", account, props.provider);

    const ids = props.resourceId === undefined ? this.lookUpIds(account, meta) : undefined;
    const body = {
      resource_id: props.resourceId ?? Hcl.of`one(${ids})`,
      resource_type: account.resourceType,
      resource_name: account.resourceName,
      user_name: account.username,
      enable_auto_rotation: on,
      auto_rotate_days: on ? every.toDays() : undefined,
    };
    this.resource = new RawResource(this, "Resource", { ...meta, type: "vcf_credentials_auto_rotate_policy", body });
    this.nextRotation = this.resource.getStringAttribute("auto_rotate_next_schedule");
    Resources.amend(this.resource, {
      // A policy that is off reads back as 0 days, which cannot be configured, so every plan would replace it.
      ignoreChanges: on ? [] : ["auto_rotate_days"],
      precondition:
        ids === undefined
          ? undefined
          : {
              condition: Hcl.of`(length(${ids}) == 1)`,
              message:
                `${this.node.path}: the provider needs exactly one credential of this user on this system, and SDDC Manager ` +
                "has none or several. Check resourceType, resourceName and username.",
            },
      // The provider reads the policy back after it has set it.
      postcondition: {
        condition: on
          ? Hcl.of`(self.auto_rotate_days == tonumber(${every.toDays()}))`
          : Hcl.of`!self.enable_auto_rotation`,
        message: `${this.node.path}: SDDC Manager has not changed the policy. ${TASK_ADVICE} Then apply again.`,
      },
    });
    queueOf(this).addPolicy(this.resource);
    adoptByAddress(this, this.resource, props.adopt);

    const problem = "createBeforeDestroy would leave the policy off, as removing the old one switches it off";
    this.node.addValidation({
      validate: () =>
        Resources.createsBeforeDestroy(this.resource)
          ? [Props.message(this, "resource.lifecycle", problem, "remove it")]
          : [],
    });
  }

  /** The system's id, once for each credential of the user. */
  private lookUpIds({ resourceType, resourceName, username }: Account, { provider }: ResourceOptions): string {
    const found = lookUp(this, { resource_type: resourceType, resource_name: resourceName }, { provider }).accounts;
    return local(this, "Ids", Hcl.of`[for c in ${found} : c.resource[0].id if c.user_name == ${username}]`);
  }
}
