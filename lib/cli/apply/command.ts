/** The `apply` command: its help, the order of its stacks, and its exit code. */
import { EXIT } from "./ending";
import { Options, parseOptions } from "./options";
import { Rounds } from "./rounds";
import { Command } from "./session";
import { CommandError, finish, Outcome } from "../outcome";
import { foldersOf, isProducerOf, producersFirst } from "../stack-folders";

const NAME = "credential-lifecycle apply";

const HELP = `Plans, reviews and applies a stack, and confirms that the next plan is empty. If a failed run has left
a rotation unfinished, it runs the remedy.

Usage:
  ${NAME} [DIR...] [options]

DIR is the folder of a synthesized and initialised stack, or a cdktf project, which stands for all
its stacks. The default is the current folder. A stack comes after those that it reads.

Options:
  --auto-approve             apply without asking
  --rotations-only           apply only the rotations that ship no other change, and fail
                             if anything is left
  --journal FILE             append a line of JSON for each issue, end and repair
  --verbose                  show all that Terraform prints
  --allow-destroy NAME       let the credentials within this construct, resource or module
                             be destroyed or replaced; repeatable; "all" allows any
  --allow-stale              apply although a consumer keeps an old credential
  --allow-overdue            apply although a schedule has expired and nothing rotates
  --strict                   refuse a plan that does not show whether a consumer follows
  -h, --help                 show this text

Any other option, such as -var-file=prod.tfvars, goes to Terraform, which runs in DIR.

Exit code, that of the first stack that fails:
        0  applied, and the next plan is empty
        1  bad arguments, not approved, or Terraform failed
  2 to 30  the review failed, as in: credential-lifecycle review --help
       ${EXIT.needsPerson}  the plan stopped, and a person must decide on the remedy
       ${EXIT.notRotation}  --rotations-only left out another change
       ${EXIT.notEmpty}  applied, but the next plan is not empty
       ${EXIT.missedWindow}  --rotations-only found a due rotation that has missed a whole window
      130  interrupted
`;

export async function run(args: string[]): Promise<Outcome> {
  const command = new Command(NAME);
  return command.run(async () => {
    const options = parseOptions(args);
    if (options.help) {
      return { code: 0, stdout: HELP, stderr: "" };
    }
    const folders = producersFirst(foldersOf(options.operands));
    const apply = (folder: string): Promise<Outcome> =>
      command.inStack(folder, options, (session) =>
        new Rounds(session, { rotationsOnly: options.rotationsOnly }).run(),
      );
    return folders.length === 1 ? apply(folders[0]) : applyEach(command, folders, options, apply);
  });
}

async function applyEach(
  command: Command,
  folders: string[],
  options: Options,
  apply: (folder: string) => Promise<Outcome>,
): Promise<Outcome> {
  const [vague] = (options.policy.allowDestroy ?? []).filter((name) => !/^all$|[./]/.test(name));
  if (vague !== undefined) {
    throw new CommandError(
      `--allow-destroy: ${JSON.stringify(vague)} could be in any of the stacks; start it with its stack's name`,
    );
  }
  const codes = new Map<string, number | undefined>();
  for (const folder of folders) {
    // A rotation that a failed producer has made must still reach its consumers. An edit can wait for the producer.
    const isHeldUp =
      !options.rotationsOnly && [...codes].some(([other, code]) => code !== 0 && isProducerOf(other, folder));
    if (isHeldUp || command.interrupts.code !== undefined) {
      codes.set(folder, undefined);
      continue;
    }
    process.stdout.write(`\n${command.message([`the stack in ${folder}`])}`);
    const outcome = await apply(folder);
    finish(outcome);
    codes.set(folder, outcome.code);
  }
  const lines = [...codes].map(
    ([folder, code]) => `${folder}: ${code === undefined ? "not started" : code === 0 ? "done" : `exit code ${code}`}`,
  );
  const code = command.interrupts.code ?? [...codes.values()].find(Boolean) ?? 0;
  return { code, stdout: `\n${command.message([`${folders.length} stacks:`, ...lines])}`, stderr: "" };
}
