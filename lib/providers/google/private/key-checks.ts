/** Makes up for what `google_service_account_key` does not report. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { providerSettings } from "../../../kit";
import { Hcl, Props, RawDataSource, ResourceOptions, Resources, Rotation, Synthesis } from "../../../public";

/**
 * Fails each plan whose caller cannot read the account.
 *
 * The provider takes a 403 for a key that is gone. It would drop a live key from state, and nothing would ever delete
 * that key. Its data source reports the 403, and a plan that fails saves no state.
 */
export function requireAccess(scope: Construct, account: string, options: ResourceOptions): void {
  const body = { account_id: account };
  const lookup = new RawDataSource(scope, "Account", { ...options, type: "google_service_account", body });
  // With a condition, Terraform also puts the read off for an account that it creates within a module.
  const postcondition = {
    condition: Hcl.of`(self.email != "")`,
    error_message: Hcl.text(`${scope.node.path}: serviceAccount: Google returned no such account; correct the address`),
  };
  lookup.addOverride("lifecycle.postcondition", [postcondition]);
}

/** The provider also takes a 403 for a key that it has deleted, and nothing lists an account's keys. */
export function warnOfRefusedDelete(scope: Construct, { revokedAt }: Rotation): void {
  if (revokedAt !== undefined) {
    Props.warnAtPlan(scope, "Deleting", {
      condition: Hcl.of`(${revokedAt} != plantimestamp())`,
      message:
        `${scope.node.path}: the google provider reports a key as deleted even if Google refused that with 403. ` +
        "credential-lifecycle apply notices that. With plain Terraform, check that the old keys are gone: gcloud iam service-accounts keys list --iam-account=<account>",
    });
  }
}

/**
 * From 7.33.0 the provider has a `deletion_policy` for all its resources, with which it would only forget an old key.
 *
 * Older releases refuse that argument on the key, so it is set only where the provider has one.
 */
export function requireDeletion(scope: Construct, key: TerraformResource, gate: TerraformResource): void {
  const run = (): void => {
    if (providerSettings(key).deletion_policy !== undefined) {
      key.addOverride("deletion_policy", "DELETE");
    }
  };
  Synthesis.whenComplete(key, { run });
  const problem = "has a deletion_policy with which old keys would not be deleted";
  Resources.amend(gate, {
    postcondition: {
      condition: Hcl.of`nonsensitive(sensitive(lookup(${key.fqn}, "deletion_policy", "DELETE") == "DELETE"))`,
      message: Props.message(scope, "provider", problem, "set it on the provider's construct, or not at all"),
    },
  });
}
