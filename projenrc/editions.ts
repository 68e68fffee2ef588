/**
 * Copies of the compiled package, from which the packages for cdktn and for Python are built.
 *
 * The two frameworks have the same API, so their packages differ only in the names that they import.
 */
import { execFileSync } from "child_process";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";

export type Framework = "cdktf" | "cdktn";

export const ARTIFACTS = path.resolve("artifacts");

const original = JSON.parse(fs.readFileSync("package.json", "utf8"));

/** What each edition needs beside it, apart from provider bindings. */
export const PEERS: Record<Framework, Record<string, string>> = {
  cdktf: { cdktf: original.peerDependencies.cdktf, constructs: original.peerDependencies.constructs },
  cdktn: { cdktn: "^0.24.0", constructs: "^10.6.0" },
};

export class Edition {
  readonly name: string;
  readonly folder: string;

  /** @param fields Further fields of its `package.json`. */
  constructor(
    readonly framework: Framework,
    fields: object,
  ) {
    this.name = `${framework}-credential-lifecycle`;
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), `${this.name}-`));
    const bundled: string[] = original.bundledDependencies.map((name: string) => `node_modules/${name}`);
    for (const entry of ["dist", "docs", "README.md", "CHANGELOG.md", "API.md", "LICENSE", ...bundled]) {
      fs.cpSync(entry, this.file(entry), { recursive: true, dereference: true });
    }
    // Other text that has the word stays: some of it is in users' state, and cdktn keeps cdktf's symbols.
    const uses = /"cdktf"|@cdktf\/provider-|\bcdktf synth\b|fqn: "cdktf-/g;
    this.rewrite((text) => text.replace(uses, (use) => use.replace("cdktf", framework)));

    const kept = [
      "version",
      "license",
      "author",
      "engines",
      "main",
      "types",
      "bin",
      "dependencies",
      "bundledDependencies",
    ];
    const manifest = {
      name: this.name,
      description: original.description.replace("CDKTF", framework === "cdktn" ? "CDK Terrain" : "CDKTF"),
      keywords: [...new Set([framework, ...original.keywords])],
      ...Object.fromEntries(kept.map((field) => [field, original[field]])),
      ...fields,
    };
    fs.writeFileSync(this.file("package.json"), JSON.stringify(manifest, null, 2));
    fs.mkdirSync(ARTIFACTS, { recursive: true });
  }

  file(name: string): string {
    return path.join(this.folder, name);
  }

  /** Changes the text of each compiled file. */
  rewrite(change: (text: string) => string): void {
    const names = fs.readdirSync(this.file("dist"), { recursive: true, encoding: "utf8" });
    for (const file of names.filter((name) => /\.[jt]s$/.test(name)).map((name) => this.file(`dist/${name}`))) {
      fs.writeFileSync(file, change(fs.readFileSync(file, "utf8")));
    }
  }

  run(program: string, ...args: string[]): void {
    execFileSync(program, args, { cwd: this.folder, stdio: "inherit" });
  }

  remove(): void {
    fs.rmSync(this.folder, { recursive: true });
  }
}
