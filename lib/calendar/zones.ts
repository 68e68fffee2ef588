/** The offsets of a time zone from UTC. Terraform knows no zones, so synthesis gives it this table. Times are in milliseconds. */

export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

export const rfc3339 = (time: number): string => new Date(time).toISOString().replace(/\.\d+Z$/, "Z");

/** The years that a table covers. Before them its first offset holds, and after them its last. */
const [FIRST, LAST] = [Date.UTC(2025, 0), Date.UTC(2100, 0)];

/** A stretch of time with one offset. It lasts until the next one starts. */
export interface Stretch {
  readonly from: number;
  readonly offset: number;
}

const tables = new Map<string, Stretch[]>();

/** Oldest first. Throws a `RangeError` for a zone that is not known. */
export function stretchesOf(timeZone: string): Stretch[] {
  const table = tables.get(timeZone) ?? tableOf(timeZone);
  tables.set(timeZone, table);
  return table;
}

function tableOf(timeZone: string): Stretch[] {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const offsetAt = (time: number): number => {
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? [];
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
  };
  const table = [{ from: 0, offset: offsetAt(FIRST) }];
  // No zone changes its offset twice within a week.
  for (let week = FIRST; week < LAST && timeZone !== "UTC"; week += 7 * DAY) {
    const { offset } = table[table.length - 1];
    let [before, after] = [week, week + 7 * DAY];
    if (offsetAt(after) !== offset) {
      while (after - before > MINUTE) {
        const middle = before + Math.floor((after - before) / MINUTE / 2) * MINUTE;
        [before, after] = offsetAt(middle) === offset ? [middle, after] : [before, middle];
      }
      table.push({ from: after, offset: offsetAt(after) });
    }
  }
  return table;
}

/** The first moment at which the zone's clocks show at least this time, which is given as if it were UTC. */
export function momentOf(wallTime: number, timeZone: string): number {
  const table = stretchesOf(timeZone);
  const moments = table.map(({ from, offset }) => Math.max(from, wallTime - offset));
  return moments.find((moment, i) => moment < (table[i + 1]?.from ?? Infinity)) as number;
}
