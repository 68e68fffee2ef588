/** Reads one stack's state and configuration. */
import * as fs from "fs";
import * as path from "path";
import { configurationIn } from "../stack-file";
import { inventoryOf } from "./inventory";
import { CredentialStatus, StackStatus } from "./report";
import { UnknownFormat } from "../../terraform/private/description-format";
import { CommandError } from "../outcome";
import { Program } from "../program";
import { pullState } from "../stack-state";

const EMPTY = "the state is empty; apply the stack, or check its backend and workspace";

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
