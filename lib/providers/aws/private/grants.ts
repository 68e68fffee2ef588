/** The right of an IAM role to read a copy of a credential. */
import { TerraformProvider, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { followRole, grantId } from "./grant-id";
import { Hcl, Props, Resources, Synthesis } from "../../../public";
import { binding } from "../../../terraform/bindings";
import { IRole } from "../types";

type PolicyModule = typeof import("@cdktf/provider-aws/lib/iam-role-policy");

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
  Synthesis.whenComplete(policy, {
    run: () => {
      if (Resources.body(copy)[key.argument] === undefined) {
        const live = Hcl.of`coalesce(${copy.getStringAttribute(key.argument)}, ${key.default})`;
        const message =
          `${copy.node.scope?.node.path}: kmsKey: is not set, but the live copy is encrypted with ${live}, which the ` +
          "role of grantRead may not use. Give that key as kmsKey. To go back to the default key instead, recreate " +
          `the copy with the option -replace=${Resources.address(copy)}`;
        Resources.amend(policy, { precondition: { condition: Hcl.of`endswith(${live}, ${key.default})`, message } });
      }
    },
  });
  return policy;
}

/** The statement that lets a key decrypt one secret or parameter, and nothing else. */
export function decryptStatement(
  keyArn: string,
  context: "SecretARN" | "PARAMETER_ARN",
  arn: string,
): Record<string, unknown> {
  const Condition = { StringEquals: { [`kms:EncryptionContext:${context}`]: arn } };
  return { Effect: "Allow", Action: ["kms:Decrypt"], Resource: keyArn, Condition };
}

/** The statements that let a role read one secret. */
export function readSecretStatements(arn: string, keyArn?: string): Record<string, unknown>[] {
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
  statements: Record<string, unknown>[] | string,
  provider?: TerraformProvider,
): TerraformResource {
  const { IamRolePolicy } = binding<PolicyModule>(scope, "aws", "iam-role-policy");
  Props.requireText(scope, "role.name", role?.name, "an IamRole, or { name } with the role's name");
  if (role.name.startsWith("arn:")) {
    throw Props.error(scope, "role.name", "is an ARN", "give the role's name");
  }
  const id = grantId(scope, role);
  const policy = Hcl.of`jsonencode(${{ Version: "2012-10-17", Statement: statements }})`;
  return (
    (scope.node.tryFindChild(id) as TerraformResource | undefined) ??
    followRole(new IamRolePolicy(scope, id, { provider, role: Hcl.text(role.name), policy }), role)
  );
}
