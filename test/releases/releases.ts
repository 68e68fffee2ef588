/** The released versions, built from this repository's history. */
import { execFileSync } from "child_process";
import * as fs from "fs";
import * as path from "path";

/** The commit of each release, oldest first. After adding one, run `npm run record-release`. */
export const RELEASES = ["bae3302"];

export const ROOT = path.join(__dirname, "../..");

export type Library = typeof import("../../lib");

/** Compiles a release once, and returns its folder. That is inside the checkout, so it shares our copy of cdktf. */
export function buildRelease(commit: string): string {
  const folder = path.join(ROOT, ".lab/releases", commit);
  if (!fs.existsSync(path.join(folder, "complete"))) {
    fs.mkdirSync(folder, { recursive: true });
    const files = ["lib", "package.json", "tsconfig.json", "README.md"];
    const input = execFileSync("git", ["archive", commit, ...files], { cwd: ROOT, maxBuffer: 2 ** 28 });
    execFileSync("tar", ["-x"], { cwd: folder, input });
    execFileSync("npm", ["run", "prepare"], { cwd: folder, stdio: "pipe" });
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
