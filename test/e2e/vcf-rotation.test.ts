/** https://github.com/vmware/terraform-provider-vcf/issues/226 and `VcfRotation`, on the stand-in provider. */
import { StaticResource } from "@cdktf/provider-time/lib/static-resource";
import { TerraformResource, TerraformVariable } from "cdktf";
import { expose, NEW, OLD, rotated, vcenter, Vcf } from "./vcf-lab";
import { Delivery, Duration, Marker, Resources, RotationSchedule, VcfRotation, VcfRotationAccount } from "../../lib";
import { ALL_TOOLS, control, remedies, scenario, Workspace } from "../lab";
import { VerbatimResource } from "../verbatim";

const keyed = (...names: string[]): VcfRotationAccount[] => names.map((key) => ({ ...vcenter(key), key }));

const rawBody = (name: string, user = "root") => ({
  resource_type: "VCENTER",
  resource_name: name,
  credentials: [{ credential_type: "SSH", user_name: user }],
});

function rotation(vcf: Vcf, accounts: VcfRotationAccount[], trigger?: string): VcfRotation {
  return vcf.synth((stack) => {
    const built = new VcfRotation(stack, "Rotation", { verifyRotation: false, accounts, trigger });
    expose(stack, built);
    return built;
  });
}

function expectLive(ws: Workspace, vcf: Vcf, ...names: string[]): void {
  expect(ws.output("fields")).toEqual(Object.fromEntries(names.map((name) => [name, vcf.held(name).password])));
}

control("neither once_only nor time_static rotates again, and an edit or a second resource fails", async (ws) => {
  const vcf = new Vcf(ws, OLD).seed("a", { resource_name: "a", user_name: "admin" }, "b", "c");
  const raw = (user: string, ...others: string[]) =>
    vcf.synth((stack) => {
      const resource = new VerbatimResource(stack, "a", "vcf_credentials_rotate", {
        ...rawBody("a", user),
        once_only: false,
      });
      Resources.amend(resource, { replaceTriggeredBy: [new StaticResource(stack, "clock")] });
      others.forEach((name) => new VerbatimResource(stack, name, "vcf_credentials_rotate", rawBody(name)));
    });
  raw("root");
  await ws.apply();
  ws.age(91);
  await ws.requireEmptyPlan();
  expect(vcf.newWrites()).toEqual(rotated("a"));

  vcf.service.edit((service) => (service.hold_ms = 700));
  raw("admin", "b", "c");
  const output = await ws.failedApply();
  expect(output).toContain("doesn't support update");
  expect(output).toContain("another password operation is in progress");
});

scenario("the schedule, and a rotation outside Terraform, reach a Kubernetes Secret in one apply", async (ws) => {
  const vcf = new Vcf(ws, OLD).seed("a", "b");
  vcf.synth((stack) => {
    const schedule = new RotationSchedule(stack, "Quarterly", { every: Duration.days(90) });
    const built = new VcfRotation(stack, "Rotation", {
      verifyRotation: false,
      accounts: [vcenter("a"), vcenter("b")],
      schedule,
    });
    built.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "all" }));
    built.account("b_SSH_root").deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "b" }));
    expose(stack, built);
  });
  const versions = new Set<string>();
  const expectDelivered = async (writes: string[]) => {
    const [a, b] = [vcf.held("a").password, vcf.held("b").password];
    expect(await ws.kubernetes.secret(ws.id, "all")).toEqual({ a_SSH_root: a, b_SSH_root: b });
    expect(await ws.kubernetes.secret(ws.id, "b")).toEqual({ host: "b", username: "root", password: b });
    expect(vcf.newWrites()).toEqual(writes);
    versions.add(ws.output("version"));
  };
  await ws.apply();
  await expectDelivered(rotated("a", "b"));

  ws.age(91);
  await ws.apply();
  await expectDelivered(rotated("a", "b"));

  vcf.changeOutside("b", { password: "rotated by SDDC Manager" });
  await ws.converge();
  await expectDelivered([]);
  expect(versions.size).toBe(3);
});

scenario(
  "a change to the list rotates only the accounts that it adds or edits",
  async (ws) => {
    const vcf = new Vcf(ws, NEW).seed("a", "b", "c", "d");
    rotation(vcf, keyed("d", "b", "c"));
    await ws.converge();
    expect(vcf.newWrites()).toEqual(rotated("b", "c", "d"));

    rotation(vcf, [{ ...keyed("c")[0], resourceType: "vCenter", credentialType: "ssh" }, ...keyed("d", "b")]);
    await ws.requireEmptyPlan();

    // Only an account that stays as it is stands between the two writes.
    rotation(vcf, [...keyed("c", "a"), { ...keyed("d")[0], trigger: "leak" }]);
    await ws.converge();
    expect(vcf.newWrites()).toEqual(rotated("a", "d"));
    expectLive(ws, vcf, "a", "c", "d");

    await ws.destroy();
    expect(vcf.newWrites()).toEqual([]);
  },
  ALL_TOOLS,
);

scenario("a failure halfway and -target are caught up or reported, and rotate no account twice", async (ws) => {
  const vcf = new Vcf(ws).seed("a", "b", "c");
  const accounts = keyed("a", "b", "c");
  const expectOneRound = () => {
    expect(vcf.newWrites()).toEqual(rotated("a", "b", "c"));
    expectLive(ws, vcf, "a", "b", "c");
  };
  rotation(vcf, accounts);
  await ws.apply();
  expectOneRound();

  rotation(vcf, accounts, "failure");
  vcf.service.fail({ op: "rotate", target: "b" });
  expect((await ws.failedApply()).match(/Error: .*/g)).toEqual([expect.stringContaining("staged fault")]);
  await ws.apply();
  expectOneRound();

  await ws.apply(`-target=${Resources.address(rotation(vcf, accounts, "target").account("a").resource)}`);
  await ws.apply();
  expectOneRound();

  const replace = rotation(vcf, accounts, "lost").account("b").node.findChild("Replace");
  await ws.apply(`-target=${Resources.address(replace.node.findChild("Change") as TerraformResource)}`);
  await ws.converge(...remedies(await ws.failedPlan()));
  expectOneRound();
});

scenario("under a consumer's create_before_destroy, a failure halfway is reported", async (ws) => {
  const vcf = new Vcf(ws).seed("a", "b", "c");
  const consumed = (trigger: string) =>
    vcf.synth((stack) => {
      const built = new VcfRotation(stack, "Rotation", {
        verifyRotation: false,
        accounts: keyed("a", "b", "c"),
        trigger,
      });
      Resources.amend(new Marker(stack, "Consumer", { triggers: { version: built.version } }), {
        createBeforeDestroy: true,
      });
    });
  consumed("1");
  await ws.apply();
  vcf.newWrites();
  consumed("2");
  vcf.service.fail({ op: "rotate", target: "b" });
  await ws.failedApply();
  await ws.converge(...remedies(await ws.failedPlan()));
  expect(vcf.newWrites()).toEqual(rotated("a", "b", "c"));
});

scenario("adoption keeps the password, and an account named by variables can be edited", async (ws) => {
  const user = 'ad"min${x}';
  const vcf = new Vcf(ws, OLD).seed(
    "a",
    "b",
    ...["a", "b"].map((resource_name) => ({ resource_name, user_name: user })),
  );
  vcf.synth((stack) => {
    const a = new VerbatimResource(stack, "a", "vcf_credentials_rotate", rawBody("a"));
    new VerbatimResource(stack, "b", "vcf_credentials_rotate", rawBody("b"), { dependsOn: [a] });
  });
  await ws.apply();
  vcf.newWrites();

  vcf.synth((stack) => {
    const username = new TerraformVariable(stack, "user", { type: "string" }).stringValue;
    const credentialType = new TerraformVariable(stack, "type", { default: "ssh" }).stringValue;
    const accounts = [
      { ...vcenter("a"), key: "a", username, credentialType, adopt: { address: "vcf_credentials_rotate.a" } },
      { ...vcenter("b"), key: "b", username: user, adopt: { address: "vcf_credentials_rotate.b" } },
    ];
    expose(stack, new VcfRotation(stack, "Rotation", { verifyRotation: false, accounts }));
  });
  ws.env.TF_VAR_user = "root";
  // The resource that b adopts rotated another user.
  await ws.apply(...remedies(await ws.failedPlan()));
  expect(vcf.newWrites()).toEqual(rotated("b"));
  expect(ws.output("fields")).toEqual({ a: vcf.held("a").password, b: vcf.held("b", user).password });

  ws.env.TF_VAR_user = user;
  await ws.converge();
  expect(vcf.newWrites()).toEqual(rotated("a"));
  expect(ws.output("fields").a).toBe(vcf.held("a", user).password);
});

scenario("an edge goes by the name that the release knows, and the other stops before any write", async (ws) => {
  const vcf = new Vcf(ws, OLD).seed({ resource_name: "edge", resource_type: "NSX_EDGE" });
  rotation(vcf, [{ ...keyed("edge")[0], resourceType: "NSXT_EDGE" }]);
  expect(await ws.failedApply()).toContain("NSX_EDGE");
  rotation(vcf, [{ ...keyed("edge")[0], resourceType: "nsx_edge" }]);
  await ws.apply();
  expect(vcf.newWrites()).toEqual(rotated("edge"));
});

scenario("constructs take turns, also when they swap places in the program or depend on each other", async (ws) => {
  const vcf = new Vcf(ws).seed("a", "b", "c");
  for (const names of [
    ["c", "b"],
    ["b", "c"],
  ]) {
    vcf.synth((stack) => {
      const create = (name: string, trigger: string) =>
        new VcfRotation(stack, name, { verifyRotation: false, accounts: keyed(name), trigger });
      const built = names.map((name) => create(name, names.join()));
      create("a", built[names.indexOf("c")].version);
    });
    await ws.apply();
    expect(vcf.newWrites()).toEqual(rotated("c", "a", "b"));
  }
});
