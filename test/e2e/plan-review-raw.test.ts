/** The review of real plans of hand-written HCL with faults that show in no single resource. */
import * as fs from "fs";
import { reviewOf, row } from "./plan-review";
import { BOTH_TOOLS, GRID_ONLY, postgres, scenario, Workspace } from "../lab";
import { REGION } from "../lab/moto";

function configure(ws: Workspace, sources: string[], hcl: string): void {
  const required_providers = Object.fromEntries(sources.map((source) => [source.split("/")[1], { source }]));
  ws.configure({ terraform: { required_providers } });
  fs.writeFileSync(ws.file("main.tf"), hcl);
}

const LOCAL = ["hashicorp/random", "hashicorp/time"];

const password = (name: string, more: string) => `
resource "random_password" "${name}" {
  length = 20
  ${more}
}`;

const clock = (name: string, ...more: string[]) => `
resource "time_rotating" "${name}" {
  ${more.join("\n")}
}
${password(name, `keepers = { at = time_rotating.${name}.id }`)}`;

const replacedBy = (address: string) => `lifecycle { replace_triggered_by = [${address}] }`;

scenario(
  "a clock that only some credentials follow, in an ordinary and in a refresh-only plan",
  async (ws) => {
    configure(
      ws,
      LOCAL,
      `${clock("shared", "rotation_days = 30")}
      ${password("triggered", replacedBy("time_rotating.shared"))}
      ${password("ignoring", "keepers = { at = time_rotating.shared.id }\nlifecycle { ignore_changes = [keepers] }")}
      resource "terraform_data" "between" {
        ${replacedBy("time_rotating.shared")}
      }
      ${password("behind", "keepers = { at = terraform_data.between.id }")}

      ${clock("sound", "rotation_days = 30")}
      resource "time_static" "epoch" { rfc3339 = time_rotating.sound.rfc3339 }
      ${password("static", replacedBy("time_static.epoch"))}
      ${password("waiting", "depends_on = [time_rotating.sound]")}
      ${password("later", "depends_on = [random_password.sound]")}`,
    );
    await ws.apply();
    const due = ws.state().resources.find(({ type }: { type: string }) => type === "time_rotating").instances[0];
    ws.age(60);
    const report = await reviewOf(ws);
    const stays = ["behind", "ignoring", "triggered"].map((name) => `random_password.${name}`);
    expect(report.schedules).toMatchObject([{ status: "overdue", stays }, { status: "due" }]);
    expect(report.failures).toMatchObject([{ code: 8, allowedBy: "--allow-overdue" }]);
    const unchanged = (await ws.planJson()).resource_changes.filter(
      ({ change }: { change: { actions: string[] } }) => change.actions[0] === "no-op",
    );
    expect(unchanged).toEqual(expect.arrayContaining(stays.map((address) => expect.objectContaining({ address }))));

    expect((await reviewOf(ws, "-destroy")).schedules).toEqual([]);
    const refresh = await reviewOf(ws, "-refresh-only");
    expect(refresh.schedules.map(({ status }) => status)).toEqual(["overdue", "overdue"]);
    expect(Date.parse(due.attributes.rotation_rfc3339) - Date.parse(refresh.schedules[0].dueSince!)).toBe(60 * 864e5);
    expect(refresh.exitCode).toBe(8);
    // Now the clocks are not even in state.
    await ws.apply("saved.plan");
    expect((await reviewOf(ws, "-refresh-only")).exitCode).toBe(8);
  },
  BOTH_TOOLS,
);

scenario("a clock with a fixed date rotates in every apply, and a shortened one only in the next", async (ws) => {
  const edit = (days: number) =>
    configure(
      ws,
      LOCAL,
      clock("ended", 'rotation_rfc3339 = "2026-01-01T00:00:00Z"') +
        clock("shortened", `rotation_days = ${days}`) +
        clock("started", 'rfc3339 = "2026-01-01T00:00:00Z"', "rotation_days = 30"),
    );
  const statuses = async () => (await reviewOf(ws)).schedules.map(({ status }) => status);
  edit(90);
  await ws.apply();
  ws.backdate(40);
  edit(30);
  expect(await statuses()).toEqual(["always", "pending", "always"]);
  await ws.apply("saved.plan");
  expect(await statuses()).toEqual(["always", "due", "always"]);
  await ws.apply("saved.plan");
  expect(await statuses()).toEqual(["always", "scheduled", "always"]);
});

scenario("a hash that ignore_changes has frozen leaves its readers stale", async (ws) => {
  const hash = (name: string, more = "") => `
    resource "terraform_data" "${name}" {
      input = bcrypt(random_password.p.result)
      ${more}
      lifecycle { ignore_changes = [input] }
    }
    resource "kubernetes_secret_v1" "${name}" {
      metadata {
        namespace = "${ws.id}"
        name      = "${name}"
      }
      data = { password = random_password.p.result, hash = terraform_data.${name}.output }
    }`;
  const edit = (round: number) =>
    configure(
      ws,
      ["hashicorp/random", "hashicorp/kubernetes"],
      password("p", `keepers = { round = ${round} }`) +
        hash("frozen") +
        hash("watched", "triggers_replace = sha256(random_password.p.result)"),
    );
  const hashes = () => Promise.all(["frozen", "watched"].map(async (n) => (await ws.kubernetes.secret(ws.id, n)).hash));
  edit(1);
  await ws.apply();
  const before = await hashes();
  edit(2);
  const report = await reviewOf(ws);
  await ws.apply("saved.plan");
  expect((await hashes()).map((now, i) => now === before[i])).toEqual([true, false]);
  expect(row(report, ".p")).toEqual([
    "rotated",
    "keepers changed",
    "follows kubernetes_secret_v1.watched",
    "stale kubernetes_secret_v1.frozen",
    "stale terraform_data.frozen",
  ]);
});

scenario("an imported role is adopted, and one that loses its login is disabled", async (ws) => {
  const edit = (login: boolean) =>
    configure(
      ws,
      ["cyrilgdn/postgresql"],
      `provider "postgresql" { superuser = false }
      import {
        to = postgresql_role.app
        id = "${ws.id}"
      }
      resource "postgresql_role" "app" {
        name     = "${ws.id}"
        login    = ${login}
        password = "The-live-password"
      }`,
    );
  await postgres.sql(`CREATE ROLE ${ws.id} LOGIN PASSWORD 'The-live-password'`);
  edit(true);
  const adoption = await reviewOf(ws);
  await ws.apply("saved.plan");
  edit(false);
  const report = await reviewOf(ws);
  expect([adoption.exitCode, ...row(adoption, ".app")]).toEqual([0, "adopted", "imported"]);
  expect([report.exitCode, ...row(report, ".app")]).toEqual([4, "disabled", "login changed"]);
});

scenario(
  "passwords that only a store holds, the version of a parameter, and access keys",
  async (ws) => {
    const stored = (name: string, round: number, value: string) => `
      ephemeral "random_password" "${name}" { length = 20 }
      resource "aws_secretsmanager_secret" "${name}" { name = "${ws.id}-${name}" }
      resource "aws_secretsmanager_secret_version" "${name}" {
        secret_id                = aws_secretsmanager_secret.${name}.id
        secret_string_wo         = ${value}
        secret_string_wo_version = ${round}
      }`;
    const parameter = (name: string, value: string, round: number) => `
      resource "aws_ssm_parameter" "${name}" {
        name             = "/${ws.id}/${name}"
        type             = "SecureString"
        value_wo         = ${value}
        value_wo_version = ${round}
      }`;
    const key = (name: string, more: string) => `
      resource "aws_iam_user" "${name}" { name = "${ws.id}-${name}" }
      resource "aws_iam_access_key" "${name}" {
        user = aws_iam_user.${name}.name
        ${more}
      }`;
    const edit = (round: number) =>
      configure(
        ws,
        ["hashicorp/random", "hashicorp/aws"],
        `provider "aws" {
          region                      = "${REGION}"
          skip_credentials_validation = true
          skip_metadata_api_check     = true
        }
        ${stored("direct", round, "ephemeral.random_password.direct.result")}
        locals { document = jsonencode({ password = ephemeral.random_password.local.result }) }
        ${stored("local", round, "local.document")}
        ephemeral "aws_secretsmanager_secret_version" "saved" {
          secret_id  = aws_secretsmanager_secret.direct.id
          version_id = aws_secretsmanager_secret_version.direct.version_id
        }
        ${parameter("forgotten", "ephemeral.aws_secretsmanager_secret_version.saved.secret_string", 1)}

        ${parameter("given", `"Given-password-${round}"`, round)}
        resource "terraform_data" "restart" { input = aws_ssm_parameter.given.version }

        resource "terraform_data" "round" { input = ${round} }
        ${key("inactive", `status = "${round === 1 ? "Active" : "Inactive"}"`)}
        ${key("gap", replacedBy("terraform_data.round"))}
        ${key("seamless", "lifecycle {\ncreate_before_destroy = true\nreplace_triggered_by = [terraform_data.round]\n}")}`,
      );
    edit(1);
    await ws.apply();
    edit(2);
    const report = await reviewOf(ws);
    await ws.apply("saved.plan");
    const late = await ws.plan();
    const destroy = await reviewOf(ws, "-destroy");

    const raised = ["rotated", "secret_string_wo_version changed"];
    expect(row(report, "version.direct")).toEqual([...raised, "stale aws_ssm_parameter.forgotten"]);
    expect(row(report, "version.local")).toEqual(raised);
    expect(row(report, ".given")).toEqual(["rotated", "value_wo_version changed", "stale terraform_data.restart"]);
    expect(late).toEqual(["update terraform_data.restart"]);
    expect(row(report, ".inactive")).toEqual(["disabled", "status changed"]);
    expect(report.credentials.filter(({ address }) => /gap|seamless/.test(address))).toMatchObject([
      { action: "rotated", loginsFail: true },
      { action: "rotated", loginsFail: false },
    ]);
    expect([report.exitCode, destroy.exitCode]).toEqual([6, 4]);
    expect(["direct", "local"].map((name) => row(destroy, `version.${name}`)[0])).toEqual(["destroyed", "destroyed"]);
  },
  GRID_ONLY,
);
