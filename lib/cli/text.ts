/** Makes a user's text safe to print. An address or a name can hold any character. */
import { rfc3339 } from "../calendar/zones";

/** Control, formatting and line-breaking characters, which a terminal or a browser would act on. */
const ACTIVE = /[\p{C}\p{Zl}\p{Zp}]/gu;

function escaped(text: string): string {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function printable(text: string): string {
  return text.replace(ACTIVE, escaped);
}

/** A Markdown code span that nothing within can end, even in a table. */
export function codeSpan(text: string): string {
  return `\`${printable(text).replace(/[`|<]/g, escaped)}\``;
}

/** One argument of a command that a person is to paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./][\w./-]*$/.test(text) ? text : `'${text.replace(/'/g, "'\\''")}'`;
}

/** A time in milliseconds, in RFC 3339. Null for NaN, and for a time that no date can hold. */
export function timeText(time = NaN): string | null {
  return Number.isNaN(new Date(time).getTime()) ? null : rfc3339(time);
}

/** The lines of a table in Markdown. The cells must be safe already. */
export function markdownTable(head: string[], rows: string[][]): string[] {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
}

/** JSON on one line, in ASCII alone. */
export function jsonLine(document: unknown): string {
  return `${JSON.stringify(document).replace(/[^ -~]/g, escaped)}\n`;
}

/** Indented JSON in ASCII alone. */
export function jsonText(document: unknown): string {
  return `${JSON.stringify(document, null, 2).replace(/[^\n -~]/g, escaped)}\n`;
}
