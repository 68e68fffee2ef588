/** Runs `credential-lifecycle apply`, and builds the stand-in's users that most of its scenarios share. */
import { TerraformOutput, TerraformStack } from "cdktf";
import { DbEngine, OvhProvider, RotatingDbUser, RotatingDbUserProps } from "../../../lib";
import { Workspace } from "../../lab";

/** Requires the exit code, and returns the output. */
export async function apply(ws: Workspace, code: number, ...args: string[]): Promise<string> {
  const result = await ws.cli("apply", "--auto-approve", "-no-color", ...args);
  if (result.code !== code) {
    throw new Error(`The exit code is ${result.code}, not ${code}:\n${result.output.slice(-6000)}`);
  }
  return result.output;
}

export const nightly = (ws: Workspace, code = 0, ...args: string[]) => apply(ws, code, "--rotations-only", ...args);

/** The exit code of the same job with the command of 1.1.0. */
export const releasedNightly = async (ws: Workspace, ...args: string[]) =>
  (await ws.releasedCli("apply", "--auto-approve", "--rotations-only", ...args)).code;

/** The changes that a refusal lists, with no hash in their names. */
export const refused = async (ws: Workspace) =>
  (await nightly(ws, 33))
    .split("undo the edits.")[1]
    .trim()
    .split(/\n */)
    .filter((line) => !/^(Left alone|Issued|Ended|Failed): |^Ran the remedy/.test(line))
    .map((line) => line.replace(/(_t[\da-f]{8}_\w+?)?_[\dA-F]{8}\b/g, ""))
    .sort();

export function ovhProvider(stack: TerraformStack, version = "2.19.0"): void {
  new OvhProvider(stack, "ovh", { version });
}

/** A user whose password is in the output of its name. */
export function ovhUser(stack: TerraformStack, name: string, props: Partial<RotatingDbUserProps> = {}) {
  const engine = DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c" });
  const user = new RotatingDbUser(stack, name.toUpperCase(), { engine, username: name, ...props });
  new TerraformOutput(stack, name, { value: user.password.unsafeUnwrap(), sensitive: true });
  return user;
}

export function ovhUsers(ws: Workspace): { name: string; password: string }[] {
  return ws.standIn("ovh").read().users ?? [];
}
