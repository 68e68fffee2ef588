/** Tells the options of `apply` from those that it passes on to Terraform. */
import { parseArgs } from "util";
import { CommandError } from "../outcome";
import { Policy } from "../review/verdict";

const OWN = {
  "auto-approve": { type: "boolean" },
  "rotations-only": { type: "boolean" },
  "allow-stale": { type: "boolean" },
  "allow-destroy": { type: "string", multiple: true },
  "allow-overdue": { type: "boolean" },

  strict: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

export const VARIABLES = ["var", "var-file"];

/** Terraform also takes the value of these from the next argument. */
const TAKES_VALUE =
  /^(allow-destroy|var|var-file|replace|(target|exclude)(-file)?|parallelism|lock-timeout|state|state-out|backup)$/;

const REFUSED: Record<string, string> = {
  out: "the plan holds secrets, so this command keeps it private and deletes it",
  json: "this command shows Terraform's progress as text",
  "detailed-exitcode": "this command has exit codes of its own",
  chdir: "give the folder as DIR",
  "allow-due": "a schedule that is due always passes, so remove it",
};

export interface Options {
  readonly dir: string;
  readonly help: boolean;
  readonly autoApprove: boolean;
  readonly rotationsOnly: boolean;
  readonly policy: Policy;
  /** For Terraform, each as `-name` or `-name=value`. */
  readonly passed: string[];
}

export function parseOptions(args: string[]): Options {
  const own: string[] = [];
  const passed: string[] = [];
  const rest = args.filter((arg) => arg !== "--");
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    // As in Terraform, one dash and two mean the same.
    const [, name, given] = /^--?([^=]+)(=[^]*)?$/.exec(arg) ?? [];
    if (name === undefined || name === "h") {
      own.push(arg);
    } else if (Object.hasOwn(REFUSED, name)) {
      throw new CommandError(`-${name}: cannot be passed on; ${REFUSED[name]}`);
    } else {
      const value = given ?? (TAKES_VALUE.test(name) && rest.length > 0 ? `=${rest.shift()}` : "");
      if (Object.hasOwn(OWN, name)) {
        own.push(`--${name}${value}`);
      } else {
        passed.push(`-${name}${value}`);
      }
    }
  }
  const { values, positionals } = parseArgs({ args: own, options: OWN, allowPositionals: true });
  if (positionals.length > 1) {
    throw new CommandError("takes one folder; run it once for each stack, and write options as -name=value");
  }
  return {
    dir: positionals[0] ?? ".",
    help: values.help ?? false,
    autoApprove: values["auto-approve"] ?? false,
    rotationsOnly: values["rotations-only"] ?? false,
    policy: {
      allowStale: values["allow-stale"],
      allowDestroy: values["allow-destroy"],
      allowOverdue: values["allow-overdue"],
      strict: values.strict,
    },
    passed,
  };
}

/** Whether an option for Terraform has one of these names. */
export function isNamed(option: string, ...names: string[]): boolean {
  return names.includes(option.slice(1).split("=", 1)[0]);
}
