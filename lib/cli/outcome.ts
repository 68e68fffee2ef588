/** How a command ends. */
import { printable } from "./text";
import { UnknownFormat } from "../terraform/private/description-format";

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** A problem that the user can mend. Its message holds no secret, and says what to do. */
export class CommandError extends Error {}

/** Exit code 1, with one line that names the command. */
export function failed(command: string, message: string): Outcome {
  return { code: 1, stdout: "", stderr: `${command}: ${printable(message)}\n` };
}

/** What to tell the user of a `CommandError`, or of an error from `parseArgs`. Undefined for any other. */
export function messageOf(error: unknown): string | undefined {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code?.startsWith("ERR_PARSE_ARGS")) {
    return `${message.split(/\.\s/)[0]}; see --help`;
  }
  return error instanceof CommandError || error instanceof UnknownFormat ? message : undefined;
}

/** Ends this process with an outcome. */
export function finish({ code, stdout, stderr }: Outcome): void {
  process.exitCode = code;
  process.stdout.write(stdout);
  process.stderr.write(stderr);
}

/** A reader such as `head` may close the pipe early. The command goes on, and its exit code still counts. */
export function outliveReader(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") {
      throw error;
    }
  });
}
