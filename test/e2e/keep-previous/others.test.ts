/** `keepPrevious` on OVH's MongoDB, on the stand-in, and on a user's own resources. */
import { Role } from "@cdktf/provider-postgresql/lib/role";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { keep, working } from "./site";
import {
  CredentialGroup,
  DbEngine,
  Delivery,
  Duration,
  ICredential,
  ICredentialFactory,
  Moved,
  OvhProvider,
  RawResource,
  RotatingCredential,
  RotatingDbUser,
  RotatingSecret,
  RotationProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
} from "../../../lib";
import { BOTH_TOOLS, postgres, scenario, Workspace } from "../../lab";

function expose(stack: TerraformStack, credential: ICredential) {
  const value = {
    username: credential.field("username").unsafeUnwrap(),
    password: credential.field("password").unsafeUnwrap(),
  };
  new TerraformOutput(stack, credential.node.id.toLowerCase(), { value, sensitive: true });
}

const overlap = RotationStrategy.overlap({ grace: Duration.seconds(0) });

scenario("MongoDB users keep their passwords through a switch, and all live ones get new roles", async (ws) => {
  const users = (props: RotationProps, roles = ["read@shop"]) => {
    ws.synth((stack) => {
      new OvhProvider(stack, "ovh", { version: "2.19.0" });
      for (const [id, strategy] of Object.entries({ Plain: undefined, Overlapping: overlap })) {
        const engine = DbEngine.ovhMongoDb({ serviceName: "p", clusterId: id, roles });
        expose(stack, new RotatingDbUser(stack, id, { engine, username: "app", strategy, ...props }));
      }
    });
    return ws;
  };
  const live = (): { password: string; roles: string[] }[] => ws.standIn("ovh").read().users;
  const held = () => ["plain", "overlapping"].map((name) => ws.output(name).password);
  const passwords = () =>
    live()
      .map(({ password }) => password)
      .sort();

  await users({}).apply();
  const before = held();
  await users({ strategy: keep(7) }).converge();
  const after = held();
  expect(passwords()).toEqual([...before, ...after].sort());

  await users({ strategy: keep(7) }, ["readWrite@shop"]).converge();
  expect(passwords()).toEqual([...before, ...after].sort());
  expect(live().map(({ roles }) => roles.join())).toEqual(Array(4).fill("readWrite@shop"));
  ws.advance(8);
  await ws.converge();
  expect([passwords(), held()]).toEqual([[...after].sort(), after]);
});

/** A login and its password, as two raw resources. */
const loginOf = (ws: Workspace): ICredentialFactory => ({
  create(scope, rotation) {
    const password = new Password(scope, "Password", {
      length: 20,
      special: false,
      keepers: { version: rotation.version },
    });
    const role = new Role(scope, "Role", {
      name: rotation.generationName(ws.id, 63),
      login: true,
      password: password.result,
    });
    return {
      resource: role,
      attributes: { username: role.name },
      secrets: { password: SecretValue.fromToken(role.password) },
    };
  },
});

scenario("a factory's resources exist once for each generation", async (ws) => {
  const step = async (props: RotationProps) => {
    ws.synth((stack) => expose(stack, new RotatingCredential(stack, "Own", { factory: loginOf(ws), ...props })));
    await ws.converge();
    return ws.output("own");
  };
  const a = await step({});
  const b = await step({ strategy: overlap });
  expect(await working(a, b)).toEqual([false, true]);
  const c = await step({ strategy: keep(7) });
  expect(await working(b, c)).toEqual([true, true]);
  ws.advance(8);
  const d = await step({ strategy: keep(7), trigger: "2" });
  expect(await working(b, c, d)).toEqual([false, true, true]);
  expect(new Set([a, b, c, d].map(({ password }) => password)).size).toBe(4);
  await ws.destroy();
  expect(await postgres.roles(ws.id)).toEqual([]);
});

scenario("a group's member is moved while its previous login lives, and is then revoked", async (ws) => {
  const site = (parent: string | undefined, props: RotationProps) => {
    ws.synth((stack) => {
      const scope = parent ? new Construct(stack, parent) : stack;
      const engine = DbEngine.postgreSql();
      const user = new RotatingDbUser(scope, "App", { engine, username: ws.id, strategy: keep(7), ...props });
      if (parent) {
        Moved.from(user, "App");
      }
      const keys = { username: "username", password: "password", old: "previous_password" };
      const group = new CredentialGroup(stack, "All", { members: [{ credential: user, keys }] });
      group.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "all" }));
    });
    return ws;
  };
  const held = () => ws.kubernetes.secret(ws.id, "all");
  await site(undefined, {}).apply();
  const a = await held();
  await site(undefined, { trigger: "2" }).apply();
  const b = await held();
  expect(b.old).toBe(a.password);

  const changes = await site("Shop", { trigger: "2" }).plan();
  expect([...new Set(changes.map((change) => change.split(" ")[0]))]).toEqual(["move"]);
  await ws.apply("saved.plan");
  await site("Shop", { trigger: "2", revoke: "leak" }).converge();
  expect(await working(a, b, await held())).toEqual([false, false, true]);
});

scenario(
  "-target can leave out a consumer that has create_before_destroy",
  async (ws) => {
    const synth = (trigger: string) =>
      ws.synth((stack) => {
        const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(30), trigger });
        const secret = new RotatingSecret(stack, "Token", { schedule, strategy: keep(1) });
        const body = { triggers_replace: secret.value.unsafeUnwrap() };
        const consumer = new RawResource(stack, "Consumer", { type: "terraform_data", body });
        consumer.lifecycle = { createBeforeDestroy: true };
        const value = [secret.value.unsafeUnwrap(), consumer.getStringAttribute("triggers_replace")];
        new TerraformOutput(stack, "values", { value, sensitive: true });
        return `-target=random_password.${secret.resource.friendlyUniqueId}`;
      });
    for (const trigger of ["1", "2"]) {
      synth(trigger);
      await ws.apply();
      ws.advance(2);
    }
    const [before] = ws.output("values");

    // The third rotation removes the first generation.
    const target = synth("3");
    const config = ws.config();
    const blocks = Object.values<object>(config.resource).flatMap((named) => Object.values(named));
    blocks.filter((block) => block.for_each).forEach((block) => delete block.lifecycle.create_before_destroy);
    ws.configure(config);
    expect(await ws.failedApply(target)).toContain("Error: Cycle");

    await ws.apply(synth("3"));
    await ws.converge();
    const [live, held] = ws.output("values");
    expect([held, live === before]).toEqual([live, false]);
  },
  BOTH_TOOLS,
);
