/** `--max-age` and `--due-within`: their values, and which credentials fail them. */
import { CredentialStatus } from "./report";
import { CommandError } from "../outcome";

/** Each way to fail, with its part of the exit code. */
export const VIOLATIONS = {
  "too-old": { code: 2, label: "too old" },
  overdue: { code: 4, label: "overdue" },
  "never-rotates": { code: 8, label: "never rotates" },
  "unknown-age": { code: 16, label: "age unknown" },
  "awaits-repair": { code: 32, label: "awaits repair" },
  "due-soon": { code: 64, label: "due soon" },
};

export type Violation = keyof typeof VIOLATIONS;

export interface Policy {
  readonly maxAgeSeconds?: number;
  readonly dueWithinSeconds?: number;
  readonly allowUnknownAge: boolean;
}

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86400],
  [/^(w|wks?|weeks?)$/, 7 * 86400],
];

/** The seconds in a text such as `90d`, `90 days`, `1d12h` or `P90D`. */
export function parseLength(text: string, option = "--max-age"): number {
  const refuse = (problem: string): CommandError =>
    new CommandError(`${option}: ${JSON.stringify(text.slice(0, 40))} ${problem}`);
  const spelled = text
    .trim()
    .toLowerCase()
    // In ISO 8601 an M after the T is minutes.
    .replace(/^p(?=t?\d)([^t]*)(?:t(.+))?$/, (_, date, time = "") => date + time.replace("m", "min"));
  const term = /(\d+(?:\.\d+)?)\s*([a-z]*)\s*/g;
  if (spelled === "" || spelled.length > 40 || spelled.replace(term, "") !== "") {
    throw refuse("is not a length of time; write it as in 90d, 12h or 2w");
  }
  const seconds = [...spelled.matchAll(term)].map(([, count, unit]) => {
    const [, size] = UNITS.find(([name]) => name.test(unit)) ?? [];
    if (size !== undefined) {
      return Number(count) * size;
    }
    if (unit === "" || unit === "m") {
      const problem = unit
        ? `could mean minutes or months; write ${count}min, or a number of days`
        : "has no unit; write one";
      throw refuse(`${problem}, as in 90d`);
    }
    throw refuse(
      /^(mos?|months?|y|yrs?|years?)$/.test(unit)
        ? "is ambiguous, since months and years differ in length; write a number of days, as in 90d"
        : "has a unit that is not known; use s, min, h, d or w",
    );
  });
  const total = Math.round(seconds.reduce((sum, part) => sum + part));
  if (total === 0) {
    throw refuse("is no time at all; write it as in 90d");
  }
  return total;
}

export function violationsOf(credential: CredentialStatus, policy: Policy, now: number): Violation[] {
  const { maxAgeSeconds, dueWithinSeconds = NaN } = policy;
  const isSoon = (time: string | null): boolean => Date.parse(`${time}`) <= now + dueWithinSeconds * 1000;
  // A schedule that has lost its date is due now.
  const isDue = [credential.nextDue, credential.expiresAt].some(isSoon) || (credential.overdue && dueWithinSeconds > 0);
  // A supplied secret of unknown age may be due already.
  const mayBeDue = credential.rotatedBy === "supplier" && credential.issuedAt === null && dueWithinSeconds > 0;
  const found: Violation[] = [
    ...(maxAgeSeconds === undefined ? [] : againstMaxAge(credential, { ...policy, maxAgeSeconds }, now)),
    ...(mayBeDue && !isDue && !policy.allowUnknownAge ? ["unknown-age" as const] : []),
    ...(isDue ? ["due-soon" as const] : []),
  ];
  return [...new Set(found)];
}

function againstMaxAge(
  credential: CredentialStatus,
  policy: Policy & { maxAgeSeconds: number },
  now: number,
): Violation[] {
  const { issuedAt, issuedNotBefore, issuedNotAfter, rotatedBy, periodSeconds, awaitsRepair } = credential;
  const limit = now - policy.maxAgeSeconds * 1000;
  const isTooOld = Date.parse(`${issuedAt ?? issuedNotAfter}`) < limit;
  // State does not say when a service last rotated, but that is no longer ago than its period.
  const isYoung =
    Date.parse(`${issuedAt ?? issuedNotBefore}`) >= limit ||
    (rotatedBy === "service" && (periodSeconds ?? Infinity) <= policy.maxAgeSeconds);
  const isOwn = rotatedBy !== "elsewhere";
  const { longestWaitSeconds } = credential;
  const mayWaitTooLong = longestWaitSeconds > 0 && (periodSeconds ?? 0) + longestWaitSeconds > policy.maxAgeSeconds;
  const found: Partial<Record<Violation, boolean>> = {
    "too-old": isOwn && (isTooOld || (rotatedBy === "schedule" && mayWaitTooLong)),
    overdue: credential.overdue,
    "never-rotates": rotatedBy === "never",
    "unknown-age": isOwn && !isTooOld && !isYoung && !awaitsRepair && !policy.allowUnknownAge,
    "awaits-repair": awaitsRepair,
  };
  return (Object.keys(VIOLATIONS) as Violation[]).filter((violation) => found[violation]);
}
