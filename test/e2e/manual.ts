/** Follows a page of the manual in an empty folder. */
import { execFile } from "child_process";
import * as fs from "fs";
import * as path from "path";
import { promisify, stripVTControlCharacters } from "util";
import { buildSync } from "esbuild";
import { lab, Workspace } from "../lab";
import { cliPath } from "../lab/cli";

const root = path.join(__dirname, "../..");

export function blocksOf(page: string) {
  const text = fs.readFileSync(path.join(root, page), "utf8");
  return [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, body]) => ({ language, body }));
}

/** In place of `npm install`: the library, its command, its required peers and tsx, from the checkout. */
export function install(folder: string, ...bindings: string[]): void {
  const link = (name: string, target = path.join(root, "node_modules", name)) => {
    const file = path.join(folder, "node_modules", name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.symlinkSync(target, file);
  };
  ["cdktf", "constructs", ".bin/tsx", ...bindings].forEach((name) => link(name));
  link(".bin/credential-lifecycle", cliPath());
  buildSync({
    entryPoints: [path.join(root, "lib/index.ts")],
    outfile: path.join(folder, "node_modules/cdktf-credential-lifecycle/index.js"),
    bundle: true,
    platform: "node",
    packages: "external",
    keepNames: true,
  });
}

/** A function that runs commands in `folder`, requires that all succeed, and returns what they printed. */
export function shellIn(ws: Workspace, folder: string) {
  const bin = ws.file("bin");
  fs.mkdirSync(bin);
  fs.symlinkSync(lab().tools[ws.tool], path.join(bin, "terraform"));
  const env = {
    ...ws.environment(),
    PATH: [bin, path.dirname(process.execPath), ws.environment().PATH].join(path.delimiter),
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  return async (commands: string): Promise<string> => {
    const { stdout, stderr } = await promisify(execFile)("bash", ["-e", "-o", "pipefail", "-c", commands], {
      cwd: folder,
      env,
    });
    expect({ commands, stderr }).toEqual({ commands, stderr: "" });
    return stripVTControlCharacters(stdout);
  };
}
