/** Terraform or OpenTofu in one folder, and what its failures mean. */
import { ChildProcess, spawn, SpawnOptions } from "child_process";
import { once } from "events";
import * as fs from "fs";
import * as path from "path";
import { buffer, text } from "stream/consumers";
import { stripVTControlCharacters } from "util";
import { CommandError } from "./outcome";

const NOT_INITIALISED =
  /Backend initialization required|Inconsistent dependency lock file|Required plugins are not installed|Module not installed|initialization required: please run|Failed to load plugin schemas/;

export interface Backend {
  readonly type: string;
  readonly config?: { readonly path?: string | null };
}

export class Program {
  /** As in cdktf, `TERRAFORM_BINARY_NAME` picks it. */
  readonly name = process.env.TERRAFORM_BINARY_NAME || "terraform";

  private isOpenTofu?: boolean;

  /**
   * Throws unless `dir` holds a configuration.
   *
   * @param variables The user's `-var` and `-var-file` options.
   */
  constructor(
    readonly dir: string,
    private readonly variables: string[] = [],
  ) {
    if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
      throw new CommandError(`${dir}: is not a folder; give a stack's folder, such as cdktf.out/stacks/<name>`);
    }
    if (!fs.readdirSync(dir).some((file) => /\.(tf|tofu)(\.json)?$/.test(file))) {
      const fix = "run cdktf synth, and give a stack's folder, such as cdktf.out/stacks/<name>";
      throw new CommandError(`${dir}: holds no Terraform configuration; ${fix}`);
    }
  }

  /** Starts a command, with no shell. */
  async start(args: string[], options: SpawnOptions): Promise<ChildProcess> {
    // A relative path is meant from where the user is, and not from the stack's folder.
    const file = path.basename(this.name) === this.name ? this.name : path.resolve(this.name);
    // Or Terraform would advise the user to apply a saved plan that is deleted when this command ends.
    const env = { ...process.env, TF_IN_AUTOMATION: "1" };
    const child = spawn(file, args, { cwd: this.dir, env, ...options });
    await once(child, "spawn").catch(({ code }: NodeJS.ErrnoException) => {
      const fix = "install it, or name your program in TERRAFORM_BINARY_NAME, such as tofu";
      throw new CommandError(`cannot run ${this.name} (${code}); ${fix}`);
    });
    return child;
  }

  /** The backend that the folder was initialised with. */
  backend(): Backend {
    const file = path.join(this.dir, process.env.TF_DATA_DIR ?? ".terraform", "terraform.tfstate");
    return (fs.existsSync(file) && JSON.parse(fs.readFileSync(file, "utf8")).backend) || { type: "local" };
  }

  /** Runs a command that only reads, and returns its output. */
  async read(command: string[], ...operands: string[]): Promise<Buffer> {
    // OpenTofu may need a variable to decrypt a state or a plan. Terraform refuses the options here.
    this.isOpenTofu ??= this.variables.length > 0 && `${await this.output(["version"])}`.startsWith("OpenTofu");
    return this.output([...command, ...(this.isOpenTofu ? this.variables : []), ...operands]);
  }

  private async output(args: string[]): Promise<Buffer> {
    const child = await this.start(args, { stdio: ["ignore", "pipe", "pipe"] });
    const [output, errors, [code]] = await Promise.all([
      buffer(child.stdout!),
      text(child.stderr!),
      once(child, "close"),
    ]);
    if (code !== 0) {
      const [, summary = "it printed no error"] = /Error: (.*)/.exec(stripVTControlCharacters(errors)) ?? [];
      throw this.explain(errors) ?? new CommandError(`${this.dir}: ${this.name} ${args[0]} failed: ${summary}`);
    }
    return output;
  }

  /** The error for a failure that has nothing to do with the stack's resources. Undefined for any other. */
  explain(errors: string): CommandError | undefined {
    if (NOT_INITIALISED.test(errors)) {
      return new CommandError(`${this.dir}: is not initialised; run ${this.name} init in that folder`);
    }
    if (/Error acquiring the state lock|Error locking state/.test(errors)) {
      const fix = `wait until that run has ended, or if none is running, see ${this.name} force-unlock`;
      return new CommandError(`${this.dir}: the state is locked by another run; ${fix}`);
    }
    return undefined;
  }
}
