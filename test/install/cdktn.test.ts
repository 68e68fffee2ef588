/** Builds the cdktn package from the committed HEAD, and installs it as a user would. */
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { App } from "cdktf";
import { COMPILER, Folder, installed, NAME, Project, resourcesOf, Source, Stack } from "./project";
import { examples } from "../../examples";
import { condaEnvironment, prepareEnvironment } from "../lab/environment";

const PACKAGE = "cdktn-credential-lifecycle";
const CDKTN = { cdktn: "0.24.0", constructs: "10.7.0", "@cdktn/provider-aws": "25.7.0" };

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), `${PACKAGE}-install-`));
const source = new Source(path.join(scratch, "source"));
const project = new Project(path.join(scratch, "project"));
let dependencies: object;

/** A program as its author would rewrite it for cdktn. */
const ported = (code: string) =>
  code.replace(/"cdktf"|@cdktf\/provider-(aws|kubernetes)|cdktf-credential-/g, (use) => use.replace("cdktf", "cdktn"));

/** What the working tree emits on cdktf. */
function onCdktf(Example: new (app: App, id: string) => unknown): Stack {
  const app = new App({ outdir: fs.mkdtempSync(path.join(scratch, "out-")) });
  new Example(app, "shop");
  app.synth();
  return JSON.parse(fs.readFileSync(path.join(app.outdir, "stacks/shop/cdk.tf.json"), "utf8"));
}

async function compile(stacks: Record<string, string>, apps = ["main"]): Promise<void> {
  await project.compile(
    Object.fromEntries(Object.entries(stacks).map(([name, code]) => [name, ported(code)])),
    Object.fromEntries(apps.map((name) => [name, ported(source.read(`test/install/apps/${name}.ts`))])),
  );
}

beforeAll(async () => {
  await source.clone();
  source.borrowTools();
  await source.run(["npm", "run", "package:cdktn"]);
  const [tarball] = fs.readdirSync(source.file("artifacts"));
  dependencies = { ...COMPILER, ...CDKTN, [PACKAGE]: source.file(`artifacts/${tarball}`) };
  await project.install({ dependencies });
});

afterAll(() => fs.promises.rm(scratch, { recursive: true, force: true }));

describe("with no alias and no package of cdktf", () => {
  const stacks = ["local", "services"];
  const Example = (name: string) => jest.requireActual(`./stacks/${name}`).default;
  beforeAll(() =>
    compile(Object.fromEntries(stacks.map((name) => [name, source.read(`test/install/stacks/${name}.ts`)]))),
  );

  test.each(stacks)("the stack %s has the same resources as on cdktf", async (name) => {
    expect(["cdktf", "@cdktf", NAME].filter((other) => project.has(other))).toEqual([]);
    expect(resourcesOf(await project.synth(name, "cdktn"))).toEqual(resourcesOf(onCdktf(Example(name))));
  });

  test("cdktn's own CLI synthesizes them, on Node 22", async () => {
    const bin = path.join(condaEnvironment(["nodejs=22.22.3"]), "bin");
    const cli = new Project(path.join(scratch, "cli"));
    await cli.install({ dependencies: { "cdktn-cli": CDKTN.cdktn } }, "--ignore-scripts");
    project.write("cdktf.json", {
      language: "typescript",
      app: "node out/main.js local cdktn",
      projectId: "install",
      sendCrashReports: false,
    });

    const command = [path.join(bin, "node"), cli.file("node_modules/.bin/cdktn"), "synth", "--output=cli.out"];
    await project.run(command, {
      env: { PATH: bin, CHECKPOINT_DISABLE: "1", DISABLE_VERSION_CHECK: "1", CDKTF_HOME: cli.file("home") },
    });
    expect(resourcesOf(project.stack("cli.out"))).toEqual(resourcesOf(onCdktf(Example("local"))));
  });

  test("a stack that cdktf has applied plans nothing, and the command lists it", async () => {
    const { tools, cliConfig, scratch: mirror } = prepareEnvironment();
    const env = { TF_CLI_CONFIG_FILE: cliConfig, TERRAFORM_BINARY_NAME: tools.terraform, CHECKPOINT_DISABLE: "1" };
    const stack = new Folder(path.join(scratch, "stack"));
    const apply = async (json: Stack) => {
      stack.write("cdk.tf.json", { ...json, terraform: { ...json.terraform, backend: undefined } });
      await stack.run([tools.terraform, "init"], { env });
      return project.run(installed("credential-lifecycle", "apply", stack.dir, "--auto-approve"), { env });
    };
    try {
      expect(await apply(onCdktf(Example("local")))).toContain("applied, and the next plan is empty");
      expect(await apply(await project.synth("local", "cdktn"))).toContain("nothing to apply");
      const status = await project.run(installed("credential-lifecycle", "status", stack.dir, "--format=csv"), { env });
      expect(status).toContain("shop/Token");
    } finally {
      fs.rmSync(mirror, { recursive: true, force: true });
    }
  });
});

// @cdktn/provider-kubernetes could not be installed, so that name is an alias of cdktf's bindings here.
test("every example has the same resources as on cdktf, the checks run, and cdktn behaves as the adapter assumes", async () => {
  const aliases = {
    cdktf: `npm:cdktn@${CDKTN.cdktn}`,
    "@cdktn/provider-kubernetes": "npm:@cdktf/provider-kubernetes@12.1.1",
    // For the programs' own blocks.
    "@cdktf/provider-random": "12.0.1",
    "@cdktf/provider-time": "11.0.1",
    "@cdktf/provider-postgresql": "12.1.1",
  };
  await project.install({ dependencies: { ...dependencies, ...aliases }, overrides: { cdktf: "$cdktf" } });
  // The two names are two copies of the framework, whose types do not mix.
  fs.rmSync(project.file("node_modules/cdktf"), { recursive: true });
  fs.symlinkSync("cdktn", project.file("node_modules/cdktf"));
  await compile(Object.fromEntries(examples().map(([name]) => [name, source.read(`examples/stacks/${name}.ts`)])), [
    "main",
    "faulty",
    "contract",
  ]);

  for (const addedWith of ["addTo", "cdktn"]) {
    const { stderr } = await project.attempt(["node", "out/faulty.js", "cdktn", addedWith, "app"]);
    expect(stderr).toContain("[schedule-never-fires]");
  }
  const results = Object.values(JSON.parse(await project.run(["node", "out/contract.js", "cdktn"])));
  expect([...new Set(results)]).toEqual(["ok"]);

  for (const [name, Example] of examples()) {
    expect([name, resourcesOf(await project.synth(name, "cdktn"))]).toEqual([name, resourcesOf(onCdktf(Example))]);
  }
});
