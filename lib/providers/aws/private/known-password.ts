/** The secret that stands in for the managed one while the password is the user's own. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { modifyCommand } from "./database-kinds";
import { MasterSource, OwnDatabase } from "./master-source";
import { StoredSecret, storeSecret } from "./secret";
import { Ids } from "../../../kit";
import { Adopt, AfterApply, Hcl, Remedy, Resources, RunMarker, SecretValue } from "../../../public";
import type { KnownPasswordSecretOptions } from "../managed-master-options";

/**
 * Keeps the known password in a secret, which holds `{}` while AWS manages the password.
 *
 * No switch deletes the secret. So a later switch is not blocked by the recovery window of a deleted secret, and a
 * switch that fails leaves consumers a secret that still works.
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
  const value = Hcl.of`(${managed} ? "{}" : jsonencode(${{ username, password: password.unsafeUnwrap() }}))`;
  const stored = storeSecret(
    scope,
    options,
    ephemeralVersion === undefined
      ? { secretString: value }
      : {
          secretStringWo: value,
          secretStringWoVersion: Hcl.revision(Hcl.of`sha256(jsonencode(${[managed, username, ephemeralVersion]}))`),
        },
  );
  Adopt.resource(scope, stored.secret, options.adopt);
  Resources.amend(stored.version, {
    dependsOn: own ? [checked, confirmPassword(scope, own, managed, password)] : [checked],
  });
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
  const started = new RunMarker(scope, Ids.started, {
    password: Hcl.of`sha256(jsonencode(${password.ephemeralVersion ?? password.unsafeUnwrap()}))`,
  });
  Resources.amend(resource, { dependsOn: [started] });
  const sent = new AfterApply(scope, Ids.sent, {
    resource,
    identity: resource.getStringAttribute(kind.identity),
    triggers: { started: started.id },
  });
  // Creating or switching the database also sets the password. So all is well if that happened in the run that changed
  // the password, or since.
  const setSince = Hcl.of`(timecmp(${gate.resource.getStringAttribute("input")}, self.input) >= 0)`;
  sent.confirmWrite({
    startedAt: started.recorded,
    unless: Hcl.of`(${managed} || ${setSince})`,
    message:
      `${scope.node.path}: the run that changed the password did not finish, so the database may have the old one. ` +
      `Set it with this command: ${modifyCommand(kind, resource.getStringAttribute(kind.identifier), "set")}\n\n`,
    remedy: Remedy.replace(started).withRisk("only records that you have set the password with the AWS CLI"),
  });
  return sent.resource;
}
