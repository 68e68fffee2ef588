import { Construct } from "constructs";
import { requireAsAtIssue } from "./as-at-issue";
import { IPasswordStore } from "../password-store";
import { Rotation } from "../rotation";

/**
 * Rotates when a store is added or removed, since a secret cannot move between state and a store.
 *
 * For the same reason an older generation would lose its secret, so the plan stops while one lives.
 */
export function followStore(scope: Construct, rotation: Rotation, store?: IPasswordStore): void {
  const value = store && "true";
  rotation.addTrigger("store", value, "passwordStore added or removed");
  const problem = "cannot be added or removed under keepPrevious, since the credential in use would lose its secret";
  requireAsAtIssue(scope, rotation, { id: "Stored", trigger: "store", value, prop: "passwordStore", problem });
}
