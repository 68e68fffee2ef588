/**
 * What Secrets Manager demands of a rotation schedule. The provider checks none of it, so a bad schedule would fail
 * only after the database was switched.
 *
 * Each rule is written twice: for literals, at synth, and as an expression for values that only Terraform knows.
 */
import { Hcl } from "../../../public";

/** These patterns mean the same to JavaScript and to Terraform. */
const SHAPE = /^(rate\(0*[1-9]\d* (hour|day)s?\)|cron\(0+ (\S+ ){4}\*\))$/;
/** The 6 of `rate(6 hours)` and of `cron(0 2/6 ...)`. */
const STEP = /^(?:rate\(|cron\(\S+ [\d*-]*\/)(\d+)(?: hours?\)| \S+ )/;
const HOURLY = /^cron\(\S+ (?:\*|\d+-\d+) /;
/** The hours that a cron expression lists, or the one from which it steps. */
const STARTS = /^cron\(\S+ (\d+(?:,\d+)*)/;

export interface ScheduleRule {
  readonly name: string;
  readonly prop: "rotation.expression" | "rotation.window";
  readonly problem: string;
  readonly fix: string;
  /** @param window In hours. */
  holds(expression: string, window: number): boolean;
  condition(expression: string, window: number): string;
}

export const SCHEDULE_RULES: ScheduleRule[] = [
  {
    name: "shape",
    prop: "rotation.expression",
    problem: "is not a schedule that Secrets Manager takes",
    fix: "use rate() with a whole number of hours or days, or cron() with 0 as the minute and * as the year",
    holds: (expression) => SHAPE.test(expression),
    condition: (expression) => Hcl.of`can(regex(${SHAPE.source}, ${expression}))`,
  },
  {
    name: "frequency",
    prop: "rotation.expression",
    problem: "rotates more often than Secrets Manager allows",
    fix: "leave at least 4 hours between rotations",
    holds: (expression) => gap(expression) >= 4,
    condition: (expression) => Hcl.of`(${gapExpression(expression)} >= 4)`,
  },
  {
    name: "overlap",
    prop: "rotation.window",
    problem: "reaches into the next rotation's window",
    fix: "use at most the hours between two rotations",
    holds: (expression, window) => window <= gap(expression),
    condition: (expression, window) => Hcl.of`(${window} <= ${gapExpression(expression)})`,
  },
  {
    name: "midnight",
    prop: "rotation.window",
    problem: "reaches past midnight UTC",
    fix: "start earlier or shorten it, so that the starting hour plus the window is at most 24",
    holds: (expression, window) => Math.min(...starts(expression)) + window <= 24,
    condition: (expression, window) => Hcl.of`(min(${startsExpression(expression)}...) + ${window} <= 24)`,
  },
];

/** The hour at which the last window of a day opens. */
export function lastStart(expression: string): number {
  const start = Math.max(...starts(expression));
  const step = Number(STEP.exec(expression)?.[1] ?? 24);
  const end = Number(/^cron\(\S+ \d+-(\d+)/.exec(expression)?.[1] ?? 23);
  return start + Math.floor((end - start) / step) * step;
}

function starts(expression: string): number[] {
  return (STARTS.exec(expression)?.[1] ?? "0").split(",").map(Number);
}

function startsExpression(expression: string): string {
  return Hcl.of`[for hour in split(",", try(regex(${STARTS.source}, ${expression})[0], "0")) : tonumber(hour)]`;
}

/** The fewest hours between two rotations of one day, or 24. */
function gap(expression: string): number {
  const hours = starts(expression);
  const between = hours.flatMap((from) => hours.filter((to) => to > from).map((to) => to - from));
  return Math.min(Number(STEP.exec(expression)?.[1] ?? 24), HOURLY.test(expression) ? 1 : 24, ...between);
}

function gapExpression(expression: string): string {
  const hours = startsExpression(expression);
  const between = Hcl.of`flatten([for a in ${hours} : [for b in ${hours} : b - a if b > a]])`;
  const step = Hcl.of`tonumber(try(regex(${STEP.source}, ${expression})[0], 24))`;
  return Hcl.of`min(${step}, can(regex(${HOURLY.source}, ${expression})) ? 1 : 24, ${between}...)`;
}
