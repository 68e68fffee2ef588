/** Several credentials in one Secret, on real PostgreSQL, kube-apiserver and moto. */
import * as fs from "fs";
import { Password } from "@cdktf/provider-random/lib/password";
import { DataResource, TerraformStack } from "cdktf";
import { reviewOf, row } from "./plan-review";
import {
  Credential,
  CredentialAssertions,
  CredentialGroup,
  DbEngine,
  Delivery,
  Duration,
  Moved,
  PasswordStore,
  RotatingDbUser,
  RotatingDbUserProps,
  Rotation,
  RotationStrategy,
  SecretValue,
  Workload,
} from "../../lib";
import { ALL_TOOLS, GRID_ONLY, postgres, remedies, scenario, Workspace } from "../lab";

const overlap = RotationStrategy.overlap({ grace: Duration.seconds(1) });

const secret = (ws: Workspace) => ws.kubernetes.secret(ws.id, "app");
const restarted = (ws: Workspace) => ws.kubernetes.podAnnotations(ws.id, "Deployment", "api");
const login = (keys: Record<string, string>, id: string) => ({
  username: keys[`${id}_username`],
  password: keys[`${id}_password`],
});

function user(ws: Workspace, stack: TerraformStack, id: string, props: Partial<RotatingDbUserProps>) {
  const credential = new RotatingDbUser(stack, id, { engine: DbEngine.postgreSql(), username: ws.id + id, ...props });
  return { credential, prefix: `${id}_` };
}

/** A user that is updated in place, one with overlap, and a token that each rotation replaces. */
function three(ws: Workspace, triggers: Record<string, string>, reversed = false) {
  ws.synth((stack) => {
    const resource = new Password(stack, "random", { length: 20 });
    const token = new Credential(stack, "token", {
      resource,
      rotation: new Rotation(stack, "rotation", { trigger: triggers.token }),
      replace: true,
      secrets: { value: SecretValue.fromToken(resource.result) },
    });
    const members = [
      user(ws, stack, "plain", { trigger: triggers.plain }),
      user(ws, stack, "overlap", { trigger: triggers.overlap, strategy: overlap }),
      { credential: token, keys: { TOKEN: "value" } },
    ];
    const group = new CredentialGroup(stack, "Group", { members: reversed ? members.reverse() : members });
    const templates = { both: "{{plain_password}} {{TOKEN}}" };
    const restart = [Workload.deployment("api")];
    group.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "app", templates, restart }));
    new DataResource(stack, "after", { dependsOn: [group] });
    CredentialAssertions.noFindings(stack);
  });
}

/** The keys that differ from `before`, once both logins are known to work. */
async function changedKeys(ws: Workspace, before: Record<string, string>): Promise<string[]> {
  const now = await secret(ws);
  expect(await Promise.all(["plain", "overlap"].map((id) => postgres.logsIn(login(now, id))))).toEqual([true, true]);
  expect(now.both).toBe(`${now.plain_password} ${now.TOKEN}`);
  return Object.keys(now).filter((key) => now[key] !== before[key]);
}

scenario(
  "each member rotates by itself or with the others, and the order of the list changes nothing",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    three(ws, {});
    expect(await ws.apply()).toMatch(
      /postgresql_role\.overlap\S+ Creation complete[^]*terraform_data\.after: Creating/,
    );
    three(ws, {}, true);
    await ws.requireEmptyPlan();

    const [first, pods] = [await secret(ws), await restarted(ws)];
    three(ws, { plain: "1" });
    const review = await reviewOf(ws);
    expect([review.exitCode, review.credentials.length]).toEqual([0, 1]);
    expect(row(review, "postgresql_role.plain")).toEqual([
      "rotated",
      "trigger changed",
      "follows kubernetes_annotations.Group_Secret_" + ws.id + "_app_RestartDeployment_api",
      `follows kubernetes_secret_v1.Group_Secret_${ws.id}_app`,
    ]);
    await ws.apply("saved.plan");
    expect(await changedKeys(ws, first)).toEqual(["both", "plain_password"]);
    expect(await restarted(ws)).not.toEqual(pods);

    const second = await secret(ws);
    three(ws, { plain: "2", overlap: "2", token: "2" });
    await ws.converge();
    expect(await changedKeys(ws, second)).toEqual([
      "TOKEN",
      "both",
      "overlap_password",
      "overlap_username",
      "plain_password",
    ]);
    expect(await postgres.logsIn(login(second, "overlap"))).toBe(false);
  },
  { ...ALL_TOOLS, always: ["opentofu"] },
);

scenario(
  "a member with overlap keeps its old login while the Secret or the restart fails",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    three(ws, {});
    await ws.apply();
    const failing = async (write: string) => {
      const old = login(await secret(ws), "overlap");
      ws.kubernetes.fail(new RegExp(`^PATCH .*/${write}/`));
      await ws.failedApply();
      return old;
    };
    for (const write of ["secrets", "deployments"]) {
      const before = await secret(ws);
      three(ws, { overlap: write });
      const old = await failing(write);
      expect(await postgres.logsIn(old)).toBe(true);

      const output = await ws.converge();
      expect(output).toMatch(/kubernetes_annotations\S+ Modifications complete[^]*time_sleep\S+ Creating/);
      expect(await changedKeys(ws, before)).toEqual(["overlap_password", "overlap_username"]);
      expect(await postgres.logsIn(old)).toBe(false);
    }

    // Without the wait for the group's resources, the grace period runs although the Secret was not written.
    three(ws, { overlap: "unwired" });
    ws.editConfig((body) => delete body("time_sleep", "overlap").depends_on);
    ws.kubernetes.fail(/^PATCH .*\/secrets\//);
    expect(await ws.failedApply()).toMatch(/time_sleep\S+ Creation complete/);
  },
  { ...ALL_TOOLS, always: ["terraform"] },
);

scenario(
  "a member with a password store mixes with others, and its password stays out of state",
  async (ws) => {
    const synth = (triggers: Record<string, string>) =>
      ws.synth((stack) => {
        const passwordStore = PasswordStore.secretsManager();
        const members = [
          user(ws, stack, "stored", { trigger: triggers.stored, passwordStore }),
          user(ws, stack, "overlap", { trigger: triggers.overlap, strategy: overlap }),
        ];
        const group = new CredentialGroup(stack, "Group", { members });
        group.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "app" }));
        group.deliverTo(Delivery.secretsManager({ name: ws.id }));
        CredentialAssertions.noFindings(stack);
      });
    const live = async () => {
      const keys = await secret(ws);
      expect(await ws.aws.secret(ws.id)).toEqual({ ...keys, stored_engine: "postgres", overlap_engine: "postgres" });
      const logins = ["stored", "overlap"].map((id) => login(keys, id));
      expect(await Promise.all(logins.map(postgres.logsIn))).toEqual([true, true]);
      expect(fs.readFileSync(ws.file("terraform.tfstate"), "utf8")).not.toContain(keys.stored_password);
      return logins;
    };
    synth({});
    await ws.apply();
    const first = await live();

    synth({ stored: "1" });
    expect((await reviewOf(ws)).exitCode).toBe(0);
    await ws.apply("saved.plan");
    const second = await live();
    expect([second[0].password === first[0].password, second[1]]).toEqual([false, first[1]]);

    synth({ stored: "1", overlap: "1" });
    const { exitCode, credentials } = await reviewOf(ws);
    expect([exitCode, credentials.flatMap((one) => one.consumers).filter((c) => c.status !== "follows")]).toEqual([
      0,
      [],
    ]);
    ws.kubernetes.fail(/^PATCH .*\/secrets\//);
    await ws.failedApply("saved.plan");
    const stop = await ws.failedApply();
    expect(await postgres.logsIn(second[1])).toBe(true);
    await ws.converge(...remedies(stop));
    expect([(await live())[0], await postgres.logsIn(second[1])]).toEqual([second[0], false]);
  },
  GRID_ONLY,
);

scenario(
  "a Secret moves to a group, two overlaps rotate at once, and one leaves while the other rotates",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    const delivery = () =>
      Delivery.kubernetesSecret({ namespace: ws.id, name: "app", restart: [Workload.deployment("api")] });
    const synth = (ids: string[], trigger = "") =>
      ws.synth((stack) => {
        const members = ids.map((id) => user(ws, stack, id, { strategy: overlap, trigger }));
        const copy = new CredentialGroup(stack, "Group", { members }).deliverTo(delivery());
        Moved.from(copy.node.scope!, `a/Secret_${ws.id}_app`);
      });
    const working = (keys: Record<string, string>) =>
      Promise.all(["a", "b"].map((id) => postgres.logsIn(login(keys, id))));
    ws.synth((stack) => user(ws, stack, "a", { strategy: overlap }).credential.deliverTo(delivery()));
    await ws.apply();
    const { password } = await secret(ws);

    synth(["a", "b"]);
    expect((await ws.plan()).filter((change) => /^(replace|delete) (?!terraform_data)/.test(change))).toEqual([]);
    await ws.apply("saved.plan");
    const first = await secret(ws);
    expect([first.a_password, await working(first)]).toEqual([password, [true, true]]);

    synth(["a", "b"], "1");
    await ws.apply();
    const second = await secret(ws);
    expect([await working(first), await working(second)]).toEqual([
      [false, false],
      [true, true],
    ]);

    synth(["a"], "2");
    await ws.converge();
    expect(await working(second)).toEqual([false, false]);
    expect(Object.keys(await secret(ws))).toEqual(["a_password", "a_username"]);
    expect(await postgres.logsIn(login(await secret(ws), "a"))).toBe(true);
  },
  { ...ALL_TOOLS, always: [] },
);
