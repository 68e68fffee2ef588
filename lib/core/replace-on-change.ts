import { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { address, amend, Body, createsBeforeDestroy, editBody } from "./private/amend";
import { hcl } from "./private/hcl";
import { requireSingleResource } from "./private/input";
import { Marker } from "./private/stamp";

/** The props of `ReplaceOnChange`. */
export interface ReplaceOnChangeProps {
  /** The resource to replace. */
  readonly resource: TerraformResource;

  /** Named values. A change to any of them replaces the resource; adding this construct to a live one does not. */
  readonly triggers: Record<string, string>;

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
    requireSingleResource(this, "resource", resource);

    const trigger = new Marker(this, "Trigger", props.triggers);
    this._trigger = trigger;
    amend(resource, { replaceTriggeredBy: [trigger] });

    // Remembers which trigger the resource was created under.
    const identity = props.identity ?? resource.getStringAttribute("id");
    const receipt = new Marker(this, "Receipt", { resource: identity }, trigger.id);
    this.fqn = receipt.fqn;
    const remedy = `Run: terraform apply -replace=${address(resource)}`;
    amend(receipt, {
      postcondition: {
        condition: hcl`(self.input == ${trigger.id})`,
        message: [
          `${resource.node.path} was due to be replaced in a run that failed, used -target or had several -replace options.`,
          props.hint,
          remedy,
        ]
          .filter(Boolean)
          .join(" "),
      },
    });
    // The receipt must outlive a failed replacement if the resource does.
    editBody(receipt, (body) => {
      if (createsBeforeDestroy(resource)) {
        body.lifecycle = { ...(body.lifecycle as Body), create_before_destroy: true };
      }
    });
  }
}
