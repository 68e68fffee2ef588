/** A Secrets Manager secret, as the deliveries, the store and the known password all keep it. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { grant, readSecretStatements, requireGrantedKey } from "./grants";
import { Adoption, Hcl, KeptSettings, Props, Resources, Synthesis } from "../../../public";
import { binding, setWriteOnly } from "../../../terraform/bindings";
import type { IRole, SecretsManagerOptions } from "../types";

type SecretModule = typeof import("@cdktf/provider-aws/lib/secretsmanager-secret");
type VersionModule = typeof import("@cdktf/provider-aws/lib/secretsmanager-secret-version");

/** A secret's value: kept in state, or write-only and sent whenever its revision changes. */
export type SecretContent = { secretString: string } | { secretStringWo: string; secretStringWoVersion: number };

/** Where a secret names its KMS key, and the key that it has otherwise. */
export const SECRET_KEY = { argument: "kms_key_id", default: "alias/aws/secretsmanager" };

export interface StoredSecret {
  readonly secret: TerraformResource;
  readonly version: TerraformResource;
  readonly arn: string;
  /** Lets a role read the secret. */
  readonly grantRead: (role: IRole) => TerraformResource;
}

/** How a password store's secret differs from a copy. */
export interface StoreLayout {
  readonly versionId: string;
  /** Whether the version is one of several, each written once and read by its id. */
  readonly sideBySide: boolean;
}

/**
 * A secret and its current version, as the children `Secret` and `Version` of `scope`.
 *
 * A deleted secret blocks its name during the recovery window. So a copy with a fixed name has no window. A store may
 * hold the only copy of its secret, and always has one.
 */
export function storeSecret(
  scope: Construct,
  options: SecretsManagerOptions & { adopt?: Adoption },
  content: SecretContent,
  store?: StoreLayout,
): StoredSecret {
  const { versionId = "Version", sideBySide = false } = store ?? {};
  const { SecretsmanagerSecret } = binding<SecretModule>(scope, "aws", "secretsmanager-secret");
  const { SecretsmanagerSecretVersion } = binding<VersionModule>(scope, "aws", "secretsmanager-secret-version");
  const { name } = options;
  if (name !== undefined) {
    Props.requireMatch(scope, "name", name, /^[\w/+=.@-]{1,512}$/, "1 to 512 letters, digits and /_+=.@-");
  }
  const secret = new SecretsmanagerSecret(scope, "Secret", {
    ...Props.metaArguments(scope, options),
    ...(name === undefined
      ? { namePrefix: "credential-" }
      : { name: Hcl.text(name), recoveryWindowInDays: store ? 30 : 0 }),
    description: Hcl.optionalText(options.description),
    kmsKeyId: Hcl.optionalText(options.kmsKey?.arn),
    tags: Hcl.textMap(options.tags),
  });
  if (!store) {
    new KeptSettings(scope, "Kept", {
      resource: secret,
      adopted: options.adopt !== undefined,
      paths: ["description", "tags"],
    });
  }
  if (name === undefined) {
    // A secret that is adopted has a name already, and a new prefix would replace it.
    Resources.amend(secret, { ignoreChanges: ["name_prefix"] });
  }
  Synthesis.whenComplete(secret, {
    run: () => {
      // The provider cannot take a key off a secret, and would try again in every apply.
      Resources.amend(secret, {
        ignoreChanges: Resources.body(secret)[SECRET_KEY.argument] === undefined ? [SECRET_KEY.argument] : [],
      });
    },
  });

  const { secretStringWo, ...stored } = { secretStringWo: undefined, ...content };
  const version = new SecretsmanagerSecretVersion(scope, versionId, {
    provider: options.provider,
    secretId: sideBySide ? secret.id : unknownWith(secret.id, content),
    // The stage is written out, so that the plan shows drift if somebody else makes another version the current one.
    versionStages: sideBySide ? undefined : ["AWSCURRENT"],
    ...stored,
  });
  setWriteOnly(version, { secret_string_wo: secretStringWo });
  const { arn } = secret;
  const grantRead = (role: IRole): TerraformResource => {
    const policy = grant(scope, role, readSecretStatements(arn, options.kmsKey?.arn), options.provider);
    return requireGrantedKey(policy, secret, SECRET_KEY);
  };
  return { secret, version, arn, grantRead };
}

/**
 * The secret's id, but unknown at plan whenever the content is, so that the plan replaces the version.
 *
 * Some releases of the provider, 6.46.0 among them, plan an unknown content as an update and then fail with
 * `inconsistent final plan`: https://github.com/hashicorp/terraform-provider-aws/issues/47907
 */
function unknownWith(secretId: string, content: SecretContent): string {
  const value = "secretString" in content ? content.secretString : content.secretStringWoVersion;
  return Hcl.of`element([${secretId}], nonsensitive(sensitive(length(tostring(${value})))))`;
}
