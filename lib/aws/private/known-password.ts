/** The secret that stands in for the managed one while the password is the user's own. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { modifyCommand } from "./database-kinds";
import { MasterSource, OwnDatabase } from "./master-source";
import { AfterApply, SecretValue } from "../../core";
import { adopt } from "../../core/private/adoption";
import { address, amend } from "../../core/private/amend";
import { revisionOf, StoredSecret, storeSecret } from "../../core/private/aws";
import { hcl } from "../../core/private/hcl";
import { Stamp } from "../../core/private/stamp";
import type { KnownPasswordSecretOptions } from "../managed-master-options";

/**
 * The secret outlives each switch and is only emptied, so that no switch meets the recovery window, and one that fails
 * leaves consumers a secret that still works.
 *
 * @param checked What must succeed before a value is written.
 */
export function storeKnownPassword(
  scope: Construct,
  source: MasterSource,
  password: SecretValue,
  options: KnownPasswordSecretOptions,
  checked: TerraformResource,
): StoredSecret {
  const { managed, username, own } = source;
  const { ephemeralVersion } = password;
  const value = hcl`(${managed} ? "{}" : jsonencode(${{ username, password: password.unsafeUnwrap() }}))`;
  const stored = storeSecret(
    scope,
    options,
    ephemeralVersion === undefined
      ? { secretString: value }
      : {
          secretStringWo: value,
          secretStringWoVersion: revisionOf(hcl`sha256(jsonencode(${[managed, username, ephemeralVersion]}))`),
        },
  );
  adopt(scope, stored.secret, options.adopt);
  amend(stored.version, { dependsOn: own ? [checked, confirmPassword(scope, own, managed, password)] : [checked] });
  return stored;
}

/** The provider saves a new password even if the update failed. This notices that the run which sent it did not finish. */
function confirmPassword(
  scope: Construct,
  own: OwnDatabase,
  managed: string,
  password: SecretValue,
): TerraformResource {
  const { resource, kind, gate } = own;
  const started = new Stamp(scope, "Started", {
    password: hcl`sha256(jsonencode(${password.ephemeralVersion ?? password.unsafeUnwrap()}))`,
  });
  amend(resource, { dependsOn: [started] });
  const sent = new AfterApply(scope, "Sent", {
    resource,
    identity: resource.getStringAttribute(kind.identity),
    triggers: { started: started.id },
  });
  // A creation or a switch in this run or a later one has set the password too.
  const setSince = hcl`(timecmp(${gate.resource.getStringAttribute("input")}, self.input) >= 0)`;
  amend(sent.resource, {
    postcondition: {
      condition: hcl`(${managed} || self.input == ${started.memo} || ${setSince})`,
      message:
        `${scope.node.path}: the run that changed the password did not finish, so the database may have the old one. ` +
        `Set it with this command: ${modifyCommand(kind, resource.getStringAttribute(kind.identifier), "set")}\n\n` +
        `Run: terraform apply -replace=${address(started)}`,
    },
  });
  return sent.resource;
}
