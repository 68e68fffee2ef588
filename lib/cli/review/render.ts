/** The three outputs. An address can hold any text in its keys, so each passes through `printable`. */
import { Consumer, CredentialReport, DeliveryReport, Report, ScheduleReport, WaitReport } from "./report";
import { exitCodeOf, Failure } from "./verdict";
import { codeSpan, jsonText, markdownTable, printable } from "../text";

const NO_CHANGE = "No credential changes.";
const STATUS = { stale: "STALE", unknown: "cannot tell", follows: "follows" };

type Name = (text: string) => string;

/** A cause or a detail: our own words around the name of an attribute. */
function words(text: string): string {
  return text.replace(/[^\w ,.'-]/g, "?");
}

function why({ reasons }: CredentialReport | DeliveryReport, name: Name): string[] {
  return reasons.map(({ cause, address }) => words(cause) + (address ? `: ${name(address)}` : ""));
}

function consumer({ address, argument, detail }: Consumer, name: Name): string {
  return `${name(address)} (${name(argument)}${detail ? `: ${words(detail)}` : ""})`;
}

function logins({ loginsFail }: CredentialReport): string | undefined {
  if (loginsFail === undefined) {
    return undefined;
  }
  return loginsFail ? "fail for a moment: the old secret ends before consumers have the new one" : "keep working";
}

function due({ status, dueSince, nextDue, stays }: ScheduleReport): string {
  const since = dueSince ? ` since ${dueSince}` : "";
  return {
    never: "never",
    scheduled: nextDue ?? "known after apply",
    new: nextDue ? `${nextDue}, if applied now` : "known after apply",
    due: `DUE${since}: this plan rotates${nextDue ? `; then ${nextDue}` : ""}`,
    waiting: "DUE: it waits",
    pending: `DUE${since} by its new period: the next plan rotates`,
    overdue: `OVERDUE${since}: this plan ${stays ? "leaves credentials that hang on it as they are" : "rotates nothing"}`,
    always: `ALWAYS DUE${since}: each new one is due at once, so every apply rotates`,
  }[status];
}

export function waitText({ cause, dueSince, until, missedWindow }: WaitReport): string {
  const end = until ? `for its ${cause}, until ${until}` : "until the hold is removed";
  return `${dueSince ? `due since ${dueSince}, ` : ""}waits ${end}${missedWindow ? "; it has MISSED a whole window" : ""}`;
}

const waitLines = ({ waiting = [] }: Report): string[] =>
  waiting.map((wait) => `waiting        ${printable(wait.construct)}: ${waitText(wait)}`);

function verdict(failures: Failure[]): string {
  return failures.length === 0 ? "Passed." : `Failed: ${failures.map((f) => `${f.message}: ${f.count}`).join("; ")}.`;
}

function allowances(failures: Failure[], name: Name): string[] {
  return failures.length === 0 ? [] : [`Allowed by: ${failures.map(({ allowedBy }) => name(allowedBy)).join("; ")}.`];
}

function plain(report: Report, failures: Failure[]): string {
  const { credentials, deliveries = [], schedules, notes } = report;
  const lines = (label: string, ...texts: (string | undefined)[]): string[] =>
    texts.filter((text) => text !== undefined).map((text) => `  ${label.padEnd(13)}${printable(text)}`);
  const asIs: Name = (text) => text;
  const rows = [
    ...credentials.flatMap((row) => [
      `${row.action.padEnd(15)}${printable(row.address)}`,
      ...lines("construct", row.construct),
      ...lines("account", row.account),
      ...why(row, asIs).flatMap((reason) => lines("why", reason)),
      ...lines("logins", logins(row)),
      ...Object.entries(STATUS).flatMap(([status, label]) =>
        row.consumers.flatMap((item) => (item.status === status ? lines(label, consumer(item, asIs)) : [])),
      ),
    ]),
    ...deliveries.flatMap((row) => [
      `${`copy ${row.action}`.padEnd(15)}${printable(row.address)}`,
      ...lines("construct", row.construct),
      ...lines("place", row.place),
      ...lines("why", ...why(row, asIs)),
    ]),
  ];
  const clocks = schedules.flatMap((row) => [
    `schedule       ${printable(row.address)}`,
    ...lines("next due", due(row)),
    ...(row.stays ?? []).flatMap((address) => lines("NOT ROTATED", address)),
  ]);
  return sections([
    rows.length > 0 ? rows : [NO_CHANGE],
    [...clocks, ...waitLines(report)],
    notes,
    [verdict(failures), ...allowances(failures, asIs)],
  ]);
}

/** A report that passes, with one line for each credential, and without the schedules that are not due. */
export function brief(report: Report): string {
  const { credentials, deliveries = [], notes } = report;
  const line = (action: string, name: string, row: CredentialReport | DeliveryReport): string =>
    printable(`${action.padEnd(15)}${name}: ${[...new Set(row.reasons.map(({ cause }) => words(cause)))].join(", ")}`);
  const rows = [
    ...credentials.flatMap((row) => [
      line(row.action, (row.construct ?? row.address) + (row.account ? ` (${row.account})` : ""), row) +
        (row.loginsFail ? "; logins fail for a moment" : ""),
      ...row.consumers
        .filter(({ status }) => status !== "follows")
        .map((item) => printable(`  ${STATUS[item.status].padEnd(13)}${consumer(item, String)}`)),
    ]),
    ...deliveries.map((row) => line(`copy ${row.action}`, row.address, row)),
  ];
  return sections([[...(rows.length > 0 ? rows : [NO_CHANGE]), ...waitLines(report), ...notes]]);
}

function markdown(
  { credentials, deliveries = [], schedules, waiting = [], notes }: Report,
  failures: Failure[],
): string {
  const table = (head: string[], rows: string[][]): string[] => (rows.length === 0 ? [] : markdownTable(head, rows));
  const names = (...texts: (string | undefined)[]): string =>
    texts.flatMap((text) => (text === undefined ? [] : [codeSpan(text)])).join("<br>");
  const rows = credentials.map((row) => [
    names(row.construct, row.account, row.address),
    row.action,
    why(row, codeSpan).join("<br>"),
    ...["follows", "stale", "unknown"].map((status) =>
      row.consumers.flatMap((item) => (item.status === status ? [consumer(item, codeSpan)] : [])).join("<br>"),
    ),
    logins(row) ?? "",
  ]);
  const head = ["Credential", "Action", "Why", "Follows", "**Left with the old one**", "Cannot tell", "Logins"];
  const stays = (row: ScheduleReport): string[] =>
    (row.stays ?? []).map((address) => `not rotated: ${codeSpan(address)}`);
  return sections([
    ["### Credential review"],
    [`**${verdict(failures)}**`],
    allowances(failures, codeSpan),
    rows.length + deliveries.length > 0 ? table(head, rows) : [NO_CHANGE],
    table(
      ["Copy", "Action", "Why"],
      deliveries.map((row) => [
        names(row.construct, row.place, row.address),
        row.action,
        why(row, codeSpan).join("<br>"),
      ]),
    ),
    table(
      ["Schedule", "Next due"],
      schedules.map((row) => [codeSpan(row.address), [due(row), ...stays(row)].join("<br>")]),
    ),
    table(
      ["Waiting", "Why"],
      waiting.map((wait) => [codeSpan(wait.construct), waitText(wait)]),
    ),
    ...notes.map((note) => [note]),
  ]);
}

function json(report: Report, failures: Failure[]): string {
  return jsonText({ version: 1, exitCode: exitCodeOf(failures), failures, ...report });
}

function sections(all: string[][]): string {
  return `${all
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}

export const FORMATS = new Map(Object.entries({ text: plain, markdown, json }));
