/** Notices that GitHub does not hold what state says. The value cannot be read back, so only times can tell. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Ids } from "../../../kit";
import { AfterApply, Hcl, Remedy, Resources, RunMarker } from "../../../public";

/**
 * Stops the plan after a failed update, which a release that updates in place saves as done, and after an edit.
 *
 * @param adopted Whether the secret may be older than the delivery, so that its first write is an update.
 * @returns what to wait for until the text is known to have arrived
 */
export function confirmWrites(
  scope: Construct,
  secret: TerraformResource,
  text: string,
  adopted: boolean,
): TerraformResource {
  const started = new RunMarker(scope, Ids.write, { content: Hcl.fingerprint(text) });
  Resources.amend(secret, { dependsOn: [started] });
  // Not the id itself, which an update changes unannounced when the repository was renamed.
  const identity = Hcl.after("secret", secret.getStringAttribute("id"));
  const created = new RunMarker(scope, Ids.born, { resource: identity });
  const applied = new AfterApply(scope, Ids.applied, { resource: secret, identity, triggers: { write: started.id } });

  // No argument can be flipped to send the value again in place.
  const stop = (problem: string): { message: string; remedy: Remedy } => ({
    message: `${problem} The remedy deletes the secret and creates it again.`,
    remedy: Remedy.replace(secret),
  });
  applied.confirmWrite({
    startedAt: started.recorded,
    createdAt: created.recorded,
    adopted,
    ...stop(
      `The last write to ${secret.node.path} failed or did not finish, so GitHub may still hold the old credential.`,
    ),
  });
  const edited = stop(`${secret.node.path} was changed outside Terraform, so GitHub may not hold the live credential.`);
  Resources.amend(applied.resource, { postcondition: { condition: isUnedited(secret), ...edited } });
  return applied.resource;
}

/** Releases 6.11.0 to 6.13.0 read both times, but plan nothing when they differ. Older ones lack the second. */
function isUnedited(secret: TerraformResource): string {
  const written = secret.getStringAttribute("updated_at");
  const latest = Hcl.of`lookup(${Hcl.code(Resources.address(secret))}, "remote_updated_at", ${written})`;
  // Through self.id, so that it does not stop a plan that writes the secret.
  return Hcl.after(Hcl.of`(${latest} == ${written})`, Hcl.of`self.id`);
}
