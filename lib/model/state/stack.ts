/** All that is worked out once for a stack. */
import { Configuration } from "../configuration";
import { Secrets } from "./secrets";
import { State, StoredState } from "./state";
import { Subjects } from "./subjects";
import { Wiring } from "./wiring";

export interface Stack {
  readonly state: State;
  readonly wiring: Wiring;
  readonly secrets: Secrets;
  readonly subjects: Subjects;
}

export function stackOf(stored: StoredState, config: Configuration): Stack {
  const state = new State(stored, config);
  const [wiring, secrets] = [new Wiring(state), new Secrets(state)];
  return { state, wiring, secrets, subjects: new Subjects(state, wiring, secrets) };
}
