/** What AWS refuses or defers beside a managed password, and what synth says of it. */
import { TerraformStack, TerraformVariable } from "cdktf";
import { Duration, ManagedMasterSecretRef, ManagedMasterSecretRefProps, SecretValue } from "../../../lib";
import { DATABASE_KINDS } from "../../../lib/providers/aws/private/database-kinds";
import { BAD_SCHEDULES, GOOD_SCHEDULES, Schedule } from "../../e2e/managed-master/schedules";
import { VerbatimResource } from "../../verbatim";
import { synth, warningsOf } from "../synth";

const [INSTANCE, CLUSTER, DOCUMENTS] = ["aws_db_instance", "aws_rds_cluster", "aws_docdb_cluster"];
const [REDSHIFT, NAMESPACE] = ["aws_redshift_cluster", "aws_redshiftserverless_namespace"];
const TOKEN = "${var.given}";
const KEY = "arn:aws:kms:us-east-1:123456789012:key/1234";
const knownPassword = SecretValue.unsafePlainText("known");

/** The database's arguments are set after the construct exists, which must make no difference. */
function build(
  type: string,
  flag: boolean | string,
  body: Record<string, unknown>,
  props: ManagedMasterSecretRefProps = {},
  then?: (stack: TerraformStack, master: ManagedMasterSecretRef) => unknown,
) {
  const result = synth((stack) => {
    const database = new VerbatimResource(stack, "db", type, {});
    const master = new ManagedMasterSecretRef(stack, "Master", { database, knownPassword, ...props });
    Object.entries({ [DATABASE_KINDS[type].flag]: flag, ...body }).forEach((entry) => database.addOverride(...entry));
    then?.(stack, master);
    return master;
  });
  return {
    ...result,
    warnings: warningsOf(result.built),
  };
}

const rotation = ([expression, hours]: Schedule): ManagedMasterSecretRefProps => ({
  rotation: { expression, window: hours === undefined ? undefined : Duration.hours(hours) },
});

describe.each<[string, string, Record<string, unknown>]>([
  ["sets blue_green_update", INSTANCE, { blue_green_update: { enabled: true } }],
  ["sets blue_green_update", INSTANCE, { blue_green_update: [{ enabled: TOKEN }] }],
  ["sets blue_green_update", INSTANCE, { blue_green_update: TOKEN }],
  ["sets blue_green_update", INSTANCE, { dynamic: { blue_green_update: { for_each: TOKEN } } }],
  ["is an RDS Custom instance", INSTANCE, { engine: "custom-oracle-ee" }],
  ["is part of a global database", CLUSTER, { global_cluster_identifier: "world" }],
  ["is part of a global database", DOCUMENTS, { global_cluster_identifier: TOKEN, apply_immediately: true }],
])("a database that %s (%s, %j)", (problem, type, body) => {
  test.each([true, TOKEN])("gets a warning with the switch %p", (flag) => {
    expect(build(type, flag, body).warnings).toEqual([
      expect.stringContaining(`Master: database: stack/db ${problem}`),
    ]);
  });
  test("gets none with the switch off", () => expect(build(type, false, body).warnings).toEqual([]));
});

test.each<[string, Record<string, unknown>]>([
  [INSTANCE, { blue_green_update: { enabled: false } }],
  [INSTANCE, { blue_green_update: {} }],
  [INSTANCE, { master_user_secret_kms_key_id: KEY }],
  [CLUSTER, { global_cluster_identifier: "", engine_mode: "provisioned" }],
  [CLUSTER, { engine_mode: "serverless", lifecycle: { ignore_changes: ["engine_mode"] } }],
  [DOCUMENTS, {}],
  [REDSHIFT, { master_password_secret_kms_key_id: "alias/shop" }],
])("a managed %s with %j gets no warning", (type, body) => {
  expect(build(type, true, body).warnings).toEqual([]);
});

test.each([
  [CLUSTER, "aws_rds_global_cluster", "source_db_cluster_identifier", "is part of a global database"],
  [DOCUMENTS, "aws_docdb_global_cluster", "source_db_cluster_identifier", "is part of a global database"],
  [INSTANCE, INSTANCE, "replicate_source_db", "is the source of stack/other"],
])("a managed %s that an %s names in %s gets a warning", (type, otherType, argument, problem) => {
  const naming = (name: string) =>
    build(
      type,
      true,
      {},
      {},
      (stack) => new VerbatimResource(stack, "other", otherType, { [argument]: `\${${type}.${name}.arn}` }),
    );
  expect(naming("db").warnings).toEqual([expect.stringContaining(problem)]);
  expect(naming("db2").warnings).toEqual([]);
});

test("Serverless v1 is refused only where it is sure to be managed", () => {
  const serverless = { engine_mode: "serverless" };
  expect(() => build(CLUSTER, true, serverless)).toThrow("Master: database: stack/db is an Aurora Serverless v1");
  expect(build(CLUSTER, false, serverless).warnings).toEqual([]);
  expect(build(CLUSTER, TOKEN, serverless).source).toContain('(!(tobool(var.given) == true) || \\"serverless\\" != ');
});

test.each([false, TOKEN])("DocumentDB with the switch %p must apply a known password at once", (flag) => {
  const message = "Master: knownPassword: unless apply_immediately is true";
  for (const apply_immediately of [undefined, false]) {
    expect(() => build(DOCUMENTS, flag, { apply_immediately })).toThrow(message);
  }
  expect(
    JSON.stringify(build(DOCUMENTS, flag, { apply_immediately: TOKEN }).only(DOCUMENTS).lifecycle.precondition),
  ).toContain(message);
  expect(build(DOCUMENTS, flag, { apply_immediately: true }).warnings).toEqual([]);
  expect(build(CLUSTER, flag, {}).warnings).toEqual([]);
});

describe.each([
  [INSTANCE, "master_user_secret_kms_key_id", "--master-user-secret-kms-key-id", true],
  [CLUSTER, "master_user_secret_kms_key_id", "--master-user-secret-kms-key-id", true],
  [REDSHIFT, "master_password_secret_kms_key_id", "--master-password-secret-kms-key-id", false],
  [NAMESPACE, "admin_password_secret_kms_key_id", "--admin-password-secret-kms-key-id", false],
])("the key of an %s", (type, argument, option, isUnread) => {
  test.each([false, TOKEN])("gets a warning with the switch %p, and stays as it was written", (flag) => {
    const { warnings, only } = build(type, flag, { [argument]: KEY });
    expect(warnings).toEqual([expect.stringContaining(`sets ${argument}, which AWS takes only with a managed`)]);
    expect(warnings[0].includes("a second switch")).toBe(isUnread);
    expect(only(type)[argument]).toBe(KEY);
  });

  test("is in the command that makes a lost switch", () => {
    expect(build(type, true, { [argument]: KEY }).source).toContain(option);
    expect(build(type, true, {}).source).not.toContain(option);
  });

  test("is compared with the secret's unless the provider does that, with no new resource", () => {
    const [keyed, plain] = [KEY, undefined].map((key) => build(type, true, { [argument]: key }).json);
    const names = (blocks = {}) => Object.values<object>(blocks).flatMap((named) => Object.keys(named));
    expect([keyed.check !== undefined, plain.check]).toEqual([isUnread, undefined]);
    expect([names(keyed.resource), names(keyed.data)]).toEqual([names(plain.resource), names(plain.data)]);
  });
});

test.each(["alias/shop", "${aws_kms_alias.shop.arn}"])("the key %s cannot be compared", (key) => {
  expect(build(CLUSTER, true, { master_user_secret_kms_key_id: key }).warnings).toEqual([
    expect.stringContaining("is an alias"),
  ]);
});

test.each(GOOD_SCHEDULES.map((schedule) => [schedule]))("the schedule %j passes", (schedule) => {
  const { warnings, only } = build(CLUSTER, true, {}, rotation(schedule));
  expect([warnings, only("aws_secretsmanager_secret_rotation").lifecycle]).toEqual([[], undefined]);
});

test.each(BAD_SCHEDULES)(
  "the schedule %j is refused, or gets a warning if it may be unused",
  (schedule, prop, problem) => {
    const message = new RegExp(`Master: ${prop}: .* ${problem}`);
    expect(() => build(CLUSTER, true, {}, rotation(schedule))).toThrow(message);
    const elsewhere = { clusterIdentifier: "db", ...rotation(schedule) };
    expect(() => synth((stack) => new ManagedMasterSecretRef(stack, "Master", elsewhere))).toThrow(message);
    for (const flag of [false, TOKEN]) {
      expect(build(CLUSTER, flag, {}, rotation(schedule)).warnings).toEqual([expect.stringMatching(message)]);
    }
  },
);

test.each<Schedule>([
  ["cron(0 2/10 * * ? *)", 3],
  ["cron(0 4,22 * * ? *)", 3],
])("%s with %d hours gets a warning for its last window", (...schedule) => {
  expect(build(CLUSTER, true, {}, rotation(schedule)).warnings).toEqual([
    expect.stringContaining("rotation.window: the day's last window, from 22:00 UTC"),
  ]);
});

test("a marker remembers that rotation was given, so that removing it stops the plan", () => {
  const marker = (props: ManagedMasterSecretRefProps) =>
    Object.entries(build(CLUSTER, true, {}, props).json.resource.terraform_data).find(([name]) =>
      name.includes("_Scheduled_"),
    );
  const [given, removed] = [marker(rotation(GOOD_SCHEDULES[0]))!, marker({})!];
  expect([removed[0], given[1]]).toEqual([given[0], { input: "rotation" }]);
  expect(removed[1]).toMatchObject({
    input: "",
    lifecycle: {
      ignore_changes: ["input"],
      postcondition: [{ condition: expect.stringContaining('self.input == ""') }],
    },
  });
});

test("a token as an id is refused", () => {
  expect(() =>
    build(CLUSTER, true, {}, {}, (stack, master) =>
      master.publishArn({ name: "arn", id: new TerraformVariable(stack, "id", {}).stringValue }),
    ),
  ).toThrow("Master: id: is a token");
});

test("tokens reach an ExternalSecret and an ECS reference as they are", () => {
  const { only, json } = build(CLUSTER, true, {}, {}, (stack, master) => {
    const given = (name: string) => new TerraformVariable(stack, name, {});
    const [name, storeName, storeKind, namespace, usernameKey, passwordKey, apiVersion, key] = [..."abcdefgh"].map(
      (id) => given(id).stringValue,
    );
    const refreshInterval = Duration.hours(given("hours").numberValue);
    master.addExternalSecret({
      name,
      storeName,
      storeKind,
      namespace,
      usernameKey,
      passwordKey,
      apiVersion,
      refreshInterval,
    });
    stack.addOverride("output.ecs.value", master.ecsValueFrom(key));
  });
  expect(only("kubernetes_manifest").manifest).toMatchObject({
    apiVersion: "${var.g}",
    metadata: { name: "${var.a}", namespace: "${var.d}" },
    spec: {
      refreshInterval: "${(var.hours * 3600 / 60)}m0s",
      secretStoreRef: { name: "${var.b}", kind: "${var.c}" },
      data: [{ secretKey: "${var.e}" }, { secretKey: "${var.f}" }],
    },
  });
  expect(json.output.ecs.value).toMatch(/}:\$\{var\.h}::$/);
});
