/** Tasks that the provider takes for done though they are not, and answers that crash it, on the stand-in provider. */
import { TerraformStack } from "cdktf";
import { expose, vcenter, Vcf } from "./vcf-lab";
import {
  ICredential,
  SecretValue,
  VcfAutoRotatePolicy,
  VcfDiscoveredRotation,
  VcfPassword,
  VcfRotation,
} from "../../lib";
import { ALL_TOOLS, remedies, scenario, Workspace } from "../lab";

const delivered = (ws: Workspace): string => JSON.stringify(ws.output("fields"));
const listed = (stack: TerraformStack, trigger: string, verifyRotation = false) =>
  new VcfRotation(stack, "It", { accounts: [{ ...vcenter("a"), key: "a" }], trigger, verifyRotation });

const ROTATIONS: Record<string, (stack: TerraformStack, trigger: string) => ICredential> = {
  listed: (stack, trigger) => listed(stack, trigger, true),
  discovered: (stack, trigger) =>
    new VcfDiscoveredRotation(stack, "It", { resourceType: "VCENTER", maxAccounts: 2, trigger }),
};

for (const [kind, create] of Object.entries(ROTATIONS)) {
  scenario(
    `a ${kind} rotation whose task is FAILED or PENDING stops before any delivery`,
    async (ws) => {
      const vcf = new Vcf(ws).seed("a");
      const rotate = (trigger: string) => vcf.synth((stack) => expose(stack, create(stack, trigger)));
      const stop = "SDDC Manager has not rotated the password of root on a";

      rotate("1");
      vcf.service.fail({ op: "rotate", mode: "task-failed" });
      expect(await ws.failedApply()).toContain(stop);
      expect(ws.state().outputs).toEqual({});
      await ws.converge(...remedies(await ws.failedPlan()));
      expect(vcf.newWrites()).toEqual(["rotate a"]);
      expect(delivered(ws)).toContain(vcf.held("a").password);

      rotate("2");
      vcf.service.fail({ op: "rotate", mode: "task-pending" });
      expect(await ws.failedApply()).toContain(stop);
      vcf.finishTask();
      await ws.converge();
      expect(vcf.newWrites()).toEqual([]);
      expect(delivered(ws)).toContain(vcf.held("a").password);
    },
    ALL_TOOLS,
  );
}

scenario("without verifyRotation a FAILED task goes unnoticed, and switching it on rotates nothing", async (ws) => {
  const vcf = new Vcf(ws).seed({ resource_name: "a", password: "never rotated" });
  vcf.synth((stack) => expose(stack, listed(stack, "1")));
  vcf.service.fail({ op: "rotate", mode: "task-failed" });
  await ws.converge();
  expect(ws.output("fields")).toEqual({ a: "never rotated" });
  vcf.synth((stack) => expose(stack, listed(stack, "1", true)));
  await ws.requireEmptyPlan();
});

scenario(
  "a given password that was not set is not delivered, and the next apply sets it",
  async (ws) => {
    const vcf = new Vcf(ws).seed("a");
    const give = (password: string) =>
      vcf.synth((stack) =>
        expose(
          stack,
          new VcfPassword(stack, "It", { ...vcenter("a"), password: SecretValue.unsafePlainText(password) }),
        ),
      );
    give("first secret");
    vcf.service.fail({ op: "update", mode: "task-failed" });
    expect(await ws.failedApply()).toContain("Stack/It: SDDC Manager does not hold the given password");
    expect(ws.state().outputs).toEqual({});
    await ws.converge();
    expect(vcf.newWrites()).toEqual(["update a"]);

    give("second secret");
    vcf.service.fail({ op: "update", mode: "task-pending" });
    await ws.failedApply();
    expect(delivered(ws)).not.toContain("second secret");
    vcf.finishTask();
    await ws.apply();
    expect(vcf.newWrites()).toEqual([]);
    expect(ws.output("fields").password).toBe("second secret");

    give("third secret");
    ws.editConfig((body) => delete body("terraform_data", "It_Applied").lifecycle.precondition);
    vcf.service.fail({ op: "update", mode: "task-failed" });
    await ws.apply();
    expect([ws.output("fields").password, vcf.held("a").password]).toEqual(["third secret", "second secret"]);
  },
  ALL_TOOLS,
);

scenario("a policy that was not changed fails the apply, and the next one changes it", async (ws) => {
  const vcf = new Vcf(ws).seed("a", { resource_name: "b", auto_rotate_days: 7 });
  vcf.synth((stack) => {
    new VcfAutoRotatePolicy(stack, "A", vcenter("a"));
    new VcfAutoRotatePolicy(stack, "B", { ...vcenter("b"), enabled: false });
  });
  vcf.service.fail({ op: "policy", target: "a", mode: "task-failed" });
  vcf.service.fail({ op: "policy", target: "b", mode: "task-failed" });
  expect(await ws.failedApply()).toContain("Stack/A: SDDC Manager has not changed the policy");
  expect(await ws.failedApply()).toContain("Stack/B: SDDC Manager has not changed the policy");
  await ws.converge();
  expect(["a", "b"].map((name) => vcf.held(name).auto_rotate_days)).toEqual([30, 0]);
});

scenario("a system without an address crashes the lookup, which a list and a resourceId avoid", async (ws) => {
  const vcf = new Vcf(ws).seed({ resource_name: "a", incomplete: true });
  vcf.synth((stack) => ROTATIONS.discovered(stack, "1"));
  expect(await ws.failedPlan()).toMatch(
    /Error: (Plugin did not respond|Request cancelled)\s+with data\.vcf_credentials/,
  );

  vcf.synth((stack) => {
    listed(stack, "1");
    new VcfAutoRotatePolicy(stack, "Policy", { ...vcenter("a"), resourceId: "a-id" });
  });
  await ws.converge();
  expect(vcf.newWrites()).toEqual(["rotate a", "policy a"]);
});
