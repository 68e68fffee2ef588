/**
 * Builds a wheel for cdktf and one for cdktn from the compiled package, and leaves them in `artifacts/`.
 *
 * jsii would make a wheel require every peer, so the provider bindings are left out of the assembly. No public type
 * names them.
 */
import * as fs from "fs";
import * as path from "path";
import { loadAssemblyFromPath } from "@jsii/spec";
import { ARTIFACTS, Edition, Framework, PEERS } from "./editions";

for (const framework of ["cdktf", "cdktn"] as Framework[]) {
  const dependencies = PEERS[framework];
  const python = { distName: `${framework}-credential-lifecycle`, module: `${framework}_credential_lifecycle` };
  const edition = new Edition(framework, {
    peerDependencies: dependencies,
    jsii: { outdir: "wheel", targets: { python } },
  });
  edition.rewrite((text) => text.replace('INSTALLER = "npm"', 'INSTALLER = "pip"'));
  edition.run("npm", "install", "--loglevel=warn", "--prefer-offline", "--no-audit", "--no-fund");

  const closure = Object.keys(dependencies).map((name) => {
    const { targets, submodules } = loadAssemblyFromPath(edition.file(`node_modules/${name}`), false);
    return [name, { targets, submodules }];
  });
  const assembly = JSON.parse(
    fs.readFileSync(".jsii", "utf8").replace(/"cdktf(?=\.\w|-credential-lifecycle)/g, `"${framework}`),
  );
  Object.assign(assembly, {
    dependencies,
    dependencyClosure: Object.fromEntries(closure),
    targets: { js: { npm: edition.name }, python },
    readme: { markdown: "The manual is in the repository. Start with `docs/start/python.md`." },
    // The command has its own tarball.
    bin: undefined,
  });
  fs.writeFileSync(edition.file(".jsii"), JSON.stringify(assembly));

  edition.run(path.resolve("node_modules/.bin/jsii-pacmak"), "--code-only", "--no-npmignore");
  edition.run("python3", "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", ARTIFACTS, "./wheel/python");
  edition.remove();
}
