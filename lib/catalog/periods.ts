/** How often a clock or a service rotates, from a block's arguments or from its attributes in state. */
import { TypeFacts } from "../kit/facts";

/** Gives the value at a path of one block. */
export type ReadValue = (path: string) => unknown;

/** A month and a year count at their longest, so that a policy is never met by rounding. */
const SECONDS: Record<string, number> = { minute: 60, hour: 3600, day: 86400, month: 31 * 86400, year: 366 * 86400 };

/** A `RotationSchedule` without a period has a clock of 1000 years. */
const NEVER = 1000 * SECONDS.year;

/** The period of a `time_rotating` in seconds: infinite if it never fires, NaN if unknown or if it ends at a date. */
export function periodOfClock(read: ReadValue): number {
  const parts = Object.entries(SECONDS).map(([unit, seconds]) => Number(read(`rotation_${unit}s`) ?? 0) * seconds);
  const period = parts.reduce((sum, part) => sum + part);
  return period >= NEVER ? Infinity : period || NaN;
}

/** The period in seconds at which the service rotates: infinite if it does not, NaN if unknown. */
export function periodOfService({ serviceRotation }: TypeFacts, read: ReadValue): number {
  if (!serviceRotation) {
    return Infinity;
  }
  const { when, every, unit, expression, defaultDays } = serviceRotation;
  const at = (path?: string): unknown => (path === undefined ? undefined : read(path));
  const isOn = when === undefined || (at(when) ?? false);
  if (String(isOn) === "false") {
    return Infinity;
  }
  if (typeof isOn === "string" && isOn !== "true") {
    return NaN;
  }
  if (at(expression)) {
    const [, count, per] = /^rate\((\d+) (hour|day)s?\)$/.exec(String(at(expression))) ?? [];
    return Number(count) * SECONDS[per];
  }
  return Number(at(every) ?? defaultDays) * SECONDS[String(at(unit) ?? "day")];
}

/** A period in the largest unit that it is a whole number of, such as `90 days`. */
export function periodInWords(seconds: number): string {
  const unit = ["day", "hour", "minute"].find((name) => seconds % SECONDS[name] === 0);
  const count = unit ? seconds / SECONDS[unit] : seconds;
  return `${count} ${unit ?? "second"}${count === 1 ? "" : "s"}`;
}

/** Whether a block is an account that has a secret: a credential that can log in, or a service's policy for one. */
export function isAccount(
  { role, logsInIf, hasNoSecretIf = {}, serviceRotation }: TypeFacts,
  read: ReadValue,
): boolean {
  if (Object.entries(hasNoSecretIf).some(([path, value]) => read(path) === value)) {
    return false;
  }
  return role === "credential"
    ? logsInIf === undefined || String(read(logsInIf) ?? false) !== "false"
    : serviceRotation !== undefined && serviceRotation.of === undefined;
}
