/** For each rule, stacks that break it and near misses that do not. */
import * as fs from "fs";
import * as path from "path";
import { Password } from "@cdktf/provider-random/lib/password";
import { findings, raw, requiring } from "./raw";
import { CredentialAssertions } from "../../../lib";
import { RULES } from "../../../lib/checks/private/rules";

type Blocks = Record<string, unknown>;

const USER = "ovh_cloud_project_database_mongodb_user.u";
const ovh = (value: string, more: Blocks = {}): Blocks => ({
  ...requiring("ovh", "0.37.0"),
  [USER]: { name: "app", password_reset: "one" },
  "kubernetes_secret_v1.s": { data: { password: value } },
  ...more,
});
const PASSWORD = `\${${USER}.password}`;
const GATED = `\${element([${USER}.password], length(terraform_data.g.id))}`;
const gate = (...triggers: string[]): Blocks => ({ "terraform_data.g": { triggers_replace: triggers } });

const restart = (annotation: string): Blocks => ({
  "kubernetes_secret_v1.s": { data: { a: "${var.a}" } },
  "kubernetes_deployment_v1.d": { spec: { template: { metadata: { annotations: { v: annotation } } } } },
});

const rds = (value: string, more: Blocks = {}): Blocks => ({
  "aws_db_instance.db": { manage_master_user_password: true },
  "aws_iam_policy.p": { policy: value },
  ...more,
});

const replacedBy = (entry: string, more: Blocks = {}): Blocks => ({
  "time_rotating.c": { rotation_days: 90 },
  "vcf_credentials_rotate.r": { lifecycle: { replace_triggered_by: [entry] } },
  ...more,
});

const ibm = (parameters: unknown, more: Blocks = {}): Blocks => ({
  "ibm_sm_service_credentials_secret.s": { source_service: [{ parameters }] },
  ...more,
});

const drives = (version: string, password: unknown = "${var.p}"): Blocks => ({
  ...requiring("intersight", version),
  "intersight_storage_drive_security_policy.p": {
    key_setting: [{ remote_key: [{ auth_credentials: [{ password }] }] }],
  },
});

const ignoring = (lifecycle: Blocks, more: Blocks = {}, type = "postgresql_role"): Blocks => ({
  "variable.p": { sensitive: true },
  "variable.other": {},
  [`${type}.r`]: { password: "${var.p}", lifecycle: { ignore_changes: ["password"], ...lifecycle } },
  ...more,
});

const EPHEMERAL = "${ephemeral.random_password.p.result}";
const ephemeral = (more: Blocks): Blocks => ({
  "ephemeral.random_password.p": { length: 20 },
  "postgresql_role.r": { password_wo: EPHEMERAL, password_wo_version: "1" },
  ...more,
});

const output = (value: string, more: Blocks = {}): Blocks => ({
  "random_password.p": { length: 20 },
  "data.vcf_credentials.all": { resource_type: "ESXI" },
  "output.o": { value },
  ...more,
});

const hashed = (more: Blocks, lifecycle: Blocks = { ignore_changes: ["input"] }): Blocks => ({
  "random_password.p": { length: 20, keepers: { round: "${var.round}" } },
  "variable.round": {},
  "terraform_data.h": { input: "${bcrypt(random_password.p.result)}", lifecycle, ...more },
});

const parameter = (body: Blocks): Blocks => ({
  "aws_ssm_parameter.s": body,
  "aws_ecs_task_definition.t": { tags: { version: "${aws_ssm_parameter.s.version}" } },
});

const imported = (to: string, id: string, body: Blocks = {}): Blocks => ({
  "variable.p": { sensitive: true },
  [to]: body,
  import: [{ to, id }],
});

const saved = (address: string, body: Blocks): Blocks => ({
  "ephemeral.random_password.p": { length: 20 },
  "variable.e": { ephemeral: true },
  [address]: body,
});

const CASES: Record<string, { error?: Blocks; warning?: Blocks; none: Blocks }> = {
  "stale-read": {
    error: {
      "the OVH report": ovh(PASSWORD),
      "within a nested template": ovh(`\${jsonencode({uri = "db://\\"a:\${urlencode(${USER}.password)}"})}`),
      "through locals": ovh("${local.b.pw}", { "locals.a": PASSWORD, "locals.b": { pw: "${local.a}" } }),
      "through a loop": ovh(`\${[for u in [${USER}] : u.password]}`),
      "by a computed key": ovh(`\${${USER}[each.key].password}`),
      "into an output": ovh("x", { "output.o": { value: PASSWORD, sensitive: true } }),
      "into a module": ovh("x", { "module.m": { source: "./m", password: PASSWORD } }),
      "behind a gate that does not watch the reset": ovh(GATED, gate(`\${${USER}.id}`)),
      "behind a gate that runs before the user": ovh(GATED, gate("one")),
      "Prometheus, on any release": {
        ...requiring("ovh", "2.19.0"),
        "ovh_cloud_project_database_prometheus.p": { password_reset: "1" },
        "aws_ssm_parameter.s": { value: "${ovh_cloud_project_database_prometheus.p.password}" },
      },
      resource_version: restart("${kubernetes_secret_v1.s.metadata[0].resource_version}"),
      "resource_version, the old way": restart("${kubernetes_secret_v1.s.metadata.0.resource_version}"),
    },
    warning: {
      "a constraint that cannot decide": ovh(PASSWORD, requiring("ovh", ">= 0.37")),
      "the version of a write-only parameter": parameter({ value_wo: "${var.p}", value_wo_version: 2 }),
    },
    none: {
      "the version of an ordinary parameter": parameter({ value: "${var.p}" }),
      "a fixed release": ovh(PASSWORD, requiring("ovh", "~> 2.0")),
      "no reset": ovh(PASSWORD, { [USER]: { name: "app" } }),
      "another attribute": ovh(`\${${USER}.name}`),
      "text that only looks like a reference": ovh(`$\${${USER}.password} \${"${USER}.password"} ${USER}.password`),
      "another key of the local": ovh("${local.a.name}", { "locals.a": { name: "x", pw: PASSWORD } }),
      "a cycle of locals": ovh("${local.a}", { "locals.a": "${local.b}", "locals.b": "${local.a}" }),
      "a gate on the reset": ovh(GATED, gate(`\${${USER}.password_reset}`)),
      "a gate on the reset's value": ovh(GATED, gate(`\${${USER}.id}`, "one")),
      "a digest of the data": restart("${sha256(jsonencode(kubernetes_secret_v1.s.data))}"),
      "the Secret's name": restart("${kubernetes_secret_v1.s.metadata[0].name}"),
    },
  },
  "missing-at-plan": {
    warning: {
      "the RDS report": rds("${aws_db_instance.db.master_user_secret[0].secret_arn}"),
      "its workaround": rds('${join("", aws_db_instance.db.master_user_secret[*].secret_arn)}'),
    },
    none: {
      "the data source": rds("${data.aws_db_instance.db.master_user_secret[0].secret_arn}", {
        "data.aws_db_instance.db": { db_instance_identifier: "db" },
      }),
      "a similar name": rds("${aws_db_instance.db.master_user_secret_kms_key_id}"),
      "a gate": rds(
        "${element([aws_db_instance.db.master_user_secret], length(terraform_data.g.id))[0].secret_arn}",
        gate("${aws_db_instance.db.manage_master_user_password == true}"),
      ),
    },
  },
  "schedule-never-fires": {
    error: {
      "a clock as a replace trigger": replacedBy("time_rotating.c.id"),
      "the VCF report's bare time_static": replacedBy("time_static.s", { "time_static.s": {} }),
      "a bare time_static in keepers": {
        "time_static.s": {},
        "random_password.p": { keepers: { at: '${timeadd(time_static.s.rfc3339, "2160h")}' } },
      },
    },
    none: {
      "a time_static on the clock": replacedBy("time_static.s", {
        "time_static.s": { rfc3339: "${time_rotating.c.rfc3339}" },
      }),
      "a time_static with triggers": replacedBy("time_static.s", { "time_static.s": { triggers: { manual: "1" } } }),
      "a clock in keepers": {
        "time_rotating.c": { rotation_days: 90 },
        "random_password.p": { keepers: { at: "${time_rotating.c.id}" } },
      },
      "a creation date in a tag": { "time_static.s": {}, "aws_iam_user.u": { tags: { at: "${time_static.s.id}" } } },
    },
  },
  "schedule-always-fires": {
    error: {
      "a past expiry": { "time_rotating.c": { rotation_rfc3339: "2020-01-01T00:00:00Z" } },
      "a past start": { "time_rotating.c": { rfc3339: "2020-01-01T00:00:00Z", rotation_days: "90" } },
      "timestamp()": { "random_password.p": { keepers: { at: "${timestamp()}" } } },
      "an early renewal": { "tls_self_signed_cert.c": { validity_period_hours: 24, early_renewal_hours: "48" } },
      "Vault's default renewal": { "vault_pki_secret_backend_cert.c": { ttl: "24h", auto_renew: true } },
    },
    warning: { "a future expiry": { "time_rotating.c": { rotation_rfc3339: "2999-01-01T00:00:00Z" } } },
    none: {
      "a period": { "time_rotating.c": { rotation_days: 90 } },
      "a computed start": { "time_rotating.c": { rfc3339: "${var.start}", rotation_days: 90 } },
      "the month": { "random_password.p": { keepers: { at: '${formatdate("YYYY-MM", plantimestamp())}' } } },
      "a marker that always runs": { "terraform_data.t": { triggers_replace: "${timestamp()}" } },
    },
  },
  "invalid-replace-trigger": {
    error: { wrapped: replacedBy("${terraform_data.g.id}", gate("1")), "a variable": replacedBy("var.round") },
    warning: { "a misspelt attribute": replacedBy("terraform_data.g.ouput", gate("1")) },
    none: {
      bare: replacedBy("terraform_data.g.id", gate("1")),
      "a key within an attribute": replacedBy("terraform_data.g.output.any", gate("1")),
      "a type whose attributes are not known": replacedBy("a_b.c.any", { "a_b.c": {} }),
    },
  },
  "frozen-digest": {
    warning: {
      "in a marker": hashed({}),
      "with a trigger on something else": hashed({ triggers_replace: "1" }),
      "with a trigger on the id, which never changes": hashed({ triggers_replace: "${random_password.p.id}" }),
      "with a trigger that is ignored too": hashed(
        { input: null, triggers_replace: "${sha256(random_password.p.result)}" },
        { ignore_changes: "all" },
      ),
      "in any resource": {
        "random_password.p": { length: 20 },
        "a_b.c": { users: { app: "${bcrypt(random_password.p.result)}" }, lifecycle: { ignore_changes: ["users"] } },
      },
    },
    none: {
      "a trigger on the secret": hashed({ triggers_replace: "${sha256(random_password.p.result)}" }),
      "a trigger on its keepers": hashed({ triggers_replace: "${var.round}" }),
      "a replace trigger": hashed({}, { ignore_changes: ["input"], replace_triggered_by: ["random_password.p"] }),
      "no secret": hashed({ input: "${random_password.p.length}" }),
    },
  },
  "unstable-hash": {
    warning: {
      "in a marker": hashed({}, {}),
      "through a local": { "locals.h": "${bcrypt(var.p)}", "kubernetes_secret_v1.s": { data: { h: "${local.h}" } } },
    },
    none: {
      "write-only": { "kubernetes_secret_v1.s": { data_wo: { h: "${bcrypt(var.p)}" }, data_wo_revision: 1 } },
      "a plain digest": hashed({ input: "${sha256(random_password.p.result)}" }, {}),
    },
  },
  "secret-in-import": {
    warning: {
      "a generated password": imported("random_password.p", "hunter2"),
      "a sensitive variable": imported("a_b.c", "app:${nonsensitive(var.p)}"),
      "the resource's own password": imported("a_b.c", "app:hunter2", { password: "hunter2" }),
    },
    none: { "a name": imported("postgresql_role.r", "app", { password: "${var.p}" }) },
  },
  "ephemeral-in-state": {
    error: {
      "a password": saved("postgresql_role.r", { password: EPHEMERAL }),
      "an ephemeral variable": saved("kubernetes_secret_v1.s", { data: { a: "${var.e}" } }),
    },
    warning: { "a type that is not in the catalog": saved("a_b.c", { login: [{ token: EPHEMERAL }] }) },
    none: {
      "write-only": saved("a_b.c", { login: [{ token_wo: EPHEMERAL, token_wo_version: 1 }] }),
      "a provisioner": saved("terraform_data.t", { provisioner: [{ "local-exec": { command: EPHEMERAL } }] }),
      ephemeralasnull: saved("a_b.c", { x: "${ephemeralasnull(var.e)}" }),
      "a module": saved("module.m", { source: "./m", password: EPHEMERAL }),
    },
  },
  "default-spelled-out": {
    warning: {
      "the IBM report": ibm({ HMAC: false }),
      "as text": ibm({ HMAC: "false" }),
      "in a local": ibm("${local.p}", { "locals.p": { HMAC: false } }),
    },
    none: { "a real value": ibm({ HMAC: true }), "no parameters": ibm(null) },
  },
  "ineffective-argument": {
    error: {
      "the VCF report": { ...requiring("vcf", "0.10.0"), "vcf_credentials_rotate.r": { once_only: false } },
      "after its removal": { ...requiring("vcf", "0.18.1"), "vcf_credentials_update.r": { once_only: true } },
    },
    none: { null: { "vcf_credentials_rotate.r": { once_only: null } } },
  },
  "secret-never-settles": {
    error: {
      "the Intersight report": drives("1.0.54"),
      mutual_chap: { "intersight_vnic_iscsi_boot_policy.p": { mutual_chap: [{ password: "${var.p}" }] } },
    },
    warning: { "a constraint that cannot decide": drives("~> 1.0") },
    none: { "a fixed release": drives(">= 1.0.58"), "no secret": drives("1.0.54", null) },
  },
  "ignored-secret": {
    warning: {
      alone: ignoring({}),
      all: ignoring({ ignore_changes: "all" }),
      "an unlisted type": ignoring({}, {}, "mysql_user"),
      "GitHub's newer argument": {
        "github_actions_secret.s": { value: "${var.p}", lifecycle: { ignore_changes: ["value"] } },
      },
      "a trigger on something else": ignoring({ replace_triggered_by: ["terraform_data.g"] }, gate("${var.other}")),
      "a fingerprint that nothing uses": ignoring({}, gate("${sha256(var.p)}")),
      "the version of a write-only argument": {
        "postgresql_role.r": {
          password_wo: "x",
          password_wo_version: "1",
          lifecycle: { ignore_changes: ["password_wo_version"] },
        },
      },
    },
    none: {
      "a fingerprint": ignoring({ replace_triggered_by: ["terraform_data.g"] }, gate("${sha256(var.p)}")),
      "a condition": ignoring({ postcondition: { condition: "${self.password == var.p}", error_message: "x" } }),
      "another argument": ignoring({ ignore_changes: ["roles"] }),
      "a secret that is not set": { "postgresql_role.r": { lifecycle: { ignore_changes: ["password"] } } },
    },
  },
  "write-only-without-version": {
    error: {
      "no version": { "postgresql_role.r": { password_wo: "${var.p}" } },
      "in a block": { "any_thing.t": { login: [{ token_wo: "${var.p}" }] } },
    },
    none: {
      "a revision": { "kubernetes_secret_v1.s": { data_wo: { a: "x" }, data_wo_revision: 1 } },
      "a key of a map": { "kubernetes_secret_v1.s": { data: { a_wo: "x" } } },
    },
  },
  "shared-ephemeral": {
    error: { "two resources": ephemeral({ "aws_ssm_parameter.s": { value_wo: EPHEMERAL, value_wo_version: 1 } }) },
    warning: { "each instance": ephemeral({ "postgresql_role.r.count": 2 }) },
    none: {
      "one resource": ephemeral({}),
      "at most one instance": ephemeral({ "postgresql_role.r.count": "${var.on ? 1 : 0}" }),
      "a value that is read back": {
        "ephemeral.aws_secretsmanager_secret_version.v": { secret_id: "x" },
        "a_b.one": { x_wo: "${ephemeral.aws_secretsmanager_secret_version.v.secret_string}", x_wo_version: 1 },
        "a_b.two": { x_wo: "${ephemeral.aws_secretsmanager_secret_version.v.secret_string}", x_wo_version: 1 },
      },
    },
  },
  "secret-in-output": {
    error: {
      unwrapped: output("${nonsensitive(random_password.p.result)}"),
      "a whole resource": output("${random_password.p}"),
      "a password that its provider does not mark": output("${data.vcf_credentials.all.credentials}"),
      "a sensitive variable": output("${var.p}", { "variable.p": { sensitive: true } }),
    },
    warning: { "by its name": output("${any_key.k.secret}", { "any_key.k": {} }) },
    none: {
      sensitive: output("${random_password.p.result}", { "output.o.sensitive": true }),
      "a digest": output("${nonsensitive(sha256(random_password.p.result))}"),
      "the names beside it": output("${[for c in data.vcf_credentials.all.credentials : c.user_name]}"),
      "a plain parameter": output("${aws_ssm_parameter.s.value}", { "aws_ssm_parameter.s": { type: "String" } }),
    },
  },
};

describe.each(Object.entries(CASES))("%s", (rule, cases) => {
  for (const [level, stacks] of Object.entries(cases)) {
    test.each(Object.entries(stacks))(`${level}: %s`, (_, blocks) => {
      const found = findings(blocks as Blocks).map((finding) => `${finding.level} ${finding.rule}`);
      expect(found).toEqual(level === "none" ? [] : [`${level} ${rule}`]);
    });
  }
});

test("every rule is tested and documented", () => {
  const ids = RULES.map(({ id }) => id);
  // These need two stacks or a construct, and are in aspect.test.ts, max-age.test.ts and core/rotation.test.ts.
  expect([...Object.keys(CASES), "secret-exported", "rotation-not-wired", "rotates-too-rarely"].sort()).toEqual(
    ids.sort(),
  );
  const page = fs.readFileSync(path.join(__dirname, "../../../docs/tools/checks.md"), "utf8");
  expect(RULES.filter(({ id, level }) => !new RegExp(`\\| \`${id}\` +\\| ${level} `).test(page))).toEqual([]);
});

test.each([
  ["bcrypt_hash", []],
  ["reslut", ["invalid-replace-trigger"]],
])("a replace trigger on %s is held against the generated class", (attribute, rules) => {
  const stack = raw({ "a_b.c": { lifecycle: { replace_triggered_by: [`random_password.p.${attribute}`] } } });
  new Password(stack, "p", { length: 20 });
  expect(CredentialAssertions.findings(stack).map(({ rule }) => rule)).toEqual(rules);
});

test("no finding holds a value", () => {
  const found = findings({
    ...drives("1.0.54", "hunter2"),
    "postgresql_role.r": { password: "hunter2", lifecycle: { ignore_changes: "all" } },
  });
  expect(found).toHaveLength(2);
  expect(JSON.stringify(found)).not.toContain("hunter2");
});
