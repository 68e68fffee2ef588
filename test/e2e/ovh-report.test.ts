/** https://github.com/ovh/terraform-provider-ovh/issues/559, on the stand-in provider and a real Kubernetes Secret. */
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { TerraformOutput, TerraformStack } from "cdktf";
import { DbEngine, Delivery, Duration, OvhProvider, RotatingDbUser, RotationSchedule } from "../../lib";
import { ALL_TOOLS, control, remedies, scenario, Workspace } from "../lab";
import { VerbatimResource } from "../verbatim";

const AFFECTED = "0.37.0";
const FIXED = "2.19.0";

const live = (ws: Workspace) => ws.standIn("ovh").read().users[0].password;
const resets = (ws: Workspace) => ws.standIn("ovh").writes("reset").length;
const secret = (ws: Workspace) => ws.kubernetes.secret(ws.id, "db");

function raw(ws: Workspace, reset?: string) {
  ws.synth((stack) => {
    new OvhProvider(stack, "ovh", { version: AFFECTED });
    const body = { service_name: "p", cluster_id: "c", name: "app", roles: ["read@shop"], password_reset: reset };
    const user = new VerbatimResource(stack, "app", "ovh_cloud_project_database_mongodb_user", body);
    new SecretV1(stack, "db", {
      metadata: { namespace: ws.id, name: "db" },
      data: { username: "app", password: user.getStringAttribute("password") },
    });
  });
}

function construct(
  ws: Workspace,
  { version = AFFECTED, days = 90 as number | null, shared = "", roles = ["read@shop"], delivery = {}, ...props } = {},
) {
  ws.synth((stack: TerraformStack) => {
    new OvhProvider(stack, "ovh", { version });
    const schedule = new RotationSchedule(stack, "Schedule", {
      every: days ? Duration.days(days) : undefined,
      trigger: shared,
    });
    const engine = DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c", roles });
    const user = new RotatingDbUser(stack, "App", { engine, username: "app", schedule, ...props });
    user.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db", ...delivery }));
    new TerraformOutput(stack, "version", { value: user.version });
  });
}

const own = (trigger: string) => ({ trigger }) as object;

async function expectLive(ws: Workspace, count: number) {
  expect(await secret(ws)).toEqual({ username: "app", password: live(ws) });
  expect(resets(ws)).toBe(count);
  expect(ws.transcript).not.toContain(live(ws));
}

scenario(
  "the raw wiring leaves the dead password in the Secret until a second apply",
  async (ws) => {
    raw(ws, "1");
    await ws.apply();
    const old = live(ws);
    raw(ws, "2");
    await ws.apply();
    expect(live(ws)).not.toBe(old);
    expect((await secret(ws)).password).toBe(old);
    expect(await ws.plan()).toEqual(["update kubernetes_secret_v1.db"]);
  },
  ALL_TOOLS,
);

for (const version of [AFFECTED, FIXED]) {
  scenario(
    `on ${version}, each kind of rotation reaches the Secret in one apply`,
    async (ws) => {
      construct(ws, { version });
      await ws.converge();
      await expectLive(ws, 0);
      const versions = new Set([ws.output("version")]);

      construct(ws, { version, shared: "incident" });
      await ws.converge();
      await expectLive(ws, 1);
      versions.add(ws.output("version"));

      ws.age(91);
      await ws.apply("-refresh-only");
      await ws.converge();
      await expectLive(ws, 2);
      versions.add(ws.output("version"));

      construct(ws, { version, shared: "incident", ...own("saved") });
      await ws.plan();
      await ws.converge("saved.plan");
      await expectLive(ws, 3);
      expect(versions.add(ws.output("version")).size).toBe(4);
    },
    { ...ALL_TOOLS, always: ["terraform"] },
  );
}

scenario("roles, labels and the period change without a rotation", async (ws) => {
  construct(ws, { days: null });
  await ws.apply();
  const version = ws.output("version");

  construct(ws, { days: null, roles: ["readWrite@shop"] });
  expect(await ws.plan()).toEqual([expect.stringMatching(/^update ovh_/)]);
  for (const days of [90, 1 / 24, null]) {
    construct(ws, { days, roles: ["readWrite@shop"], delivery: { labels: { team: "shop" } } });
    await ws.converge();
  }
  await expectLive(ws, 0);
  expect(ws.output("version")).toBe(version);
});

scenario("a failed delivery is repaired by the next apply, with no further rotation", async (ws) => {
  construct(ws);
  await ws.apply();
  construct(ws, own("1"));
  ws.kubernetes.fail(/^PATCH .*secrets/);
  await ws.failedApply();
  expect((await secret(ws)).password).not.toBe(live(ws));
  await ws.converge();
  await expectLive(ws, 1);
});

control("a reset that times out is lost in silence", async (ws) => {
  raw(ws, "1");
  await ws.apply();
  raw(ws, "2");
  ws.standIn("ovh").fail({ op: "reset", mode: "fail-after" });
  await ws.failedApply();
  await ws.converge();
  expect((await secret(ws)).password).not.toBe(live(ws));
});

for (const mode of ["fail", "fail-after"] as const) {
  scenario(
    `a reset that ends in "${mode}" stops the next plan, and the remedy finishes it`,
    async (ws) => {
      construct(ws);
      await ws.apply();
      construct(ws, own("1"));
      ws.standIn("ovh").fail({ op: "reset", mode });
      await ws.failedApply();
      await ws.converge(...remedies(await ws.failedPlan()));
      await expectLive(ws, mode === "fail" ? 1 : 2);
    },
    { ...ALL_TOOLS, always: ["opentofu"] },
  );
}

scenario("a reset in the console is invisible, and the user's trigger repairs it", async (ws) => {
  construct(ws);
  await ws.apply();
  ws.standIn("ovh").edit((service) => (service.users[0].password = "set in the console"));
  await ws.requireEmptyPlan();
  construct(ws, own("console"));
  await ws.converge();
  await expectLive(ws, 1);
});

describe("adoption", () => {
  const address = "ovh_cloud_project_database_mongodb_user.app";
  const delivery = { adopt: { address: "kubernetes_secret_v1.db" } };

  for (const reset of ["1", undefined]) {
    scenario(
      `by address keeps the password of password_reset = ${reset} until the next rotation`,
      async (ws) => {
        raw(ws, reset);
        await ws.apply();
        const adopt = { address, currentPasswordReset: reset ?? "" };
        construct(ws, { delivery, ...({ adopt } as object) });
        await ws.converge();
        await expectLive(ws, 0);

        construct(ws);
        expect(await ws.failedPlan()).toContain("changed outside a rotation");

        construct(ws, { delivery, ...({ adopt } as object), ...own("1") });
        await ws.converge();
        await expectLive(ws, 1);

        construct(ws, own("1"));
        await ws.converge();
        await expectLive(ws, 1);
        expect(ws.standIn("ovh").writes("create")).toHaveLength(1);
      },
      { ...ALL_TOOLS, always: ["terraform"] },
    );
  }

  scenario(
    "by import id rotates, and a failure of that first reset is noticed",
    async (ws) => {
      ws.standIn("ovh").edit((service) => (service.users = [{ id: "u1", name: "app", password: "unknown" }]));
      ws.standIn("ovh").fail({ op: "reset" });
      construct(ws, { adopt: { importId: "p/c/u1", rotate: true } } as object);
      await ws.failedApply();
      await ws.converge(...remedies(await ws.failedPlan()));
      await expectLive(ws, 1);
    },
    { ...ALL_TOOLS, always: ["terraform"] },
  );
});
