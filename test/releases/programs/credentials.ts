/** PostgreSQL users and access keys, with each strategy, store, delivery and way of adopting. */
import { IamAccessKey } from "@cdktf/provider-aws/lib/iam-access-key";
import { SecretsmanagerSecret } from "@cdktf/provider-aws/lib/secretsmanager-secret";
import { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter";
import { DeploymentV1 } from "@cdktf/provider-kubernetes/lib/deployment-v1";
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { Role } from "@cdktf/provider-postgresql/lib/role";
import { added, KEY, overlap, Program, schedule, variable } from "./program";
import { ALL_TOOLS, GRID_ONLY, ORDINARY, postgres } from "../../lab";

export const working = (logins: postgres.Login[]) =>
  Promise.all(
    logins.map(async (login) => {
      expect([login.username, await postgres.logsIn(login)]).toEqual([login.username, true]);
      return login.password!;
    }),
  );

const WAYS = ["plain", "overlap", "store", "overlap-store"];

export const postgreSqlOnAws: Program = {
  build(lib, stack, { id, trigger }) {
    const shared = schedule(lib, stack, trigger);
    for (const way of WAYS) {
      const name = `${id}-${way}`;
      const kmsKey = way.includes("overlap") ? undefined : KEY;
      const passwordStore = way.includes("store")
        ? lib.PasswordStore.secretsManager(kmsKey ? { name: `${name}-record`, kmsKey } : {})
        : undefined;
      const user = new lib.RotatingDbUser(stack, way, {
        engine: lib.DbEngine.postgreSql(),
        username: name,
        schedule: shared,
        strategy: way.includes("overlap") ? overlap(lib) : undefined,
        endpoint: { host: "db.internal" },
        passwordStore,
        // A store cannot keep the password of the user that it adopts.
        adopt: way === "store" ? { importId: name, ...added(lib, { rotate: true }) } : undefined,
      });
      const described = { name, kmsKey, description: "A copy", tags: { team: "shop" } };
      const copies = [lib.Delivery.secretsManager(described), lib.Delivery.ssmParameter(described)];
      copies.forEach((copy) => user.deliverTo(copy));
      [...copies, ...(passwordStore && kmsKey ? [passwordStore] : [])].forEach((copy) => copy.grantRead({ name: id }));
      const restart = [lib.Workload.deployment("api")];
      user.deliverTo(lib.Delivery.kubernetesSecret({ namespace: id, name: way, extra: { odd: "e\u0301" }, restart }));
      if (!kmsKey) {
        user.deliverTo(lib.Delivery.secretsManager({ templates: { dsn: "{{username}}:{{password|url}}" } }));
        user.deliverTo(lib.Delivery.ssmParameter({ name: `/${name}/field`, field: "password" }));
        user.deliverTo(lib.Delivery.ssmParameter({ name: `/${name}/text`, template: "p={{password|json}}" }));
      }
    }
  },
  run: {
    coverage: { grid: ["terraform", "opentofu+current"], always: [] },
    due: GRID_ONLY,
    async prepare(ws) {
      await ws.aws.query("iam", "CreateRole", { RoleName: ws.id, AssumeRolePolicyDocument: "{}" });
      await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
      await postgres.sql(`CREATE ROLE "${ws.id}-store" LOGIN`);
    },
    async live(ws) {
      const logins = [];
      for (const way of WAYS) {
        const name = `${ws.id}-${way}`;
        const copies = [await ws.aws.secret(name), JSON.parse(await ws.aws.parameter(name))];
        logins.push(await ws.kubernetes.secret(ws.id, way), ...copies);
      }
      return working(logins);
    },
  },
};

export const postgreSql: Program = {
  build(lib, stack, { id, trigger }) {
    const labels = { app: "own" };
    const own = new DeploymentV1(stack, "own", {
      metadata: { namespace: id, name: "own" },
      waitForRollout: false,
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { container: [{ name: "app", image: "app" }] } },
      },
    });
    const host = variable(stack, "host", "db.internal").stringValue;
    for (const way of ["plain", "overlap"]) {
      const user = new lib.RotatingDbUser(stack, way, {
        engine: lib.DbEngine.postgreSql({
          roles: ["pg_monitor"],
          connectionLimit: 20,
          searchPath: ["shop", "public"],
          createDatabase: true,
          passwordRules: { length: 40, specialCharacters: "-!", minSpecial: 2 },
        }),
        username: variable(stack, `${way}-name`, `${id}-${way}`).stringValue,
        trigger,
        strategy: way === "overlap" ? overlap(lib) : undefined,
        endpoint: { host, port: variable(stack, `${way}-port`, 6432).numberValue },
        database: "shop",
        uriParameters: { sslmode: "require", application_name: host },
      });
      const { Workload } = lib;
      user.deliverTo(
        lib.Delivery.kubernetesSecret({
          namespace: id,
          name: variable(stack, `${way}-secret`, way).stringValue,
          labels,
          annotations: { note: "${text}" },
          keys: { username: "username", password: "password", URL: "uri" },
          extra: { POOL: "10" },
          templates: { dsn: `{{username}}:{{password|url}}@${host}`, HOST: host },
          restart: [Workload.fromResource(own), Workload.statefulSet("queue"), Workload.daemonSet("agent")],
        }),
      );
    }
  },
  run: {
    coverage: ALL_TOOLS,
    async prepare(ws) {
      await ws.kubernetes.createWorkload(ws.id, "StatefulSet", "queue");
      await ws.kubernetes.createWorkload(ws.id, "DaemonSet", "agent");
    },
    live: async (ws) => working(await Promise.all(["plain", "overlap"].map((way) => ws.kubernetes.secret(ws.id, way)))),
  },
};

const ADOPTIONS = ["address", "import"].flatMap((by) => ["kept", "rotated", "overlap"].map((how) => `${by}-${how}`));
const CURRENT = "the current one";

export const postgreSqlAdopted: Program = {
  build(lib, stack, { id, trigger }) {
    const current = lib.SecretValue.fromToken(variable(stack, "current", CURRENT).stringValue);
    for (const way of ADOPTIONS) {
      const [username, byAddress] = [`${id}-${way}`, way.startsWith("address")];
      new lib.RotatingDbUser(stack, way, {
        engine: lib.DbEngine.postgreSql(),
        username,
        trigger,
        strategy: way.endsWith("overlap") ? overlap(lib) : undefined,
        adopt: {
          ...(byAddress ? { address: `postgresql_role.old-${way}` } : { importId: username }),
          ...(way.endsWith("kept") ? { currentPassword: current } : added(lib, { rotate: true })),
        },
      }).deliverTo(
        lib.Delivery.kubernetesSecret({
          namespace: id,
          name: way,
          adopt: byAddress ? { address: `kubernetes_secret_v1.secret-${way}` } : { importId: `${id}/${way}` },
        }),
      );
    }
  },
  run: {
    async prepare(ws) {
      for (const name of ADOPTIONS.filter((way) => way.startsWith("import"))) {
        await postgres.sql(`CREATE ROLE "${ws.id}-${name}" LOGIN PASSWORD '${CURRENT}'`);
        await ws.kubernetes.call("POST", `/api/v1/namespaces/${ws.id}/secrets`, { metadata: { name } });
      }
      ws.synth((stack) => {
        for (const name of ADOPTIONS.filter((way) => way.startsWith("address"))) {
          new Role(stack, `old-${name}`, { name: `${ws.id}-${name}`, login: true, password: CURRENT });
          new SecretV1(stack, `secret-${name}`, { metadata: { namespace: ws.id, name }, data: { password: CURRENT } });
        }
      });
      await ws.apply();
    },
    live: async (ws) => working(await Promise.all(ADOPTIONS.map((way) => ws.kubernetes.secret(ws.id, way)))),
  },
};

const KEYS = ["plain", "overlap", "adopted", "adopted-overlap"];

export const accessKeys: Program = {
  build(lib, stack, { id, trigger }) {
    const shared = schedule(lib, stack, trigger);
    for (const way of KEYS) {
      const name = `${id}-${way}`;
      const key = new lib.RotatingAccessKey(stack, way, {
        username: name,
        schedule: shared,
        strategy: way.includes("overlap") ? overlap(lib) : undefined,
        adopt: way.includes("adopted") ? { address: `aws_iam_access_key.old-${way}` } : undefined,
      });
      const adopt = (address: string) => (way === "adopted" ? { address } : undefined);
      key.deliverTo(lib.Delivery.secretsManager({ name, adopt: adopt("aws_secretsmanager_secret.secret") }));
      key.deliverTo(
        lib.Delivery.ssmParameter({
          name,
          adopt: way === "plain" ? { importId: name } : adopt("aws_ssm_parameter.parameter"),
        }),
      );
    }
  },
  run: {
    coverage: GRID_ONLY,
    due: ORDINARY,
    // With overlap, Terraform then forgets that the key was to be replaced.
    fail: (ws) => ws.aws.fail(/Action=CreateAccessKey/, KEYS.length),
    async prepare(ws) {
      await Promise.all(KEYS.map((way) => ws.aws.query("iam", "CreateUser", { UserName: `${ws.id}-${way}` })));
      await ws.aws.call("ssm", "PutParameter", { Name: `${ws.id}-plain`, Type: "SecureString", Value: "old" });
      ws.synth((stack) => {
        KEYS.slice(2).forEach((way) => new IamAccessKey(stack, `old-${way}`, { user: `${ws.id}-${way}` }));
        new SecretsmanagerSecret(stack, "secret", { name: `${ws.id}-adopted` });
        new SsmParameter(stack, "parameter", { name: `${ws.id}-adopted`, type: "SecureString", value: "old" });
      });
      await ws.apply();
    },
    live: (ws) =>
      Promise.all(
        KEYS.map(async (way) => {
          const name = `${ws.id}-${way}`;
          const copy = await ws.aws.secret(name);
          expect(JSON.parse(await ws.aws.parameter(name))).toEqual(copy);
          expect(await ws.aws.accessKeys(name)).toEqual([copy.AWS_ACCESS_KEY_ID]);
          return copy.AWS_SECRET_ACCESS_KEY;
        }),
      ),
  },
};

/** cdktf encodes a number token within text differently from a string token. */
export const numbersInText: Program = {
  build(lib, stack, { id, trigger }) {
    const number = variable(stack, "number", 12).numberValue;
    const engine = lib.DbEngine.postgreSql({ passwordRules: { length: number, specialCharacters: "{" } });
    const user = new lib.RotatingDbUser(stack, "App", {
      engine,
      username: `${id}_${number}`,
      trigger: `${trigger} ${number}`,
      strategy: lib.RotationStrategy.overlap({ grace: lib.Duration.seconds(variable(stack, "grace", 0).numberValue) }),
      endpoint: { host: "db.internal", port: number },
      database: "shop",
    });
    const content = { extra: { alone: `${number}`, within: `n=${number}` }, templates: { t: `{{password}}${number}` } };
    user.deliverTo(lib.Delivery.kubernetesSecret({ namespace: id, name: "db", ...content }));
    user.deliverTo(lib.Delivery.secretsManager({ id: "Copy", name: `${id}_${number}`, ...content }));
  },
  run: {
    coverage: GRID_ONLY,
    live: async (ws) => working([await ws.kubernetes.secret(ws.id, "db"), await ws.aws.secret(`${ws.id}_12`)]),
  },
};
