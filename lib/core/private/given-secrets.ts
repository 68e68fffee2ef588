import { Construct } from "constructs";
import { originOf } from "./origin";
import { SecretValue } from "../../props";
import { upgradeError } from "../../props/private/upgrade";
import { Synthesis } from "../../terraform";
import type { Rotation } from "../rotation";

/** Refuses a period for secrets that no rotation can change. They would count as new after each one. */
export function refuseGivenSecrets(scope: Construct, secrets: Record<string, SecretValue>, rotation?: Rotation): void {
  const run = (): void => {
    const values = Object.values(secrets).map((secret) => secret.unsafeUnmarked());
    if (values.length > 0 && originOf(scope, values).isGiven) {
      const problem = "come from variables or text, so the schedule would count them as new without changing them";
      throw upgradeError(scope, "secrets", problem, "use a SuppliedSecret with replaceEvery", "givenSecret");
    }
  };
  if (rotation?._hasPeriod) {
    Synthesis.whenComplete(scope, { run });
  }
}
