import { DbInstance, DbInstanceConfig } from "@cdktf/provider-aws/lib/db-instance";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { TerraformStack, TerraformVariable } from "cdktf";
import { Duration, ManagedMasterSecretRef, ManagedMasterSecretRefProps, SecretValue } from "../../../lib";
import { VerbatimResource } from "../../verbatim";
import { synth } from "../synth";

const MANAGED = { manageMasterUserPassword: true };
const knownPassword = SecretValue.unsafePlainText("known");

function build(
  config: Partial<DbInstanceConfig>,
  props: ManagedMasterSecretRefProps = {},
  then: (master: ManagedMasterSecretRef, database: DbInstance, stack: TerraformStack) => unknown = () => undefined,
) {
  return synth((stack) => {
    const database = new DbInstance(stack, "db", { instanceClass: "db.t3.micro", ...config });
    then(new ManagedMasterSecretRef(stack, "Master", { database, ...props }), database, stack);
  });
}

test("the addresses and the triggers stay as they are", () => {
  const { json, all } = build({}, { knownPassword, rotation: { every: Duration.days(30) } }, (master) => {
    master.grantRead({ name: "app" });
    master.publishArn({ name: "/shop/arn" });
    master.addExternalSecret({ name: "db", storeName: "aws" });
  });
  const addresses = Object.entries<object>(json.resource).flatMap(([type, named]) =>
    Object.keys(named).map((name) => `${type}.${name}`),
  );
  expect(addresses).toMatchInlineSnapshot(`
   [
     "aws_db_instance.db",
     "aws_iam_role_policy.Master_Read-app_B46EBF25",
     "aws_secretsmanager_secret.Master_KnownPassword_Secret_FF540AC5",
     "aws_secretsmanager_secret_rotation.Master_Rotation_23607621",
     "aws_secretsmanager_secret_version.Master_KnownPassword_Version_EEC1CFAA",
     "aws_ssm_parameter.Master_Parameter_--shop--arn_CE6B799D",
     "kubernetes_manifest.Master_ExternalSecret_default_db_36AA07CE",
     "terraform_data.Master_1645C907",
     "terraform_data.Master_KnownPassword_Kept_388D3B3D",
     "terraform_data.Master_KnownPassword_Sent_2988294B",
     "terraform_data.Master_KnownPassword_Started_948F68D8",
     "terraform_data.Master_Parameter_--shop--arn_Kept_870EB112",
     "terraform_data.Master_Scheduled_CCEF4F52",
     "terraform_data.Master_Switched_DE793E4A",
   ]
  `);
  expect(all("terraform_data").map((body) => body.triggers_replace)).toMatchInlineSnapshot(`
   [
     {
       "switched": "\${terraform_data.Master_Switched_DE793E4A.id}",
     },
     {},
     {
       "resource": "\${aws_db_instance.db.hosted_zone_id}",
       "values": {
         "started": "\${terraform_data.Master_KnownPassword_Started_948F68D8.id}",
       },
     },
     {
       "password": "\${sha256(jsonencode(sensitive("known")))}",
     },
     {},
     undefined,
     {
       "resource": "\${aws_db_instance.db.hosted_zone_id}",
       "values": {
         "identifier": "\${aws_db_instance.db.identifier}",
         "key": "\${null}",
         "managed": "\${(tobool(null) == true)}",
       },
     },
   ]
  `);
});

test.each([false, "false", null, undefined])("a flag of %p gives way to the known password", (flag) => {
  const body = build({}, { knownPassword }, (_, db) => db.addOverride("manage_master_user_password", flag)).only(
    "aws_db_instance",
  );
  expect(body.manage_master_user_password).toBeUndefined();
  expect(body.password).toContain('sensitive("known")');
});

test.each([true, "true"])("a flag of %p that is set afterwards counts", (flag) => {
  const body = build({}, {}, (_, db) => db.addOverride("manage_master_user_password", flag)).only("aws_db_instance");
  expect(body.manage_master_user_password).toBe(true);
  expect(body.password).toBeUndefined();
});

test("a variable decides whether the rotation exists", () => {
  const { only } = build({}, { knownPassword, rotation: { expression: "rate(12 hours)" } }, (_, database, stack) => {
    database.manageMasterUserPassword = new TerraformVariable(stack, "on", {}).booleanValue;
  });
  expect(only("aws_secretsmanager_secret_rotation")).toMatchObject({
    count: "${((tobool(var.on) == true) ? 1 : 0)}",
    rotate_immediately: false,
    rotation_rules: { schedule_expression: "rate(12 hours)" },
  });
});

test("the database's provider, region and lifecycle carry over", () => {
  const { json, only } = synth((stack) => {
    const provider = new AwsProvider(stack, "aws", { alias: "other" });
    const config = { instanceClass: "x", provider, region: "eu-west-1", lifecycle: { preventDestroy: true } };
    const database = new DbInstance(stack, "db", config);
    new ManagedMasterSecretRef(stack, "Master", { database, knownPassword }).publishArn({ name: "arn" });
  });
  const types = ["aws_secretsmanager_secret", "aws_secretsmanager_secret_version", "aws_ssm_parameter"];
  for (const body of [...types.map(only), ...Object.values(json.data.aws_db_instance)]) {
    expect(body).toMatchObject({ provider: "aws.other", region: "eu-west-1" });
  }
  expect(only("aws_db_instance").lifecycle.prevent_destroy).toBe(true);
});

test("an ExternalSecret takes other keys, a cluster store and an interval", () => {
  const options = { name: "db", storeName: "aws", storeKind: "clustersecretstore", passwordKey: "PGPASSWORD" };
  const { only } = build(MANAGED, {}, (master) =>
    master.addExternalSecret({ ...options, refreshInterval: Duration.minutes(90) }),
  );
  expect(only("kubernetes_manifest").manifest.spec).toMatchObject({
    refreshInterval: "1h30m0s",
    secretStoreRef: { name: "aws", kind: "ClusterSecretStore" },
    data: [{ secretKey: "username" }, { secretKey: "PGPASSWORD", remoteRef: { property: "password" } }],
  });
});

test.each<[string, Partial<DbInstanceConfig>, ManagedMasterSecretRefProps]>([
  ["database: .* sets both a password and", { ...MANAGED, password: "own" }, {}],
  ["database: .* sets both a password and", { ...MANAGED, passwordWo: "own" }, {}],
  ["database: .* is a read replica", { replicateSourceDb: "source" }, {}],
  ["database: .* uses count or for_each", { ...MANAGED, count: 2 }, {}],
  ["database: one database is needed", MANAGED, { instanceIdentifier: "db" }],
  ["clusterIdentifier: .* is not valid", MANAGED, { database: undefined, clusterIdentifier: "arn:aws:rds" }],
  ["knownPassword: is needed", {}, {}],
  ["knownPassword: is empty", {}, { knownPassword: SecretValue.unsafePlainText("") }],
  ["knownPasswordSecret: there is no password", MANAGED, { knownPasswordSecret: {} }],
  ["rotation: needs exactly one", MANAGED, { rotation: {} }],
  ["rotation.every: 36 hours cannot be used", MANAGED, { rotation: { every: Duration.hours(36) } }],
  ["rotation.expression: .* is not valid", MANAGED, { rotation: { expression: "cron(0 3 * * *)" } }],
  ["rotation.window: ", MANAGED, { rotation: { every: Duration.days(1), window: Duration.minutes(5) } }],
])("refuses: %s", (message, config, props) => {
  expect(() => build(config, props)).toThrow(new RegExp(`Master: ${message}`));
});

test("refuses another type of resource, an unknown key and a name that is taken", () => {
  const member = (stack: TerraformStack) => new VerbatimResource(stack, "member", "aws_rds_cluster_instance", {});
  expect(() => synth((stack) => new ManagedMasterSecretRef(stack, "Master", { database: member(stack) }))).toThrow(
    "aws_rds_cluster_instance is not supported; pass one of aws_db_instance, aws_rds_cluster",
  );
  expect(() => build(MANAGED, {}, (master) => master.ecsValueFrom("host"))).toThrow("use one of username, password");
  expect(() => build(MANAGED, {}, (master) => [1, 2].map(() => master.publishArn({ name: "a" })))).toThrow("is taken");
});
