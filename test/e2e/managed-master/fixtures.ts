/** Databases, their consumers, and what the servers must then hold. */
import { DbInstance, DbInstanceConfig } from "@cdktf/provider-aws/lib/db-instance";
import { RdsCluster, RdsClusterConfig } from "@cdktf/provider-aws/lib/rds-cluster";
import { TerraformStack, TerraformVariable } from "cdktf";
import { ManagedMasterSecretRef, SecretValue } from "../../../lib";
import { Workspace } from "../../lab";
import { Aws } from "../../lab/aws";

export const PASSWORD = "kn0wn-${pass}%{word}";
/** What moto puts into every managed secret. */
export const MANAGED_PASSWORD = "P@55w0rd!";

export function instance(stack: TerraformStack, name: string, config: Partial<DbInstanceConfig> = {}): DbInstance {
  const size = { instanceClass: "db.t3.micro", allocatedStorage: 20 };
  const base = { identifier: name, engine: "postgres", username: "boss", skipFinalSnapshot: true, ...size };
  return new DbInstance(stack, name, { ...base, ...config });
}

export function cluster(stack: TerraformStack, name: string, config: Partial<RdsClusterConfig> = {}): RdsCluster {
  const base = {
    clusterIdentifier: name,
    engine: "aurora-postgresql",
    masterUsername: "boss",
    skipFinalSnapshot: true,
  };
  return new RdsCluster(stack, name, { ...base, ...config });
}

/** A variable with a value for the next runs. */
export function variable(ws: Workspace, stack: TerraformStack, name: string, value: string | boolean) {
  ws.env[`TF_VAR_${name}`] = `${value}`;
  return new TerraformVariable(stack, name, { type: typeof value === "string" ? "string" : "bool" });
}

export function secret(ws: Workspace, stack: TerraformStack, name: string, value = PASSWORD): SecretValue {
  return SecretValue.fromToken(variable(ws, stack, name, value).stringValue);
}

export async function createRoles(aws: Aws, names: string[]): Promise<void> {
  for (const RoleName of names) {
    await aws.query("iam", "CreateRole", { RoleName, AssumeRolePolicyDocument: "{}" });
  }
}

/** A policy for the role, and a parameter, that are named like the database. */
export function consume(master: ManagedMasterSecretRef, name: string) {
  return { policy: master.grantRead({ name }), parameter: master.publishArn({ name: `/${name}/arn` }) };
}

/** The secret that RDS manages for a database, if any. Instances are the databases whose name starts so. */
export async function managedSecret(aws: Aws, name: string): Promise<{ arn?: string; key?: string }> {
  const answer = name.startsWith("instance")
    ? await aws.query("rds", "DescribeDBInstances", { DBInstanceIdentifier: name })
    : await aws.query("rds", "DescribeDBClusters", { DBClusterIdentifier: name });
  const [block = ""] = answer("MasterUserSecret");
  return { arn: /<SecretArn>(.*?)</.exec(block)?.[1], key: /<KmsKeyId>(.*?)</.exec(block)?.[1] };
}

/** Requires the state of the switch, and that the policy and the parameter name the live secret. Returns its ARN. */
export async function expectLive(
  aws: Aws,
  name: string,
  managed: boolean,
  { database = name, password = PASSWORD, knownKey = undefined as string | undefined } = {},
): Promise<string> {
  const live = await managedSecret(aws, database);
  const arn = await aws.parameter(`/${name}/arn`);
  const held = managed ? arn : await aws.secret(arn);
  expect({ name, managed: live.arn !== undefined, held }).toEqual({
    name,
    managed,
    held: live.arn ?? { username: "boss", password },
  });
  const key = managed ? live.key : knownKey;
  const Condition = { StringEquals: { "kms:EncryptionContext:SecretARN": arn } };
  expect(await aws.roleStatements(name)).toEqual([
    { Effect: "Allow", Action: ["secretsmanager:DescribeSecret", "secretsmanager:GetSecretValue"], Resource: arn },
    ...(key ? [{ Effect: "Allow", Action: ["kms:Decrypt"], Resource: key, Condition }] : []),
  ]);
  return arn;
}

/** Sends moto what each distinct AWS CLI command that a run printed for a database would send. Returns their number. */
export async function runPrintedCommands(aws: Aws, output: string, name: string, password = PASSWORD): Promise<number> {
  const options: Record<string, (value: string) => Record<string, string>> = {
    "--manage-master-user-password": () => ({ ManageMasterUserPassword: "true" }),
    "--no-manage-master-user-password": () => ({ ManageMasterUserPassword: "false" }),
    "--master-user-password": (value) => ({ MasterUserPassword: value.replace("KNOWN_PASSWORD", () => password) }),
    "--master-user-secret-kms-key-id": (value) => ({ MasterUserSecretKmsKeyId: value }),
  };
  const pattern = `aws rds modify-db-(instance|cluster) --apply-immediately --db-\\1-identifier ${name}((?: --\\S+(?: (?:KNOWN_PASSWORD|arn:\\S+|[0-9a-f-]{36}))?)+)`;
  const commands = new Map(
    [...output.replace(/\s+/g, " ").matchAll(new RegExp(pattern, "g"))].map(([, type, rest]) => [rest, type]),
  );
  for (const [rest, type] of commands) {
    const noun = type === "instance" ? "DBInstance" : "DBCluster";
    const request = { [`${noun}Identifier`]: name, ApplyImmediately: "true" };
    for (const [option, value] of rest
      .trim()
      .split(/ (?=--)/)
      .map((pair) => pair.split(" "))) {
      Object.assign(request, options[option](value));
    }
    await aws.query("rds", `Modify${noun}`, request);
  }
  return commands.size;
}

export async function rotationRules(aws: Aws, arn: string): Promise<object | undefined> {
  return (await aws.call("secretsmanager", "DescribeSecret", { SecretId: arn })).RotationRules;
}

/** Installs as much of the operator's CRD as the library writes, with one field that the server fills in. */
export async function installExternalSecrets(ws: Workspace): Promise<void> {
  const string = { type: "string" };
  const object = (properties: object) => ({ type: "object", properties });
  const remoteRef = object({ key: string, property: string, decodingStrategy: { ...string, default: "None" } });
  const spec = object({
    refreshInterval: string,
    secretStoreRef: object({ name: string, kind: string }),
    target: object({ name: string }),
    data: { type: "array", items: object({ secretKey: string, remoteRef }) },
  });
  const definition = {
    metadata: { name: "externalsecrets.external-secrets.io" },
    spec: {
      group: "external-secrets.io",
      scope: "Namespaced",
      names: { kind: "ExternalSecret", plural: "externalsecrets" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: object({ spec }) } }],
    },
  };
  await ws.kubernetes
    .call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
    .catch((error) => expect(error.message).toContain("AlreadyExists"));
}

export async function expectExternalSecret(ws: Workspace, name: string, key: string): Promise<void> {
  const { spec } = await ws.kubernetes.call(
    "GET",
    `/apis/external-secrets.io/v1/namespaces/${ws.id}/externalsecrets/${name}`,
  );
  expect(spec.data).toMatchObject(
    ["username", "password"].map((property) => ({ secretKey: property, remoteRef: { key, property } })),
  );
}
