/** The arithmetic of `time_rotating`. */

/** An RFC 3339 timestamp in milliseconds, or NaN. `Date.parse` alone finds a date in almost any text. */
export function timeOf(value: unknown): number {
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(String(value))
    ? Date.parse(String(value))
    : NaN;
}

/** When a `time_rotating` with these arguments expires, in milliseconds, if it starts at `start`. NaN if unknown. */
export function expiryOf(clock: Record<string, unknown>, start: number): number {
  const units = ["years", "months", "days", "hours", "minutes"].map((unit) => Number(clock[`rotation_${unit}`] ?? 0));
  const [years, months, days, hours, minutes] = units;
  if (units.every((count) => count === 0)) {
    return timeOf(clock.rotation_rfc3339);
  }
  const date = new Date(start);
  date.setUTCFullYear(date.getUTCFullYear() + years, date.getUTCMonth() + months, date.getUTCDate() + days);
  return date.getTime() + (hours * 60 + minutes) * 60_000;
}
