import { TerraformElement, TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import { inputWarning } from "./errors";
import { ignoredLogicalId } from "./framework";
import { Synthesis } from "../synthesis";

/**
 * Warns of each `overrideLogicalId` in a stack that came after the wiring had read the element's address.
 *
 * Such a call has always been ignored. Obeying it now would change an address that users' state holds.
 */
export function warnOfIgnoredOverrides(scope: IConstruct): void {
  const run = (): void => {
    for (const element of TerraformStack.of(scope).node.findAll().filter(TerraformElement.isTerraformElement)) {
      if (ignoredLogicalId(element) !== undefined) {
        const problem = `is ignored, since other resources already refer to the name ${element.friendlyUniqueId}`;
        const fix =
          'remove the call; use Moved.from(construct, "Old/Path") after a rename, or adopt.address for any other address';
        inputWarning(element, "overrideLogicalId", problem, fix);
      }
    }
  };
  Synthesis.whenComplete(scope, { run });
}
