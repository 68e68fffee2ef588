import { Construct } from "constructs";
import { Hcl, Props, Rotation } from "../../../public";
import { endingSessions } from "../facts";

/** Prints, in the run that revokes, the statement that ends the sessions of the user's older credentials. */
export function warnOfOpenSessions(scope: Construct, rotation: Rotation, name: string): void {
  if (rotation.revokedAt === undefined) {
    return;
  }

  const text = Hcl.of`replace(replace(${name}, ${"\\"}, ${"\\\\"}), "'", "''")`;
  const { effect, statement } = endingSessions(text, rotation.overlaps);
  Props.warnAtPlan(scope, "Sessions", {
    condition: Hcl.of`(${rotation.revokedAt} != plantimestamp())`,
    // Terraform does not wrap a line that starts with a space.
    message:
      `${scope.node.path}: connections that are open stay open after this revocation. Once the apply has succeeded, ` +
      `run this as a member of pg_signal_backend. ${effect}\n\n` +
      `  ${statement}`,
  });
}
