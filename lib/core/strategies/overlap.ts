import type { SleepConfig } from "@cdktf/provider-time/lib/sleep";
import { TerraformResource } from "cdktf";
import { ReplacedResource } from "./replaced-resource";
import { StrategyContext, StrategyWiring } from "./wiring";
import { AfterApply } from "../../guards";
import { warnOfSpread } from "../../guards/private/spread";
import { Duration, Props } from "../../props";
import { upgradeError, warnIfRemoved } from "../../props/private/upgrade";
import { Hcl, Resources, RunMarker, Synthesis } from "../../terraform";
import { flatResource, useProvider } from "../../terraform/bindings";
import { TrackOptions } from "../rotation-options";
import type { OverlapOptions } from "../rotation-strategy";

/**
 * The new credential is created first, and the old one is removed after a wait.
 *
 * With `create_before_destroy`, Terraform removes the old object only after all that depends on the resource was
 * applied. The wait is a `time_sleep` that depends on the resource and on every consumer.
 */
export class Overlap implements StrategyWiring {
  readonly name = "overlap";
  readonly triggers = { overlap: true };
  readonly idSuffix = "WithOverlap";

  /** The `depends_on` and the `triggers` of the wait. Both are read at synth, so they can grow after it was created. */
  private readonly consumers: TerraformResource[] = [];
  private readonly versions: Record<string, string> = {};
  private predecessor?: string;

  constructor(
    private readonly context: StrategyContext,
    private readonly options: OverlapOptions,
  ) {
    if (options === undefined) {
      const fix = "give it one, which rotates once; or write RotationStrategy.inPlace()";
      throw upgradeError(context.owner, "strategy", "overlap() has no grace period", fix, "overlapOptions");
    }
    const limits = { min: Duration.seconds(0), max: Duration.hours(12), step: "seconds" };
    Props.requireDuration(context.owner, "strategy.grace", options.grace, limits);
    warnIfRemoved(context.owner, options, "strategy.skipFirstWait");
  }

  track(resource: TerraformResource, created: RunMarker, options: TrackOptions): AfterApply {
    const replaced = new ReplacedResource(this.context, resource, options);
    this.predecessor = replaced.hasPredecessor(created);
    // A resource that its construct did not create may be live already, and then the first apply replaces it.
    const isNew = !options.adopted && resource.node.scopes.includes(this.context.owner);
    const wait = this.wait(replaced.applied, isNew ? created : undefined);
    this.createFirst(resource, [resource]);

    if (options.replace && options.triggers) {
      replaced.holdConsumersFor(replaced.replaceOnRotation());
    } else if (options.replace) {
      // Here consumers do not wait for the check that no replacement was lost. If an earlier overlap is unfinished, it
      // must be able to finish while that check fails, since IAM has no room for a third key until then.
      replaced.replaceOnRotation([wait, resource]);
    }
    return replaced.applied;
  }

  hasPredecessor(): string | undefined {
    return this.predecessor;
  }

  addParts(parts: TerraformResource[], version: string): void {
    this.versions.parts = version;
    parts.forEach((part) => this.createFirst(part, parts));
  }

  waitFor(consumers: TerraformResource[]): void {
    this.consumers.push(...consumers);
  }

  private createFirst(resource: TerraformResource, own: TerraformResource[]): void {
    const { owner, schedule } = this.context;
    Resources.amend(resource, { createBeforeDestroy: true });
    const run = (): void => warnOfSpread(owner, resource, [owner, ...own, ...(schedule ? [schedule] : [])]);
    Synthesis.whenComplete(owner, { run });
  }

  /** @param first The run that issued the first credential, which has no older one to wait for. */
  private wait(applied: AfterApply, first?: RunMarker): TerraformResource {
    const { rotation } = this.context;
    useProvider(rotation, "time");

    const grace = `${this.options.grace.toSeconds()}s`;
    this.versions.version = applied.version;
    const skipped = [...(first ? [Hcl.of`${first.recorded} == plantimestamp()`] : []), rotation.isRevocation];
    const wait = flatResource<SleepConfig>(rotation, "Grace", "time_sleep", {
      createDuration: skipped.reduce((otherwise, skips) => Hcl.of`(${skips} ? "0s" : ${otherwise})`, grace),
      triggers: this.versions,
    });
    Resources.amend(wait, { dependsOn: this.consumers, ignoreChanges: ["create_duration"] });
    if (first) {
      // The wait is skipped in the run that `first` records. This dependency makes sure that it records the run of the
      // first delivery, even with -target. Otherwise a later rotation could pass for the first run.
      Resources.amend(applied.resource, { dependsOn: [first] });
    }
    return wait;
  }
}
