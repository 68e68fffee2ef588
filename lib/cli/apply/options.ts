/** Tells the options of `apply`, `rotate` and `revoke` from those that it passes on to Terraform. */
import { parseArgs } from "util";
import { CommandError } from "../outcome";
import { Policy } from "../review/verdict";

const OWN = {
  "auto-approve": { type: "boolean" },
  verbose: { type: "boolean" },
  journal: { type: "string" },
  help: { type: "boolean", short: "h" },
  "rotations-only": { type: "boolean" },
  "allow-stale": { type: "boolean" },
  "allow-destroy": { type: "string", multiple: true },
  "allow-overdue": { type: "boolean" },
  strict: { type: "boolean" },
  dir: { type: "string", multiple: true },
  reason: { type: "string" },
  "dry-run": { type: "boolean" },
  "allow-edits": { type: "boolean" },
} as const;

export type CommandName = "apply" | "rotate" | "revoke";

/** The options that only some of the commands have. */
const ONLY_IN: Record<string, CommandName[]> = {
  "rotations-only": ["apply"],
  "allow-destroy": ["apply"],
  "allow-overdue": ["apply"],
  "allow-stale": ["apply", "rotate"],
  strict: ["apply", "rotate"],
  dir: ["rotate", "revoke"],
  reason: ["rotate", "revoke"],
  "dry-run": ["rotate"],
  "allow-edits": ["revoke"],
};

export const VARIABLES = ["var", "var-file"];

/** Terraform also takes the value of these from the next argument. */
const TAKES_VALUE =
  /^(allow-destroy|journal|dir|reason|var|var-file|replace|(target|exclude)(-file)?|parallelism|lock-timeout|state|state-out|backup)$/;

const REFUSED: Record<string, string> = {
  out: "the plan holds secrets, so this command keeps it private and deletes it",
  json: "this command shows Terraform's progress as text",
  "detailed-exitcode": "this command has exit codes of its own",
  chdir: "give the folder as DIR",
  "allow-due": "a schedule that is due always passes, so remove it",
};

export interface Options {
  readonly command: CommandName;
  /** The folders for `apply`, and the names for the other two. */
  readonly operands: string[];
  /** The values of `--dir`. */
  readonly dirs: string[];
  readonly verbose: boolean;
  readonly journal?: string;
  readonly reason?: string;
  readonly dryRun: boolean;
  readonly allowEdits: boolean;
  readonly help: boolean;
  readonly autoApprove: boolean;
  readonly rotationsOnly: boolean;
  readonly policy: Policy;
  /** For Terraform, each as `-name` or `-name=value`. */
  readonly passed: string[];
}

/** The options that give Terraform its variables. */
export const variablesIn = ({ passed }: Options): string[] => passed.filter((option) => isNamed(option, ...VARIABLES));

export function parseOptions(args: string[], command: CommandName = "apply"): Options {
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
    } else if (Object.hasOwn(ONLY_IN, name) && !ONLY_IN[name].includes(command)) {
      throw new CommandError(`--${name}: is an option of ${ONLY_IN[name].join(" and ")} only; see --help`);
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
  return {
    command,
    operands: positionals,
    dirs: values.dir ?? [],
    verbose: values.verbose ?? false,
    journal: values.journal,
    reason: values.reason,
    dryRun: values["dry-run"] ?? false,
    allowEdits: values["allow-edits"] ?? false,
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
