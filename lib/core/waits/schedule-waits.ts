/**
 * What makes a schedule wait: its window, its freezes and its hold.
 *
 * Nothing can keep a `time_rotating` from expiring. So a latch (see `keep-previous/memory.ts`) stands between the clock
 * and the schedule's epoch, and takes the clock's new time only in a run that may change something.
 *
 * Every schedule with a period has that latch, even one that never waits. A latch that is created together with a window
 * could not know the clock's old time, if the clock had expired by then.
 */
import { TerraformLocal, TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import { allOf, holdOf, isOpen, mayRotate } from "./allowed";
import { checkedCalendar } from "./checked-calendar";
import { VariableWindow } from "./variable-window";
import { longestClosure } from "../../calendar/calendar";
import { Duration, Props } from "../../props";
import { Hcl, Marker, RawResource, Resources, RunMarker } from "../../terraform";
import { describeMarker } from "../../terraform/private/description";
import { Ids } from "../../terraform/private/ids";
import { NEVER, NOW } from "../../terraform/private/times";
import { isUnpaused } from "../private/signals";
import type { RotationScheduleProps } from "../rotation-schedule";
import { lastRotation } from "../strategies/keep-previous/last-rotation";

/** Keeps the values of props in state, where the commands read them. It also shows an edit of them in the plan. */
export function policyMarker(scope: Construct, values: object): TerraformResource {
  const input = Hcl.of`nonsensitive(sensitive(${values}))`;
  return new RawResource(scope, "Policy", { type: "terraform_data", body: { input } });
}

export class ScheduleWaits {
  /** An expression that is true if time may change something in this run. Undefined if it always may. */
  readonly allowed?: string;
  /** An expression that is true while the schedule is on hold. Undefined if it never is. */
  readonly held?: string;
  /** In seconds. Undefined if there is none. */
  readonly spread?: number;
  /** How long a due rotation can wait, a hold aside. Undefined if it cannot. */
  readonly longest?: Duration;
  /** Undefined if nothing makes the schedule wait. */
  readonly policy?: TerraformResource;
  /** Records the run that last set the schedule's trigger, or that created the latch. Undefined without a period. */
  asked?: RunMarker;
  /** The latch. Undefined without a period. */
  seen?: TerraformResource;

  private previous?: string;

  constructor(
    private readonly scope: Construct,
    props: RotationScheduleProps,
  ) {
    const variable = props.window instanceof VariableWindow ? props.window : undefined;
    const calendar = checkedCalendar(scope, variable ? undefined : props.window, props.freezes);
    this.held = holdOf(scope, props.hold);
    this.spread = this.checkedSpread(props);
    const allowed = allOf(variable?.isOpen, calendar && isOpen(calendar), this.held && Hcl.of`!${this.held}`);
    this.allowed = allowed && new TerraformLocal(scope, "Allowed", allowed).asString;
    if (allowed || this.spread !== undefined) {
      this.policy = policyMarker(scope, { window: variable?.value, ...calendar, hold: this.held, spread: this.spread });
    }

    // With a spread, the window can be closed twice: when the schedule is due, and when a credential's delay is over.
    const closed = (calendar ? longestClosure(calendar) / 1000 : 0) * (this.spread === undefined ? 1 : 2);
    const { spread = 0 } = this;
    const seconds = Hcl.isToken(spread) ? Token.asNumber(Hcl.of`(${closed} + ${spread})`) : closed + spread;
    const longest = variable ? Token.asNumber(variable.closure) : seconds;
    // In days if it can be, since messages show it.
    const isDays = !Hcl.isToken(longest) && longest % 86400 === 0;
    this.longest = !longest ? undefined : isDays ? Duration.days(longest / 86400) : Duration.seconds(longest);
  }

  /** Makes the latch, and returns the clock's time as of the last run that was allowed to see it. */
  latch(started: string, manual: string, revokedAt?: string): string {
    const { scope, allowed, policy } = this;
    const asked = (this.asked = new RunMarker(scope, "Asked", { manual }));
    // A trigger restarts the clock, and that new time must not fire the schedule a second time.
    const base = Hcl.of`(${mayRotate(scope, allOf(allowed, isUnpaused(scope)))} || ${this.isAsked(NOW, revokedAt)} ? ${started} : null)`;
    const body = { base_rfc3339: base, offset_seconds: 0 };
    const seen = (this.seen = new RawResource(scope, Ids.seen, { type: "time_offset", body }));
    Resources.amend(seen, { dependsOn: policy && [policy] });
    [asked, seen].forEach((marker) => describeMarker(marker, { role: "wait" }));
    return seen.getStringAttribute("base_rfc3339");
  }

  /** An expression that is true if the run of this time has set the schedule's trigger or has revoked. */
  isAsked(time: string, revokedAt?: string): string {
    return Hcl.of`contains(${[this.asked?.recorded, revokedAt ?? []].flat()}, ${time})`;
  }

  /** When the schedule fired before it last did, or a time before all others if it has not. */
  firedBefore(firedAt: string): string {
    if (!this.previous) {
      const scope = new Construct(this.scope, "Firings");
      const since = new Marker(scope, "Since", { record: firedAt });
      const last = lastRotation(scope, { newest: firedAt, since, origin: since });
      this.previous = Hcl.of`(${last} == ${firedAt} ? ${NEVER} : ${last})`;
    }
    return this.previous;
  }

  private checkedSpread({ every, spread }: RotationScheduleProps): number | undefined {
    if (spread === undefined) {
      return undefined;
    }
    if (!every) {
      throw Props.error(
        this.scope,
        "spread",
        "delays nothing, since the schedule has no period",
        "set every, or remove it",
      );
    }
    const max = every.isUnresolved ? Duration.days(36500) : every;
    Props.requireDuration(this.scope, "spread", spread, { min: Duration.seconds(0), max, step: "seconds" });
    return spread.toSeconds() || undefined;
  }
}
