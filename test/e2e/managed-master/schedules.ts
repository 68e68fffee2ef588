/** Rotation schedules that the unit tests give as literals and the lab as variables, so that both checks agree. */

/** An expression, and a window in hours. */
export type Schedule = [string, number?];

export const GOOD_SCHEDULES: Schedule[] = [
  ["rate(4 hours)", 4],
  ["rate(1 day)", 24],
  ["cron(0 22 ? * SUN *)", 2],
  ["cron(0 2/10 * * ? *)", 2],
  ["cron(0 4,12 1/2 * ? *)", 8],
  ["cron(0 1 ? 1/3 SUN#1 *)"],
];

const NOT_TAKEN = "is not a schedule that Secrets Manager takes";

/** Each with the prop that is at fault, and the problem. */
export const BAD_SCHEDULES: [Schedule, string, string][] = [
  [["rate(0 days)"], "rotation.expression", NOT_TAKEN],
  [["cron(30 3 * * ? *)"], "rotation.expression", NOT_TAKEN],
  [["cron(0 3 * * ? 2030)"], "rotation.expression", NOT_TAKEN],
  [["rate(3 hours)"], "rotation.expression", "rotates more often"],
  [["cron(0 */2 * * ? *)"], "rotation.expression", "rotates more often"],
  [["cron(0 * * * ? *)"], "rotation.expression", "rotates more often"],
  [["cron(0 12,1,3 * * ? *)"], "rotation.expression", "rotates more often"],
  [["rate(6 hours)", 7], "rotation.window", "reaches into the next rotation's window"],
  [["cron(0 22 ? * SUN *)", 3], "rotation.window", "reaches past midnight UTC"],
];
