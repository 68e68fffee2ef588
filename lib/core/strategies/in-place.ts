import { TerraformResource } from "cdktf";
import { ReplacedResource } from "./replaced-resource";
import { StrategyContext, StrategyWiring } from "./wiring";
import { AfterApply } from "../../guards";
import { warnOfSpread } from "../../guards/private/spread";
import { Props } from "../../props";
import { Hcl, Marker, Resources, RunMarker, Synthesis } from "../../terraform";
import { Ids } from "../../terraform/private/ids";
import { NOW } from "../../terraform/private/times";
import { TrackOptions } from "../rotation-options";

/**
 * The old credential ends in the apply that issues the new one, with no wait: the resource is updated or replaced.
 *
 * This is also the wiring of a credential that has no strategy. If its service can hold two at once, only the order
 * differs: the new one comes first.
 */
export class InPlace implements StrategyWiring {
  readonly name = "inPlace";
  readonly triggers = {};
  readonly idSuffix = "";

  /** The `depends_on` of the marker that the old credential's deletion waits for. Read at synth, so it can grow. */
  private readonly consumers: TerraformResource[] = [];
  private predecessor?: string;

  constructor(private readonly context: StrategyContext) {}

  track(resource: TerraformResource, created: RunMarker, options: TrackOptions): AfterApply {
    if (!options.replace) {
      return this.trackUpdates(resource, created, options);
    }
    const replaced = new ReplacedResource(this.context, resource, options);
    if (options.createFirst && this.context.isDefault) {
      this.createFirst(resource, replaced, created);
    } else {
      replaced.holdConsumersFor(replaced.replaceOnRotation());
    }
    return replaced.applied;
  }

  hasPredecessor(): string | undefined {
    return this.predecessor;
  }

  addParts(): void {
    // Nothing to add: by default Terraform already destroys a part before it creates the new one.
  }

  waitFor(consumers: TerraformResource[]): void {
    this.consumers.push(...consumers);
  }

  /**
   * A revocation must end the old credential even if the service refuses a new one. `create_before_destroy` cannot be an
   * expression, so it is left off for as long as the program has a `revoke` written out.
   */
  private createFirst(resource: TerraformResource, replaced: ReplacedResource, created: RunMarker): void {
    const { rotation, owner, schedule } = this.context;
    const predecessor = replaced.hasPredecessor(created);
    const delivered = new Marker(rotation, "HandedOver", { triggers: { version: replaced.applied.version } });
    Resources.amend(delivered, { dependsOn: this.consumers });
    if (rotation._revokesLiterally) {
      replaced.holdConsumersFor(replaced.replaceOnRotation());
      const problem = "is still set, so this rotation deletes the old credential before it creates the new one";
      Props.warnAtPlan(rotation, "Order", {
        condition: Hcl.of`(${rotation.startedAt} != ${NOW} || ${rotation.revokedAt} == ${NOW})`,
        message: Props.message(owner, "revoke", problem, "remove it, which revokes nothing"),
      });
      return;
    }

    this.predecessor = predecessor;
    Resources.amend(resource, { createBeforeDestroy: true });
    const advice =
      " If the service has no room for a second credential, delete one that this stack does not manage, or set the " +
      "strategy RotationStrategy.inPlace(), which deletes the old one first.";
    replaced.replaceOnRotation([delivered, resource], advice);
    // The setting also reaches the account, which is replaced only under a new name. That does no harm.
    const run = (): void => {
      if (Resources.body(resource).depends_on) {
        warnOfSpread(owner, resource, [owner, ...(schedule ? [schedule] : [])]);
      }
    };
    Synthesis.whenComplete(owner, { run });
  }

  private trackUpdates(resource: TerraformResource, created: RunMarker, options: TrackOptions): AfterApply {
    const { rotation } = this.context;
    const triggers = { ...options.triggers, rotation: rotation.version };
    const applied = new AfterApply(rotation, Ids.applied, { resource, triggers, identity: options.identity });
    const hasOtherInputs = rotation.node.tryFindChild(Ids.adopted) ?? options.triggers;
    const check = {
      startedAt: rotation.startedAt,
      createdAt: created.recorded,
      adopted: options.adopted,
      message:
        `The last write to ${resource.node.path} failed or did not finish` +
        `${hasOtherInputs ? ", or its value was changed outside a rotation" : ""}, ` +
        "so Terraform's state may not hold the live credential.",
      remedy: rotation.remedy,
    };
    if (!options.adopted && !rotation.node.tryFindChild(Ids.adopted)) {
      applied.confirmWrite(check);
      return applied;
    }
    // While the credential is still the adopted one, a rotation would reset a password that the user wants to keep, so
    // a person must decide. A condition can have only one remedy. So each case gets a condition of its own, and at most
    // one of the two can fail.
    const keeps = rotation._keepsAdopted;
    applied.confirmWrite({ ...check, unless: keeps });
    const remedy = check.remedy.withRisk("resets an adopted password that was to be kept");
    applied.confirmWrite({ ...check, unless: Hcl.of`(!${keeps})`, remedy });
    return applied;
  }
}
