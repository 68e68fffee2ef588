/** Each strategy with no store, and the options of 1.1.0 whose behaviour is now the only one. */
import { Password } from "@cdktf/provider-random/lib/password";
import { working } from "./credentials";
import { added, Program, removed, schedule, strategies, variable } from "./program";
import { ALL_TOOLS, BOTH_TOOLS, GRID_ONLY, postgres } from "../../lab";
import type { Library } from "../releases";

const WAYS = ["plain", "overlap", "keep"];

const restarting = (lib: Library, namespace: string, name: string, more: object = {}) =>
  lib.Delivery.kubernetesSecret({ namespace, name, restart: [lib.Workload.deployment("api")], ...more });

export const strategiesOnPostgreSql: Program = {
  build(lib, stack, { id, trigger }) {
    const shared = schedule(lib, stack, trigger);
    // Its last value was empty, which 1.1.0 took for a revocation like any other.
    const revoke = variable(stack, "revoke", "").stringValue;
    const templates = { dsn: variable(stack, "template", "{{username}}:{{password}}").stringValue };
    for (const [way, strategy] of Object.entries(strategies(lib))) {
      const props = { engine: lib.DbEngine.postgreSql(), username: `${id}_${way}`, schedule: shared, strategy, revoke };
      new lib.RotatingDbUser(stack, way, props).deliverTo(restarting(lib, id, way, { templates }));
    }
  },
  run: {
    coverage: BOTH_TOOLS,
    due: ALL_TOOLS,
    prepare: (ws) => ws.kubernetes.createWorkload(ws.id, "Deployment", "api"),
    fail(ws) {
      ws.kubernetes.fail(/^PATCH \S*\/secrets\/(overlap|keep)\b/, 2);
      return postgres.denyAdmin(`${ws.id}_plain`);
    },
    live: async (ws) => working(await Promise.all(WAYS.map((way) => ws.kubernetes.secret(ws.id, way)))),
  },
};

export const options: Program = {
  build(lib, stack, { id, trigger }) {
    const shared = schedule(lib, stack, trigger);
    const { overlap } = lib.RotationStrategy;
    const strategy = overlap({ grace: lib.Duration.seconds(1), ...removed(lib, () => ({ skipFirstWait: true })) });
    const engine = lib.DbEngine.postgreSql(removed(lib, () => ({ revokeBeforeDrop: true })));
    new lib.RotatingDbUser(stack, "User", { engine, username: id, schedule: shared, strategy }).deliverTo(
      restarting(
        lib,
        id,
        "user",
        removed(lib, () => ({ restartOnAnyChange: true })),
      ),
    );

    const rotation = new lib.Rotation(stack, "Rotation", { schedule: shared, strategy });
    const resource = new Password(stack, "Password", { length: 20 });
    new lib.Credential(stack, "Own", {
      resource,
      rotation,
      replace: true,
      secrets: { password: lib.SecretValue.fromToken(resource.result) },
      ...removed(lib, () => ({ identity: resource.bcryptHash, identityScope: lib.IdentityScope.CREDENTIAL })),
      ...added(lib, { resourceId: resource.bcryptHash }),
    }).deliverTo(restarting(lib, id, "own"));

    const create = (scope: never) => {
      const made = new Password(scope, "Token", { length: 20 });
      return { resource: made, secrets: { password: lib.SecretValue.fromToken(made.result) } };
    };
    const wrapped = { schedule: shared, strategy: strategies(lib).keep, factory: { create } };
    new lib.RotatingCredential(stack, "Wrapped", wrapped).deliverTo(restarting(lib, id, "wrapped"));
  },
  run: {
    due: GRID_ONLY,
    prepare: (ws) => ws.kubernetes.createWorkload(ws.id, "Deployment", "api"),
    async live(ws) {
      const [user, ...others] = await Promise.all(
        ["user", "own", "wrapped"].map((name) => ws.kubernetes.secret(ws.id, name)),
      );
      return [...(await working([user])), ...others.map(({ password }) => password)];
    },
  },
};

export const awsOptions: Program = {
  build(lib, stack, { id, trigger }) {
    const secret = new lib.RotatingSecret(stack, "Token", {
      trigger,
      passwordStore: lib.PasswordStore.secretsManager({ name: id }),
    });
    secret.deliverTo(
      lib.Delivery.ssmParameter({
        name: `${id}-a`,
        description: "A",
        ...removed(lib, () => ({ rewriteOnEdit: true })),
      }),
    );
    secret.deliverTo(lib.Delivery.ssmParameter({ name: `${id}-b`, tier: "Standard" }));
  },
  run: {
    coverage: GRID_ONLY,
    async live(ws) {
      const { password } = await ws.aws.secret(ws.id);
      for (const name of ["a", "b"]) {
        expect(JSON.parse(await ws.aws.parameter(`${ws.id}-${name}`))).toEqual({ value: password });
      }
      return [password];
    },
  },
};
