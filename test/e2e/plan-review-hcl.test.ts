/** The review of real plans of hand-written HCL, and of write-only arguments. */
import * as fs from "fs";
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { reviewOf, row } from "./plan-review";
import { DbEngine, Delivery, EphemeralResource, PasswordStore, RotatingDbUser } from "../../lib";
import { ALL_TOOLS, scenario } from "../lab";
import { VerbatimResource } from "../verbatim";

const USER = "ovh_cloud_project_database_mongodb_user";

const user = (name: string, reset: string, more = "") => `
resource "${USER}" "${name}" {
  service_name   = "p"
  cluster_id     = "c"
  name           = ${more.includes("for_each") ? `"${name}\${each.key}"` : more.includes("count") ? `"${name}\${count.index}"` : `"${name}"`}
  password_reset = ${reset}
  ${more}
}`;

const secret = (name: string, value: string, more = "", suffix = "") => `
resource "kubernetes_secret_v1" "${name}" {
  ${more}
  metadata {
    namespace = var.namespace
    name      = "${name}${suffix}"
  }
  data = { value = ${value} }
}`;

const PROVIDERS = `
terraform {
  required_providers {
    ovh = { source = "ovh/ovh" }
  }
}`;

const ROOT = `
variable "namespace" {}
variable "round" {}

${user("each", 'each.key == "a" ? var.round : "1"', 'for_each = toset(["a", "b"])')}
${secret("each", `${USER}.each[each.key].password`, 'for_each = toset(["a", "b"])', "-${each.key}")}

${user("counted", 'count.index == 1 ? var.round : "1"', "count = 2")}
${secret("first", `sha256(${USER}.counted[0].password)`)}
${secret("second", `sha256(${USER}.counted[1].password)`)}

${user("local", "var.round")}
locals {
  uri    = "mongodb://app:\${urlencode(${USER}.local.password)}@db"
  digest = sha256(${USER}.local.password)
}
${secret("uri", "base64encode(local.uri)")}
${secret("digest", "local.digest")}

module "issuer" {
  source = "./issuer"
  round  = var.round
}
output "password" {
  value     = module.issuer.password
  sensitive = true
}
module "holder" {
  source    = "./holder"
  namespace = var.namespace
  value     = module.issuer.password
}

resource "random_password" "token" {
  length  = 24
  keepers = { round = var.round }
}
${secret("token", "random_password.token.result")}
resource "kubernetes_config_map_v1" "restart" {
  metadata {
    namespace = var.namespace
    name      = "restart"
  }
  data = { version = kubernetes_secret_v1.token.metadata[0].resource_version }
}

resource "random_password" "resized" {
  length = 20 + var.round
}
resource "random_password" "removed" {
  count  = 2 - var.round
  length = 20
}

resource "time_rotating" "ignored" {
  rotation_days = 30
}
resource "random_password" "never" {
  length = 20
  lifecycle {
    replace_triggered_by = [time_rotating.ignored]
  }
}
`;

scenario(
  "modules, count, for_each and locals",
  async (ws) => {
    const files = {
      "main.tf": ROOT,
      "issuer/main.tf": `${PROVIDERS}
        variable "round" {}
        ${user("inner", "var.round")}
        output "password" {
          value     = ${USER}.inner.password
          sensitive = true
        }`,
      "holder/main.tf": `variable "namespace" {}\nvariable "value" {}\n${secret("inner", "sha256(var.value)")}`,
    };
    ["issuer", "holder"].forEach((name) => fs.mkdirSync(ws.file(name)));
    Object.entries(files).forEach(([name, source]) => fs.writeFileSync(ws.file(name), source));
    const required_providers = {
      ovh: { source: "ovh/ovh", version: "0.37.0" },
      ...Object.fromEntries(["kubernetes", "random", "time"].map((name) => [name, { source: `hashicorp/${name}` }])),
      // The lab shares one init among all configurations with the same providers, and this one has modules.
      modules: { source: "terraform.io/builtin/terraform" },
    };
    ws.configure({ terraform: { required_providers } });
    Object.assign(ws.env, { TF_VAR_namespace: ws.id, TF_VAR_round: "1" });
    await ws.apply();

    ws.env.TF_VAR_round = "2";
    ws.age(31);
    const report = await reviewOf(ws);
    const reset = ["rotated", "password_reset changed"];
    expect(row(report, ".each")).toEqual([...reset, 'stale kubernetes_secret_v1.each["a"]']);
    expect(row(report, ".counted")).toEqual([...reset, "stale kubernetes_secret_v1.second"]);
    expect(row(report, ".local")).toEqual([
      ...reset,
      "stale kubernetes_secret_v1.uri",
      "unknown kubernetes_secret_v1.digest",
    ]);
    expect(row(report, ".inner")).toEqual([
      ...reset,
      "stale module.holder.kubernetes_secret_v1.inner",
      "stale output.password",
    ]);
    expect(row(report, ".token")).toEqual([
      "rotated",
      "keepers changed",
      "follows kubernetes_secret_v1.token",
      "stale kubernetes_config_map_v1.restart",
    ]);
    expect(row(report, ".resized")).toEqual(["replaced", "length changed"]);
    expect(row(report, ".removed")).toEqual(["destroyed", "count no longer covers it"]);
    expect(report.schedules).toMatchObject([{ status: "overdue" }]);
    expect([report.exitCode, report.credentials.length, report.notes.length]).toEqual([14, 7, 1]);

    const targeted = await reviewOf(ws, "-target=random_password.token");
    expect(row(targeted, ".token")).toEqual(["rotated", "keepers changed", "stale kubernetes_secret_v1.token"]);

    // The next plan changes exactly the consumers that were named.
    await ws.apply();
    const named = report.credentials.flatMap(({ consumers }) => consumers.filter(({ status }) => status !== "follows"));
    const late = [...(await ws.plan()), `${(await ws.planJson()).output_changes.password.actions} output.password`];
    expect(late.sort()).toEqual(named.map(({ address }) => `update ${address}`).sort());
  },
  ALL_TOOLS,
);

scenario("write-only arguments", async (ws) => {
  const build = (round: number) =>
    ws.synth((stack) => {
      const value = new EphemeralResource(stack, "raw", {
        type: "random_password",
        body: { length: 20 },
      }).getStringAttribute("result");
      const role = { name: `${ws.id}_raw`, password_wo: value, password_wo_version: `${round}` };
      new VerbatimResource(stack, "raw_role", "postgresql_role", role);
      for (const [name, dataWoRevision] of Object.entries({ bumped: round, forgotten: 1 })) {
        new SecretV1(stack, name, { metadata: { namespace: ws.id, name }, dataWo: { value }, dataWoRevision });
      }
      const passwordStore = PasswordStore.secretsManager();
      const props = { engine: DbEngine.postgreSql(), username: ws.id, trigger: `${round}`, passwordStore };
      const app = new RotatingDbUser(stack, "App", props);
      app.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db", id: "Secret" }));
    });
  build(1);
  await ws.apply();
  build(2);
  const report = await reviewOf(ws);
  expect(row(report, ".raw_role")).toEqual([
    "rotated",
    "password_wo_version changed",
    "follows kubernetes_secret_v1.bumped",
    "stale kubernetes_secret_v1.forgotten",
  ]);
  expect(row(report, "role.App")).toEqual(["rotated", "trigger changed", "follows kubernetes_secret_v1.App_Secret"]);
  expect(report.credentials).toHaveLength(2);
});
