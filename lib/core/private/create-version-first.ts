/** Sets `create_before_destroy` on the secret version of a delivery or a store. Terraform extends it to all that the version depends on. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { spreadOf } from "../../guards/private/spread";
import { Props } from "../../props";
import { Resources, Synthesis } from "../../terraform";
import { dependenciesOf } from "../../terraform/private/references";
import { Rotation } from "../rotation";
import { RotationSchedule } from "../rotation-schedule";

/**
 * Sets it, and reports where that does harm.
 *
 * @param alternative Tells the user how to do without.
 */
export function createVersionFirst(scope: Construct, version: TerraformResource, alternative?: string): void {
  Resources.amend(version, { createBeforeDestroy: true });
  const run = (): void => {
    const { scarcity, foreign } = reachOf(scope, version);
    if (scarcity) {
      const problem = `Terraform would create each credential before it removes the oldest, and ${scarcity}`;
      throw Props.error(scope, "strategy", problem, alternative ?? "use overlap");
    }
    if (foreign.length > 0) {
      const problem =
        `each version is created before the old one is destroyed, and Terraform extends that to ${foreign.join(", ")}. ` +
        "Replacing one of these then creates the new one first, which fails if its name is fixed";
      const fixes = ["move it to another stack", alternative, "set lifecycle.createBeforeDestroy on it to accept this"];
      Props.warn(scope, "create_before_destroy", problem, fixes.filter(Boolean).join(", or "));
    }
  };
  Synthesis.whenComplete(scope, { run });
}

/** Sets it, unless it would reach a resource of the user's, exceed a service's limit, or hold up a revocation. */
export function createVersionFirstIfHarmless(scope: Construct, version: TerraformResource): void {
  const run = (): void => {
    const { scarcity, foreign, rotations } = reachOf(scope, version);
    // State remembers the setting for a generation that is to end. Dropping it in that apply would make a cycle.
    const isRevoking = rotations.some(({ _revokesLiterally, generations }) => _revokesLiterally && !generations);
    const isHarmless = !scarcity && foreign.length === 0 && !isRevoking;
    Resources.amend(version, { createBeforeDestroy: isHarmless });
  };
  // On the stack, so that it runs before the steps that ask which resources have the setting.
  Synthesis.whenComplete(version.cdktfStack, { run });
}

function reachOf(
  scope: Construct,
  version: TerraformResource,
): { rotations: Rotation[]; scarcity?: string; foreign: string[] } {
  const reached = [...new Set([...dependenciesOf(version)].flatMap(({ node }) => node.scopes))];
  const rotations = reached.filter((construct) => construct instanceof Rotation);
  const own = reached.filter((construct) => "deliverTo" in construct || construct instanceof RotationSchedule);
  return {
    rotations,
    scarcity: rotations.map(({ generations }) => generations?._scarcity).find(Boolean),
    foreign: spreadOf(version, [scope, ...own, ...rotations]),
  };
}
