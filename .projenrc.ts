import * as fs from "fs";
import { cdk, javascript, JsonFile } from "projen";
import { layerOverrides } from "./projenrc/layers";

/** Provider bindings and their lowest supported version. They are optional, and load on first use. */
const optionalBindings = { aws: "21.22.1", kubernetes: "12.1.1" };

/** Only the tests, the examples and the source's type checks use these. */
const otherBindings = { postgresql: "12.1.1", random: "12.0.1", time: "11.0.1" };

const AUTHOR = "cdktf-credential-lifecycle maintainers";

const project = new cdk.JsiiProject({
  name: "cdktf-credential-lifecycle",
  description: "CDKTF constructs that rotate and deliver credentials in one apply",
  keywords: ["cdktf", "terraform", "opentofu", "credentials", "rotation", "secrets"],
  author: AUTHOR,
  // The project has no address. projen demands this one, which is dropped below, and jsii demands a repository.
  authorAddress: "unused@localhost.invalid",
  repositoryUrl: "file:.",
  license: "Apache-2.0",
  defaultReleaseBranch: "main",

  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: "20.16.0",
  projenrcTs: true,
  projenVersion: "0.104.9",
  jsiiVersion: "6.0.25",
  typescriptVersion: "~6.0",
  srcdir: "lib",
  libdir: "dist",
  artifactsDirectory: "artifacts",
  entrypoint: "dist/index.js",
  entrypointTypes: "dist/index.d.ts",
  docgen: true,
  github: false,
  release: false,
  depsUpgrade: false,
  sampleCode: false,
  jest: false,
  tsconfig: { compilerOptions: { types: ["node"] } },
  prettier: true,
  prettierOptions: { settings: { printWidth: 120 } },
  eslintOptions: {
    dirs: ["lib"],
    devdirs: ["test", "examples", "bench"],
    prettier: true,
    commandOptions: { fix: false },
  },

  // For the command alone. Importing the constructs does not load it.
  bundledDeps: ["csv-stringify@^6.9.0"],
  peerDependencyOptions: { pinnedDevDependency: false },
  peerDeps: [
    "cdktf@^0.21.0",
    "constructs@^10.4.2",
    ...Object.entries(optionalBindings).map(([name, version]) => `@cdktf/provider-${name}@^${version}`),
  ],
  devDeps: [
    "cdktf@0.21.0",
    "constructs@10.4.2",
    ...Object.entries({ ...optionalBindings, ...otherBindings }).map(
      ([name, version]) => `@cdktf/provider-${name}@${version}`,
    ),
    "jsii-docgen@10.13.6",
    "@jsii/spec@^1",
    "jest@^30",
    "@jest/test-sequencer@^30",
    "ts-jest@^29",
    "@types/jest@^30",
    "@types/pg@^8",
    "pg@^8",
    "fast-check@^4",
    "fflate@^0.8",
    "libsodium-wrappers@0.8.4",
    "esbuild@^0.28",
    "tsx@^4",
  ],
  gitignore: ["/.lab/", "/artifacts/", "cdktf.out/"],
});

// Later releases of jsii-rosetta need Node 22.
project.deps.removeDependency("jsii-rosetta");
project.addDevDeps("jsii-rosetta@6.0.17");

// The examples and the code in the docs import the library by its name, as users do.
const byName = { "cdktf-credential-lifecycle": ["../lib/index.ts"], "cdktf-credential-lifecycle/dist/*": ["../lib/*"] };
project.tsconfigDev.file.addOverride("compilerOptions.paths", byName);
project.tsconfigDev.file.addOverride("compilerOptions.types", ["jest", "node"]);
for (const folder of ["examples", "bench"]) {
  new JsonFile(project, `${folder}/tsconfig.json`, { obj: { extends: "../test/tsconfig.json", include: ["**/*.ts"] } });
}
project.eslint?.addRules({
  "import/no-unresolved": ["error", { ignore: ["^cdktf-credential-lifecycle(/|$)"] }],
  "@typescript-eslint/no-explicit-any": "error",
  "@typescript-eslint/no-unused-vars": "error",
});
layerOverrides(fs.readdirSync("lib/providers").sort()).forEach((override) => project.eslint?.addOverride(override));

project.gitattributes.addAttributes("/test/releases/records/**", "linguist-generated");
project.gitattributes.addAttributes("/modules/*/cdk.tf.json", "linguist-generated");
project.npmrc.addConfig("omit-lockfile-registry-resolved", "true");
project.package.addField("files", ["dist", ".jsii", "API.md", "CHANGELOG.md", "docs"]);
project.package.addVersion("2.0.0");
project.package.addField("author", { name: AUTHOR, organization: true });
project.package.addField(
  "peerDependenciesMeta",
  Object.fromEntries(Object.keys(optionalBindings).map((name) => [`@cdktf/provider-${name}`, { optional: true }])),
);
project.package.addBin({ "credential-lifecycle": "dist/cli/main.js" });

const jestProject = (name: string) => ({
  displayName: name,
  roots: [`<rootDir>/test/${name}`],
  transform: { "\\.ts$": ["ts-jest", { tsconfig: "test/tsconfig.json" }] },
  moduleNameMapper: { "^cdktf-credential-lifecycle$": "<rootDir>/lib" },
});
project.package.addField("jest", {
  testTimeout: 1_800_000,
  projects: [
    jestProject("unit"),
    jestProject("install"),
    {
      ...jestProject("e2e"),
      globalSetup: "<rootDir>/test/lab/setup.ts",
      globalTeardown: "<rootDir>/test/lab/teardown.ts",
    },
  ],
});

// Loading a hundred small modules would add a fifth to the time that cdktf takes, so the entry point is one file.
const bundle = "esbuild lib/index.ts --bundle --platform=node --packages=external --keep-names --outfile=dist/index.js";
project.compileTask.exec(bundle);

// Through tsx, because Jest does not compile a sequencer. A last --selectProjects would take a file's name for a project.
const labRun =
  "tsx node_modules/jest/bin/jest.js --selectProjects=e2e --maxWorkers=4 --testSequencer=./test/lab/sequencer.ts";

const scripts = {
  prepare: `jsii --silence-warnings=reserved-word && ${bundle}`,
  test: "jest --selectProjects=unit",
  "test:e2e": labRun,
  "test:grid": `LAB_GRID=1 ${labRun}`,

  "record-release": "tsx test/releases/record.ts",
  "package:cdktn": "npm run prepare && tsx projenrc/package-cdktn.ts",
  "package:python": "npm run prepare && tsx projenrc/package-python.ts",
  modules: "tsx projenrc/modules/generate.ts",
  "support-table": "tsx test/lab/support-table.ts",
  "test:install": "jest --selectProjects=install --runInBand",
  lab: "tsx test/lab/serve.ts",
  typecheck: "tsc --noEmit -p tsconfig.json",
  examples: "tsx --tsconfig examples/tsconfig.json examples/synth.ts",
  bench: "tsx bench/run.ts",
};
for (const [name, command] of Object.entries(scripts)) {
  project.package.setScript(name, command);
}

project.synth();
