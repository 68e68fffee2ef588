/** What `apply`, `rotate` and `revoke` share: the dialogue with the user, one stack's tools, and how an error ends them. */
import * as path from "path";
import { createInterface } from "readline";
import { Ending } from "./ending";
import { Interrupts } from "./interrupts";
import { Options, variablesIn } from "./options";
import { Terraform } from "./terraform";
import { Configuration } from "../../model/configuration";
import { Journal } from "../journal/journal";
import { failed, messageOf, Outcome } from "../outcome";
import { Program } from "../program";
import { InputError } from "../review/input";
import { configurationIn } from "../stack-file";
import { printable } from "../text";

/** Only the service knows where a workspace runs, so the command cannot refuse. */
const REMOTE_RUNS = [
  "this stack's backend is HCP Terraform or Terraform Enterprise. The command needs the workspace's execution mode to be Local.",
  "A remote run saves no plan with the remote backend or in a VCS workspace, gives its JSON only to a workspace admin, and reports no errors as data.",
  "To keep remote runs, apply with Terraform itself, and check each plan's JSON with: credential-lifecycle review",
];

export interface Dialogue {
  /** Prints a finished text. */
  show(text: string): void;
  /** Prints a message of the command's: a line, and its details. */
  say(lines: string[]): void;
  approves(): Promise<boolean>;
}

/** The work of a command on one stack. */
export interface Session {
  /** The stack's name, as `status` gives it. */
  readonly stack: string;
  readonly config: Configuration;
  readonly terraform: Terraform;
  readonly options: Options;
  readonly dialogue: Dialogue;
  readonly journal?: Journal;
}

export class Command {
  readonly interrupts = new Interrupts();
  private answers?: AsyncIterator<string>;

  constructor(private readonly name: string) {}

  message([first, ...details]: string[]): string {
    return `${[`${this.name}: ${first}`, ...details.map((line) => `  ${line}`)].map(printable).join("\n")}\n`;
  }

  /** Runs the whole command. */
  async run(work: () => Promise<Outcome>): Promise<Outcome> {
    return work()
      .catch((error) => this.outcomeOf(error))
      .finally(() => process.stdin.destroy());
  }

  /** Works on one stack. `work` returns what it did, in words. */
  async inStack(dir: string, options: Options, work: (session: Session) => Promise<string[]>): Promise<Outcome> {
    let terraform: Terraform | undefined;
    try {
      const program = new Program(dir, variablesIn(options));
      if (["cloud", "remote"].includes(program.backend().type)) {
        process.stderr.write(this.message(REMOTE_RUNS));
      }
      const config = configurationIn(dir);
      const journal = options.journal === undefined || options.dryRun ? undefined : new Journal(options.journal);
      terraform = new Terraform(program, options.passed, this.interrupts, options.verbose);
      const dialogue: Dialogue = {
        show: (text) => process.stdout.write(`\n${text.trimEnd()}\n`),
        say: (lines) => process.stdout.write(`\n${this.message(lines)}`),
        approves: async () => options.autoApprove || this.ask(),
      };
      const stack = config.stackName ?? path.basename(path.resolve(dir));
      const lines = await work({ stack, config, terraform, options, dialogue, journal });
      return { code: 0, stdout: `\n${this.message(lines)}`, stderr: "" };
    } catch (error) {
      return this.outcomeOf(error);
    } finally {
      terraform?.close();
    }
  }

  /** Asks on standard input. Only `yes` approves, as in Terraform. */
  private async ask(): Promise<boolean> {
    process.stdout.write("\nApply this plan? Only 'yes' approves it: ");
    this.answers ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    const answer = await Promise.race([this.answers.next(), this.interrupts.arrived]);
    process.stdout.write("\n");
    return answer?.value?.trim() === "yes";
  }

  private outcomeOf(error: unknown): Outcome {
    if (error instanceof Ending) {
      return { code: this.interrupts.code ?? error.exitCode, stdout: "", stderr: `\n${this.message(error.lines)}` };
    }
    // Any other message could quote the plan.
    const known = error instanceof InputError ? `the plan ${error.message}` : messageOf(error);
    const { name, code } = error as NodeJS.ErrnoException;
    const other = `stopped on an unexpected error (${code ?? name}); terraform apply works without this command`;
    const outcome = failed(this.name, known ?? other);
    return { ...outcome, code: this.interrupts.code ?? outcome.code };
  }
}
