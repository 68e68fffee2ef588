/** The `status` command: its arguments, its messages and its exit code. */
import { Readable } from "stream";
import { readFolder } from "./folders";
import { parseLength } from "./policy";
import { csv, json, prometheus } from "./records";
import { markdown, table } from "./tables";
import { verdictOn } from "./verdict";
import { CommandError, failed, messageOf, Outcome } from "../outcome";
import { foldersOf } from "../stack-folders";
import { MAX_MEBIBYTES } from "../stack-state";
import { formatNamed, parseStateOptions } from "../state-options";
import { printable } from "../text";

const NAME = "credential-lifecycle status";

const HELP = `Lists the credentials in the state of one stack or many. It makes no plan, and calls no provider.

Usage:
  ${NAME} [DIR...] [options]

DIR is a stack's folder, such as cdktf.out/stacks/shop, or a cdktf project, which stands
for all its stacks. The default is the current folder.

Options:
  -f, --format FORMAT    table (the default), json, markdown, csv or prometheus
  --max-age AGE          fail on a credential that is older, such as 90d, 12h or "90 days"
  --allow-unknown-age    pass one whose age is not known
  --due-within TIME      fail on a credential that is due or expires within it, such as 7d
  --var, --var-file      as in Terraform, for a state that OpenTofu decrypts with a variable
  -h, --help             show this text

Exit code: 0 if all is well, otherwise the sum of
   1  bad arguments, or a stack could not be read
and, with --max-age, of
   2  a credential is older than that, or its schedule's waits can make it so
   4  a rotation is overdue, or a credential has expired
   8  a credential never rotates
  16  a credential's age is not known, as after an adoption
  32  a failed write awaits repair
and, with --due-within, of
  64  a credential is due or expires within that time

A state can have up to ${MAX_MEBIBYTES} MiB. No secret in it is printed.
`;

const OPTIONS = {
  "max-age": { type: "string" },
  "allow-unknown-age": { type: "boolean", default: false },
  "due-within": { type: "string" },
} as const;

// `text` is the review's name for its plain output.
const FORMATS = new Map(Object.entries({ table, text: table, json, markdown, md: markdown, csv, prometheus }));

/** How many states are pulled at once. */
const CONCURRENCY = 4;

export async function run(args: string[], now = Date.now()): Promise<Outcome> {
  try {
    const { values, positionals, variables } = parseStateOptions(args, OPTIONS);
    if (values.help) {
      return { code: 0, stdout: HELP, stderr: "" };
    }
    const render = formatNamed(values.format, FORMATS);
    const { "max-age": maxAge, "allow-unknown-age": allowUnknownAge } = values;
    if (allowUnknownAge && (maxAge ?? values["due-within"]) === undefined) {
      throw new CommandError(
        "--allow-unknown-age: has no effect without --max-age or --due-within; add one, or remove this",
      );
    }
    const [maxAgeSeconds, dueWithinSeconds] = (["max-age", "due-within"] as const).map((name) =>
      values[name] === undefined ? undefined : parseLength(values[name], `--${name}`),
    );
    const policy =
      (maxAgeSeconds ?? dueWithinSeconds) ? { maxAgeSeconds, dueWithinSeconds, allowUnknownAge } : undefined;

    const read: Awaited<ReturnType<typeof readFolder>>[] = await Readable.from(foldersOf(positionals))
      .map((folder) => readFolder(folder, now, { variables, needsState: policy !== undefined }), {
        concurrency: CONCURRENCY,
      })
      .toArray();
    const stacks = read.map(({ folder, error, notes }) => ({ folder, error, notes }));
    const verdict = verdictOn({ now, stacks, credentials: read.flatMap(({ credentials }) => credentials) }, policy);
    // A missing program is the same error in every folder.
    const messages = new Set(stacks.flatMap(({ error, notes }) => (error === null ? notes : [error])));
    const stderr = [...messages].map((message) => `${NAME}: ${printable(message)}\n`).join("");
    return { code: verdict.exitCode, stdout: render(verdict), stderr };
  } catch (error) {
    const message = messageOf(error);
    if (message === undefined) {
      throw error;
    }
    return failed(NAME, message);
  }
}
