/** When a schedule's window and freezes allow a change. Synthesis and the commands share this. Times are in milliseconds. */
import { DAY, MINUTE, stretchesOf } from "./zones";

/** In the order of `Date.getUTCDay`. */
export const WEEKDAYS = ["SUNDAY", "MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY"];

export interface Window {
  readonly days: string[];
  /** Times of day, as `HH:MM`. */
  readonly from: string;
  readonly to: string;
  readonly timeZone: string;
}

/** State holds this as it is, in the `input` of a schedule's `Policy` marker. */
export interface Calendar {
  readonly window?: Window;
  /** Each from one moment in RFC 3339 up to another, which it does not include. */
  readonly freezes?: { readonly from: string; readonly to: string }[];
}

/** From its start up to its end, which it does not include. */
export type Span = [start: number, end: number];

/** How far ahead an opening is looked for. */
const HORIZON = 5 * 366 * DAY;

const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** The minutes of the week, from Sunday midnight, in which a window is open. One that opens on Saturday may end after the week. */
export function minutesOpen({ days, from, to }: Window): Span[] {
  const [start, end] = [minutesOf(from), minutesOf(to)];
  return days
    .map((day) => WEEKDAYS.indexOf(day) * 1440)
    .sort((a, b) => a - b)
    .map((day) => [day + start, day + end + (end < start ? 1440 : 0)]);
}

/** The spans in which a window is open, in order. One may start where the one before ends. */
function* spansOf(window: Window | undefined, [from, to]: Span): Generator<Span> {
  if (!window) {
    return yield [from, to];
  }
  const table = stretchesOf(window.timeZone);
  for (const [i, { from: since, offset }] of table.entries()) {
    const [first, last] = [Math.max(from, since), Math.min(to, table[i + 1]?.from ?? Infinity)];
    // 4 January 1970 was a Sunday.
    const sunday = (Math.floor((first - 3 * DAY) / (7 * DAY)) - 2) * 7 * DAY + 3 * DAY - offset;
    for (let week = sunday; first < last && week < last; week += 7 * DAY) {
      for (const [start, end] of minutesOpen(window)) {
        const span: Span = [Math.max(first, week + start * MINUTE), Math.min(last, week + end * MINUTE)];
        if (span[0] < span[1]) {
          yield span;
        }
      }
    }
  }
}

function frozenSpans({ freezes = [] }: Calendar): Span[] {
  return freezes.map(({ from, to }): Span => [Date.parse(from), Date.parse(to)]).sort(([a], [b]) => a - b);
}

/** Each whole span within some time in which a change is allowed, in order. */
function* openings(calendar: Calendar, within: Span): Generator<Span> {
  const frozen = frozenSpans(calendar);
  let open: Span | undefined;
  for (const [opens, closes] of spansOf(calendar.window, within)) {
    let start = opens;
    for (const [freezes, thaws] of [...frozen, [closes, closes]]) {
      const end = Math.min(freezes, closes);
      if (start < end) {
        if (open && open[1] < start) {
          yield open;
        }
        open = [open?.[1] === start ? open[0] : start, end];
      }
      start = Math.max(start, thaws);
    }
  }
  if (open) {
    yield open;
  }
}

/** The first span from a time on in which a change is allowed. It starts at that time if one is allowed then. */
export function openingFrom(calendar: Calendar, time: number): Span {
  const [first = [Infinity, Infinity] as Span] = openings(calendar, [time, time + HORIZON]);
  return [first[0], first[1] === time + HORIZON ? Infinity : first[1]];
}

export function isFrozen(calendar: Calendar, time: number): boolean {
  return frozenSpans(calendar).some(([from, to]) => from <= time && time < to);
}

/** The longest time in which no change is allowed. Infinite if it is more than five years. */
export function longestClosure(calendar: Calendar): number {
  // Any year has both changes of summer time. Around a freeze, the closure starts within the fortnight before it.
  const year: Span = [Date.UTC(2030, 0), Date.UTC(2031, 0)];
  const around = frozenSpans(calendar).map(([from]): Span => [from - 15 * DAY, from]);
  const closures = (of: Calendar, within: Span): number[] =>
    [...openings(of, within)].map(([, closes]) => openingFrom(of, closes)[0] - closes);
  return Math.max(
    0,
    ...closures({ window: calendar.window }, year),
    ...around.flatMap((one) => closures(calendar, one)),
  );
}
