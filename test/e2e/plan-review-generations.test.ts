/** The review of real plans with `keepPrevious`, `revoke` and `verifyLogin`. */
import { IamUser } from "@cdktf/provider-aws/lib/iam-user";
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformStack } from "cdktf";
import { reviewOf } from "./plan-review";
import {
  DbEngine,
  Delivery,
  Duration,
  ICredential,
  OvhProvider,
  PasswordStore,
  RotatingAccessKey,
  RotatingCredential,
  RotatingDbUser,
  RotatingDbUserProps,
  RotationProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
} from "../../lib";
import { GRID_ONLY, lab, remedies, scenario, Workspace } from "../lab";
import { LOOPBACK } from "../lab/servers";

const { days } = Duration;
const keep = RotationStrategy.keepPrevious({ duration: days(7) });
const staged = RotationStrategy.keepPrevious({ duration: days(7), activateAfter: days(2) });
const overlap = RotationStrategy.overlap({ grace: Duration.seconds(0) });

const ACTIVATED = "the next generation becomes the current one";
const ENDED = "an older generation, which is no longer kept";

/**
 * Reviews a plan. Each row is `construct action (causes) consumers`, where a Secret goes by its name, and has its
 * status unless it follows.
 */
async function review(ws: Workspace, expectedExitCode = 0, ...args: string[]): Promise<string[]> {
  const { credentials, exitCode, notes } = await reviewOf(ws, ...args);
  const rows = credentials.map(({ address, action, reasons, consumers }) => {
    const names = consumers.map(({ status, address: at }) =>
      `${status} ${/([a-z-]+)(_[\dA-F]{8})?$/.exec(at)?.[1]}`.replace("follows ", ""),
    );
    const causes = reasons.map(({ cause }) => cause).join(", ");
    return [/\.([a-z]+)/.exec(address)?.[1], action, `(${causes})`, ...names.sort()].join(" ");
  });

  expect({ rows, exitCode, notes }).toEqual({ rows, exitCode: expectedExitCode, notes: [] });
  return rows.sort();
}

function deliver(ws: Workspace, credential: ICredential, name = credential.node.id, keys?: Record<string, string>) {
  credential.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name, keys }));
  return credential;
}

function user(ws: Workspace, stack: TerraformStack, id: string, props: Partial<RotatingDbUserProps>) {
  const endpoint = { host: LOOPBACK, port: lab().postgres.port };
  const own = { engine: DbEngine.postgreSql(), username: `${ws.id}_${id}`, endpoint, verifyLogin: true };
  return deliver(ws, new RotatingDbUser(stack, id, { ...own, ...props }));
}

function token(stack: TerraformStack, props: RotationProps) {
  return new RotatingCredential(stack, "token", {
    ...props,
    factory: {
      create(scope) {
        const resource = new Password(scope, "Value", { length: 24 });
        return { resource, secrets: { value: SecretValue.fromToken(resource.result) } };
      },
    },
  });
}

const BOTH = { previous: "previous_password", next: "next_password" };

scenario("each step of a generation is one row, from the switch to keepPrevious on", async (ws) => {
  const edit = ({ switched = true, trigger = "", removed = false } = {}) =>
    ws.synth((stack) => {
      new OvhProvider(stack, "ovh", { version: "0.37.0" });
      const common = { schedule: new RotationSchedule(stack, "Schedule", { every: days(30) }), trigger };
      const engine = DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c", roles: ["read@shop"] });
      const strategy = switched ? keep : undefined;
      deliver(ws, new RotatingDbUser(stack, "mongo", { engine, username: "app", strategy, ...common }));
      if (!removed) {
        user(ws, stack, "plain", { strategy, ...common });
      }
      const app = user(ws, stack, "staged", { strategy: switched ? staged : overlap, ...common });
      if (switched) {
        deliver(ws, app, "both", BOTH);
      }
    });
  const rotated = (cause: string, staging = "both") => [
    `mongo rotated (${cause}) mongo`,
    `plain rotated (${cause}) plain`,
    `staged rotated (${cause}) ${staging}`,
  ];
  edit({ switched: false });
  await ws.apply();

  edit();
  expect(await review(ws, 0, ...remedies(await ws.failedPlan()))).toEqual(rotated("strategy changed", "both staged"));
  await ws.apply("saved.plan");
  ws.advance(3);
  expect(await review(ws)).toEqual([`staged rotated (${ACTIVATED}) both staged`]);
  await ws.apply("saved.plan");
  ws.advance(8);
  expect(await review(ws)).toEqual([
    `mongo retired (${ENDED})`,
    `plain retired (${ENDED})`,
    `staged retired (${ENDED}) both`,
  ]);
  await ws.apply("saved.plan");

  edit({ trigger: "2" });
  expect(await review(ws)).toEqual(rotated("trigger changed"));
  edit({ removed: true });
  // The shared role, the login and its password.
  const gone = "plain destroyed (removed from the configuration)";
  expect(await review(ws, 4)).toEqual([gone, gone, gone]);

  edit();
  ws.advance(31);
  expect(await review(ws)).toEqual(rotated("schedule due"));
  await ws.apply("saved.plan");
  // For a team that applies only when a rotation is due, one plan takes several steps.
  ws.advance(31);
  expect(await review(ws)).toEqual(
    [
      ...rotated("schedule due", "both staged"),
      `mongo retired (${ENDED})`,
      `plain retired (${ENDED})`,
      `staged rotated (${ACTIVATED}) both staged`,
    ].sort(),
  );
});

scenario("a revocation is a rotation with its own cause, and removing the prop is nothing", async (ws) => {
  const edit = ({ revoke = "", all = "", trigger = "" }) =>
    ws.synth((stack) => {
      const common = { schedule: new RotationSchedule(stack, "Schedule", { revoke: all }), revoke, trigger };
      Object.entries({ keep: staged, overlap, place: undefined }).forEach(([id, strategy]) =>
        user(ws, stack, id, { strategy, ...common }),
      );
    });
  const revoked = (causes = "revoked") => [
    "keep retired (revoked) keep",
    ...["keep", "overlap", "place"].map((id) => `${id} rotated (${causes}) ${id}`),
  ];
  edit({});
  await ws.apply();
  edit({ all: "1" });
  expect(await review(ws)).toEqual(revoked());
  edit({ revoke: "1" });
  expect(await review(ws)).toEqual(revoked());

  edit({ revoke: "1", all: "1" });
  await ws.apply();
  edit({ revoke: "1", all: "2" });
  expect(await review(ws)).toEqual(revoked());
  edit({ revoke: "2", all: "1", trigger: "2" });
  expect(await review(ws)).toEqual(revoked("revoked, trigger changed"));
  edit({});
  expect(await review(ws)).toEqual([]);
});

scenario(
  "a consumer that does not follow is in doubt at the rotation, and stale when its generation ends",
  async (ws) => {
    const edit = (trigger: string) =>
      ws.synth((stack) => {
        const credential = deliver(ws, token(stack, { strategy: keep, trigger }), "all", { all: "all_value" });
        new SecretV1(stack, "frozen", {
          metadata: { namespace: ws.id, name: "frozen" },
          data: { value: credential.field("value").unsafeUnwrap() },
          lifecycle: { ignoreChanges: ["data"] },
        });
      });
    edit("1");
    expect(await review(ws)).toEqual(["token created (new) all frozen"]);
    await ws.apply("saved.plan");
    edit("2");
    expect(await review(ws)).toEqual(["token rotated (trigger changed) all unknown frozen"]);
    await ws.apply("saved.plan");
    ws.advance(8);
    expect(await review(ws, 2)).toEqual([`token retired (${ENDED}) all stale frozen`]);
  },
);

scenario("a rotation that an earlier apply only started is still one, and so is leaving the strategy", async (ws) => {
  const edit = (props: RotationProps) => ws.synth((stack) => deliver(ws, token(stack, props)));
  edit({ strategy: keep });
  await ws.apply();
  edit({ strategy: keep, trigger: "2" });
  await ws.apply(`-target=${ws.addresses().find((address) => address.includes("_Started"))}`);
  expect(await review(ws)).toEqual(["token rotated (an unfinished rotation) token"]);
  await ws.apply("saved.plan");

  edit({ trigger: "2" });
  expect(await review(ws, 0, ...remedies(await ws.failedPlan()))).toEqual(["token rotated (strategy changed) token"]);
});

scenario(
  "each step is one row with a password store too, and for an access key",
  async (ws) => {
    const edit = (trigger: string) =>
      ws.synth((stack) => {
        const passwordStore = PasswordStore.secretsManager({ name: ws.id });
        deliver(ws, user(ws, stack, "stored", { strategy: staged, trigger, passwordStore }), "both", BOTH);
        const { name } = new IamUser(stack, "Ci", { name: ws.id });
        deliver(ws, new RotatingAccessKey(stack, "key", { username: name, strategy: keep, trigger }));
      });
    edit("1");
    await ws.apply();
    edit("2");
    expect(await review(ws)).toEqual(["key rotated (trigger changed) key", "stored rotated (trigger changed) both"]);
    await ws.apply("saved.plan");
    ws.advance(8);
    expect(await review(ws)).toEqual([`key retired (${ENDED})`, `stored rotated (${ACTIVATED}) both stored`]);
    await ws.apply("saved.plan");
    ws.advance(8);
    expect(await review(ws)).toEqual([`stored retired (${ENDED}) both`]);
  },
  GRID_ONLY,
);
