/** The released versions, built from this repository's history. */
import { execFileSync } from "child_process";
import * as fs from "fs";
import * as path from "path";
import { buildSync } from "esbuild";

/** The commit of each release, oldest first. After adding one, run `npm run record-release`. */
export const RELEASES = ["bae3302", "5e7c7bd"];

export const ROOT = path.join(__dirname, "../..");

export type Library = typeof import("../../lib");

/** Compiles a release once, and returns its folder. That is inside the checkout, so it shares our copy of cdktf. */
export function buildRelease(commit: string): string {
  const folder = path.join(ROOT, ".lab/releases", commit);
  if (!fs.existsSync(path.join(folder, "complete"))) {
    fs.mkdirSync(folder, { recursive: true });
    const files = ["lib", "package.json", "tsconfig.json"];
    const input = execFileSync("git", ["archive", commit, ...files], { cwd: ROOT, maxBuffer: 2 ** 28 });
    execFileSync("tar", ["-x"], { cwd: folder, input });
    const entryPoints = [path.join(folder, "lib/index.ts")];
    const outfile = path.join(folder, "dist/index.js");
    buildSync({ entryPoints, outfile, bundle: true, platform: "node", packages: "external", keepNames: true });
    fs.writeFileSync(path.join(folder, "complete"), "");
  }
  return folder;
}

export function loadRelease(commit: string): Library {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require(buildRelease(commit));
}

/** The first release. A scenario runs it to show a fault that the working tree no longer has. */
export const firstRelease = () => loadRelease(RELEASES[0]);

/** Release 1.1.0, for the same purpose. */
export const lastRelease = () => loadRelease(RELEASES[1]);
