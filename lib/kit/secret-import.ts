import { Construct } from "constructs";
import { Adoption } from "../core";
import { Props } from "../props";

/**
 * Refuses `adopt.importId` for a credential whose service shows the secret only once, so that an import brings none.
 *
 * @param ending what ends the existing credential, such as "delete the old key"
 */
export function refuseSecretImport(
  scope: Construct,
  adopt: Adoption | undefined,
  problem: string,
  ending: string,
): void {
  if (adopt?.importId !== undefined) {
    throw Props.error(scope, "adopt.importId", problem, `remove adopt, and ${ending} once its users have the new one`);
  }
}
