/** What the AWS deliveries and the AWS credentials share: a Secrets Manager secret, and the right to read one. */
import { TerraformProvider, TerraformResource, TerraformStack, Token } from "cdktf";
import { Construct } from "constructs";
import type { IRole, SecretsManagerOptions } from "../aws-types";
import { address, amend, Body, bodyOf } from "./amend";
import { metaArguments } from "./elements";
import { hcl, text } from "./hcl";
import { inputError, requireMatch, requireText } from "./input";
import { binding } from "./providers";
import { beforeSynth, peek } from "./synth";

type SecretModule = typeof import("@cdktf/provider-aws/lib/secretsmanager-secret");
type VersionModule = typeof import("@cdktf/provider-aws/lib/secretsmanager-secret-version");
type PolicyModule = typeof import("@cdktf/provider-aws/lib/iam-role-policy");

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

/**
 * A secret and its current version, as the children `Secret` and `Version` of `scope`.
 *
 * A deleted secret blocks its name during the recovery window. So a secret with a fixed name has no window, and one
 * with a generated name keeps the default.
 */
export function storeSecret(
  scope: Construct,
  options: SecretsManagerOptions,
  content: SecretContent,
  versionId = "Version",
): StoredSecret {
  const { SecretsmanagerSecret } = binding<SecretModule>(scope, "aws", "secretsmanager-secret");
  const { SecretsmanagerSecretVersion } = binding<VersionModule>(scope, "aws", "secretsmanager-secret-version");
  const { name } = options;
  if (name !== undefined) {
    requireMatch(scope, "name", name, /^[\w/+=.@-]{1,512}$/, "1 to 512 letters, digits and /_+=.@-");
  }
  const secret = new SecretsmanagerSecret(scope, "Secret", {
    ...metaArguments(scope, options),
    ...(name === undefined ? { namePrefix: "credential-" } : { name: text(name), recoveryWindowInDays: 0 }),
    description: text(options.description),
    kmsKeyId: text(options.kmsKey?.arn),
    tags: text(options.tags),
  });
  if (name === undefined) {
    // A secret that is adopted has a name already, and a new prefix would replace it.
    amend(secret, { ignoreChanges: ["name_prefix"] });
  }
  beforeSynth(secret, () => {
    // The provider cannot take a key off a secret, and would try again in every apply.
    amend(secret, { ignoreChanges: bodyOf(secret)[SECRET_KEY.argument] === undefined ? [SECRET_KEY.argument] : [] });
  });

  const version = new SecretsmanagerSecretVersion(scope, versionId, {
    provider: options.provider,
    secretId: unknownWith(secret.id, "secretString" in content ? content.secretString : content.secretStringWoVersion),
    // Spelled out, so that a value which somebody else puts on top shows as drift.
    versionStages: ["AWSCURRENT"],
    ...content,
  });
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
function unknownWith(secretId: string, content: string | number): string {
  return hcl`element([${secretId}], nonsensitive(sensitive(length(tostring(${content})))))`;
}

/**
 * Stops the plan of a policy that leaves out a KMS key which the copy still has.
 *
 * Without `kmsKey`, a copy that was adopted or that once had a key keeps it, and the role could not decrypt it.
 */
export function requireGrantedKey(
  policy: TerraformResource,
  copy: TerraformResource,
  key: { argument: string; default: string },
): TerraformResource {
  beforeSynth(policy, () => {
    if (bodyOf(copy)[key.argument] === undefined) {
      const live = hcl`coalesce(${copy.getStringAttribute(key.argument)}, ${key.default})`;
      const message =
        `${copy.node.scope?.node.path}: kmsKey: is not set, but the live copy is encrypted with ${live}, which the ` +
        "role of grantRead may not use. Give that key as kmsKey. To go back to the default key instead, recreate " +
        `the copy with the option -replace=${address(copy)}`;
      amend(policy, { precondition: { condition: hcl`endswith(${live}, ${key.default})`, message } });
    }
  });
  return policy;
}

/** The positive 32-bit number that write-only arguments take as a revision, from a digest or a UUID. */
export function revisionOf(hex: string): number {
  return Token.asNumber(hcl`(parseint(substr(${hex}, 0, 7), 16) + 1)`);
}

/** The statement that lets a key decrypt one secret or parameter, and nothing else. */
export function decryptStatement(keyArn: string, context: "SecretARN" | "PARAMETER_ARN", arn: string): Body {
  const Condition = { StringEquals: { [`kms:EncryptionContext:${context}`]: arn } };
  return { Effect: "Allow", Action: ["kms:Decrypt"], Resource: keyArn, Condition };
}

/** The statements that let a role read one secret. */
export function readSecretStatements(arn: string, keyArn?: string): Body[] {
  const read = {
    Effect: "Allow",
    Action: ["secretsmanager:DescribeSecret", "secretsmanager:GetSecretValue"],
    Resource: arn,
  };
  return keyArn === undefined ? [read] : [read, decryptStatement(keyArn, "SecretARN", arn)];
}

/**
 * Gives a role an inline policy, once however often it is called.
 *
 * @param statements A list of statements, or an `hcl` expression for one.
 */
export function grant(
  scope: Construct,
  role: IRole,
  statements: Body[] | string,
  provider?: TerraformProvider,
): TerraformResource {
  const { IamRolePolicy } = binding<PolicyModule>(scope, "aws", "iam-role-policy");
  requireText(scope, "role.name", role?.name, "an IamRole, or { name } with the role's name");
  if (role.name.startsWith("arn:")) {
    throw inputError(scope, "role.name", "is an ARN", "give the role's name");
  }
  // The id is part of the policy's address, so it cannot depend on the order of the calls.
  const who = Construct.isConstruct(role)
    ? role.node.path.replace(`${TerraformStack.of(scope).node.path}/`, "")
    : peek(scope, role.name).replace(/[${}]/g, "");
  const id = `Read-${who.replace(/\//g, "--")}`;
  return (
    (scope.node.tryFindChild(id) as TerraformResource | undefined) ??
    new IamRolePolicy(scope, id, {
      provider,
      role: text(role.name),
      policy: hcl`jsonencode(${{ Version: "2012-10-17", Statement: statements }})`,
    })
  );
}

/** Requires a name that Parameter Store accepts. */
export function requireParameterName(scope: Construct, prop: string, name: string): void {
  const allowed = "letters, digits and _.-, or a path of such parts that starts with /, and no aws or ssm prefix";
  requireMatch(scope, prop, name, /^(?!\/?(aws|ssm))(?=.{1,1011}$)([\w.-]+|(\/[\w.-]+){1,15})$/i, allowed);
}
