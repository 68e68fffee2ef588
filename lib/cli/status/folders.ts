/** Finds the stacks' folders, and reads each one's state and configuration. */
import * as fs from "fs";
import * as path from "path";
import { configurationIn, parsed, readJson } from "../stack-file";
import { inventoryOf } from "./inventory";
import { CredentialStatus, StackStatus } from "./report";
import { StoredState } from "../../model/state/state";
import { UnknownFormat } from "../../terraform/private/description-format";

import { CommandError } from "../outcome";
import { Program } from "../program";

/** A string of Node's can hold little more. */
export const MAX_MEBIBYTES = 500;

const EMPTY = "the state is empty; apply the stack, or check its backend and workspace";

const isFolder = (at: string): boolean => fs.existsSync(at) && fs.statSync(at).isDirectory();

/** The stacks that the arguments stand for, each once. A project's folder or its `cdktf.out` stands for all within. */
export function foldersOf(given: string[]): string[] {
  const byRealPath = new Map<string, string>();
  for (const folder of (given.length > 0 ? given : ["."]).flatMap(stacksIn)) {
    const real = fs.existsSync(folder) ? fs.realpathSync(folder) : path.resolve(folder);
    byRealPath.set(real, byRealPath.get(real) ?? path.normalize(folder).replace(/(?<=.)[\\/]$/, ""));
  }
  return [...byRealPath.values()];
}

function stacksIn(folder: string): string[] {
  try {
    if (fs.readdirSync(folder).some((file) => /\.(tf|tofu)(\.json)?$/.test(file))) {
      return [folder];
    }
    const output = String(readJson(path.join(folder, "cdktf.json"))?.output ?? "cdktf.out");
    const stacks = [path.join(path.isAbsolute(output) ? "" : folder, output, "stacks"), path.join(folder, "stacks")];
    const parent = stacks.find(isFolder) ?? (path.basename(path.resolve(folder)) === "stacks" ? folder : undefined);
    const found = parent ? fs.readdirSync(parent).map((name) => path.join(parent, name)) : [];
    return found.some(isFolder) ? found.filter(isFolder).sort() : [folder];
  } catch {
    // Reading it as a stack says what is wrong with it.
    return [folder];
  }
}

async function pullState(program: Program): Promise<StoredState> {
  const { dir, name } = program;
  const bytes = await program.read(["state", "pull"]);
  if (bytes.length > MAX_MEBIBYTES * 2 ** 20) {
    throw new CommandError(`${dir}: the state is larger than ${MAX_MEBIBYTES} MiB; split the stack`);
  }
  if (bytes.length < 16 && bytes.toString().trim() === "") {
    return {};
  }
  const problem = `${dir}: ${name} state pull printed no state of format 4; if a wrapper adds to its output, name the program itself in TERRAFORM_BINARY_NAME`;
  const state = parsed(bytes, problem);
  if (state.version !== 4) {
    throw new CommandError(problem);
  }
  return state;
}

/** `state pull` takes no lock and waits for none. Only the local backend shows its lock, in a file beside the state. */
function isLocked(program: Program): boolean {
  const { type, config } = program.backend();
  const file = path.resolve(program.dir, config?.path ?? "terraform.tfstate");
  return type === "local" && fs.existsSync(path.join(path.dirname(file), `.${path.basename(file)}.lock.info`));
}

/** Never throws: a folder that cannot be read must not hide the others. */
export async function readFolder(
  folder: string,
  now: number,
  { variables, needsState }: { variables: string[]; needsState: boolean },
): Promise<StackStatus & { credentials: CredentialStatus[] }> {
  try {
    const program = new Program(folder, variables);
    const config = configurationIn(folder);
    const state = await pullState(program);
    const { rows, unapplied } = inventoryOf(state, config, now);
    const stack = config.stackName ?? path.basename(path.resolve(folder));
    const isEmpty = !state.resources?.length;
    if (isEmpty && needsState) {
      throw new CommandError(`${folder}: ${EMPTY}`);
    }
    const notes = {
      [EMPTY]: isEmpty,
      [`credentials that are in the configuration and not yet in state: ${unapplied}`]: !isEmpty && unapplied > 0,
      "the state is locked by a run, so a rotation that is under way may be listed as awaiting repair":
        isLocked(program),
    };
    return {
      folder,
      error: null,
      notes: Object.keys(notes).flatMap((note) => (notes[note] ? [`${folder}: ${note}`] : [])),
      credentials: rows.map((row) => ({ stack, folder, ...row })),
    };
  } catch (error) {
    const { code, message, name } = error as NodeJS.ErrnoException;
    // Any other message could quote the state.
    const other =
      /^E[A-Z]+$/.test(`${code}`) || error instanceof UnknownFormat
        ? message
        : `its state or cdk.tf.json has an unexpected structure (${name}); synthesize again`;
    return {
      folder,
      error: error instanceof CommandError ? message : `${folder}: ${other}`,
      notes: [],
      credentials: [],
    };
  }
}
