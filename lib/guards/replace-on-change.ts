import { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Props } from "../props";
import { ChangeMarker, Hcl, Marker, Remedy, Resources } from "../terraform";
import { keepFormerTrigger } from "./private/former-trigger";
import { DESTROYS } from "./private/on-change";
import { describeMarker } from "../terraform/private/description";
import { Ids } from "../terraform/private/ids";

/** The props of `ReplaceOnChange`. */
export interface ReplaceOnChangeProps {
  /** The resource to replace. */
  readonly resource: TerraformResource;

  /** Named values. A change to any of them replaces the resource; adding this construct to a live one does not. */
  readonly triggers: Record<string, string>;

  /**
   * By the name of a trigger, the reason that the plan review prints when it changes, such as `account changed`.
   *
   * @default - the review follows the change back to where it starts
   */
  readonly causes?: Record<string, string>;

  /**
   * A value that is unknown at plan when the resource will be created, and that changes at no other time.
   *
   * @default - the resource's `id`
   */
  readonly identity?: string;

  /**
   * A sentence to add to the remedy that the plan prints after a lost replacement.
   *
   * @default - none
   */
  readonly hint?: string;

  /**
   * Whether the replacement is how the resource's secret rotates, and destroys no data.
   *
   * `credential-lifecycle apply` then makes up for a lost replacement by itself. Changing this replaces nothing.
   *
   * @default false
   */
  readonly isRotation?: boolean;

  /**
   * What `credential-lifecycle apply` first applies with `-target`, if an unfinished overlap has left an older object
   * of the resource.
   *
   * @default - nothing
   */
  readonly finishWith?: TerraformResource[];
}

/**
 * Replaces a resource whenever a value changes, and stops the plan if such a replacement was lost.
 *
 * `replace_triggered_by` fires only in the run that changes the trigger. If that run leaves the resource out
 * (`-target`) or fails to create its successor (`create_before_destroy`), Terraform forgets the replacement for good.
 */
export class ReplaceOnChange extends Construct implements ITerraformDependable {
  /** Lets `dependsOn` wait for the resource, and for the check that no replacement was lost. */
  public readonly fqn: string;

  /**
   * The `terraform_data` whose replacement replaces the resource.
   *
   * @internal
   */
  public readonly _trigger: TerraformResource;

  constructor(scope: Construct, id: string, props: ReplaceOnChangeProps) {
    super(scope, id);
    const { resource } = props;
    Props.requireSingleResource(this, "resource", resource);

    const trigger = new ChangeMarker(this, Ids.change, props.triggers);
    describeMarker(trigger, { role: "trigger", causes: props.causes });
    this._trigger = trigger;
    Resources.amend(resource, { replaceTriggeredBy: [trigger] });
    const isAsReleased = keepFormerTrigger(this, resource, props.triggers, trigger);

    // The receipt is created with the resource, and records the trigger's id at that time. If the trigger later has
    // another id, it was replaced and the resource was not.
    const identity = props.identity ?? resource.getStringAttribute("id");
    const receipt = new Marker(this, Ids.receipt, { triggers: { resource: identity }, record: trigger.id });
    describeMarker(receipt, { role: "receipt" });
    this.fqn = receipt.fqn;
    const replace = Remedy.replace(resource);
    const remedy = props.finishWith ? replace.afterFinishing(props.finishWith) : replace;
    const lost = "was due to be replaced in a run that failed, used -target or had several -replace options.";
    Resources.amend(receipt, {
      postcondition: {
        condition: Hcl.of`(self.input == ${trigger.id} || ${isAsReleased})`,
        message: [resource.node.path, lost, props.hint].filter(Boolean).join(" "),
        remedy: props.isRotation ? remedy : remedy.withRisk(DESTROYS),
      },
    });
    // The receipt must outlive a failed replacement if the resource does.
    Resources.edit(receipt, {
      edit: (body) => {
        if (Resources.createsBeforeDestroy(resource)) {
          body.lifecycle = { ...(body.lifecycle as Record<string, unknown>), create_before_destroy: true };
        }
      },
    });
  }
}
