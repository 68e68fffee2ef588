/** The `rotate` and `revoke` commands: their help, their stacks and their exit codes. */
import { Named, resolve, startersOf } from "./names";
import { revoke, revoking } from "./revocation";
import { blockOf } from "../../model/graph";
import { EXIT } from "../apply/ending";
import { Options, parseOptions, variablesIn } from "../apply/options";
import { Rounds } from "../apply/rounds";
import { Command, Session } from "../apply/session";
import { CommandError, finish, Outcome } from "../outcome";
import { isProducerOf, producersFirst, siblingsOf } from "../stack-folders";
import { shellWord } from "../text";

const NAMES = `NAME is the path of a credential as status prints it, such as shop/App, or that of a schedule.
Its last ids are enough if they match only one, and so is a module, such as 'module.user["a"]'.`;

const COMMON = `  --dir DIR          a stack's folder or a cdktf project; the default is the current folder
  --auto-approve     apply without asking
  --journal FILE     append a line of JSON for each issue, end, revocation and repair
  --verbose          show all that Terraform prints
  -h, --help         show this text

Any other option, such as -var-file=prod.tfvars, goes to Terraform.`;

const HELP = {
  rotate: `Rotates a credential now, with all that reads it. It needs no edit, and ships no pending one.

Usage:
  credential-lifecycle rotate NAME... [options]

${NAMES}

Options:
  --dry-run          show the rotation, and whether the nightly job would accept it
  --reason TEXT      why, for the journal
  --allow-stale      rotate although a consumer keeps the old credential
  --strict           refuse a plan that does not show whether a consumer follows
${COMMON}

The exit codes are those of apply. ${EXIT.notRotation} means that a pending edit has kept a credential from rotating.
`,
  revoke: `Ends a credential and all its older ones now, issues a new one, and delivers that wherever it can.
It needs no edit, and ships no pending one. It ends with a list of what is left to do.

Usage:
  credential-lifecycle revoke NAME... --reason TEXT [options]

${NAMES}

Options:
  --reason TEXT      why, such as the name of an incident
  --allow-edits      ship a pending edit if the credential cannot be replaced without it
${COMMON}

Exit code:
    0  the old credential is known to have ended
    1  bad arguments, or not approved
   ${EXIT.notEnded}  the old credential is not known to have ended
  130  interrupted
`,
};

export async function run(name: "rotate" | "revoke", args: string[]): Promise<Outcome> {
  const command = new Command(`credential-lifecycle ${name}`);
  return command.run(async () => {
    const options = parseOptions(args, name);
    if (options.help) {
      return { code: 0, stdout: HELP[name], stderr: "" };
    }
    if (name === "revoke" && !options.reason?.trim()) {
      throw new CommandError("needs --reason TEXT, such as the name of the incident");
    }
    const stacks = await resolve(options.operands, options.dirs, variablesIn(options));
    const codes: number[] = [];
    for (const folder of producersFirst([...stacks.keys()])) {
      const named = stacks.get(folder) as Named[];
      const own: Options =
        name === "revoke" ? { ...options, passed: [...options.passed, ...revoking(named)] } : options;
      const outcome = await command.inStack(folder, own, (session) =>
        (name === "revoke" ? revoke : rotate)(session, named),
      );
      finish(outcome);
      codes.push(outcome.code);
    }
    return { code: codes.find(Boolean) ?? 0, stdout: "", stderr: "" };
  });
}

async function rotate(session: Session, named: Named[]): Promise<string[]> {
  const { dryRun } = session.options;
  const focus = { blocks: named.flatMap(({ blocks }) => blocks.map(blockOf)) };
  const goal = {
    rotationsOnly: true,
    focus,
    replacing: startersOf(named),
    isDryRun: dryRun,
    policy: { allowOverdue: true },
  };
  const lines = await new Rounds(session, goal).run();
  const { dir } = session.terraform.program;
  const readers = siblingsOf(dir).filter((other) => !dryRun && isProducerOf(dir, other));
  return [
    ...lines,
    ...readers.map(
      (other) => `Another stack reads this one: credential-lifecycle apply --rotations-only ${shellWord(other)}`,
    ),
  ];
}
