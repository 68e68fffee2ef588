/** What the checks predict of raw wiring is what Terraform then does. */
import { Password } from "@cdktf/provider-random/lib/password";
import { Rotating } from "@cdktf/provider-time/lib/rotating";
import { StaticResource } from "@cdktf/provider-time/lib/static-resource";
import { TerraformOutput, TerraformStack } from "cdktf";
import { CredentialChecks, IbmProvider, IntersightProvider, OvhProvider, VcfProvider } from "../../lib";
import { scenario, Workspace } from "../lab";
import { VerbatimResource } from "../verbatim";

/** Synthesizes, and returns the findings as `rule address`. Errors are let through, as `cdktf deploy` would not. */
function check(ws: Workspace, build: (stack: TerraformStack) => void): string[] {
  process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS = "true";
  try {
    const { findings } = ws.synth((stack) => {
      build(stack);
      return CredentialChecks.addTo(stack.node.root);
    });
    return findings.map(({ rule, address }) => `${rule} ${address}`);
  } finally {
    delete process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS;
  }
}

scenario("a replace trigger as cdktf renders it is rejected", async (ws) => {
  const found = check(ws, (stack) => {
    const trigger = new Password(stack, "trigger", { length: 8 });
    new Password(stack, "wrapped", { length: 8, lifecycle: { replaceTriggeredBy: [trigger] } });
  });
  expect(found).toEqual(["invalid-replace-trigger random_password.wrapped"]);
  await expect(ws.apply()).rejects.toThrow(/replace_triggered_by|Invalid character|Invalid expression/);
});

scenario("flagged schedules never fire, or always do, and the near miss fires once", async (ws) => {
  const found = check(ws, (stack) => {
    const clock = new Rotating(stack, "clock", { rotationDays: 30 });
    const fixed = new Rotating(stack, "fixed", { rfc3339: "2020-01-01T00:00:00Z", rotationDays: 30 });
    const bare = new StaticResource(stack, "bare");
    new Password(stack, "by_clock", { length: 8, lifecycle: { replaceTriggeredBy: ["time_rotating.clock"] } });
    new Password(stack, "by_bare", { length: 8, keepers: { at: bare.id } });
    new Password(stack, "by_fixed", { length: 8, keepers: { at: fixed.id } });
    new Password(stack, "sound", { length: 8, keepers: { at: clock.id } });
  });
  expect(found).toEqual([
    "schedule-never-fires random_password.by_clock",
    "schedule-never-fires random_password.by_bare",
    "schedule-always-fires time_rotating.fixed",
  ]);
  await ws.apply();
  const replaced = async () => (await ws.plan()).filter((change) => change.includes("random_password")).sort();
  expect(await replaced()).toEqual(["replace random_password.by_fixed"]);
  ws.age(31);
  expect(await replaced()).toEqual(["replace random_password.by_fixed", "replace random_password.sound"]);
});

scenario("flagged vendor resources show their faults", async (ws) => {
  ws.standIn("vcf").edit((service) => (service.accounts = [{ resource_name: "vc" }]));
  const build = (second: boolean) => (stack: TerraformStack) => {
    new OvhProvider(stack, "ovh", { version: "0.37.0" });
    const body = { service_name: "p", cluster_id: "c", name: "app", password_reset: `${second}` };
    const password = new VerbatimResource(
      stack,
      "user",
      "ovh_cloud_project_database_mongodb_user",
      body,
    ).getStringAttribute("password");
    new VerbatimResource(stack, "copy", "terraform_data", { triggers_replace: password });
    new TerraformOutput(stack, "password", { value: password, sensitive: true });

    new IbmProvider(stack, "ibm", { version: "2.5.0" });
    const source_service = { instance: { crn: "crn:v1:cos" }, parameters: second ? { HMAC: false } : undefined };
    new VerbatimResource(stack, "cos", "ibm_sm_service_credentials_secret", {
      instance_id: "i",
      name: "cos",
      source_service,
    });

    new VcfProvider(stack, "vcf", { version: "0.10.0" });
    const credentials = [{ credential_type: "SSH", user_name: "root" }];
    const account = { resource_name: "vc", resource_type: "VCENTER", credentials };
    new VerbatimResource(stack, "root", "vcf_credentials_rotate", { ...account, once_only: false });

    new IntersightProvider(stack, "intersight", { version: "1.0.54" });
    const nulls = (...names: string[]) =>
      Object.fromEntries(["additional_properties", "class_id", "object_type", ...names].map((name) => [name, null]));
    const manual_key = [{ ...nulls("existing_key", "is_existing_key_set", "is_new_key_set"), new_key: "Drive-key-1" }];
    const key_setting = [{ ...nulls("remote_key"), key_type: "Manual", manual_key }];
    new VerbatimResource(stack, "drives", "intersight_storage_drive_security_policy", { name: "drives", key_setting });
  };
  check(ws, build(false));
  await ws.apply();
  expect(check(ws, build(true))).toEqual([
    "stale-read terraform_data.copy",
    "stale-read output.password",
    "default-spelled-out ibm_sm_service_credentials_secret.cos",
    "ineffective-argument vcf_credentials_rotate.root",
    "secret-never-settles intersight_storage_drive_security_policy.drives",
  ]);
  await ws.apply();
  expect(ws.standIn("ibm").writes("delete")).toHaveLength(1);
  expect(ws.standIn("vcf").writes("rotate")).toHaveLength(1);
  expect(ws.output("password")).not.toBe(ws.standIn("ovh").read().users[0].password);
  expect((await ws.plan()).sort()).toEqual([
    "replace terraform_data.copy",
    "update intersight_storage_drive_security_policy.drives",
  ]);
});
