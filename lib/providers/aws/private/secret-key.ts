/**
 * Notices a managed secret that lacks the KMS key which its database names.
 *
 * AWS takes the key only in the request that switches the managed password on. The provider sends it only when it
 * differs from the value in state, and for RDS it neither reads that value back nor clears it. So the second switch
 * with one key sends none. No expression can read the old value, so this shows only after the switch.
 */
import { Lazy, TerraformLocal, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { DatabaseKind, modifyCommand } from "./database-kinds";
import type { MasterSource, OwnDatabase } from "./master-source";
import type { MasterSwitch } from "./master-switch";
import { Hcl, Props, Resources, Synthesis } from "../../../public";

/** The AWS CLI command that makes AWS manage the password, with the database's key if it names one. */
export function manageCommand(kind: DatabaseKind, identifier: string, configured: MasterSwitch): string {
  const key = wantedKey(kind, configured);
  const option = Hcl.of`(${key} == "" ? "" : ${` --${kind.key?.replace(/_/g, "-")} ${key}`})`;
  const ifNamed = Lazy.stringValue({ produce: () => (configured.literal(kind.key) === undefined ? "" : option) });
  return modifyCommand(kind, identifier, "manage") + ifNamed;
}

/**
 * Warns in the apply that left the secret with another key, and stops every plan after it.
 *
 * That apply must finish: the known password is already dead, and a stop would leave consumers with it.
 *
 * @param checked The resource that every consumer waits for.
 */
export function guardSecretKey(
  scope: Construct,
  source: MasterSource,
  own: OwnDatabase,
  checked: TerraformResource,
): void {
  const { resource, kind, gate, configured } = own;
  Synthesis.whenComplete(scope, {
    run: () => {
      if (!kind.keyIsUnread || configured.effective(kind.key) === undefined) {
        return;
      }
      const wanted = wantedKey(kind, configured);
      // RDS reports the key's ARN. Resolving an alias would need a KMS permission that the plan may not have.
      const unchecked = Hcl.of`(${wanted} == "" || length(regexall("(^|:)alias/", ${wanted})) > 0)`;
      const same = Hcl.of`(${keyId(wanted)} == ${keyId(source.key)})`;
      const holds = Hcl.of`(!${source.managed} || ${source.key} == "" || ${unchecked} || ${same})`;
      const condition = new TerraformLocal(scope, "HasKey", holds).asString;

      const identifier = resource.getStringAttribute(kind.identifier);
      const message =
        `${scope.node.path}: the managed secret is not encrypted with the key in ${kind.key}. AWS takes a key only ` +
        "when the managed password is switched on, and the provider sends it only when it changes. " +
        `To keep the secret as it is, remove ${kind.key}. To get a new secret with the key, run these two commands, ` +
        `then apply again:\n\n${modifyCommand(kind, identifier, "unmanage")}\n\n` +
        manageCommand(kind, identifier, configured);
      const switchedNow = Hcl.of`(${gate.resource.getStringAttribute("input")} == plantimestamp())`;
      Resources.amend(checked, { precondition: { condition: Hcl.of`(${condition} || ${switchedNow})`, message } });
      Props.warnAtPlan(scope, "KeyCheck", { condition, message });
    },
  });
}

/** The configured key, or `""`. A key's name is no secret, and Terraform hides a message that has a sensitive part. */
function wantedKey(kind: DatabaseKind, configured: MasterSwitch): string {
  return Hcl.of`nonsensitive(sensitive(try(coalesce(${configured.argument(kind.key)}), "")))`;
}

function keyId(idOrArn: string): string {
  return Hcl.of`replace(${idOrArn}, "/^arn:.*:key./", "")`;
}
