/**
 * The journal: a file with one line of JSON for each step.
 *
 * A step is written when it starts, and again with the same id once its outcome is known. So a crash leaves its first line.
 */
import * as fs from "fs";
import { isObject } from "../../terraform/private/paths";
import { CommandError } from "../outcome";
import { jsonLine } from "../text";

/** docs/tools/history.md lists these fields. None holds a secret. */
export interface Line {
  readonly id: string;
  readonly time: string;
  /** When the plan was made. State dates a construct's credential by this. */
  readonly planned: string;
  readonly stack: string;
  /** As `status` names it. */
  readonly credential: string;
  readonly account: string | null;
  readonly event: "issue" | "activation" | "end" | "revocation" | "repair";
  readonly why: string;
  readonly who: string;
  readonly outcome: "started" | "done" | "failed" | "unknown";
}

const TEXTS = ["id", "time", "planned", "stack", "credential", "event", "why", "who", "outcome"];

export const MAX_MEBIBYTES = 256;

export class Journal {
  /** Throws unless the file can be written, so that nothing is changed unrecorded. */
  constructor(private readonly file: string) {
    this.append("");
  }

  write(events: readonly { readonly line: Line }[]): void {
    this.append(events.map(({ line }) => jsonLine(line)).join(""));
  }

  /** In one write to the end of the file, which the writes of another run cannot split. */
  private append(text: string): void {
    try {
      const handle = fs.openSync(this.file, "a+");
      const last = Buffer.from("\n");
      fs.readSync(handle, last, 0, 1, Math.max(0, fs.fstatSync(handle).size - 1));
      // A crash may have cut the last line short.
      fs.writeFileSync(handle, text && `${last}` !== "\n" ? `\n${text}` : text);
      fs.fsyncSync(handle);
      fs.closeSync(handle);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw new CommandError(`--journal: cannot append to ${this.file} (${code}); give a file in a folder that exists`);
    }
  }
}

/** The last line of each step, in the order in which they started, and the numbers of the lines that are no steps. */
export function readJournal(file: string): { lines: Line[]; unreadable: number[] } {
  const { size } = fs.statSync(file, { throwIfNoEntry: false }) ?? {};
  if (size === undefined || size > MAX_MEBIBYTES * 2 ** 20 || fs.statSync(file).isDirectory()) {
    throw new CommandError(
      `${file}: is not a file of up to ${MAX_MEBIBYTES} MiB; give the one that --journal has written`,
    );
  }
  const [byId, unreadable] = [new Map<string, Line>(), [] as number[]];
  for (const [i, text] of new TextDecoder().decode(fs.readFileSync(file)).split("\n").entries()) {
    const line = lineIn(text);
    if (line) {
      byId.set(line.id, line);
    } else if (text.trim() !== "") {
      unreadable.push(i + 1);
    }
  }
  return { lines: [...byId.values()], unreadable };
}

function lineIn(text: string): Line | undefined {
  try {
    const line = JSON.parse(text);
    return isObject(line) && TEXTS.every((key) => typeof line[key] === "string")
      ? (line as unknown as Line)
      : undefined;
  } catch {
    return undefined;
  }
}
