import { TerraformResource } from "cdktf";
import { Resources, Synthesis } from "../../../terraform";

/**
 * Writes out `create_before_destroy` on a resource whose instances come and go, if Terraform would extend it there from a consumer.
 *
 * A full plan is the same either way. But a plan with `-target` may leave that consumer out. The instance that it
 * removes still has the setting from state, and the markers that it replaces would not, which is a dependency cycle.
 */
export function keepRemovalOrder(resource: TerraformResource): void {
  const run = (): void => {
    if (Synthesis.createdFirstBy(resource)) {
      Resources.amend(resource, { createBeforeDestroy: true });
    }
  };
  Synthesis.whenComplete(resource, { run });
}
