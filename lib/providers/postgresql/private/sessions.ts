/** PostgreSQL checks a password only at login, so a session outlives its password, and even its role. */
import { Construct } from "constructs";
import { Hcl, Props, Rotation } from "../../../public";

/** A dropped role's sessions keep its number and lose its name. The server's own processes have neither. */
const OF_DROPPED_ROLES = "(usename IS NULL AND usesysid IS NOT NULL)";

/** Prints, in the run that revokes, the statement that ends the sessions of the user's older credentials. */
export function warnOfOpenSessions(scope: Construct, rotation: Rotation, name: string): void {
  if (rotation.revokedAt === undefined) {
    return;
  }
  // An E'' string means the same under either value of standard_conforming_strings.
  const text = Hcl.of`replace(replace(${name}, ${"\\"}, ${"\\\\"}), "'", "''")`;
  const sessions = `usename = E'${text}'${rotation.overlaps ? ` OR ${OF_DROPPED_ROLES}` : ""}`;
  const effect = rotation.overlaps
    ? "It spares the new login, and ends the sessions of every dropped role, since the server cannot tell those apart."
    : "It ends all of this user's sessions, and clients that have the new password can connect again.";
  Props.warnAtPlan(scope, "Sessions", {
    condition: Hcl.of`(${rotation.revokedAt} != plantimestamp())`,
    // Terraform does not wrap a line that starts with a space.
    message:
      `${scope.node.path}: connections that are open stay open after this revocation. Once the apply has succeeded, ` +
      `run this as a member of pg_signal_backend. ${effect}\n\n` +
      `  SELECT pid, pg_terminate_backend(pid) FROM pg_stat_activity WHERE ${sessions};`,
  });
}
