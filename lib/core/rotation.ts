import { dependable, Lazy, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AfterApply } from "./after-apply";
import { Duration } from "./duration";
import { address, amend } from "./private/amend";
import { requireDuration } from "./private/durations";
import { hcl } from "./private/hcl";
import { inputError, requireSameStack, requireSingleResource, requireWrittenOut, warn } from "./private/input";
import { binding, useProvider } from "./private/providers";
import { dependsOn } from "./private/references";
import { warnOfSpread } from "./private/spread";
import { createdInSameRun, Marker, Stamp } from "./private/stamp";
import { strategyId } from "./private/strategy-id";
import { beforeSynth } from "./private/synth";
import { ReplaceOnChange } from "./replace-on-change";
import { RotationSchedule } from "./rotation-schedule";
import { RotationStrategy } from "./rotation-strategy";

type SleepModule = typeof import("@cdktf/provider-time/lib/sleep");

/** When a credential rotates. */
export interface RotationOptions {
  /**
   * A schedule in the same stack. Adding, swapping or removing it rotates the credential once.
   *
   * @default - the credential rotates only on its `trigger`
   */
  readonly schedule?: RotationSchedule;

  /**
   * Any text. Setting, changing or removing it rotates this credential alone, and leaves the schedule as it is.
   *
   * @default - none
   */
  readonly trigger?: string;
}

/** The props of `Rotation`. */
export interface RotationProps extends RotationOptions {
  /**
   * What happens to the old credential. Switching between in place and overlap rotates the credential once.
   *
   * @default RotationStrategy.inPlace()
   */
  readonly strategy?: RotationStrategy;
}

/** What the `identity` of a resource stands for, where each rotation replaces that resource. */
export enum IdentityScope {
  /** One credential: the value is new with each replacement. For a resource whose `id` stays the same. */
  CREDENTIAL = "CREDENTIAL",

  /** The account, which outlives its credentials. The apply that creates it does not wait out a grace period. */
  ACCOUNT = "ACCOUNT",
}

/** How a resource takes part in a `Rotation`. */
export interface TrackOptions {
  /**
   * Whether to replace the resource on each rotation, for one that has no argument to take the rotation's `version`.
   *
   * @default - an argument holds the `version`; with overlap, one that forces a replacement
   */
  readonly replace?: boolean;

  /**
   * Named values that change whenever the credential does. With a rotation, a change outside one stops the plan
   * of a resource that is updated, and replaces a resource that is replaced.
   *
   * @default - none
   */
  readonly triggers?: Record<string, string>;

  /**
   * A value that is unknown at plan when the account behind the credential will be created.
   *
   * @default - the resource's `id`
   */
  readonly identity?: string;

  /**
   * With `replace` or overlap: what `identity` stands for. Setting `CREDENTIAL` on a live credential changes its
   * `version` once, which restarts workloads but issues nothing.
   *
   * @default - replacements are noticed by the resource's `id`, and giving an `identity` is a warning
   */
  readonly identityScope?: IdentityScope;

  /**
   * Whether the resource may be older than the rotation, so that its first write is an update, which can fail unseen.
   *
   * @default false
   */
  readonly adopted?: boolean;
}

/**
 * The rotations of one credential: when they happen, and the wiring that sees each one through.
 *
 * Create it before the resource, so that the resource can take its `version`; then give both to a `Credential`.
 */
export class Rotation extends Construct {
  /** Whether old and new are both valid for a while. Each generation then needs a name of its own. */
  public readonly overlaps: boolean;

  /**
   * The resource that must follow `version` by one of its arguments, and the marker whose id that is.
   *
   * @internal
   */
  public _driven?: { resource: TerraformResource; by: TerraformResource };

  private readonly owner: Construct;
  private readonly props: RotationProps;
  private stamp?: Stamp;
  private grace?: TerraformResource;
  private born?: Stamp;

  constructor(scope: Construct, id: string, props: RotationProps = {}) {
    super(scope, id);
    // Within a credential, errors name the construct whose props the user wrote.
    this.owner = "deliverTo" in scope ? scope : this;
    this.props = props;
    this.overlaps = props.strategy?.overlaps ?? false;
    requireSameStack(this.owner, "schedule", props.schedule);
    if (this.overlaps) {
      const limits = { min: Duration.seconds(0), max: Duration.hours(12), step: "seconds" } as const;
      requireDuration(this.owner, "strategy.grace", props.strategy?.grace as Duration, limits);
      requireWrittenOut(this.owner, { "strategy.skipFirstWait": props.strategy?._options?.skipFirstWait });
    } else if (props.strategy?._lacksOptions) {
      const fix = "give it a grace period, as in overlap({ grace: Duration.minutes(5) }), which rotates once";
      warn(this.owner, "strategy", "overlap() has no options, so the credential rotates in place", fix);
    }
  }

  /** A UUID that is new with each rotation, for an argument such as `password_reset` or `keepers`. */
  public get version(): string {
    return this.started.id;
  }

  /** When the plan of the latest rotation was made, in RFC 3339. It equals `plantimestamp()` in the run that rotates. */
  public get startedAt(): string {
    return this.started.memo;
  }

  /** When the plan was made that created what the resource's `identity` stands for, or that first tracked it. */
  public get createdAt(): string {
    return Lazy.stringValue({ produce: () => this.born?.memo });
  }

  /** The command that starts a rotation by hand. */
  public get command(): string {
    return `terraform apply -replace=${address(this.started)}`;
  }

  /**
   * Declares that the generations of an overlap have another address than the resource that is rotated in place.
   *
   * Call it before anything else. Without it, switching overlap off ends in a dependency cycle.
   */
  public separateGenerations(): void {
    if (this.stamp) {
      throw inputError(this.owner, "separateGenerations", "the rotation is already in use", "call it first");
    }
    this.stamp = this.start(strategyId("Started", this));
  }

  /** Rotates also whenever this value changes. */
  public addTrigger(name: string, value: string): void {
    this.started.addTrigger(`on_${name}`, value);
  }

  /** A value that is `current` from the first apply until the next rotation, and `next` from then on. */
  public keepUntilNextRotation(current: string, next: string): string {
    const first = this.node.tryFindChild("Adopted") ?? new Marker(this, "Adopted", {}, this.started.memo);
    return hcl`(${(first as Marker).memo} == ${this.started.memo} ? ${current} : ${next})`;
  }

  /** Applies the strategy to the resource that holds the credential. `Credential` calls this for you. */
  public track(resource: TerraformResource, options: TrackOptions = {}): AfterApply {
    requireSingleResource(this.owner, "resource", resource);
    if (this.node.tryFindChild("Applied")) {
      const fix = "give each credential a Rotation of its own, and share a RotationSchedule";
      throw inputError(this.owner, "rotation", "already rotates another resource", fix);
    }
    const { replace, triggers, adopted, identity, identityScope } = options;
    requireWrittenOut(this.owner, { replace, triggers, adopted, identityScope });
    if (!replace) {
      this.warnUnlessDriven(resource);
    }
    // Kept under every strategy, so that the first update after a change of strategy is checked like any other.
    const born = new Stamp(this, "Born", { resource: identity ?? resource.getStringAttribute("id") });
    this.born = born;
    if (!this.overlaps && !replace) {
      return this.trackUpdates(resource, born, options);
    }

    if (identity !== undefined && identityScope === undefined) {
      const problem =
        "is ignored with replace or overlap, so a replacement that keeps the resource's id goes unnoticed";
      warn(this.owner, "identity", problem, "set identityScope to say what it stands for, or remove it");
    }
    const tracked = { ...options, identity: identityScope === IdentityScope.CREDENTIAL ? identity : undefined };
    const applied = new AfterApply(this, "Applied", { resource, identity: tracked.identity });
    if (this.overlaps) {
      this.overlap(
        resource,
        applied,
        identity !== undefined && identityScope === IdentityScope.ACCOUNT ? born : undefined,
      );
    }
    if (replace) {
      this.replace(resource, applied, tracked);
    }
    return applied;
  }

  /** With overlap, starts the grace period only once these are applied. Deliveries are added for you. */
  public waitFor(...consumers: TerraformResource[]): void {
    requireSameStack(this.owner, "waitFor", ...consumers);
    if (this.grace) {
      amend(this.grace, { dependsOn: consumers });
    } else if (this.overlaps) {
      throw inputError(this.owner, "waitFor", "the rotation has no resource yet", "create the Credential first");
    }
  }

  private get started(): Stamp {
    return (this.stamp ??= this.start("Started"));
  }

  private start(id: string): Stamp {
    const { schedule, trigger = "" } = this.props;
    return new Stamp(this, id, { schedule: schedule?.version, manual: trigger, overlap: this.overlaps || undefined });
  }

  private warnUnlessDriven(resource: TerraformResource): void {
    this._driven = { resource, by: this.started };
    beforeSynth(this, () => {
      if (!dependsOn(resource, this.started)) {
        const problem = `no argument of ${address(resource)} takes the rotation's version, so its secret never changes`;
        warn(
          this.owner,
          "rotation",
          problem,
          "put the version into an argument such as keepers, or pass replace: true",
        );
      }
    });
  }

  /**
   * SDKv2 providers save the planned arguments even when an update fails, so the next plan is empty and the password
   * in state is dead. Nothing can depend on its own success, so the wiring cannot retry. But it can notice: the gate
   * is created after a good write, and that must be in the run that started the rotation or created the resource.
   */
  private trackUpdates(resource: TerraformResource, born: Stamp, options: TrackOptions): AfterApply {
    const triggers = { ...options.triggers, rotation: this.version };
    const applied = new AfterApply(this, "Applied", { resource, triggers, identity: options.identity });
    const created = createdInSameRun(this, born, options.adopted);
    const edited =
      this.node.tryFindChild("Adopted") || options.triggers ? ", or its value was changed outside a rotation" : "";
    amend(applied.resource, {
      postcondition: {
        condition: hcl`(self.input == ${this.started.memo} || ${created})`,
        message:
          `The last write to ${resource.node.path} failed or did not finish${edited}, ` +
          `so Terraform's state may not hold the live credential. Run: ${this.command}`,
      },
    });
    return applied;
  }

  /**
   * Consumers wait for the check that no replacement was lost: a value in `triggers` may have changed without the
   * resource, and their `create_before_destroy` must spread to the check as it does to the resource. An overlap
   * without such values needs neither, and must be able to finish while the check fails: IAM has no third key.
   */
  private replace(resource: TerraformResource, applied: AfterApply, options: TrackOptions): void {
    const finish = this.grace && !options.triggers && `-target=${address(this.grace)} -target=${address(resource)}`;
    const replacement = new ReplaceOnChange(this, "Replace", {
      resource,
      triggers: { ...options.triggers, rotation: this.version },
      identity: options.identity,
      hint: finish ? `If an older credential still awaits removal, first apply with ${finish}.` : undefined,
    });
    if (!finish) {
      applied.resource.dependsOn = [dependable(replacement)];
    }
  }

  /**
   * Terraform removes a deposed object only after all that depends on the resource was applied: here, the wait.
   *
   * @param account A stamp of the run that created the account, if that outlives its credentials.
   */
  private overlap(resource: TerraformResource, applied: AfterApply, account?: Stamp): void {
    const { Sleep } = binding<SleepModule>(this, "time", "sleep");
    useProvider(this, "time");
    amend(resource, { createBeforeDestroy: true });
    const first =
      account ?? (this.props.strategy?._options?.skipFirstWait ? new Stamp(this, "FirstRun", {}) : undefined);
    const grace = `${this.props.strategy?.grace?.toSeconds()}s`;
    this.grace = new Sleep(this, "Grace", {
      createDuration: first ? hcl`(${first.memo} == plantimestamp() ? "0s" : ${grace})` : grace,
      triggers: { version: applied.version },
    });
    if (first) {
      amend(this.grace, { ignoreChanges: ["create_duration"] });
      // So that not even -target can deliver a credential before the stamp exists.
      amend(applied.resource, { dependsOn: [first] });
    }
    warnOfSpread(this.owner, resource, [this.owner, resource, ...(this.props.schedule ? [this.props.schedule] : [])]);
  }
}
