/** A Key Vault secret, as the delivery and the store both keep it. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { requireGuid, requireLocation } from "./ids";
import { providerSettings, upgradeError } from "../../../kit";
import {
  ChangeMarker,
  GrantId,
  Hcl,
  Props,
  RawDataSource,
  RawResource,
  Remedy,
  Resources,
  Synthesis,
} from "../../../public";
import { IAzurePrincipal, KeyVaultSecretOptions } from "../types";

export const SECRET_TYPE = "azurerm_key_vault_secret";

/** The `id` holds the version. The provider plans it as unchanged, and then changes it with each write. */
export const STABLE_ID = "versionless_id";

/** A secret's value: kept in state, or write-only and sent whenever its version changes. */
export type SecretContent = { value: string } | { value_wo: string; value_wo_version: number };

/** @param generatedName The name in the vault, if each generation has its own. */
export function createSecret(
  scope: Construct,
  id: string,
  options: KeyVaultSecretOptions,
  content: SecretContent,
  generatedName?: string,
): TerraformResource {
  requireLocation(scope, options);
  requireSettings(scope, options);
  const { vault, contentType, tags } = options;
  const name = generatedName ?? options.name;
  const secret = new RawResource(scope, id, {
    ...Props.metaArguments(scope, options),
    type: SECRET_TYPE,
    body: { key_vault_id: vault.id, name, content_type: contentType, tags, ...content },
  });
  if (generatedName === undefined) {
    ignoreLetterCase(scope, secret, name);
  }
  requireSameSubscription(scope, secret, options);
  Synthesis.whenComplete(secret, { run: () => warnOfBlockedName(scope, secret) });
  return secret;
}

/** Assigns a principal the role that reads the secret, once however often it is called. */
export function grantRead(secret: TerraformResource, principal: IAzurePrincipal): TerraformResource {
  const scope = secret.node.scope as Construct;
  const principalId = principal?.principalId;
  requireGuid(scope, "principal.principalId", principalId, "the principal's object ID");
  const grantId = new GrantId(scope, principal, principalId);
  // Not `resource_versionless_id`, whose letter case depends on how the provider came to know the vault.
  const path = `${secret.getStringAttribute("key_vault_id")}/secrets/${secret.getStringAttribute("name")}`;
  const body = {
    scope: Hcl.after(path, secret.getStringAttribute(STABLE_ID)),
    role_definition_name: "Key Vault Secrets User",
    principal_id: principalId,
  };
  const { provider } = secret;
  return (
    (scope.node.tryFindChild(grantId.id) as TerraformResource | undefined) ??
    grantId.follow(new RawResource(scope, grantId.id, { type: "azurerm_role_assignment", body, provider }))
  );
}

function requireSettings(scope: Construct, { contentType, tags }: KeyVaultSecretOptions): void {
  if (contentType !== undefined) {
    Props.requireMatch(scope, "contentType", contentType, /^.{1,255}$/, "1 to 255 characters");
  }
  Props.requireFlatMap(scope, "tags", tags);
  const entries = Hcl.isToken(tags) ? [] : Object.entries(tags ?? {});
  if (entries.length > 15) {
    throw Props.error(scope, "tags", `there are ${entries.length}`, "give at most the 15 that Key Vault allows");
  }
  for (const [key, value] of entries) {
    Props.requireMatch(scope, "tags", key, /^.{1,512}$/s, "names of 1 to 512 characters");
    Props.requireMatch(scope, `tags.${key}`, String(value), /^.{0,256}$/s, "at most 256 characters");
  }
}

/**
 * Key Vault ignores the letter case of a name, but the provider replaces a secret that is spelled in another way. That
 * would delete an adopted secret, and in every apply one that was recovered. So a marker decides what a new name is.
 */
function ignoreLetterCase(scope: Construct, secret: TerraformResource, name: string): void {
  const wanted = Hcl.of`lower(${name})`;
  Resources.amend(secret, {
    ignoreChanges: ["name"],
    replaceTriggeredBy: [new ChangeMarker(scope, "Spelling", { name: wanted })],
    postcondition: {
      condition: Hcl.of`(lower(self.name) == ${wanted})`,
      message: `${scope.node.path}: name: the live secret is called ${Hcl.of`self.name`}. Give that name, or replace it.`,
      remedy: Remedy.replace(secret).withRisk("deletes the live secret"),
    },
  });
}

/**
 * To refresh a secret, the provider looks for its vault in its own subscription. If it is in another, the provider drops
 * the secret from state, and every later apply fails because the secret exists.
 */
function requireSameSubscription(scope: Construct, secret: TerraformResource, options: KeyVaultSecretOptions): void {
  const { provider, vault } = options;
  const client = new RawDataSource(scope, "Client", { type: "azurerm_client_config", body: {}, provider });
  const own = `/subscriptions/${client.getStringAttribute("subscription_id")}/`;
  const isOwn = Hcl.of`startswith(lower(${vault.id}), lower(${own}))`;
  const problem = "is not in the provider's subscription, so the provider would lose track of the secret";
  const fix = "pass as provider an azurerm provider whose subscription_id is the vault's";
  Resources.amend(secret, { precondition: Props.condition(scope, "vault", isOwn, problem, fix) });
}

/**
 * By default the provider purges a secret that it has deleted. The library cannot switch that off itself, since the
 * setting is needed after the store has left the program.
 */
export function requireRecoverable(scope: Construct, secret: TerraformResource): void {
  const run = (): void => {
    const settings = providerSettings(secret);
    const isChosen = /"purge_soft_delete(d_secrets)?_on_destroy":/.test(JSON.stringify(settings));
    if (Object.keys(settings).length > 0 && !isChosen) {
      const problem = "purges a deleted secret for good, and a store may hold the only copy of its password";
      const fix =
        "set features.key_vault.purge_soft_deleted_secrets_on_destroy to false on it, or to true to accept that";
      throw upgradeError(scope, "provider", problem, fix, "purge");
    }
  };
  Synthesis.whenComplete(secret, { run });
}

/** A deleted secret keeps its name for 7 to 90 days. By default the provider recovers it, and writes a new version. */
function warnOfBlockedName(scope: Construct, secret: TerraformResource): void {
  const settings = JSON.stringify(providerSettings(secret));
  if (/"recover_soft_deleted_secrets":"?false/.test(settings)) {
    const problem = "has recover_soft_deleted_secrets off, so a deleted secret blocks this name until it is purged";
    Props.warn(scope, "provider", problem, "remove that feature flag, or pass another provider");
  }
}
