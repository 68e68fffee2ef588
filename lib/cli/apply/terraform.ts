/** The Terraform commands that `apply` runs, and which of the user's options each gets. */

import { once } from "events";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { createInterface } from "readline";
import { Readable } from "stream";
import { setTimeout as sleep } from "timers/promises";
import { stripVTControlCharacters } from "util";
import { Ending } from "./ending";
import { Interrupts, OWN_GROUP } from "./interrupts";
import { Log } from "./log";
import { isNamed, VARIABLES } from "./options";
import { Diagnostic, isOfModule, withInstances } from "./stops";
import { addressOf } from "../../model/dependencies";
import { Plan } from "../../model/plan/format";
import { Json } from "../../terraform/private/paths";
import { olderThan } from "../../terraform/private/versions";
import { Program } from "../program";
import { readPlan } from "../review/input";
import { pullState } from "../stack-state";

const ONLY_FOR_APPLY = ["backup", "state-out"];
const ALSO_FOR_APPLY = ["parallelism", "lock", "lock-timeout", "state", "no-color", "compact-warnings", "concise"];

/** Terraform merges a file with this ending into the configuration. */
const OVERRIDE_FILE = "credential-lifecycle_override.tf.json";

const LOOKUP_FILE = "credential-lifecycle-lookup.tf.json";

/** No plan may use the locals of an evaluation. If a killed run has left them, this variable stops it. */
const EVALUATING = {
  credential_lifecycle_evaluating: {
    type: "bool",
    default: false,
    validation: {
      condition: "${var.credential_lifecycle_evaluating}",
      error_message: `A run of credential-lifecycle apply is under way or was killed. If it was killed, delete ${LOOKUP_FILE} and ${OVERRIDE_FILE}.`,
    },
  },
};

/** With three or more `-replace`, OpenTofu 1.11 and Terraform 1.5 drop replace_triggered_by at random, unless they plan serially. */
function serial(options: string[]): string[] {
  return options.filter((option) => isNamed(option, "replace")).length > 2 ? [...options, "-parallelism=1"] : options;
}

export interface Result {
  readonly code: number;
  readonly stdout: string;
  /** Terraform's errors, without colours. */
  readonly stderr: string;
  readonly log: Log;
}

export class Terraform {
  /** Only its owner can enter it. */
  private readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), "credential-lifecycle-"));
  private readonly saved = path.join(this.folder, "plan");
  private readonly warned = new Set<string>();
  private version = "";
  /** By block, what the plans add to its `lifecycle`. */
  readonly overrides = new Map<string, Json>();

  /** @param isVerbose Whether to show all that Terraform prints. */
  constructor(
    readonly program: Program,
    private readonly passed: string[],
    private readonly interrupts: Interrupts,
    readonly isVerbose: boolean,
  ) {
    this.removeFiles();
    process.once("exit", this.close);
  }

  /** Deletes the saved plan. */
  readonly close = (): void => {
    process.off("exit", this.close);
    fs.rmSync(this.folder, { recursive: true, force: true });
    this.removeFiles();
  };

  /** Plans, and saves the plan. The exit code is 0 for an empty plan, and 2 for any other. */
  async plan(options: string[]): Promise<{ code: number; errors: Diagnostic[] }> {
    const args = this.forPlan(options);
    return this.overridden(async () => {
      const { code, log } = await this.run(["plan", ...args, "-detailed-exitcode", `-out=${this.saved}`], "shown");
      // The verbose output has the errors only as text.
      const errors = this.isVerbose && code === 1 ? await this.errorsOfPlan(args) : log.errors;
      if (!errors.some(isOfModule)) {
        return { code, errors };
      }
      // Terraform saves a plan that a condition has stopped. Only that says in which instances of a module it has.
      const { checks } = JSON.parse(`${await this.program.read(["show", "-json"], this.saved)}`);
      return { code, errors: withInstances(errors, checks) };
    });
  }

  /** Reads data sources that the stack does not have, in a plan that is not saved. Returns each one's error, if any. */
  async lookUp(lookups: { type: string; body: object }[]): Promise<(string | undefined)[]> {
    const file = path.join(this.program.dir, LOOKUP_FILE);
    const addresses = lookups.map(({ type }, i) => `data.${type}.credential_lifecycle_${i}`);
    fs.writeFileSync(
      file,
      JSON.stringify({
        data: lookups.map(({ type, body }, i) => ({ [type]: { [`credential_lifecycle_${i}`]: body } })),
      }),
    );
    const options = this.named(...VARIABLES, "state", "lock", "lock-timeout");
    const errors = await this.errorsOfPlan([
      "-input=false",
      ...options,
      ...addresses.map((address) => `-target=${address}`),
    ]);
    fs.rmSync(file);
    return addresses.map((address) => errors.find((error) => error.address === address)?.summary);
  }

  private async errorsOfPlan(options: string[]): Promise<Diagnostic[]> {
    const { stdout } = await this.run(["plan", ...options, "-json"]);
    return stdout
      .split("\n")
      .filter((line) => line.startsWith("{"))
      .flatMap((line): Diagnostic | [] => JSON.parse(line).diagnostic ?? [])
      .filter(({ severity }) => severity === "error");
  }

  /** The saved plan. */
  async show(): Promise<Plan> {
    const plan = await this.read(this.saved);
    this.version = plan.terraform_version ?? "";
    return plan;
  }

  /** The saved plan as Terraform shows it to a person. */
  async showText(): Promise<string> {
    return `${await this.program.read(["show", "-no-color"], this.saved)}`;
  }

  /** Applies the saved plan. */
  async apply(): Promise<Result> {
    // A saved plan lacks the ephemeral variables. Releases that have none refuse any variable here.
    const variables = olderThan("1.10.0", this.version) === "none" ? VARIABLES : [];
    const options = this.named(...ONLY_FOR_APPLY, ...ALSO_FOR_APPLY, ...variables);
    const result = await this.run(["apply", "-input=false", ...options, this.saved], "shown");
    // The constructs tell runs apart by the second in which each was planned.
    await sleep(1000 - (Date.now() % 1000));
    return result;
  }

  /**
   * A plan of the configuration against the state as it is saved. Undefined if that plan fails.
   *
   * @param timeout The milliseconds after which it is killed. It then takes no lock, which it could not release.
   */
  async control(further: string[], timeout?: number): Promise<Plan | undefined> {
    const file = path.join(this.folder, "control");
    const options = this.named(...VARIABLES, "state", "lock", "lock-timeout", "parallelism");
    const unlocked = timeout ? ["-lock=false"] : [];
    const args = [
      "plan",
      "-input=false",
      "-refresh=false",
      ...options,
      ...unlocked,
      ...serial(further),
      `-out=${file}`,
    ];
    const { code } = await this.overridden(() => this.run(args, "hidden", "", timeout));
    return code === 0 ? this.read(file) : undefined;
  }

  /**
   * Evaluates expressions on the state as it is, and returns each one's value by its position. The values may hold
   * secrets. One is missing if it fails or is unknown.
   *
   * @param added Further locals for this evaluation.
   * @param changed Other values for the stack's own locals.
   */
  async evaluate(expressions: string[], added: Json, changed: Json): Promise<Map<number, unknown>> {
    // The console drops a line of over 64 KiB in silence, so the expressions go into a file. In base64, an answer needs no escapes.
    const items = expressions.map(
      (expression, i) => `\${try(nonsensitive(sensitive("${i}:\${base64encode(jsonencode(${expression}))}")), "")}`,
    );
    const files = [LOOKUP_FILE, OVERRIDE_FILE].map((name) => path.join(this.program.dir, name));
    const locals = { ...added, credential_lifecycle_values: items };
    fs.writeFileSync(files[0], JSON.stringify({ locals, variable: EVALUATING }));
    fs.writeFileSync(files[1], JSON.stringify({ locals: changed }));
    const args = [
      "console",
      "-no-color",
      "-var=credential_lifecycle_evaluating=true",
      ...this.named(...VARIABLES, "state"),
    ];
    // It also fails for an output that cannot be evaluated, and answers all the same.
    const { stdout } = await this.run(args, "hidden", "local.credential_lifecycle_values\n");
    files.reverse().forEach((file) => fs.rmSync(file));
    const answers = [...stdout.matchAll(/^ *"(\d+):([\w+/=]*)",$/gm)];
    return new Map(answers.map(([, i, json]) => [Number(i), JSON.parse(`${Buffer.from(json, "base64")}`)]));
  }

  /** The schemas of the stack's providers. */
  async schemas(): Promise<Json> {
    return JSON.parse(`${await this.program.read(["providers", "schema", "-json"])}`);
  }

  /** The blocks of which state holds an older object, which an unfinished overlap has left. */
  async deposed(): Promise<string[]> {
    const { resources = [] } = await pullState(this.program);
    return resources.filter(({ instances }) => instances.some(({ deposed }) => deposed)).map(addressOf);
  }

  private removeFiles(): void {
    [OVERRIDE_FILE, LOOKUP_FILE].forEach((name) => fs.rmSync(path.join(this.program.dir, name), { force: true }));
  }

  private async overridden<T>(plan: () => Promise<T>): Promise<T> {
    const resource = [...this.overrides].map(([block, lifecycle]) => {
      const [type, name] = block.split(".");
      return { [type]: { [name]: { lifecycle } } };
    });
    if (resource.length > 0) {
      fs.writeFileSync(path.join(this.program.dir, OVERRIDE_FILE), JSON.stringify({ resource }));
    }
    return plan().finally(() => this.removeFiles());
  }

  private async read(file: string): Promise<Plan> {
    return readPlan(Readable.from([await this.program.read(["show", "-json"], file)]));
  }

  private named(...names: string[]): string[] {
    return this.passed.filter((option) => isNamed(option, ...names));
  }

  private forPlan(options: string[]): string[] {
    const given = this.passed.filter((option) => !isNamed(option, ...ONLY_FOR_APPLY, "replace"));
    return ["-input=false", ...given, ...serial(options)];
  }

  /** Throws after an interrupt, and for a failure that has nothing to do with the stack's resources. */
  private async run(
    args: string[],
    output: "shown" | "hidden" = "hidden",
    input = "",
    timeout?: number,
  ): Promise<Result> {
    this.stopIfInterrupted();
    const isQuiet = output === "shown" && !this.isVerbose;
    const [command, ...rest] = args;
    const child = await this.program.start([command, ...(isQuiet ? ["-json"] : []), ...rest], { detached: OWN_GROUP });
    this.interrupts.watch(child);
    // After an interrupt Terraform would wait for its providers, so they are killed with it.
    const kill = (): boolean => process.kill((OWN_GROUP ? -1 : 1) * child.pid!, "SIGKILL");
    const timer = timeout ? setTimeout(kill, timeout) : undefined;
    child.once("exit", () => clearTimeout(timer));
    const log = new Log(this.warned);
    let [stdout, stderr] = ["", ""];
    if (output === "shown") {
      createInterface({ input: child.stdout! }).on("line", (line) =>
        isQuiet ? log.takeJson(line) : log.takeText(line),
      );
    }
    child.stdout?.setEncoding("utf8").on("data", (chunk) => {
      stdout += output === "hidden" ? chunk : "";
      if (output === "shown" && !isQuiet) {
        process.stdout.write(chunk);
      }
    });
    child.stderr?.setEncoding("utf8").on("data", (chunk) => {
      stderr += chunk;
      if (output === "shown") {
        process.stderr.write(chunk);
      }
    });
    // Terraform may end without reading. Its exit code then says why.
    child.stdin?.on("error", () => undefined).end(input);
    const [code] = await once(child, "close");
    // The caller of an apply must first record what was done.
    if (command !== "apply") {
      this.stopIfInterrupted();
    }
    stderr = stripVTControlCharacters(stderr) + log.text;
    const problem = code === 1 && this.program.explain(stderr);
    if (problem) {
      throw problem;
    }
    return { code: code ?? 1, stdout, stderr, log };
  }

  stopIfInterrupted(): void {
    if (this.interrupts.code !== undefined) {
      throw new Ending(this.interrupts.code, ["interrupted. Run it again to finish what was started."]);
    }
  }
}
