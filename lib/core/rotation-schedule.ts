import type { RotatingConfig } from "@cdktf/provider-time/lib/rotating";
import { IResolvable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Freeze, RotationWindow } from "./change-policy";
import { Moved } from "./moved";
import { ReplaceOnChange } from "../guards";
import { spreadOf } from "../guards/private/spread";
import { Duration, Props } from "../props";
import { Hcl, Marker, Resources, Synthesis } from "../terraform";
import { RevocableMarker, revocationIn } from "./private/revocation";
import { ScheduleWaits } from "./waits/schedule-waits";
import { flatResource, useProvider } from "../terraform/bindings";
import { describeMarker, describeSchedule } from "../terraform/private/description";
import { NOW } from "../terraform/private/times";

/** The period of a schedule that has none. Its clock still runs, so that a period added later counts the real age. */
const NEVER = { rotationYears: 1000 };

/** The props of `RotationSchedule`. */
export interface RotationScheduleProps {
  /**
   * How long a credential lives: whole minutes, up to 100 years. The first apply after that time rotates it.
   *
   * Adding, changing or removing the period rotates nothing. If the credential is then overdue, the next apply does.
   *
   * @default - no rotation by age
   */
  readonly every?: Duration;

  /**
   * Any text. Setting, changing or removing it rotates everything on this schedule, and restarts the period.
   *
   * @default - none
   */
  readonly trigger?: string;

  /**
   * Any text, such as the name of an incident. Setting or changing it revokes every credential on this schedule: each
   * is issued anew, and all its older ones end in that apply. Removing or emptying it revokes nothing, and the
   * period runs on.
   *
   * @default - none
   */
  readonly revoke?: string;

  /**
   * When time may change a credential. A due rotation, and the end of a previous credential, wait for the first apply
   * within it. A trigger and a revocation never wait. Adding, changing or removing it rotates nothing.
   *
   * @default - at any time
   */
  readonly window?: RotationWindow;

  /**
   * Up to 100 stretches of days in which the window stays closed.
   *
   * @default - none
   */
  readonly freezes?: Freeze[];

  /**
   * Delays each credential's rotation by a part of this time, counted from the apply in which the schedule fires: whole
   * seconds, up to the period. A credential's part is fixed by its construct path.
   *
   * @default - all rotate in the apply in which the schedule fires
   */
  readonly spread?: Duration;

  /**
   * Whether time changes nothing on this schedule. What has fallen due happens once the hold is removed.
   *
   * @default false
   */
  readonly hold?: boolean | IResolvable;
}

/**
 * When credentials rotate: after a period, on a manual trigger, or both. With neither, they never do.
 *
 * Terraform has no timer: a due rotation happens at the next apply. Any number of credentials can share a schedule.
 */
export class RotationSchedule extends Construct {
  /** The `time_rotating` resource. */
  public readonly resource: TerraformResource;

  /** A value that changes with each rotation, for an argument such as `keepers`. */
  public readonly version: string;

  /** When the present period began, in RFC 3339: in the apply that found the last one over, or created the schedule. */
  public readonly lastRotation: string;

  /** When the next rotation is due, in RFC 3339. Undefined without a period. */
  public readonly nextRotation?: string;

  /** The period, if there is one. */
  public readonly every?: Duration;

  /** When the plan was made that set or last changed `revoke`, in RFC 3339. Undefined without that prop. */
  public readonly revokedAt?: string;

  /** How long the window, the freezes and the spread can delay a due rotation. Undefined if there are none. */
  public readonly longestWait?: Duration;

  /** @internal */
  public readonly _revokesLiterally: boolean;

  /** @internal */
  public readonly _waits: ScheduleWaits;

  /**
   * Is replaced when the schedule fires, and records that run.
   *
   * @internal
   */
  public readonly _epoch: Marker;

  constructor(scope: Construct, id: string, props: RotationScheduleProps = {}) {
    super(scope, id);
    useProvider(this, "time");

    const manual = props.trigger ?? "";
    const clock = flatResource<RotatingConfig>(this, "Clock", "time_rotating", {
      ...this.period(props.every),
      triggers: { manual: Hcl.text(manual) },
    });
    const started = clock.getStringAttribute("rfc3339");
    // An expired clock is planned as a create, which replace_triggered_by ignores, and its timestamps count whole
    // seconds. The epoch turns both expiry and the trigger into a value that is new each time.
    const revocation = revocationIn(this, props.revoke);
    const waits = (this._waits = new ScheduleWaits(this, props));
    const period = props.every ? waits.latch(started, manual, revocation?.at) : started;
    const epoch = new RevocableMarker(this, "Epoch", { triggers: { period, manual }, record: NOW }, revocation);
    describeMarker(epoch, { role: "schedule", causes: { manual: "trigger changed" } });
    Synthesis.whenComplete(this, { run: () => this.createFirst(epoch) });

    describeSchedule(this, { clock, epoch, seen: waits.seen, asked: waits.asked, policy: waits.policy });

    this._epoch = epoch;
    this.longestWait = waits.longest;
    this.resource = clock;
    this.every = props.every;
    this.revokedAt = revocation?.at;
    this._revokesLiterally = revocation?.isLiteral ?? false;
    this.version = epoch.id;
    this.lastRotation = started;
    this.nextRotation = props.every && clock.getStringAttribute("rotation_rfc3339");
  }

  /** Replaces a resource on each rotation. The first apply keeps a resource that is already live. */
  public replaceOnRotation(resource: TerraformResource): void {
    Props.requireSingleResource(this, "resource", resource);
    const idFor = (logicalId?: string): string => `Replace-${resource.terraformResourceType}-${logicalId}`;
    const id = idFor(resource.friendlyUniqueId);
    if (!this.node.tryFindChild(id)) {
      const guard = new ReplaceOnChange(this, id, {
        resource,
        triggers: { schedule: this.version },
        causes: { schedule: "schedule added, swapped or removed" },
        isRotation: true,
      });
      // The id holds the resource's name, so the guard moves when the resource does.
      const run = (): void => Moved.history(resource).forEach(({ logicalId }) => Moved.fromId(guard, idFor(logicalId)));
      Synthesis.whenComplete(guard, { run });
    }
  }

  /**
   * Sets `create_before_destroy` on the epoch marker, where that does no harm.
   *
   * Terraform destroys a credential with overlap last. Suppose that it leaves the schedule in a run where the schedule
   * fires. If the old epoch had to be destroyed first, that would be a cycle. But Terraform extends the flag to all
   * that the clock depends on, so it is left off if it would reach a resource of the user's.
   */
  private createFirst(epoch: TerraformResource): void {
    // Most clocks depend on nothing. Testing for that first saves building the stack's dependency graph.
    const standsAlone =
      !/\$\{|depends_on/.test(JSON.stringify(Synthesis.peek(this, this.resource.toTerraform()))) &&
      this.revokedAt === undefined &&
      this._waits.policy === undefined;
    Resources.amend(epoch, { createBeforeDestroy: standsAlone || spreadOf(epoch, [this]).length === 0 });
  }

  private period(every?: Duration): Record<string, number> {
    if (every === undefined) {
      return NEVER;
    }
    Props.requireDuration(this, "every", every, {
      min: Duration.minutes(1),
      max: Duration.days(36500),
      step: "minutes",
    });
    return !every.isUnresolved && Number.isInteger(every.toDays())
      ? { rotationDays: every.toDays() }
      : { rotationMinutes: every.toMinutes() };
  }
}
