import { TerraformResource } from "cdktf";
import { AfterApply } from "../../../guards";
import { Duration, Props } from "../../../props";
import { Hcl, RunMarker } from "../../../terraform";
import { Ids } from "../../../terraform/private/ids";
import { Generations } from "../../generations";
import { TrackOptions } from "../../rotation-options";
import type { KeepPreviousOptions } from "../../rotation-strategy";
import { instanceOf } from "../replaced-resource";
import { StrategyContext, StrategyWiring } from "../wiring";

/**
 * Each rotation adds an instance to the credential's resources, and a later apply removes the older one.
 *
 * One such set of instances is a generation. `Generations` adds the `for_each`, from three parts in this folder:
 *
 * - `History` remembers when the last three rotations were planned. Those times name the generations.
 * - `Timetable` works out from the clock which generation is current, and which still live.
 * - `Stops` fails a plan in which the timetable would remove what consumers still need.
 *
 * Unless a consumer has `create_before_destroy`, nothing here has it, so Terraform removes an instance before it creates
 * one. That keeps IAM within two keys, and ends a revoked credential even if a delivery then fails.
 */
export class KeepPrevious implements StrategyWiring {
  readonly name = "keepPrevious";
  readonly triggers = {};
  // The same suffix as overlap's. A resource then has only one other address to be moved from: the one without it.
  readonly idSuffix = "WithOverlap";
  readonly markerId = Ids.startedKeepingPrevious;

  private made?: Generations;

  constructor(
    private readonly context: StrategyContext,
    private readonly options: KeepPreviousOptions,
  ) {
    const { owner, schedule } = context;
    const every = schedule?.every;
    const max = every && !every.isUnresolved ? every : Duration.days(36500);
    const limits = { min: Duration.seconds(1), max, step: "seconds" };
    Props.requireDuration(owner, "strategy.duration", options?.duration, limits);
    if (options.activateAfter !== undefined) {
      Props.requireDuration(owner, "strategy.activateAfter", options.activateAfter, limits);
    }
  }

  generations(startId: string): Generations {
    return (this.made = Generations._of(this.context, this.options, startId));
  }

  track(resource: TerraformResource, _created: RunMarker, options: TrackOptions): AfterApply {
    const { rotation } = this.context;
    const generations = this.made as Generations;
    const triggers = { ...options.triggers, generation: rotation.version };
    let identity = instanceOf(rotation, resource, options);
    if (options.holdsGenerations) {
      generations._account = resource;
      // Unknown at plan whenever consumers get a new secret, as the id of a new instance would be.
      identity = Hcl.after(identity ?? resource.getStringAttribute("id"), Hcl.of`jsonencode(${triggers})`);
    } else {
      generations._track(resource);
    }
    const applied = new AfterApply(rotation, Ids.applied, { resource, triggers, identity });
    this.waitFor([resource, applied.resource]);
    return applied;
  }

  hasPredecessor(): string | undefined {
    return this.made?._areSeveral;
  }

  addParts(parts: TerraformResource[]): void {
    parts.forEach((part) => this.made?._track(part));
    this.waitFor(parts);
  }

  waitFor(consumers: TerraformResource[]): void {
    this.made?._consumers.push(...consumers);
  }
}
