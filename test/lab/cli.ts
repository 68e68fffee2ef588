/** The `credential-lifecycle` command of the working tree, as one file that starts quickly. */
import * as fs from "fs";
import * as path from "path";
import { buildSync } from "esbuild";
import { lab } from "./lab";
import { buildRelease, RELEASES } from "../releases/releases";

export function cliPath(): string {
  return path.join(lab().scratch, "credential-lifecycle.js");
}

/** The same command of release 1.1.0. A scenario runs it to show a fault that the working tree no longer has. */
export function releasedCliPath(): string {
  const outfile = path.join(lab().scratch, `credential-lifecycle-${process.pid}.js`);
  if (!fs.existsSync(outfile)) {
    const entryPoints = [path.join(buildRelease(RELEASES[1]), "lib/cli/main.ts")];
    buildSync({ entryPoints, bundle: true, platform: "node", outfile });
  }
  return outfile;
}

export function buildCli(): void {
  const entryPoints = [path.join(__dirname, "../../lib/cli/main.ts")];
  buildSync({ entryPoints, bundle: true, platform: "node", outfile: cliPath() });
}
