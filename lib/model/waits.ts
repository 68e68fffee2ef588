/** When a rotation is due and when it is allowed, for a schedule or a credential that can wait. Times are in milliseconds. */
import { Rotation, Schedule } from "./layout";
import { Calendar, isFrozen, longestClosure, openingFrom } from "../calendar/calendar";
import { periodOfClock, timeOf } from "../catalog";

/** The value at a path of a block: in state, or as it is planned. Undefined if it is missing or unknown. The path `expired` gives the date of a clock that a plan has found expired. */
export type ReadBlock = (block: string | undefined, path: string) => unknown;

export type WaitCause = "hold" | "freeze" | "window" | "spread";

export interface Wait {
  readonly cause: WaitCause;
  /** Infinite under a hold. */
  readonly until: number;
}

export class Timing {
  /** Undefined if nothing can make it wait. */
  static of(read: ReadBlock, schedule?: Schedule, rotation?: Rotation): Timing | undefined {
    return [schedule?.policy, rotation?.policy].some((block) => read(block, "input"))
      ? new Timing(read, schedule, rotation)
      : undefined;
  }
  readonly isHeld: boolean;
  /** In seconds. */
  readonly period: number;
  /** When the next rotation is due, or was. NaN if it never is. */
  readonly due: number;
  /** Whether the schedule has fired, and the credential has yet to follow. */
  readonly isBehind: boolean;
  /** Whether the schedule's period is over, and it has yet to fire. */
  readonly isPending: boolean;

  private readonly calendar: Calendar;
  private readonly spread: number;
  private readonly delay: number;

  private constructor(read: ReadBlock, schedule?: Schedule, rotation?: Rotation) {
    const policy = (read(schedule?.policy, "input") ?? {}) as Calendar & { hold?: boolean; spread?: number };
    this.calendar = policy;
    this.isHeld = policy.hold === true || read(rotation?.policy, "input.hold") === true;
    this.spread = (policy.spread ?? 0) * 1000;
    this.delay = Math.floor((policy.spread ?? 0) * (rotation?.turn?.share ?? 0)) * 1000;
    this.period = periodOfClock((path) => read(schedule?.clock, path));

    const [seen, started] = [read(schedule?.seen, "base_rfc3339"), read(schedule?.clock, "rfc3339")].map(timeOf);
    const followed = read(rotation?.turn && rotation.start, "triggers_replace.schedule");
    this.isBehind = followed !== undefined && followed !== read(schedule?.epoch, "id");
    this.isPending = seen > 0 && seen !== started;
    // An expired clock is renewed even while the schedule waits, and then no longer has the date.
    const expiries = [seen + this.period * 1000, started, timeOf(read(schedule?.clock, "expired"))].filter(Boolean);
    const next = this.isPending
      ? Math.min(...expiries)
      : timeOf(read(schedule?.seen && schedule.clock, "rotation_rfc3339"));
    this.due = this.isBehind ? timeOf(read(schedule?.epoch, "input")) : next;
  }

  /** How long a due rotation can wait, a hold aside. */
  get longest(): number {
    return this.spread + longestClosure(this.calendar) * (this.spread > 0 ? 2 : 1);
  }

  /** The first moment from a time on at which a change is allowed. Infinite under a hold. */
  allowedFrom(time: number): number {
    return this.isHeld ? Infinity : openingFrom(this.calendar, time)[0];
  }

  /** What the rotation waits for at a time. Undefined if it is not due, or is allowed. */
  waitAt(now: number): Wait | undefined {
    if (!(this.due <= now || this.isBehind || this.isPending)) {
      return undefined;
    }
    const from = Math.max(now, this.earliest);
    const until = this.allowedFrom(from);
    const closed = isFrozen(this.calendar, from) ? "freeze" : "window";
    return until > now ? { cause: this.isHeld ? "hold" : until === from ? "spread" : closed, until } : undefined;
  }

  /** Whether a whole window has opened and closed since the rotation could have been made. */
  hasMissedWindow(now: number): boolean {
    if (this.isHeld || !this.calendar.window || !(this.earliest < now)) {
      return false;
    }
    const [opens, closes] = openingFrom(this.calendar, this.earliest);
    return (opens > this.earliest || closes === Infinity ? closes : openingFrom(this.calendar, closes)[1]) <= now;
  }

  /** Whether it is later than the waits allow. Under a hold, that is any time after the rotation was due. */
  isOverdue(now: number): boolean {
    if (this.isHeld || !(this.due < now)) {
      return this.due < now;
    }
    return this.calendar.window ? this.hasMissedWindow(now) : this.allowedFrom(this.earliest) < now;
  }

  private get earliest(): number {
    return this.due + (this.isBehind ? this.delay : 0);
  }
}
