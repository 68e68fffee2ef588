/** What the scenarios on the ready-made modules share. */
import * as fs from "fs";
import * as path from "path";
import { Workspace } from "../../lab";
import { command } from "../policy/team";

const read = (name: string, file: string) =>
  fs.readFileSync(path.join(__dirname, "../../../modules", name, file), "utf8");

/** A module's example. `version` pins its first provider. */
export function example(name: string, version?: string): string {
  return read(name, "examples/basic/main.tf")
    .replace('"../.."', `"./modules/${name}"`)
    .replace(/(?<=\{ source = "[^"]+") \}/, version ? `, version = "${version}" }` : " }");
}

export function setVariables(ws: Workspace, variables: Record<string, unknown>): Workspace {
  Object.entries(variables).forEach(([name, value]) => (ws.env[`TF_VAR_${name}`] = `${value}`));
  return ws;
}

/** The example with further arguments in its call. */
export const withArguments = (text: string, ...lines: string[]) =>
  text.replace(/(?<=source = "\.\/modules\/.*"\n)/, `${lines.join("\n")}\n`);

/** The example with a resource `live` in place of its call and all that follows, and the example with the README's `moved` block. */
export function movingIn(name: string, text: string, body: string): { before: string; after: string } {
  const [moved, type] = /moved \{\n {2}from = (\w+)[^}]*\}/.exec(read(name, "README.md"))!;
  const [call, instance] = /^module "(\w+)"[^]*/m.exec(text)!;
  return {
    before: text.replace(call, () => `resource "${type}" "live" {\n${body}\n}\n`),
    after: `${text}\n${moved.replace("module.this", `module.${instance}`)}\n`,
  };
}

/** Applies through the command, whose review must pass, and which requires an empty plan afterwards. */
export async function reviewedApply(ws: Workspace, ...args: string[]): Promise<void> {
  expect(await command(ws, 0, "apply", ...args)).toContain("applied, and the next plan is empty");
}
