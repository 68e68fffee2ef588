/** The `apply` command: its help, its dialogue with the user, and its exit code. */
import { createInterface } from "readline";
import { Ending, EXIT } from "./ending";
import { Interrupts } from "./interrupts";
import { isNamed, parseOptions, VARIABLES } from "./options";
import { Rounds } from "./rounds";
import { configurationIn } from "../stack-file";
import { Terraform } from "./terraform";
import { failed, messageOf, Outcome } from "../outcome";
import { Program } from "../program";
import { InputError } from "../review/input";
import { printable } from "../text";

const NAME = "credential-lifecycle apply";

const HELP = `Plans, reviews and applies a stack, and confirms that the next plan is empty. If a failed run has left
a rotation unfinished, it runs the remedy.

Usage:
  ${NAME} [DIR] [options]

DIR is the folder of a synthesized and initialised stack; the default is the current one.

Options:
  --auto-approve             apply without asking
  --rotations-only           refuse a plan with any change that a rotation does not cause
  --allow-destroy ADDRESS    let this credential, or one in this module, be destroyed or
                             replaced; repeatable; "all" allows any
  --allow-stale              apply although a consumer keeps an old credential
  --allow-overdue            apply although a schedule has expired and nothing rotates
  --strict                   refuse a plan that does not show whether a consumer follows
  -h, --help                 show this text

Any other option, such as -var-file=prod.tfvars, goes to Terraform, which runs in DIR.

Exit code:
        0  applied, and the next plan is empty
        1  bad arguments, not approved, or Terraform failed
  2 to 30  the review failed, as in: credential-lifecycle review --help
       ${EXIT.needsPerson}  the plan stopped, and a person must decide on the remedy
       ${EXIT.notRotation}  --rotations-only found another change
       ${EXIT.notEmpty}  applied, but the next plan is not empty
      130  interrupted
`;

/** Only the service knows where a workspace runs, so the command cannot refuse. */
const REMOTE_RUNS = [
  "this stack's backend is HCP Terraform or Terraform Enterprise. The command needs the workspace's execution mode to be Local.",
  "A remote run saves no plan with the remote backend or in a VCS workspace, gives its JSON only to a workspace admin, and reports no errors as data.",
  "To keep remote runs, apply with Terraform itself, and check each plan's JSON with: credential-lifecycle review",
];

const message = ([first, ...details]: string[]): string =>
  `${[`${NAME}: ${first}`, ...details.map((line) => `  ${line}`)].map(printable).join("\n")}\n`;

/** Asks on standard input. Only `yes` approves, as in Terraform. */
function asker(interrupts: Interrupts): () => Promise<boolean> {
  let answers: AsyncIterator<string> | undefined;
  return async () => {
    process.stdout.write("Apply this plan? Only 'yes' approves it: ");
    answers ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    const answer = await Promise.race([answers.next(), interrupts.arrived]);
    process.stdout.write("\n");
    return answer?.value?.trim() === "yes";
  };
}

export async function run(args: string[]): Promise<Outcome> {
  const interrupts = new Interrupts();
  try {
    const options = parseOptions(args);
    if (options.help) {
      return { code: 0, stdout: HELP, stderr: "" };
    }
    const program = new Program(
      options.dir,
      options.passed.filter((option) => isNamed(option, ...VARIABLES)),
    );
    if (["cloud", "remote"].includes(program.backend().type)) {
      process.stderr.write(message(REMOTE_RUNS));
    }
    const terraform = new Terraform(program, options.passed, interrupts);
    const rounds = new Rounds(terraform, configurationIn(options.dir), options, {
      show: (text) => process.stdout.write(`\n${text}\n`),
      say: (lines) => process.stdout.write(`\n${message(lines)}\n`),
      approves: options.autoApprove ? async () => true : asker(interrupts),
    });
    return { code: 0, stdout: `\n${message(await rounds.run())}`, stderr: "" };
  } catch (error) {
    if (error instanceof Ending) {
      return { code: interrupts.code ?? error.exitCode, stdout: "", stderr: `\n${message(error.lines)}` };
    }
    // Any other message could quote the plan.
    const known = error instanceof InputError ? `the plan ${error.message}` : messageOf(error);
    const { name, code } = error as NodeJS.ErrnoException;
    const outcome = failed(
      NAME,
      known ?? `stopped on an unexpected error (${code ?? name}); terraform apply works without this command`,
    );
    return { ...outcome, code: interrupts.code ?? outcome.code };
  } finally {
    process.stdin.destroy();
  }
}
