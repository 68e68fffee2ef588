/** The `review` command: its arguments, its messages and its exit code. */
import { parseArgs } from "util";
import { fileSource, InputError, MAX_MEBIBYTES, readPlan } from "./input";
import { FORMATS } from "./render";
import { review } from "./review";
import { exitCodeOf, failuresOf } from "./verdict";
import { failed, messageOf, Outcome } from "../outcome";

const NAME = "credential-lifecycle review";

const HELP = `Shows what a Terraform or OpenTofu plan does to credentials, and which consumers keep an old one.

Usage:
  terraform show -json tfplan | ${NAME} [options]
  ${NAME} [options] plan.json

Options:
  -f, --format FORMAT        text (the default), markdown or json
  --allow-stale              pass although a consumer keeps an old credential
  --allow-destroy NAME       pass although the credentials within this construct, resource or
                             module are destroyed, disabled or replaced; repeatable;
                             "all" allows any
  --allow-overdue            pass although a schedule has expired and nothing rotates
  --strict                   fail where the plan cannot tell whether a consumer follows
  -h, --help                 show this text

Exit code: 0 if the plan passes, 1 for bad arguments or input, otherwise the sum of
   2  a consumer is left holding an old credential
   4  a credential is destroyed, disabled, or replaced other than by a rotation
   8  a schedule has expired and nothing rotates, or it fires in every apply
  16  with --strict, a consumer is in doubt

The plan is JSON of up to ${MAX_MEBIBYTES} MiB. No value in it is printed, except dates and the names of
the accounts and deliveries of this library's constructs.
`;

const OPTIONS = {
  format: { type: "string", short: "f", default: "text" },
  "allow-stale": { type: "boolean" },
  "allow-destroy": { type: "string", multiple: true },

  "allow-overdue": { type: "boolean" },
  strict: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

type Input = AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };

export async function run(args: string[], stdin: Input, now = Date.now()): Promise<Outcome> {
  let source = "standard input";
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const [file = "-"] = positionals;
    const render = FORMATS.get(values.format.toLowerCase());
    if (values.help) {
      return { code: 0, stdout: HELP, stderr: "" };
    }
    if (!render) {
      return failed(NAME, `--format: ${JSON.stringify(values.format)} is not known; use text, markdown or json`);
    }
    if (positionals.length > 1 || (file === "-" && stdin.isTTY)) {
      return failed(NAME, "needs one plan, as a file or on standard input; see --help");
    }
    source = file === "-" ? source : file;
    const report = review(await readPlan(file === "-" ? stdin : fileSource(file)), now);
    const failures = failuresOf(report, {
      allowStale: values["allow-stale"],
      allowDestroy: values["allow-destroy"],

      allowOverdue: values["allow-overdue"],
      strict: values.strict,
    });
    return { code: exitCodeOf(failures), stdout: render(report, failures), stderr: "" };
  } catch (error) {
    const { code, message, name: kind } = error as NodeJS.ErrnoException;
    const known = messageOf(error);
    if (known) {
      return failed(NAME, known);
    }
    if (error instanceof InputError || /^E[A-Z]+$/.test(`${code}`)) {
      return failed(NAME, `${source}: ${message}`);
    }
    // Any other message could quote the plan.
    return failed(
      NAME,
      `${source}: does not have the structure of a plan (${kind}); pass terraform show -json unfiltered`,
    );
  }
}
