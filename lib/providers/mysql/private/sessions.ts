import { Construct } from "constructs";
import { Hcl, Props, Rotation } from "../../../public";
import { endingSessions } from "../facts";

/** Prints, in the run that revokes, the query that lists the sessions of the user's older credentials. */
export function warnOfOpenSessions(scope: Construct, rotation: Rotation, name: string): void {
  if (rotation.revokedAt === undefined) {
    return;
  }
  const { effect, statement } = endingSessions(name, rotation.overlaps);
  Props.warnAtPlan(scope, "Sessions", {
    condition: Hcl.of`(${rotation.revokedAt} != plantimestamp())`,
    // Terraform does not wrap a line that starts with a space.
    message:
      `${scope.node.path}: connections that are open stay open after this revocation. Once the apply has succeeded, ` +
      `run this with the privileges PROCESS and CONNECTION_ADMIN, and then the statements that it prints. ${effect}\n\n` +
      `  ${statement}`,
  });
}
