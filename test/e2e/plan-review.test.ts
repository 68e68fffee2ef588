/** The review of real plans, for stacks of this library's constructs and for the raw form of the OVH report. */
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { reviewOf, row } from "./plan-review";
import {
  DbEngine,
  Delivery,
  DriveSecurityPolicy,
  Duration,
  IbmProvider,
  ICredential,
  IDelivery,
  IntersightProvider,
  OvhProvider,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
  StableServiceCredential,
  VcfDiscoveredRotation,
  VcfPassword,
  VcfProvider,
  VcfRotation,
} from "../../lib";
import { ALL_TOOLS, scenario } from "../lab";
import { VerbatimResource } from "../verbatim";

const engine = DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c", roles: ["read@shop"] });

/** A holder that needs no provider. */
const copy: IDelivery = {
  id: "Copy",
  bind: (scope: Construct, credential: ICredential): { resource: TerraformResource } => {
    const fields = Object.entries(credential.fields).map(([name, value]) => [name, value.unsafeUnwrap()]);
    const triggers = Object.fromEntries(fields);
    return { resource: new VerbatimResource(scope, "Resource", "terraform_data", { triggers_replace: triggers }) };
  },
};

scenario(
  "the raw OVH stack leaves its Secret stale, and the construct does not",
  async (ws) => {
    const build = (trigger: string) =>
      ws.synth((stack) => {
        new OvhProvider(stack, "ovh", { version: "0.37.0" });
        const body = { service_name: "p", cluster_id: "c", name: "raw", password_reset: trigger };
        const raw = new VerbatimResource(stack, "raw", "ovh_cloud_project_database_mongodb_user", body);
        const data = { password: raw.getStringAttribute("password") };
        new SecretV1(stack, "db", { metadata: { namespace: ws.id, name: "raw" }, data });

        const user = new RotatingDbUser(stack, "App", { engine, username: "app", trigger });
        user.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db", id: "Secret" }));
      });
    build("1");
    await ws.apply();
    build("2");
    const report = await reviewOf(ws);
    expect(report.exitCode).toBe(2);
    expect(row(report, ".raw")).toEqual(["rotated", "password_reset changed", "stale kubernetes_secret_v1.db"]);
    expect(row(report, ".App")).toEqual(["rotated", "trigger changed", "follows kubernetes_secret_v1.App_Secret"]);

    // The apply bears it out.
    await ws.apply("saved.plan");
    const live = (name: string) =>
      ws
        .standIn("ovh")
        .read()
        .users.find((user: { name: string }) => user.name === name).password;
    expect((await ws.kubernetes.secret(ws.id, "raw")).password).not.toBe(live("raw"));
    expect((await ws.kubernetes.secret(ws.id, "db")).password).toBe(live("app"));
  },
  ALL_TOOLS,
);

scenario("schedules, overlap and an unfinished overlap", async (ws) => {
  ws.synth((stack) => {
    new OvhProvider(stack, "ovh", { version: "0.37.0" });
    const schedule = new RotationSchedule(stack, "Quarterly", { every: Duration.days(90) });
    const strategy = RotationStrategy.overlap({ grace: Duration.seconds(0) });
    new RotatingDbUser(stack, "InPlace", { engine, username: "a", schedule }).deliverTo(copy);
    new RotatingDbUser(stack, "Overlap", { engine, username: "b", schedule, strategy }).deliverTo(copy);
    new RotatingDbUser(stack, "Manual", { engine, username: "c", schedule: new RotationSchedule(stack, "Never") });
    schedule.replaceOnRotation(new Password(stack, "token", { length: 20 }));
  });
  const statuses = (report: Awaited<ReturnType<typeof reviewOf>>) => report.schedules.map(({ status }) => status);
  let report = await reviewOf(ws);
  expect(report.credentials.map(({ action }) => action)).toEqual(Array(4).fill("created"));
  expect([report.exitCode, ...statuses(report)]).toEqual([0, "never", "new"]);
  await ws.apply("saved.plan");

  report = await reviewOf(ws);
  expect([report.exitCode, ...report.credentials, ...statuses(report)]).toEqual([0, "never", "scheduled"]);
  expect(Math.round((Date.parse(`${report.schedules[1].nextDue}`) - Date.now()) / 864e5)).toBe(90);

  ws.age(91);
  for (const refreshed of [false, true]) {
    if (refreshed) {
      await ws.apply("-refresh-only");
    }
    report = await reviewOf(ws);
    expect([report.exitCode, ...statuses(report)]).toEqual([0, "never", "due"]);
    expect(report.schedules[1].dueSince === undefined).toBe(refreshed);
    expect(report.credentials).toHaveLength(3);
    expect(row(report, "InPlace")).toEqual(["rotated", "schedule due", "follows terraform_data.InPlace_Copy"]);
    expect(row(report, "Overlap")).toEqual(["rotated", "schedule due", "follows terraform_data.Overlap_Copy"]);
    expect(row(report, "token")).toEqual(["rotated", "schedule due"]);
  }

  ws.standIn("ovh").fail({ op: "delete" });
  await ws.failedApply("saved.plan");
  report = await reviewOf(ws);
  expect([report.exitCode, ...report.credentials.map(({ action }) => action)]).toEqual([0, "retired"]);

  report = await reviewOf(ws, "-destroy");
  expect(report.exitCode).toBe(4);
  expect(row(report, "Manual")).toEqual(["destroyed", "a destroy plan"]);
});

scenario("a PostgreSQL user and its generated password are one credential", async (ws) => {
  const build = (length: number) =>
    ws.synth((stack) => {
      const postgres = DbEngine.postgreSql({ passwordRules: { length } });
      new RotatingDbUser(stack, "App", { engine: postgres, username: ws.id }).deliverTo(copy);
      const strategy = RotationStrategy.overlap({ grace: Duration.seconds(0) });
      new RotatingDbUser(stack, "Two", { engine: postgres, username: `${ws.id}_two`, strategy }).deliverTo(copy);
    });
  build(32);
  await ws.apply();
  build(40);
  const report = await reviewOf(ws);
  expect([report.exitCode, report.credentials.length]).toEqual([0, 2]);
  expect(row(report, "role.Two")).toEqual(
    expect.arrayContaining(["rotated", "password rules changed", "follows terraform_data.Two_Copy"]),
  );
  expect(row(report, "role.App")).toEqual(
    expect.arrayContaining(["rotated", "password rules changed", "follows terraform_data.App_Copy"]),
  );
});

scenario("IBM, VCF and Intersight", async (ws) => {
  ws.standIn("vcf").edit((service) => {
    service.hold_ms = 1;
    service.accounts = [
      { resource_name: "vc" },
      { resource_name: "set" },
      { resource_name: "e", resource_type: "ESXI" },
    ];
  });
  const build = (round: string, hmac: boolean) =>
    ws.synth((stack: TerraformStack) => {
      new IbmProvider(stack, "ibm", { version: "2.5.0" });
      new VcfProvider(stack, "vcf", { version: "0.18.1" });
      new IntersightProvider(stack, "intersight", { version: "1.0.77" });
      const sourceServiceCrn = "crn:v1:bluemix:public:cloud-object-storage:global:a/1:2::";
      const ibm = { instanceId: "i", sourceServiceCrn };
      new StableServiceCredential(stack, "Manual", { ...ibm, name: "manual", trigger: round }).deliverTo(copy);
      new StableServiceCredential(stack, "Edited", { ...ibm, name: "edited", parameters: { HMAC: hmac } });
      new StableServiceCredential(stack, "Outside", { ...ibm, name: "outside" }).deliverTo(copy);

      const account = { resourceType: "VCENTER", resourceName: "vc", username: "root" };
      new VcfRotation(stack, "Listed", { verifyRotation: false, accounts: [account], trigger: round }).deliverTo(copy);
      new VcfDiscoveredRotation(stack, "Found", { resourceType: "ESXI", maxAccounts: 1, trigger: round }).deliverTo(
        copy,
      );
      const password = SecretValue.unsafePlainText(`Given-password-${round}`);
      new VcfPassword(stack, "Given", { ...account, resourceName: "set", password }).deliverTo(copy);
      const newKey = SecretValue.unsafePlainText(`Drive-key-${round}`);
      new DriveSecurityPolicy(stack, "Drives", { name: "drives", manualKey: { newKey } });
    });
  build("1", false);
  await ws.apply();
  ws.standIn("ibm").edit(
    ({ secrets }) => delete secrets.find(({ name }: { name: string }) => name === "outside").credentials,
  );
  build("2", true);
  const report = await reviewOf(ws);
  const follows = (name: string) => `follows terraform_data.${name}_Copy`;
  expect(row(report, "Manual")).toEqual(["rotated", "trigger changed", follows("Manual")]);
  expect(row(report, "Edited")).toEqual(["replaced", "a guarded argument changed"]);
  expect(row(report, "Outside")).toEqual(["rotated", "rotated outside Terraform", follows("Outside")]);
  expect(row(report, "Listed")).toEqual(["rotated", "trigger changed", follows("Listed")]);
  expect(row(report, "Found")).toEqual(["rotated", "trigger changed", follows("Found")]);
  expect(row(report, "Given")).toEqual(["rotated", "credentials changed", follows("Given")]);
  expect(row(report, "Drives")).toEqual(["rotated", "key_setting changed"]);
  expect(report.credentials).toContainEqual(expect.objectContaining({ construct: "Stack/Drives", account: "drives" }));
  expect([report.exitCode, report.credentials.length]).toEqual([4, 7]);
});
