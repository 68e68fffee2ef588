/** The two outputs for people. A name can hold any character, so each passes through `printable` or `codeSpan`. */
import { VIOLATIONS } from "./policy";
import { Time } from "./report";
import { Judged, Verdict } from "./verdict";
import { periodInWords } from "../../catalog";
import { codeSpan, markdownTable, printable } from "../text";

type Name = (text: string) => string;

const HEAD = ["Credential", "Account", "Kind", "Strategy", "Issued", "Age", "Next due", "In state"];
const STRATEGIES = { inPlace: "in place", overlap: "overlap", keepPrevious: "keep previous" };
const NONE = "-";

const day = (time: Time): string => time.slice(0, 10);
const minute = (time: Time): string => `${day(time)} ${time.slice(11, 16)} UTC`;

function ageSince(time: Time, now: number): string {
  const minutes = Math.max(0, Math.floor((now - Date.parse(time)) / 60_000));
  return minutes < 60
    ? `${minutes}min`
    : minutes < 48 * 60
      ? `${Math.floor(minutes / 60)}h`
      : `${Math.floor(minutes / 1440)}d`;
}

function age({ issuedAt, issuedNotBefore, issuedNotAfter }: Judged, now: number): string {
  if (issuedAt) {
    return ageSince(issuedAt, now);
  }
  if (issuedNotAfter) {
    return `unknown, at least ${ageSince(issuedNotAfter, now)}`;
  }
  return issuedNotBefore ? `at most ${ageSince(issuedNotBefore, now)}` : "unknown";
}

function due({ rotatedBy, nextDue, periodSeconds, overdue }: Judged): string {
  const byService = periodSeconds ? `every ${periodInWords(periodSeconds)}, by its service` : "by its service";
  const undated = {
    schedule: "now",
    service: byService,
    supplier: "now",
    elsewhere: "elsewhere",
    never: "never",
    unknown: "unknown",
  };
  return (nextDue ? day(nextDue) : undated[rotatedBy]) + (overdue ? " (OVERDUE)" : "");
}

/** Makes the first cell. It names the stack where the path does not, and the folder where two stacks have one name. */
function titlesFor({ credentials, stacks }: Verdict): (row: Judged) => string {
  const stackOf = new Map(credentials.map(({ folder, stack }) => [folder, stack]));
  const areNamedApart = new Set(stackOf.values()).size === stackOf.size;
  return ({ folder, stack, path, address }) => {
    // The instances of one block share its path.
    const title = path === null ? address : path + (/\[[^]*\]$/.exec(address)?.[0] ?? "");
    if (!areNamedApart) {
      return `${folder}: ${title}`;
    }
    return path === null && stacks.length > 1 ? `${stack}: ${title}` : title;
  };
}

function cells(row: Judged, now: number, name: Name, title: string): string[] {
  const { account, kind, strategy, issuedAt, adopted, secretInState } = row;

  return [
    name(title),
    account === null ? NONE : name(account),
    name(kind),
    strategy ? STRATEGIES[strategy] : NONE,
    issuedAt ? day(issuedAt) : adopted ? "adopted" : "unknown",
    age(row, now),
    due(row),
    secretInState === null ? "unknown" : secretInState ? "yes" : "no",
  ];
}

/** What does not fit a column, as a label and a text. */
function details(row: Judged, now: number, name: Name): [string, string][] {
  const who = (account: string | null): string =>
    account === null || account === row.account ? "" : `${name(account)}, `;
  const firstApplyAfter = (time: Time | null): string =>
    time === null
      ? "a later apply"
      : Date.parse(time) < now
        ? "the next apply"
        : `the first apply after ${minute(time)}`;
  const lines = {
    FAILS: row.violations.length > 0 ? [row.violations.map((kind) => VIOLATIONS[kind].label).join(", ")] : [],
    REPAIR: row.repairs,
    waits: row.waits && !row.held ? [`for its ${row.waits.cause}, until ${firstApplyAfter(row.waits.until)}`] : [],
    held: row.held
      ? [`${row.waits ? "a rotation is due, and waits" : "time changes nothing"} until the hold is removed`]
      : [],
    expires: row.expiresAt ? [minute(row.expiresAt)] : [],
    previous: row.previous.map((old) => `${who(old.account)}valid until ${firstApplyAfter(old.validUntil)}`),
    next: row.next ? [`${who(row.next.account)}current from ${firstApplyAfter(row.next.currentFrom)}`] : [],
    copy: row.copies.map((copy) => name(copy.address) + (copy.name === null ? "" : ` (${name(copy.name)})`)),
  };
  return Object.entries(lines).flatMap(([label, texts]) => texts.map((text): [string, string] => [label, text]));
}

function summary({ policy, counts, credentials, stacks }: Verdict): string {
  const unread = stacks.filter(({ error }) => error !== null).length;
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const failures = counts.map(([kind, count]) => `${VIOLATIONS[kind].label}: ${count}`).join("; ");
  const { maxAgeSeconds, dueWithinSeconds } = policy ?? {};
  const limit = [
    maxAgeSeconds && `the maximum age of ${periodInWords(maxAgeSeconds)}`,
    dueWithinSeconds && `the notice of ${periodInWords(dueWithinSeconds)}`,
  ]
    .filter(Boolean)
    .join(" and ");
  return [
    `${counted(credentials.length, "credential")} in ${counted(stacks.length - unread, "stack")}.`,
    ...(unread > 0 ? [`Incomplete: ${counted(unread, "stack")} could not be read.`] : []),
    ...(limit && failures ? [`Failed ${limit}: ${failures}.`] : limit && unread === 0 ? [`Passed ${limit}.`] : []),
  ].join(" ");
}

/** The characters that take two columns of a terminal. */
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

const widthOf = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : [...text.replace(/\p{M}/gu, "").replace(WIDE, "ww")].length;

/** One line for each row, with the cells in columns. */
export function aligned(rows: string[][]): string[] {
  const widths = rows[0].map((_, i) => rows.reduce((widest, row) => Math.max(widest, widthOf(row[i])), 0));
  // One long name must not push the columns of all the others aside.
  const pad = (cell: string, i: number): string =>
    cell + " ".repeat(Math.max(0, Math.min(widths[i], 60) - widthOf(cell)));
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

export function table(verdict: Verdict): string {
  const { credentials, now } = verdict;
  const titleOf = titlesFor(verdict);
  const [head, ...lines] = aligned([HEAD, ...credentials.map((row) => cells(row, now, printable, titleOf(row)))]);
  const body = credentials.flatMap((row, i) => [
    lines[i],
    ...details(row, now, printable).map(([label, text]) => `  ${label.padEnd(10)}${text}`),
  ]);
  return [...(body.length > 0 ? [head, ...body, ""] : []), summary(verdict), ""].join("\n");
}

export function markdown(verdict: Verdict): string {
  const { credentials, now, stacks } = verdict;
  const titleOf = titlesFor(verdict);
  const head = [...HEAD, "Details"];
  const rows = credentials.map((row) => [
    ...cells(row, now, codeSpan, titleOf(row)),
    details(row, now, codeSpan)
      .map(([label, text]) => `${/^[A-Z]/.test(label) ? `**${label}**` : label}: ${text}`)
      .join("<br>"),
  ]);
  const lines = rows.length > 0 ? markdownTable(head, rows) : [];
  const remarks = stacks.flatMap(({ error, notes }) => [...(error ? [error] : []), ...notes]);
  const sections = [
    ["### Credential status"],
    [`**${summary(verdict)}**`],
    lines,
    remarks.map((text) => `- ${codeSpan(text)}`),
  ];
  return `${sections
    .filter((section) => section.length > 0)
    .map((section) => section.join("\n"))
    .join("\n\n")}\n`;
}
