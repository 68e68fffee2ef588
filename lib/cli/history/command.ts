/** The `history` command: prints a journal, and what state shows that the journal lacks. */

import { FORMATS, Row } from "./formats";
import { Line, readJournal } from "../journal/journal";
import { CommandError, failed, messageOf, Outcome } from "../outcome";
import { foldersOf } from "../stack-folders";
import { formatNamed, parseStateOptions } from "../state-options";
import { readFolder } from "../status/folders";
import { CredentialStatus } from "../status/report";
import { printable } from "../text";

const NAME = "credential-lifecycle history";

const HELP = `Prints the journal that apply, rotate and revoke write with --journal.

Usage:
  ${NAME} FILE [DIR...] [options]

DIR is a stack's folder or a cdktf project. With one, each credential whose last issue the journal
lacks is listed as unrecorded.

Options:
  -f, --format FORMAT    table (the default), json, markdown, csv or prometheus
  --var, --var-file      as in Terraform, for a state that OpenTofu decrypts with a variable
  -h, --help             show this text

Exit code: 0 if all is well, otherwise the sum of
   1  bad arguments, or a stack or a line could not be read
   2  an issue is unrecorded
`;

/** A service's clock and that of the machine which applied may differ by this much. */
const SKEW = 5 * 60_000;

export async function run(args: string[], now = Date.now()): Promise<Outcome> {
  try {
    const { values, positionals, variables } = parseStateOptions(args, {});
    const [file, ...dirs] = positionals;
    if (values.help) {
      return { code: 0, stdout: HELP, stderr: "" };
    }
    const render = formatNamed(values.format, FORMATS);
    if (file === undefined) {
      throw new CommandError("needs the journal's file; see --help");
    }
    const { lines, unreadable } = readJournal(file);
    const stacks = [];
    for (const folder of dirs.length > 0 ? foldersOf(dirs) : []) {
      stacks.push(await readFolder(folder, now, { variables, needsState: true }));
    }
    const missing = stacks.flatMap(({ credentials }) => credentials).flatMap((one) => unrecorded(one, lines));
    // A step that never got its second line was cut off, or is still running.
    const recorded = lines.map((line): Row => ({
      ...line,
      outcome: line.outcome === "started" ? "unknown" : line.outcome,
    }));
    const rows = [...recorded, ...missing].sort((a, b) => Date.parse(a.planned) - Date.parse(b.planned));
    const problems = [
      ...(unreadable.length > 0
        ? [`${file}: these lines were cut short or edited, and are left out: ${unreadable.slice(0, 20).join(", ")}`]
        : []),
      ...stacks.flatMap(({ error }) => error ?? []),
    ];
    const code = Number(problems.length > 0) + (missing.length > 0 ? 2 : 0);
    return {
      code,
      stdout: render(rows),
      stderr: problems.map((problem) => `${NAME}: ${printable(problem)}\n`).join(""),
    };
  } catch (error) {
    const message = messageOf(error);
    if (message === undefined) {
      throw error;
    }
    return failed(NAME, message);
  }
}

function unrecorded({ stack, path, address, account, issuedAt, strategy }: CredentialStatus, lines: Line[]): Row[] {
  const [credential, issued] = [path ?? address, Date.parse(`${issuedAt}`)];
  // Only a service's own date can be off.
  const slack = strategy ? 0 : SKEW;
  const isIt = (line: Line): boolean =>
    line.stack === stack &&
    [credential, address].includes(line.credential) &&
    /issue|repair/.test(line.event) &&
    Date.parse(line.planned) - slack <= issued &&
    issued <= Date.parse(line.time) + slack;
  if (issuedAt === null || lines.some(isIt)) {
    return [];
  }
  const why = "state shows it, and the journal does not";
  return [
    {
      time: issuedAt,
      planned: issuedAt,
      stack,
      credential,
      account,
      event: "issue",
      why,
      who: null,
      outcome: "unrecorded",
    },
  ];
}
