/** https://github.com/hashicorp/terraform-provider-aws/issues/34094 as reported, and the checks that need no database. */
import { IamPolicy } from "@cdktf/provider-aws/lib/iam-policy";
import { RedshiftCluster } from "@cdktf/provider-aws/lib/redshift-cluster";
import { RedshiftserverlessNamespace } from "@cdktf/provider-aws/lib/redshiftserverless-namespace";
import { TerraformStack, TerraformVariable, Token } from "cdktf";
import { accountScenario } from "./managed-master/account";
import { cluster, consume, instance, PASSWORD, secret, variable } from "./managed-master/fixtures";
import { BAD_SCHEDULES, GOOD_SCHEDULES, Schedule } from "./managed-master/schedules";
import { Duration, ManagedMasterSecretRef, ManagedMasterSecretRefProps, SecretValue } from "../../lib";
import { CONTROL } from "../lab";

/** A managed cluster whose schedule and window are variables. */
function scheduleByVariables(stack: TerraformStack, id: string, [expression, hours]: Schedule): void {
  const given = (name: string, value: unknown) => new TerraformVariable(stack, `${id}_${name}`, { default: value });
  new ManagedMasterSecretRef(stack, id, {
    database: cluster(stack, `${id.toLowerCase()}-db`, { manageMasterUserPassword: true }),
    rotation: {
      expression: given("expression", expression).stringValue,
      window: hours === undefined ? undefined : Duration.hours(given("window", hours).numberValue),
    },
  });
}

accountScenario(
  "raw: the report's two raw forms fail",
  async (ws) => {
    const synth = (managed: boolean, arn: string, sid = "read") =>
      ws.synth((stack) => {
        instance(stack, "instance", managed ? { manageMasterUserPassword: true } : { password: "raw-password" });
        const statement = `{Effect = "Allow", Sid = "${sid}", Action = "secretsmanager:GetSecretValue", Resource = ${arn}}`;
        new IamPolicy(stack, "policy", {
          policy: `\${jsonencode({Version = "2012-10-17", Statement = [${statement}]})}`,
        });
      });
    const joined = 'coalesce(join("", aws_db_instance.instance.master_user_secret[*].secret_arn), "arn:aws:s3:::none")';
    synth(false, joined);
    await ws.apply();

    synth(true, "aws_db_instance.instance.master_user_secret[0].secret_arn");
    expect(await ws.failedPlan()).toContain("Invalid index");

    // The policy has a change of its own, so Terraform evaluates it again after the database.
    synth(true, joined, "managed");
    expect(await ws.failedApply()).toContain("inconsistent final plan");
    expect(await ws.plan()).toEqual(["update aws_iam_policy.policy"]);
  },
  CONTROL,
);

accountScenario("bad input that only Terraform can see stops the plan", async (ws, aws) => {
  const login = { Engine: "aurora-postgresql", MasterUsername: "boss", MasterUserPassword: PASSWORD };
  await aws.query("rds", "CreateDBCluster", { DBClusterIdentifier: "outside", ...login });
  const size = { DBInstanceClass: "db.t3.micro", AllocatedStorage: "20" };
  await aws.query("rds", "CreateDBInstance", { DBInstanceIdentifier: "source", ...login, ...size, Engine: "postgres" });
  const replica = { DBInstanceIdentifier: "copy", SourceDBInstanceIdentifier: "source" };
  await aws.query("rds", "CreateDBInstanceReadReplica", replica);

  ws.synth((stack) => {
    const refer = (id: string, props: ManagedMasterSecretRefProps) =>
      consume(new ManagedMasterSecretRef(stack, id, props), id);
    const [on, off] = [true, false].map((value) => ({
      manageMasterUserPassword: variable(ws, stack, `is_${value}`, value).booleanValue,
    }));
    const masterPassword = variable(ws, stack, "own", "kn0wn-other").stringValue;
    const knownPassword = SecretValue.unsafePlainText(PASSWORD);
    const replicationSourceIdentifier = variable(ws, stack, "origin", "source").stringValue;
    refer("Both", { database: cluster(stack, "a", { ...on, masterPassword }) });
    refer("None", { database: cluster(stack, "b", off) });
    refer("Empty", { database: cluster(stack, "c", off), knownPassword: secret(ws, stack, "empty", "") });
    refer("Differs", { database: cluster(stack, "d", { ...off, masterPassword }), knownPassword });
    refer("Replica", { database: cluster(stack, "e", { ...on, replicationSourceIdentifier }) });
    const engineMode = variable(ws, stack, "mode", "serverless").stringValue;
    refer("Serverless", { database: cluster(stack, "f", { ...on, engineMode }) });
    refer("Unmanaged", { database: cluster(stack, "g", { ...off, engineMode }), knownPassword });
    const often = { expression: "rate(1 hour)" };
    refer("Often", { database: cluster(stack, "h", on), knownPassword, rotation: often });
    refer("Unused", { database: cluster(stack, "i", off), knownPassword, rotation: often });
    const fraction = Duration.minutes(new TerraformVariable(stack, "minutes", { default: 90 }).numberValue);
    refer("Fraction", { database: cluster(stack, "j", on), rotation: { every: fraction, window: fraction } });
    BAD_SCHEDULES.forEach(([schedule], index) => scheduleByVariables(stack, `Schedule${index}`, schedule));
    refer("Outside", { clusterIdentifier: "outside" });
    refer("Copy", { instanceIdentifier: "copy", knownPassword });
  });
  const output = await ws.failedPlan();
  for (const message of [
    "Both: database: Stack/a sets both a password and manage_master_user_password",
    "None: knownPassword: is needed",
    "Empty: knownPassword: is needed",
    "Differs: knownPassword: differs",
    "Replica: database: Stack/e is a read replica",
    "Serverless: database: Stack/f is an Aurora Serverless v1 cluster",
    'Often: rotation.expression: "rate(1 hour)" rotates more often',
    "Fraction: rotation.every: cannot be used",
    "Fraction: rotation.window: cannot be used",
    ...BAD_SCHEDULES.map(([, prop, problem], index) => `Schedule${index}: ${prop}: ${problem}`),
    "Outside: knownPassword: is needed",
    "Copy: instanceIdentifier: names a read replica",
  ]) {
    expect(output).toContain(message);
  }
  expect(output).not.toMatch(/Stack\/(Unmanaged|Unused):/);
  expect(output).not.toContain("kn0wn");
});

accountScenario("Redshift, whose managed secrets moto lacks, and variables as props validate and plan", async (ws) => {
  const refer = (stack: TerraformStack, name: string, props: ManagedMasterSecretRefProps) => {
    const rotation = { every: Duration.days(30) };
    const knownPassword = secret(ws, stack, `${name}_password`, "Kn0wnPassword");
    consume(new ManagedMasterSecretRef(stack, `${name}-master`, { ...props, knownPassword, rotation }), name);
  };
  ws.synth((stack) => {
    for (const managed of [true, false]) {
      const flag = variable(ws, stack, `is_${managed}`, managed).booleanValue;
      const name = `cluster-${managed}`;
      const config = { clusterIdentifier: name, nodeType: "ra3.large", masterUsername: "boss", region: "eu-west-1" };
      refer(stack, `c${managed}`, {
        database: new RedshiftCluster(stack, name, { ...config, manageMasterPassword: flag }),
      });
      const namespaceName = `namespace-${managed}`;
      const namespace = { namespaceName, adminUsername: "boss", manageAdminPassword: flag };
      refer(stack, `n${managed}`, { database: new RedshiftserverlessNamespace(stack, namespaceName, namespace) });
    }
    GOOD_SCHEDULES.forEach((schedule, index) => scheduleByVariables(stack, `Schedule${index}`, schedule));

    const given = (name: string, value: unknown) => new TerraformVariable(stack, name, { default: value });
    const tags = Token.asStringMap(given("tags", { team: "shop" }).value);
    const description = `{${given("description", "a").stringValue}}`;
    const master = new ManagedMasterSecretRef(stack, "Variables", {
      database: cluster(stack, "variables", { manageMasterUserPassword: true }),
      knownPassword: secret(ws, stack, "password"),
      knownPasswordSecret: { name: given("name", "known").stringValue, description, tags },
      rotation: {
        every: Duration.hours(given("every", 48).numberValue),
        window: Duration.minutes(given("window", 120).numberValue),
        rotateImmediately: given("immediately", true).booleanValue as unknown as boolean,
      },
    });
    master.publishArn({ name: `/${given("path", "shop").stringValue}/arn`, description, tags });
    master.grantRead({ name: given("role", "app").stringValue });
  });
  // A plan validates first.
  const changes = await ws.plan();
  expect(changes.filter((change) => /^create aws_redshift/.test(change))).toHaveLength(4);
  const rotations = (pattern: RegExp) => changes.filter((change) => pattern.test(change));
  expect(rotations(/secret_rotation\.[cn](true|false)/)).toHaveLength(2);
  expect(rotations(/secret_rotation\.Schedule/)).toHaveLength(GOOD_SCHEDULES.length);

  const planned: { type: string; name: string; values: object }[] = (await ws.planJson()).planned_values.root_module
    .resources;
  const described = { description: "{a}", tags: { team: "shop" } };
  expect(
    Object.fromEntries(
      planned.filter(({ name }) => name.startsWith("Variables")).map(({ type, values }) => [type, values]),
    ),
  ).toMatchObject({
    aws_secretsmanager_secret: { name: "known", ...described },
    aws_ssm_parameter: { name: "/shop/arn", ...described },
    aws_iam_role_policy: { role: "app" },
    aws_secretsmanager_secret_rotation: {
      rotate_immediately: true,
      rotation_rules: [{ automatically_after_days: 2, duration: "2h" }],
    },
  });
});
