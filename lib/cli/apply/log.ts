/** Reads what `plan` and `apply` print, and passes on what a person needs of it. */
import { stripVTControlCharacters } from "util";
import { Diagnostic } from "./stops";
import { printable } from "../text";

const COMPLETE = /^(.+?)(?: \(deposed object \w+\))?: (Creation|Modifications|Destruction) complete after /;

/** These come with every `-target`, and the command says itself what it has left out. */
const TARGETING = /^(Resource targeting is in effect|Applied changes may be incomplete)/;

const PROGRESS_MS = 30_000;

function textOf({ severity, summary, detail, address, range }: Diagnostic): string {
  const where = address ?? (range && `${range.filename}, line ${range.start?.line}`);
  const isTold = severity === "error" || summary === "Check block assertion failed";
  // A provider may put a whole answer of its service into the summary.
  const [first, ...rest] = summary.split(/\s*\n/).filter(Boolean);
  const lines = [
    `${severity === "error" ? "Error" : "Warning"}: ${first}`,
    ...rest.map((line) => `  ${line}`),
    ...(severity === "error" && where ? [`  with ${where}`] : []),
    ...(isTold && detail ? detail.split("\n").map((line) => `  ${line}`) : []),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}

/** The log of one command. */
export class Log {
  /** Empty unless the command printed JSON. */
  readonly errors: Diagnostic[] = [];
  /** Each step that has succeeded, as `Creation`, `Modifications` or `Destruction`, a space, and an address. */
  readonly completed = new Set<string>();
  private shownAt = -Infinity;

  /** @param warned The warnings that were shown already. */
  constructor(private readonly warned: Set<string>) {}

  /** The errors, as Terraform would word them. */
  get text(): string {
    return this.errors.map(textOf).join("");
  }

  takeText(line: string): void {
    const [, address, step] = COMPLETE.exec(stripVTControlCharacters(line)) ?? [];
    if (step) {
      this.completed.add(`${step} ${address}`);
    }
  }

  takeJson(line: string): void {
    const {
      type,
      diagnostic,
      "@message": message = line,
    } = line.startsWith("{") ? JSON.parse(line) : { type: "log", diagnostic: undefined, "@message": line };
    this.takeText(message);
    if (diagnostic?.severity === "error") {
      this.errors.push(diagnostic);
      process.stderr.write(textOf(diagnostic));
    } else if (diagnostic && !TARGETING.test(diagnostic.summary) && !this.warned.has(textOf(diagnostic))) {
      this.warned.add(textOf(diagnostic));
      process.stdout.write(textOf(diagnostic));
    } else if (type === "log" && /interrupt/i.test(message)) {
      process.stdout.write(`${message.trim()}\n`);
    } else if (type === "apply_progress" && performance.now() - this.shownAt > PROGRESS_MS) {
      this.shownAt = performance.now();
      process.stdout.write(`  ${printable(message)}\n`);
    }
  }
}
