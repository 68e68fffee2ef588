/** `VcfDiscoveredRotation`, on the stand-in provider. */
import { TerraformOutput } from "cdktf";
import { expose, Held, NEW, OLD, rotated, vcenter, Vcf } from "./vcf-lab";
import { Duration, Resources, RotationSchedule, VcfDiscoveredRotation, VcfRotation } from "../../lib";
import { ALL_TOOLS, scenario, Workspace } from "../lab";

function discover(vcf: Vcf, props: object = {}): VcfDiscoveredRotation {
  return vcf.synth((stack) => {
    const built = new VcfDiscoveredRotation(stack, "All", { resourceType: "vcenter", maxAccounts: 6, ...props });
    expose(stack, built);
    return built;
  });
}

function expectLive(ws: Workspace, vcf: Vcf, ...names: string[]): void {
  const passwords = names.map((name) => [`${name}/SSH/root`, vcf.held(name).password]);
  expect(JSON.parse(ws.output("fields").passwords)).toEqual(Object.fromEntries(passwords));
}

scenario(
  "all accounts of a type rotate in turn on the schedule, but for those filtered out or named elsewhere",
  async (ws) => {
    const vcf = new Vcf(ws, OLD).seed(
      "b",
      "a",
      "named",
      { resource_name: "host", resource_type: "ESXI" },
      { resource_name: "service", account_type: "SERVICE" },
      { resource_name: "a", user_name: "other" },
    );
    vcf.synth((stack) => {
      const schedule = new RotationSchedule(stack, "Quarterly", { every: Duration.days(90) });
      const filters = { resourceType: "VCENTER", accountType: "user", username: "root" };
      const all = new VcfDiscoveredRotation(stack, "All", { ...filters, schedule });
      new VcfRotation(stack, "Named", { verifyRotation: false, accounts: [vcenter("named")], schedule });
      expose(stack, all);
      new TerraformOutput(stack, "b", { value: all.passwordOf("b", "root").unsafeUnwrap(), sensitive: true });
    });
    await ws.apply();
    expect(vcf.newWrites()).toEqual(rotated("a", "b", "named"));

    ws.age(91);
    await ws.plan();
    await ws.converge("saved.plan");
    expect(vcf.newWrites()).toEqual(rotated("a", "b", "named"));
    expectLive(ws, vcf, "a", "b");
    expect(ws.output("b")).toBe(vcf.held("b").password);

    await ws.destroy();
    expect(vcf.newWrites()).toEqual([]);
  },
  ALL_TOOLS,
);

scenario("accounts that come, go or change outside leave the others alone", async (ws) => {
  const vcf = new Vcf(ws, NEW).seed("m", "n");
  discover(vcf, { domainName: "misspelt" });
  expect(await ws.failedPlan()).toContain("no account matches");
  discover(vcf, { maxAccounts: 3 });
  await ws.apply();
  expect(vcf.newWrites()).toEqual(rotated("m", "n"));

  vcf.seed({ resource_name: "b", creation_time: "2024-01-01T00:00:00Z" });
  await ws.apply();
  expect(vcf.newWrites()).toEqual(rotated("b"));

  vcf.seed({ resource_name: "a", creation_time: "2025-01-01T00:00:00Z" });
  vcf.service.edit((service) => (service.accounts = service.accounts.filter((a: Held) => a.resource_name !== "m")));
  expect(await ws.failedPlan()).toContain("maxAccounts: there are more than 3");
  discover(vcf);
  await ws.apply();
  expect(vcf.newWrites()).toEqual(rotated("a"));

  const version = ws.output("version");
  vcf.changeOutside("n", { password: "rotated by SDDC Manager" });
  await ws.converge();
  expect(vcf.newWrites()).toEqual([]);
  expectLive(ws, vcf, "a", "b", "n");
  expect(ws.output("version")).not.toBe(version);
});

scenario("a failure halfway and -target are caught up, and rotate no account twice", async (ws) => {
  const vcf = new Vcf(ws).seed("a", "b", "c");
  const catchUp = async () => {
    await ws.apply();
    expect(vcf.newWrites()).toEqual(rotated("a", "b", "c"));
    expectLive(ws, vcf, "a", "b", "c");
  };
  discover(vcf);
  await catchUp();

  discover(vcf, { trigger: "failure" });
  vcf.service.fail({ op: "rotate", target: "b" });
  expect((await ws.failedApply()).match(/Error: .*/g)).toEqual([expect.stringContaining("staged fault")]);
  await ws.apply("-refresh-only");
  await catchUp();

  await ws.apply(`-target=${Resources.address(discover(vcf, { trigger: "roster" }).resource)}`);
  await catchUp();

  await ws.apply(`-target=${Resources.address(discover(vcf, { trigger: "slot" }).resources[0])}`);
  await catchUp();
  await ws.requireEmptyPlan();
});
