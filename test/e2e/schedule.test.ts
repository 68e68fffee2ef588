/** The schedule and the core guards, on the real time and random providers. */
import * as fs from "fs";
import { Password } from "@cdktf/provider-random/lib/password";
import { Rotating } from "@cdktf/provider-time/lib/rotating";
import { DataResource, TerraformOutput, TerraformVariable } from "cdktf";
import { Credential, Duration, Rotation, RotationSchedule, RotationStrategy, SecretValue } from "../../lib";
import { ALL_TOOLS, control, remedies, scenario, Workspace } from "../lab";

function stack(ws: Workspace, every?: Duration, trigger?: string) {
  ws.synth((scope) => {
    const schedule = new RotationSchedule(scope, "Schedule", { every, trigger });
    const password = new Password(scope, "key", { length: 16 });
    schedule.replaceOnRotation(password);
    // Set after the schedule added to it.
    password.lifecycle = { ignoreChanges: ["keepers"] };
    new TerraformOutput(scope, "key-value", { value: password.result, sensitive: true });
    new TerraformOutput(scope, "times", { value: [schedule.lastRotation, schedule.nextRotation ?? ""] });
  });
}
const key = (ws: Workspace) => ws.output("key-value");

control("replace_triggered_by a time_rotating never fires on expiry", async (ws) => {
  ws.synth((scope) => {
    new Rotating(scope, "clock", { rotationDays: 90 });
    const password = new Password(scope, "key", {
      length: 16,
      lifecycle: { replaceTriggeredBy: ["time_rotating.clock"] },
    });
    new TerraformOutput(scope, "key-value", { value: password.result, sensitive: true });
  });
  await ws.apply();
  const first = key(ws);
  ws.age(91);
  await ws.converge();
  expect(key(ws)).toBe(first);
});

scenario(
  "a resource is replaced when the period ends, and not before",
  async (ws) => {
    stack(ws, Duration.days(90));
    await ws.apply();
    const first = key(ws);
    const [last, next] = ws.output("times").map(Date.parse);
    expect((next - last) / 864e5).toBe(90);

    ws.age(89);
    await ws.apply();
    expect(key(ws)).toBe(first);
    ws.age(2);
    await ws.converge();
    expect(key(ws)).not.toBe(first);
  },
  ALL_TOOLS,
);

scenario("a period shorter than the credential's age rotates it in the apply after the change", async (ws) => {
  stack(ws);
  await ws.apply();
  const first = key(ws);
  // As if the schedule had been created 40 days ago.
  const born = ws.output("times")[0];
  const earlier = new Date(Date.parse(born) - 40 * 864e5).toISOString().replace(".000", "");
  fs.writeFileSync(ws.file("terraform.tfstate"), JSON.stringify(ws.state()).replaceAll(born, earlier));

  stack(ws, Duration.days(60));
  await ws.converge();
  stack(ws, Duration.days(30));
  await ws.apply();
  expect(key(ws)).toBe(first);
  await ws.converge();
  expect(key(ws)).not.toBe(first);
});

scenario(
  "a replacement that -target lost stops the plan with its remedy",
  async (ws) => {
    stack(ws, undefined, "1");
    await ws.apply();
    const first = key(ws);
    stack(ws, undefined, "2");
    await ws.apply(`-target=${ws.addresses().find((address) => address.includes("Change"))}`);
    await ws.converge(...remedies(await ws.failedPlan()));
    expect(key(ws)).not.toBe(first);
  },
  ALL_TOOLS,
);

scenario("variables drive the period and each credential's own trigger", async (ws) => {
  ws.synth((scope) => {
    const hours = new TerraformVariable(scope, "hours", { type: "number", default: 36 }).numberValue;
    const schedule = new RotationSchedule(scope, "Schedule", { every: Duration.hours(hours) });
    new TerraformOutput(scope, "times", { value: [schedule.lastRotation, schedule.nextRotation] });
    for (const name of ["a", "b"]) {
      const trigger = new TerraformVariable(scope, `trigger_${name}`, { type: "string", default: "" }).stringValue;
      const rotation = new Rotation(scope, `${name}-rotation`, { schedule, trigger });
      const resource = new Password(scope, `${name}-key`, { length: 16, keepers: { rotation: rotation.version } });
      const secrets = { key: SecretValue.fromToken(resource.result) };
      const credential = new Credential(scope, `${name}-credential`, { resource, rotation, secrets });
      new TerraformOutput(scope, name, { value: credential.field("key").unsafeUnwrap(), sensitive: true });
    }
  });
  await ws.apply();
  const [a, b, [last, next]] = ["a", "b", "times"].map((name) => ws.output(name));
  expect((Date.parse(next) - Date.parse(last)) / 36e5).toBe(36);
  ws.env.TF_VAR_trigger_a = "leaked";
  await ws.converge();
  expect(ws.output("a")).not.toBe(a);
  expect([ws.output("b"), ws.output("times")]).toEqual([b, [last, next]]);
});

scenario(
  "any resource can switch to overlap and back, with one rotation each way",
  async (ws) => {
    const seen = new Set();
    for (const strategy of [undefined, RotationStrategy.overlap({ grace: Duration.seconds(0) }), undefined]) {
      ws.synth((scope) => {
        for (const replace of [false, true]) {
          const rotation = new Rotation(scope, `rotation-${replace}`, { strategy });
          const keepers = replace ? undefined : { rotation: rotation.version };
          const resource = new Password(scope, `key-${replace}`, { length: 16, keepers });
          const secrets = { key: SecretValue.fromToken(resource.result) };
          const credential = new Credential(scope, `credential-${replace}`, { resource, rotation, replace, secrets });
          const consumer = new DataResource(scope, `consumer-${replace}`, { input: { version: credential.version } });
          rotation.waitFor(consumer);
          new TerraformOutput(scope, `value-${replace}`, { value: resource.result, sensitive: true });
        }
      });
      await ws.converge();
      seen.add(ws.output("value-false")).add(ws.output("value-true"));
    }
    expect(seen.size).toBe(6);
  },
  ALL_TOOLS,
);
