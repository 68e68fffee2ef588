/** Several stacks of one App, each in a workspace of its own. They read each other's state through the local backend. */
import * as fs from "fs";
import * as path from "path";
import { App, LocalBackend, TerraformStack } from "cdktf";
import { addMissingProviders } from "./providers";
import { Workspace } from "./workspace";

export class Stacks<Name extends string> {
  /** The first stack runs in the scenario's own workspace, and the others close with it. */
  static async create<Name extends string>(ws: Workspace, first: Name, ...others: Name[]): Promise<Stacks<Name>> {
    const workspaces = { [first]: ws } as Record<Name, Workspace>;
    for (const name of others) {
      workspaces[name] = await ws.sibling();
    }
    return new Stacks(workspaces);
  }

  /** For each stack, the stacks that cdktf would deploy before it, as of the last `synth`. */
  dependencies = {} as Record<Name, Name[]>;

  private constructor(readonly workspaces: Record<Name, Workspace>) {}

  /** Replaces the configuration of every stack. The real providers are added as needed. */
  synth<T>(build: (stacks: Record<Name, TerraformStack>) => T): T {
    const names = Object.keys(this.workspaces) as Name[];
    const app = new App({ outdir: this.workspaces[names[0]].file("cdktf.out"), stackTraces: false });
    const stacks = {} as Record<Name, TerraformStack>;
    for (const name of names) {
      stacks[name] = new TerraformStack(app, name);
      new LocalBackend(stacks[name], { path: this.workspaces[name].file("terraform.tfstate") });
    }
    const built = build(stacks);
    names.forEach((name) => addMissingProviders(stacks[name]));
    app.synth();

    const read = (file: string) => JSON.parse(fs.readFileSync(path.join(app.outdir, file), "utf8"));
    for (const name of names) {
      const { synthesizedStackPath, dependencies } = read("manifest.json").stacks[name];
      this.workspaces[name].configure(read(synthesizedStackPath));
      this.dependencies[name] = dependencies;
    }
    return built;
  }
}
