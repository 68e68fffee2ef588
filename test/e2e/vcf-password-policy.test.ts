/** `VcfPassword` and `VcfAutoRotatePolicy`, on the stand-in provider. */
import { TerraformOutput, TerraformVariable } from "cdktf";
import { expose, NEW, OLD, vcenter, Vcf } from "./vcf-lab";
import { Duration, Marker, Resources, SecretValue, VcfAutoRotatePolicy, VcfPassword, VcfRotation } from "../../lib";
import { ALL_TOOLS, control, scenario } from "../lab";
import { VerbatimResource } from "../verbatim";

scenario(
  "a given password is set again after any change, where the raw resource cannot update",
  async (ws) => {
    const vcf = new Vcf(ws, ws.tool === "opentofu" ? OLD : NEW).seed("a", { resource_name: "a", user_name: "admin" });
    const password = (stack: Parameters<typeof expose>[0]) =>
      new TerraformVariable(stack, "password", { type: "string" }).stringValue;
    const given = (username: string) =>
      vcf.synth((stack) => {
        const props = { username, password: SecretValue.fromToken(password(stack)) };
        const adopt = { address: "vcf_credentials_update.raw" };
        expose(stack, new VcfPassword(stack, "Given", { ...vcenter("a"), ...props, adopt }));
      });
    const versions = new Set<string>();
    const expectSet = (username: string, writes = ["update a"]) => {
      expect(vcf.newWrites()).toEqual(writes);
      expect(vcf.held("a", username).password).toBe(ws.env.TF_VAR_password);
      expect(ws.output("fields")).toEqual({ host: "a", username, password: ws.env.TF_VAR_password });
      versions.add(ws.output("version"));
    };

    ws.env.TF_VAR_password = "first ${secret}";
    vcf.synth((stack) => {
      const credentials = [{ credential_type: "SSH", user_name: "root", password: password(stack) }];
      const body = { resource_type: "VCENTER", resource_name: "a", credentials };
      new VerbatimResource(stack, "raw", "vcf_credentials_update", body);
    });
    await ws.apply();
    vcf.changeOutside("a", { password: "set in the console" });
    expect(await ws.failedApply()).toContain("doesn't support update");
    vcf.newWrites();

    vcf.changeOutside("a", { password: ws.env.TF_VAR_password });
    given("root");
    await ws.apply();
    expectSet("root", []);

    vcf.changeOutside("a", { password: "set in the console" });
    await ws.converge();
    expectSet("root");

    ws.env.TF_VAR_password = "second secret";
    vcf.service.fail({ op: "update" });
    await ws.failedApply();
    await ws.apply();
    expectSet("root");

    given("admin");
    await ws.converge();
    expectSet("admin");
    expect(versions.size).toBe(4);
  },
  ALL_TOOLS,
);

control("a policy fails without resource_id, and one that is off is replaced for ever", async (ws) => {
  const vcf = new Vcf(ws, OLD).seed("a");
  const raw = (body: object) =>
    vcf.synth((stack) => {
      const user = { resource_type: "VCENTER", resource_name: "a", user_name: "root" };
      new VerbatimResource(stack, "raw", "vcf_credentials_auto_rotate_policy", { ...user, ...body });
    });
  raw({ enable_auto_rotation: true });
  expect(await ws.failedApply()).toContain("only one credential expected");
  raw({ enable_auto_rotation: false, resource_id: "a-id" });
  await ws.apply();
  expect(await ws.plan()).toEqual(["replace vcf_credentials_auto_rotate_policy.raw"]);
});

scenario(
  "policies are set, changed, kept off and renamed, in turn with the stack's other writes",
  async (ws) => {
    const vcf = new Vcf(ws, ws.tool === "opentofu" ? NEW : OLD).seed("a", "b", "c");
    const policies = (id: string, days: number, name = "a") =>
      vcf.synth((stack) => {
        const policy = new VcfAutoRotatePolicy(stack, id, { ...vcenter(name), every: Duration.days(days) });
        new VcfAutoRotatePolicy(stack, "Off", { ...vcenter("b"), resourceId: "b-id", enabled: false });
        const rotation = new VcfRotation(stack, "Rotation", {
          verifyRotation: false,
          accounts: [vcenter("a")],
          trigger: `${days}`,
        });
        new VcfPassword(stack, "Given", { ...vcenter("c"), password: SecretValue.unsafePlainText(`secret-${days}`) });
        // Terraform hands this consumer's create_before_destroy to all that the rotation depends on.
        Resources.amend(new Marker(stack, "Consumer", { triggers: { version: rotation.version } }), {
          createBeforeDestroy: true,
        });
        new TerraformOutput(stack, "next", { value: policy.nextRotation });
      });
    const days = () => ["a", "b"].map((name) => vcf.held(name).auto_rotate_days);

    policies("On", 30, "misspelt");
    expect(await ws.failedPlan()).toContain("has none or several");
    policies("On", 30);
    await ws.converge();
    expect(vcf.newWrites()).toEqual(["update c", "rotate a", "policy b", "policy a"]);
    expect(days()).toEqual([30, 0]);
    expect(Date.parse(ws.output("next"))).toBeGreaterThan(Date.now());

    vcf.changeOutside("b", { auto_rotate_days: 7 });
    policies("On", 60);
    await ws.apply();
    expect(days()).toEqual([60, 0]);
    expect(vcf.newWrites()).toHaveLength(6);

    policies("Renamed", 60);
    await ws.converge();
    expect(vcf.newWrites()).toEqual(["policy a", "policy a"]);
    expect(days()).toEqual([60, 0]);

    await ws.destroy();
    expect(days()).toEqual([0, 0]);
  },
  ALL_TOOLS,
);
