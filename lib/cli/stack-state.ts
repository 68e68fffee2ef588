/** Reads a stack's state. No message quotes it. */
import { CommandError } from "./outcome";
import { Program } from "./program";
import { parsed } from "./stack-file";
import { StoredState } from "../model/state/state";

/** A string of Node's can hold little more. */
export const MAX_MEBIBYTES = 500;

export async function pullState(program: Program): Promise<StoredState> {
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
