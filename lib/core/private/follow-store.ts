import { Construct } from "constructs";
import { Props } from "../../props";
import { Hcl, Marker, Resources } from "../../terraform";
import { IPasswordStore } from "../password-store";
import { Rotation } from "../rotation";

/**
 * Rotates when a store is added or removed, since a secret cannot move between state and a store.
 *
 * For the same reason an older generation would lose its secret, so the plan stops while one lives.
 */
export function followStore(scope: Construct, rotation: Rotation, store?: IPasswordStore): void {
  rotation.addTrigger("store", store && "true", "passwordStore added or removed");
  const { generations } = rotation;
  if (generations) {
    const now = store ? "true" : "";
    const marker = new Marker(scope, "Stored", { record: generations._triggerAtIssue("on_store", now) });
    generations.repeat(marker);
    const problem = "cannot be added or removed under keepPrevious, since the credential in use would lose its secret";
    const fix = "change it while the strategy is overlap, or set revoke in the same edit";
    const message = Props.message(scope, "passwordStore", problem, fix);
    Resources.amend(marker, { postcondition: { condition: Hcl.of`(self.input == ${now})`, message } });
  }
}
