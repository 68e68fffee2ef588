/** The outputs of `history`. A journal can hold any text, so each cell is made safe as in `status`. */
import { Line } from "../journal/journal";
import { csvText, gauge, labelsOf, Sample } from "../status/records";
import { aligned } from "../status/tables";
import { codeSpan, jsonText, markdownTable, printable } from "../text";

export interface Row extends Omit<Line, "id" | "who" | "outcome"> {
  readonly who: string | null;
  readonly outcome: Line["outcome"] | "unrecorded";
}

const COLUMNS = ["time", "stack", "credential", "account", "event", "outcome", "who", "why"] as const;
const HEAD = COLUMNS.map((name) => name[0].toUpperCase() + name.slice(1));

const cellsOf = (row: Row): string[] =>
  COLUMNS.map((name) =>
    name === "outcome" && row.outcome !== "done" ? row.outcome.toUpperCase() : `${row[name] ?? "-"}`,
  );

function table(rows: Row[]): string {
  return `${(rows.length > 0 ? aligned([HEAD, ...rows.map((row) => cellsOf(row).map(printable))]) : ["The journal is empty."]).join("\n")}\n`;
}

function markdown(rows: Row[]): string {
  const lines = markdownTable(
    HEAD,
    rows.map((row) => cellsOf(row).map(codeSpan)),
  );
  return `### Credential history\n\n${lines.join("\n")}\n`;
}

function csv(rows: Row[]): string {
  return csvText([[...COLUMNS], ...rows.map((row) => COLUMNS.map((name) => row[name]))]);
}

function prometheus(rows: Row[]): string {
  const [counts, times] = [new Map<string, number>(), new Map<string, number>()];
  for (const { stack, credential, event, outcome, time } of rows) {
    const labels = labelsOf({ stack, credential, event, outcome });
    counts.set(labels, (counts.get(labels) ?? 0) + 1);
    times.set(labels, Date.parse(time) / 1000);
  }
  return (
    gauge("events", "How many such events the journal has.", [...counts] as Sample[]) +
    gauge("last_event_timestamp_seconds", "When the last of them was.", [...times] as Sample[])
  );
}

const json = (events: Row[]): string => jsonText({ version: 1, events });

export const FORMATS = new Map(Object.entries({ table, text: table, json, markdown, md: markdown, csv, prometheus }));
