/** Installs the committed HEAD as a user would. Uncommitted changes to the package are not seen. */
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { COMPILER, installed, NAME, Project, resourcesOf, Source } from "./project";

const CDKTF = { cdktf: "0.21.0", constructs: "10.4.2" };
const CDKTN = { cdktf: "npm:cdktn@0.24.0", cdktn: "0.24.0", constructs: "10.7.0" };
const CLI = { "cdktf-cli": "0.21.0" };
/** For the apps that test the checks and the adapter. */
const UTILITIES = { "@cdktf/provider-random": "12.0.1", "@cdktf/provider-time": "11.0.1" };
const KUBERNETES = { "@cdktf/provider-kubernetes": "12.1.1" };
const OTHER_BINDINGS = { "@cdktf/provider-aws": "21.22.1", "@cdktf/provider-postgresql": "12.1.1" };

/** It needs the Kubernetes bindings and no others. */
const EXAMPLE = "ovh-mongodb";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), `${NAME}-install-`));
const source = new Source(path.join(scratch, "source"));
const [fromTarball, fromGit, onCdktn, cli] = ["tarball", "git", "cdktn", "cli"].map(
  (name) => new Project(path.join(scratch, name)),
);
const example = (name: string) => source.read(`examples/stacks/${name}.ts`);
const examples = () => fs.readdirSync(source.file("examples/stacks")).map((file) => path.parse(file).name);

let tarball: Promise<string>;
let ready: Record<"tarball" | "git" | "cdktn" | "cli", Promise<void>>;

async function setUpFromTarball(): Promise<void> {
  await fromTarball.install({
    dependencies: { ...COMPILER, ...CDKTF, ...UTILITIES, ...KUBERNETES, [NAME]: await tarball },
  });
  await fromTarball.compile({ [EXAMPLE]: example(EXAMPLE) });
}

async function setUpFromGit(url: string): Promise<void> {
  await fromGit.install({
    dependencies: { ...COMPILER, ...CDKTF, ...UTILITIES, ...KUBERNETES, ...OTHER_BINDINGS, [NAME]: url },
  });
  await fromGit.compile(Object.fromEntries(examples().map((name) => [name, example(name)])));
}

async function setUpOnCdktn(): Promise<void> {
  await onCdktn.install({
    dependencies: { ...COMPILER, ...CDKTN, ...UTILITIES, ...KUBERNETES, [NAME]: await tarball },
    overrides: { cdktf: "$cdktf" },
  });
  await onCdktn.compile({ [EXAMPLE]: example(EXAMPLE) });
}

// The installs run side by side, and one that fails takes only its own tests with it.
beforeAll(async () => {
  const url = await source.clone();
  tarball = source.pack();
  ready = {
    tarball: setUpFromTarball(),
    git: setUpFromGit(url),
    cdktn: setUpOnCdktn(),
    // The install script of its pty module may download a binary. The package already holds prebuilt ones.
    cli: cli.install({ dependencies: CLI }, "--ignore-scripts"),
  };
  await Promise.allSettled(Object.values(ready));
});

afterAll(() => fs.promises.rm(scratch, { recursive: true, force: true }));

describe.each([
  ["tarball", fromTarball],
  ["git", fromGit],
] as const)("from %s", (origin, project) => {
  beforeAll(() => ready[origin]);

  test("the package holds the compiled library, its manual and the CSV library, and nothing else", async () => {
    const committed = async (folder: string) => (await source.run(["git", "ls-files", folder])).trim().split("\n");
    const compiled = (await committed("lib")).flatMap((file) =>
      [".js", ".d.ts"].map((extension) => file.replace(/^lib/, "dist").replace(/\.ts$/, extension)),
    );
    const manual = [...(await committed("docs")), ...(await committed("API.md")).filter(Boolean), "README.md"];
    const folder = project.file(`node_modules/${NAME}`);
    const files = fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => fs.statSync(path.join(folder, file)).isFile())
      .filter((file) => !file.startsWith("node_modules/csv-stringify/"));

    expect(files.sort()).toEqual([".jsii", "CHANGELOG.md", "LICENSE", "package.json", ...manual, ...compiled].sort());
  });

  test("a project compiles under strict and synthesizes", async () => {
    const { resource } = await project.synth(EXAMPLE);

    expect(Object.keys(resource)).toEqual(
      expect.arrayContaining(["ovh_cloud_project_database_mongodb_user", "kubernetes_secret_v1", "time_rotating"]),
    );
  });

  test("credential-lifecycle status has the libraries that it needs", async () => {
    const { code, stdout, stderr } = await project.attempt(
      installed("credential-lifecycle", "status", "-f", "csv", "nowhere"),
    );

    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("nowhere: is not a folder") });
    expect(stdout).toMatch(/^stack,folder,path,/);
  });

  test("credential-lifecycle --version prints the package's version", async () => {
    const { version } = JSON.parse(source.read("package.json"));
    expect(await project.run(installed("credential-lifecycle", "--version"))).toBe(`${version}\n`);
  });

  test("credential-lifecycle review fails a plan that destroys a password", async () => {
    const address = "random_password.db";
    const change = { actions: ["delete"], before: { result: "the-old-password" }, after: null };
    const input = JSON.stringify({
      format_version: "1.2",
      planned_values: { root_module: {} },
      configuration: { root_module: {} },
      resource_changes: [{ address, mode: "managed", type: "random_password", name: "db", change }],
    });

    const { code, stdout, stderr } = await project.attempt(installed("credential-lifecycle", "review", "-f", "json"), {
      input,
    });

    expect({ code, stderr }).toEqual({ code: 4, stderr: "" });
    expect(JSON.parse(stdout).credentials).toMatchObject([{ address, action: "destroyed" }]);
  });
});

test("the command installs from its tarball without cdktf", async () => {
  const folder = new Project(path.join(scratch, "command"));
  await folder.run(["npm", "install", "--global", "--legacy-peer-deps", "--prefix", folder.dir, await tarball]);
  const installedFiles = fs.readdirSync(folder.dir, { recursive: true, encoding: "utf8" });
  expect(installedFiles.filter((file) => /node_modules\/(cdktf|constructs)$/.test(file))).toEqual([]);

  // Each command's code loads with its help.
  for (const command of ["status", "review", "apply", "rotate", "revoke", "history"]) {
    expect(await folder.run([folder.file("bin/credential-lifecycle"), command, "--help"])).toContain(command);
  }
});

describe("the AWS bindings", () => {
  test("are not installed unasked, and an AWS construct then says what to install", async () => {
    await ready.tarball;
    const { code, stderr } = await fromTarball.attempt(["node", "out/access-key.js"]);

    expect(Object.keys(OTHER_BINDINGS).filter((name) => fromTarball.has(name))).toEqual([]);
    expect(code).toBe(1);
    expect(stderr).toContain("shop/Key: needs the aws provider's bindings; run: npm install @cdktf/provider-aws");
  });

  test("once installed, serve that construct and every example", async () => {
    await ready.git;

    expect(await fromGit.run(["node", "out/access-key.js"])).toBe("shop/Key\n");
    for (const name of examples()) {
      expect(await fromGit.synth(name)).toHaveProperty("resource");
    }
  });
});

test("in a cdktn App with no alias, the package names the one to install", async () => {
  await Promise.all([ready.tarball, ready.cdktn]);
  const { code, stderr } = await fromTarball.attempt([
    "node",
    "out/main.js",
    EXAMPLE,
    onCdktn.file("node_modules/cdktn"),
  ]);

  expect(stderr).toContain("the App: is from cdktn, and this package makes resources for cdktf");
  expect(stderr).toContain("install and import cdktn-credential-lifecycle instead");
  expect(code).toBe(1);
});

test("with cdktn under the name cdktf, it does so too, and names the changelog's step", async () => {
  await ready.cdktn;
  const { code, stderr } = await onCdktn.attempt(["node", "out/main.js", EXAMPLE]);

  expect(stderr).toContain("install and import cdktn-credential-lifecycle instead (CHANGELOG.md, 2.0.0, step 17)");
  expect(code).toBe(1);
});

test("cdktf behaves as the adapter assumes", async () => {
  await ready.tarball;
  const results = Object.entries(JSON.parse(await fromTarball.run(["node", "out/contract.js", "cdktf"])));

  expect(results).toContainEqual(["onEverySynthesis", "ok"]);
  expect(results.filter(([, result]) => result !== "ok")).toEqual([]);
});

describe("cdktf synth", () => {
  const synth = (app: string, ...flags: string[]) => {
    fromTarball.write("cdktf.json", {
      language: "typescript",
      app: `node ${app}`,
      projectId: "install",
      sendCrashReports: false,
    });
    return fromTarball.attempt([cli.file("node_modules/.bin/cdktf"), "synth", ...flags], {
      env: {
        CHECKPOINT_DISABLE: "1",
        DISABLE_VERSION_CHECK: "1",
        CDKTF_HOME: cli.file("home"),
      },
    });
  };

  beforeAll(() => Promise.all([ready.tarball, ready.cli]));

  test("writes the same resources as Node alone", async () => {
    const { code, stdout, stderr } = await synth(`out/main.js ${EXAMPLE}`, "--output", "cli.out");

    expect(stdout + stderr).toContain("Generated Terraform code for the stacks: shop");
    expect(code).toBe(0);
    expect(resourcesOf(fromTarball.stack("cli.out"))).toEqual(resourcesOf(await fromTarball.synth(EXAMPLE)));
  });

  test.each([
    ["a finding", "out/faulty.js cdktf cdktf app", [], "[schedule-never-fires]"],
    ["--hcl", `out/main.js ${EXAMPLE}`, ["--hcl"], "synthesize without --hcl"],
  ])("stops at %s, and says why", async (_, app, flags, message) => {
    const { code, stdout, stderr } = await synth(app, "--output", "stopped.out", ...flags);

    expect(stdout + stderr).toContain(message);
    expect(code).toBe(1);
  });
});
