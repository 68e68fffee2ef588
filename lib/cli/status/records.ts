/** The three outputs for programs. */
import { stringify } from "csv-stringify/sync";
import { VIOLATIONS } from "./policy";
import { Time } from "./report";
import { Judged, Verdict } from "./verdict";
import { jsonText, printable, timeText } from "../text";

export function json({ now, policy, exitCode, stacks, credentials }: Verdict): string {
  const maxAgeSeconds = policy?.maxAgeSeconds ?? null;
  return jsonText({ version: 1, time: timeText(now), maxAgeSeconds, exitCode, stacks, credentials });
}

/** When the last of the previous credentials ends. Null if there is none, or if one has no date. */
function previousValidUntil({ previous }: Judged): Time | null {
  const times = previous.map(({ validUntil }) => validUntil);
  return times.includes(null) ? null : (times.sort().at(-1) ?? null);
}

const COLUMNS: Record<string, (row: Judged) => string | number | boolean | null> = {
  stack: (row) => row.stack,
  folder: (row) => row.folder,
  path: (row) => row.path,
  address: (row) => row.address,
  account: (row) => row.account,
  kind: (row) => row.kind,
  type: (row) => row.type,
  strategy: (row) => row.strategy,
  issued_at: (row) => row.issuedAt,
  age_days: (row) => (row.ageSeconds === null ? "unknown" : Math.floor(row.ageSeconds / 864) / 100),
  issued_not_before: (row) => row.issuedNotBefore,
  issued_not_after: (row) => row.issuedNotAfter,
  adopted: (row) => row.adopted,
  rotated_by: (row) => row.rotatedBy,
  period_days: (row) => row.periodSeconds && Number((row.periodSeconds / 86400).toFixed(4)),
  next_due: (row) => row.nextDue,
  overdue: (row) => row.overdue,
  expires_at: (row) => row.expiresAt,
  previous_count: (row) => row.previous.length,
  previous_valid_until: previousValidUntil,
  next_current_from: (row) => row.next?.currentFrom ?? null,
  copies: (row) => row.copies.map(({ address, name }) => address + (name === null ? "" : ` (${name})`)).join("; "),
  secret_in_state: (row) => row.secretInState ?? "unknown",
  awaits_repair: (row) => row.awaitsRepair,
  violations: (row) => row.violations.join(" "),
  held: (row) => row.held,
  waits_for: (row) => row.waits?.cause ?? null,
  waits_until: (row) => row.waits?.until ?? null,
};

export function csv({ credentials }: Verdict): string {
  return csvText([Object.keys(COLUMNS), ...credentials.map((row) => Object.values(COLUMNS).map((cell) => cell(row)))]);
}

export function csvText(rows: unknown[][]): string {
  // A spreadsheet may skip spaces before a formula, and may take a semicolon for the end of a cell that has no quotes.
  const string = (text: string): string => printable(text).replace(/^(?=\s+[=+@-])/, "'");
  return stringify(rows, {
    escape_formulas: true,
    quoted_match: ";",
    cast: { boolean: String, string },
  });
}

const secondsOf = (time: Time | null): number | null => (time === null ? null : Date.parse(time) / 1000);

/** By name, each gauge's help and its value. A value that is not known gives no sample. */
const GAUGES: Record<string, [string, (row: Judged) => number | boolean | null]> = {
  issued_timestamp_seconds: ["When the credential was issued.", (row) => secondsOf(row.issuedAt)],
  age_seconds: ["The credential's age when this was written.", (row) => row.ageSeconds],
  age_unknown: ["1 if the issue date is not known.", (row) => row.issuedAt === null],
  next_due_timestamp_seconds: ["When the next rotation is due.", (row) => secondsOf(row.nextDue)],
  overdue: ["1 if a rotation is due, or the credential has expired.", (row) => row.overdue],
  held: ["1 if the credential or its schedule is on hold.", (row) => row.held],
  waiting: ["1 if a due rotation is not allowed yet.", (row) => row.waits !== null],
  never_rotates: ["1 if nothing rotates the credential by age.", (row) => row.rotatedBy === "never"],
  expires_timestamp_seconds: ["When the credential stops working.", (row) => secondsOf(row.expiresAt)],
  previous: ["How many older credentials still work.", (row) => row.previous.length],
  previous_valid_until_timestamp_seconds: [
    "When the last of those may end.",
    (row) => secondsOf(previousValidUntil(row)),
  ],
  copies: ["How many places hold a copy.", (row) => row.copies.length],
  secret_in_state: ["1 if Terraform's state holds the secret.", (row) => row.secretInState],
  awaits_repair: ["1 if a failed run has left work undone.", (row) => row.awaitsRepair],
};

export type Sample = [labels: string, value: number | boolean | null];

export function labelsOf(labels: Record<string, string | null>): string {
  const quoted = (text: string): string => `"${printable(text).replace(/[\\"]/g, "\\$&")}"`;
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${quoted(value ?? "")}`)
    .join(",");
}

export function gauge(name: string, help: string, samples: Sample[]): string {
  const metric = `credential_lifecycle_${name}`;
  const lines = samples.flatMap(([labels, value]) =>
    value === null ? [] : [`${metric}{${labels}} ${Number(value)}\n`],
  );
  return lines.length > 0 ? `# HELP ${metric} ${help}\n# TYPE ${metric} gauge\n${lines.join("")}` : "";
}

export function prometheus({ credentials, stacks, policy }: Verdict): string {
  const rows = credentials.map((row) => {
    const { stack, folder, path, address } = row;
    return { row, labels: labelsOf({ stack, folder, path, address }) };
  });
  const info = rows.map(({ row: { account, kind, type, strategy, rotatedBy }, labels }): Sample => [
    `${labels},${labelsOf({ account, kind, type, strategy, rotated_by: rotatedBy })}`,
    1,
  ]);
  const violations = (policy ? rows : []).flatMap(({ row, labels }) =>
    Object.keys(VIOLATIONS).map((kind): Sample => [
      `${labels},reason="${kind}"`,
      row.violations.some((own) => own === kind),
    ]),
  );
  return [
    gauge(
      "stack_up",
      "1 if the stack's state was read.",
      stacks.map(({ folder, error }) => [labelsOf({ folder }), error === null]),
    ),
    gauge("info", "Describes a credential.", info),
    ...Object.entries(GAUGES).map(([name, [help, value]]) =>
      gauge(
        name,
        help,
        rows.map(({ row, labels }) => [labels, value(row)]),
      ),
    ),
    gauge("violation", "1 if the credential fails --max-age or --due-within for this reason.", violations),
  ].join("");
}
