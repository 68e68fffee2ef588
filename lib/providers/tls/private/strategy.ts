import { Construct } from "constructs";
import { upgradeError } from "../../../kit";
import { RotationProps } from "../../../public";

/**
 * Others must be given a new public key before they can accept it. So a scheduled rotation in place must be asked for.
 *
 * @param harm What such a rotation breaks.
 */
export function requireStrategy(scope: Construct, { schedule, strategy }: RotationProps, harm: string): void {
  if (schedule && !strategy) {
    const fix =
      "give RotationStrategy.keepPrevious({ duration, activateAfter }), which rotates once; or RotationStrategy.inPlace() to accept that";
    throw upgradeError(
      scope,
      "strategy",
      `is not given, so each scheduled rotation would at once ${harm}`,
      fix,
      "strategy",
    );
  }
}
