/** Builds the wheels from the committed HEAD, and follows the page on Python in new virtual environments. */
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { Folder, NAME, resourcesOf, Source, Stack } from "./project";
import { blocksOf } from "../e2e/manual";

const BINDINGS = {
  cdktf: ["cdktf-cdktf-provider-postgresql==12.1.1", "cdktf-cdktf-provider-kubernetes==12.1.1"],
  cdktn: ["cdktn-provider-postgresql", "cdktn-provider-kubernetes"],
};

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), `${NAME}-python-`));
const source = new Source(path.join(scratch, "source"));
const [program, tests] = blocksOf("docs/start/python.md").flatMap(({ language, body }) =>
  language === "python" ? body : [],
);
const stackIn = (folder: Folder): Stack => JSON.parse(folder.read("cdktf.out/stacks/shop/cdk.tf.json"));

beforeAll(async () => {
  await source.clone();
  source.borrowTools();
  await source.run(["npm", "run", "package:python"]);
  // In a clone, the package's name is the package itself, once it is compiled.
  const typescript = blocksOf("README.md").find(({ language }) => language === "ts")!.body;
  source.write("main.ts", typescript.replace(`"${NAME}"`, '"./dist"'));
  await source.run(["node_modules/.bin/tsx", "main.ts"]);
});

afterAll(() => fs.promises.rm(scratch, { recursive: true, force: true }));

describe.each(["cdktf", "cdktn"] as const)("the wheel for %s", (framework) => {
  const project = new Folder(path.join(scratch, framework));
  const python = (...args: string[]) => [project.file(".venv/bin/python"), ...args];
  const options = { env: { JSII_RUNTIME_PACKAGE_CACHE_ROOT: path.join(scratch, "cache") } };
  const ported = (code: string) => (framework === "cdktn" ? code.replace(/cdktf(_cdktf)?/g, "cdktn") : code);

  beforeAll(async () => {
    const wheel = fs.readdirSync(source.file("artifacts")).find((name) => name.startsWith(framework))!;
    await project.run(["python3", "-m", "venv", ".venv"]);
    await project.run(python("-m", "pip", "install", "--no-compile", "pytest", source.file(`artifacts/${wheel}`)));
  });

  test("requires no bindings, and a construct that needs some names them", async () => {
    expect(await project.run(python("-m", "pip", "list"))).not.toContain("provider");
    const code = `import cdktf, cdktf_credential_lifecycle as lib
lib.RotatingAccessKey(cdktf.TerraformStack(cdktf.App(), "shop"), "Key", username="ci")`;
    const wheel = BINDINGS[framework][0].replace(/postgresql.*/, "aws");

    expect((await project.attempt(python("-c", ported(code)), options)).stderr).toContain(
      `shop/Key: needs the aws provider's bindings; run: pip install ${wheel}, then import ${wheel.replaceAll("-", "_")}`,
    );
  });

  test("an own delivery, the checks and the assertions work under pytest", async () => {
    project.write("test_shop.py", ported(tests));
    expect(await project.run(python("-m", "pytest", "test_shop.py"), options)).toContain("2 passed");
  });

  test("the README's program gives the same resources as in TypeScript", async () => {
    await project.run(python("-m", "pip", "install", "--no-compile", ...BINDINGS[framework]));
    project.write("main.py", ported(program));
    await project.run(python("main.py"), options);

    expect(resourcesOf(stackIn(project))).toEqual(resourcesOf(stackIn(source)));
  });
});
