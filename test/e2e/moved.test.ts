/** Renaming and moving constructs plans only moves: on the real providers, and for the vendors on the stand-in. */
import * as fs from "fs";
import { IamRole } from "@cdktf/provider-aws/lib/iam-role";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformHclModule, TerraformIterator, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { reviewOf, row } from "./plan-review";
import * as lib from "../../lib";
import { DbEngine, Delivery, Moved, PasswordStore, RotatingDbUser, RotationSchedule, Workload } from "../../lib";
import { ALL_TOOLS, ONCE_IN_GRID, Coverage, GRID_ONLY, ORDINARY, postgres, scenario, Workspace } from "../lab";
import { Vault } from "../lab/vault";
import { buildMoved } from "../releases/moved";
import { PROGRAMS } from "../releases/programs";

/** Saves a plan, and requires that it moves something and does nothing else. */
async function planOnlyMoves(ws: Workspace): Promise<string[]> {
  const changes = await ws.plan();
  expect(changes.filter((change) => !change.startsWith("move "))).toEqual([]);
  expect(changes).not.toEqual([]);
  return changes;
}

const MOVED: Record<string, Coverage> = {
  ...Object.fromEntries(
    [
      "postgresql-on-aws",
      "postgresql-adopted",
      "managed-master",
      "ovh",
      "ibm",
      "intersight",
      "guards",
      "strategies",
    ].map((name) => [name, ONCE_IN_GRID]),
  ),
  postgresql: { ...ALL_TOOLS, always: ["opentofu"] },
  vcf: ORDINARY,
};

const vault = Vault.forThisFile();

/** Moves are one mechanism, so only these programs run. A unit test holds the moved blocks of all. */
for (const [name, coverage] of Object.entries(MOVED)) {
  const program = PROGRAMS[name];
  const { prepare, live } = program.run!;
  scenario(
    `${name}: a move plans only moves, and a rotation together with another move is good`,
    async (ws) => {
      const site = { id: ws.id, trigger: "1", ws };
      await prepare?.(ws, lib, vault);
      ws.synth((stack) => program.build(lib, stack, site));
      await ws.apply();
      const before = await live(ws, vault);

      ws.synth((stack) => buildMoved(program, stack, site, ["Team", "Shop"]));
      await planOnlyMoves(ws);
      await ws.apply("saved.plan");
      expect(await live(ws, vault)).toEqual(before);

      ws.synth((stack) => buildMoved(program, stack, { ...site, trigger: "2" }, ["Team", "Shop", "Store"]));
      await ws.converge();
      expect((await live(ws, vault)).filter((credential) => before.includes(credential))).toEqual([]);
    },
    coverage,
  );
}

scenario("a rename fails without Moved, and with it the review finds no change", async (ws) => {
  await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
  // Too long for the key of an annotation, which is then a digest of the Secret's address.
  const name = "db".repeat(40);
  const synth = (id: string, oldId?: string) =>
    ws.synth((stack) => {
      const schedule = new RotationSchedule(stack, `${id}Schedule`);
      const user = new RotatingDbUser(stack, id, { engine: DbEngine.postgreSql(), username: ws.id, schedule });
      user.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name, restart: [Workload.deployment("api")] }));
      if (oldId) {
        Moved.from(user, oldId);
        Moved.from(schedule, `${oldId}Schedule`);
      }
    });
  const seen = () =>
    Promise.all([ws.kubernetes.secret(ws.id, name), ws.kubernetes.podAnnotations(ws.id, "Deployment", "api")]);
  synth("Old");
  await ws.apply();
  const before = await seen();

  synth("New", "Old");
  expect(await reviewOf(ws)).toMatchObject({ credentials: [], exitCode: 0 });
  await ws.converge();
  expect(await seen()).toEqual(before);

  synth("Newer");
  const review = await reviewOf(ws);
  expect(review.credentials.map(({ action }) => action)).toContain("destroyed");
  expect(review.exitCode).toBe(4);
  await ws.tryApply();
  expect(await postgres.logsIn(before[0])).toBe(false);
});

scenario(
  "state of each earlier layout opens, with modules, for_each and an adopted address",
  async (ws) => {
    fs.mkdirSync(ws.file("module"));
    fs.writeFileSync(ws.file("module/main.tf"), 'resource "terraform_data" "inner" {}\n');
    const layout = (stack: TerraformStack, parentId: string, childId: string) => {
      const parent = new Construct(stack, parentId);
      const child = new Construct(parent, childId);
      new TerraformHclModule(child, "Module", { source: "./module", skipAssetCreationFromLocalModules: true });
      new Password(child, "Each", { length: 8, forEach: TerraformIterator.fromList(["a", "b"]) });
      new Password(child, "Counted", { length: 8, count: 2 });
      const resource = new Password(child, "Adopted", { length: 8 });
      lib.Adopt.resource(child, resource, { address: "random_password.raw" });
      new RotationSchedule(stack, "Schedule").replaceOnRotation(resource);
      return { parent, child };
    };
    const latest = () =>
      ws.synth((stack) => {
        const { parent, child } = layout(stack, "New", "C");
        Moved.from(child, "Old/A");
        Moved.from(parent, "Old");
        Moved.from(child, "New/B");
      });

    ws.synth((stack) => new Password(stack, "raw", { length: 8 }));
    await ws.apply();
    latest();
    expect((await ws.plan()).filter((change) => !change.startsWith("create "))).toEqual([
      expect.stringMatching(/^move random_password\.New_C_Adopted_/),
    ]);

    for (const [parent, child] of [
      ["Old", "A"],
      ["Old", "B"],
      ["New", "B"],
    ]) {
      fs.rmSync(ws.file("terraform.tfstate"));
      ws.synth((stack) => layout(stack, parent, child));
      await ws.apply();
      latest();
      expect(await planOnlyMoves(ws)).toHaveLength(9);
    }
    await ws.converge();
  },
  { ...ALL_TOOLS, always: ["terraform", "terraform-1.5"] },
);

scenario(
  "a password store and the grants of a role follow both the credential and the role",
  async (ws) => {
    const synth = (moved: boolean, trigger = "") =>
      ws.synth((stack) => {
        const scope = moved ? new Construct(stack, "Shop") : stack;
        const role = new IamRole(scope, "Role", { name: ws.id, assumeRolePolicy: "{}" });
        const passwordStore = PasswordStore.secretsManager();
        const props = { engine: DbEngine.postgreSql(), username: ws.id, trigger, passwordStore };
        const user = new RotatingDbUser(scope, "App", props);
        const copy = Delivery.secretsManager({ name: ws.id });
        user.deliverTo(copy);
        copy.grantRead(role);
        passwordStore.grantRead({ name: role.name });
        (moved ? [role, user] : []).forEach((construct) => Moved.from(construct, construct.node.id));
      });
    synth(false);
    await ws.apply();
    const before = await ws.aws.secret(ws.id);

    synth(true);
    expect((await planOnlyMoves(ws)).filter((change) => change.includes("aws_iam_role_policy"))).toHaveLength(2);

    synth(true, "2");
    await ws.converge();
    expect(await Promise.all([before, await ws.aws.secret(ws.id)].map(postgres.logsIn))).toEqual([false, true]);
    expect(await ws.aws.roleStatements(ws.id)).toHaveLength(2);
  },
  GRID_ONLY,
);

scenario(
  "the review sees a rotation beside a move, and removing the calls costs only what the docs say",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    ws.standIn("vcf").edit((service) => (service.accounts = [{ resource_name: "vc" }]));
    const synth = (id: string, trigger: string, oldId = id) =>
      ws.synth((stack) => {
        new lib.VcfProvider(stack, "vcf");
        const scope = new Construct(stack, id);
        const account = { resourceType: "VCENTER", resourceName: "vc", username: "root" };
        new lib.VcfAutoRotatePolicy(scope, "Policy", { ...account, every: lib.Duration.days(10) });
        new RotatingDbUser(scope, "App", { engine: DbEngine.postgreSql(), username: ws.id, trigger }).deliverTo(
          Delivery.kubernetesSecret({ namespace: ws.id, name: "db".repeat(40), restart: [Workload.deployment("api")] }),
        );
        Moved.fromId(scope, oldId);
      });
    synth("Old", "1");
    await ws.apply();

    synth("New", "2", "Old");
    const review = await reviewOf(ws);
    expect([review.exitCode, ...row(review, "postgresql_role").map((line) => line.split(".")[0])]).toEqual([
      0,
      "rotated",
      "trigger changed",
      "follows kubernetes_annotations",
      "follows kubernetes_secret_v1",
    ]);
    await ws.apply("saved.plan");

    synth("New", "2");
    expect((await ws.plan()).map((change) => change.split(".")[0]).sort()).toEqual([
      "replace terraform_data",
      "update kubernetes_annotations",
    ]);
    await ws.converge();
  },
  GRID_ONLY,
);
