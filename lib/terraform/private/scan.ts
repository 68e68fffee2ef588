/** Finds what a string of Terraform's JSON syntax refers to. Its literal text refers to nothing. */
import { splitTemplate } from "./literal";
import { stepsOf } from "./paths";

export interface Traversal {
  readonly steps: string[];
  /** Where it starts in the string. */
  readonly at: number;
  /** The functions that it is an argument of, at any depth. */
  readonly calls: string[];
}

export interface Scan {
  readonly traversals: Traversal[];
  /** Attributes taken from a computed value, such as `b` in `one(a).b`. */
  readonly picked: string[];
  readonly calls: string[];
}

const STEP = String.raw`\.[\w*-]+|\[(?:\d+|\*|each\.\w+|count\.index|"[^"\\{]*")\]`;
const IN_CODE = new RegExp(String.raw`([A-Za-z_][\w-]*)(?:\s*(\()|((?:${STEP})*))|\.([A-Za-z_][\w-]*)|["([{}\])]`, "g");
const IN_TEXT = /\\.|\$\$\{|%%\{|[$%]\{|"/g;
const QUOTE = '"';

export function scan(template: string): Scan {
  const found: Scan = { traversals: [], picked: [], calls: [] };
  let end = 0;
  for (const { source, isCode } of splitTemplate(template)) {
    const start = end;
    end += source.length;
    // What is open: a quote, a function's name, or "" for any other bracket.
    const open: string[] = [];
    for (let at = 0; isCode;) {
      const inText = open.at(-1) === QUOTE;
      const pattern = inText ? IN_TEXT : IN_CODE;
      pattern.lastIndex = at;
      const match = pattern.exec(source);
      if (!match) {
        break;
      }
      at = pattern.lastIndex;
      const [token, name, call, steps, picked] = match;
      if (inText ? token === QUOTE : ")]}".includes(token)) {
        open.pop();
      } else if (inText ? /^[$%]\{/.test(token) : "([{".includes(token)) {
        open.push("");
      } else if (token === QUOTE) {
        open.push(QUOTE);
      } else if (call) {
        open.push(name);
        found.calls.push(name);
      } else if (steps) {
        const calls = open.filter((item) => item && item !== QUOTE);
        found.traversals.push({ steps: stepsOf(token), at: start + match.index, calls });
      } else if (picked) {
        found.picked.push(picked);
      }
    }
  }
  return found;
}

/** Whether a value is written out in full, with nothing for Terraform to compute. */
export function isLiteral(value: unknown): boolean {
  return typeof value !== "string" || !splitTemplate(value).some((part) => part.isCode);
}
