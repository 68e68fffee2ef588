import { dependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { StrategyContext } from "./wiring";
import { AfterApply, ReplaceOnChange } from "../../guards";
import { Hcl, Marker, Resources, RunMarker } from "../../terraform";
import { describeRecords } from "../../terraform/private/description";
import { Ids } from "../../terraform/private/ids";
import { notBefore } from "../../terraform/private/times";
import { TrackOptions } from "../rotation-options";

/** What the strategies share for a resource that each rotation replaces. */
export class ReplacedResource {
  /** What consumers read the resource through. */
  readonly applied: AfterApply;

  private readonly identity?: string;

  constructor(
    private readonly context: StrategyContext,
    private readonly resource: TerraformResource,
    private readonly options: TrackOptions,
  ) {
    this.identity = instanceOf(context.rotation, resource, options);
    this.applied = new AfterApply(context.rotation, Ids.applied, { resource, identity: this.identity });
  }

  /**
   * Replaces the resource on each rotation. It is for a resource that has no argument to take the rotation's version.
   *
   * @param finishWith What removes an older credential, so that there is room for another.
   * @param advice What else to say after a replacement that failed.
   */
  replaceOnRotation(finishWith?: TerraformResource[], advice = ""): ReplaceOnChange {
    const { resource, identity } = this;
    const { rotation } = this.context;
    const triggers = { ...this.options.triggers, rotation: rotation.version };
    const targets = finishWith?.map((target) => `-target=${Resources.address(target)}`).join(" ");
    const hint = targets && `If an older credential still awaits removal, first apply with ${targets}.${advice}`;
    return new ReplaceOnChange(rotation, Ids.replace, {
      resource,
      triggers,
      identity,
      hint,
      finishWith,
      isRotation: true,
    });
  }

  /**
   * Has consumers wait for the check that no replacement was lost.
   *
   * There are two reasons. A value in `triggers` may have changed although the resource was not replaced, and consumers
   * must not get it then. And if a consumer has `create_before_destroy`, Terraform must extend that to the check as it
   * does to the resource.
   */
  holdConsumersFor(replacement: ReplaceOnChange): void {
    this.applied.resource.dependsOn = [dependable(replacement)];
  }

  /**
   * An expression that is true once a rotation has replaced an earlier credential.
   *
   * @param created From now on it keeps the first run that it has recorded, and no longer follows the resource.
   */
  hasPredecessor(created: RunMarker): string {
    Resources.amend(created, { ignoreChanges: ["triggers_replace"] });
    describeRecords(created);
    return this.options.adopted
      ? Hcl.of`true`
      : Hcl.of`(!${notBefore(created.recorded, this.context.rotation.startedAt)})`;
  }
}

/**
 * What tells the resource from its predecessors. Undefined if its `id` is enough.
 *
 * An `identity` counts too, since some resources keep their `id`. It joins the `id` only once it has changed, because
 * state from 1.1.0 has the `id` alone.
 */
export function instanceOf(
  scope: Construct,
  resource: TerraformResource,
  { resourceId, identity }: TrackOptions,
): string | undefined {
  if (resourceId !== undefined || identity === undefined) {
    return resourceId;
  }
  const [id, digest] = [resource.getStringAttribute("id"), Hcl.fingerprint(identity)];
  const first = new Marker(scope, "FirstIdentity", { triggers: { digest } });
  Resources.amend(first, { ignoreChanges: ["triggers_replace"] });
  describeRecords(first);
  const isFirst = Hcl.of`nonsensitive(${first.getStringAttribute("triggers_replace")}.digest == ${digest})`;
  return Hcl.of`(${isFirst} ? ${id} : ${Hcl.fingerprint([id, digest])})`;
}
