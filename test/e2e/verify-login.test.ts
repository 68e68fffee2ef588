/** `verifyLogin`, on real PostgreSQL and a real Kubernetes Secret. */
import { once } from "events";
import * as fs from "fs";
import * as net from "net";
import { Database } from "@cdktf/provider-postgresql/lib/database";
import { Grant } from "@cdktf/provider-postgresql/lib/grant";
import { TerraformStack } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  OvhProvider,
  PasswordStore,
  RotatingDbUser,
  RotatingDbUserProps,
  RotationStrategy,
  Workload,
} from "../../lib";
import { ALL_TOOLS, GRID_ONLY, lab, ORDINARY, postgres, remedies, scenario, Workspace } from "../lab";
import { LOOPBACK } from "../lab/servers";

type Props = Partial<RotatingDbUserProps>;

const { days } = Duration;
const STRATEGIES = {
  place: undefined,
  overlap: RotationStrategy.overlap({ grace: Duration.seconds(0) }),
  keep: RotationStrategy.keepPrevious({ duration: days(7) }),
};
const NAMES = Object.keys(STRATEGIES) as (keyof typeof STRATEGIES)[];
const STAGED = RotationStrategy.keepPrevious({ duration: days(7), activateAfter: days(2) });

const refused = (username?: string) =>
  new RegExp(`password\\s+authentication\\s+failed\\s+for\\s+user\\s+"${username}"`);
const held = (ws: Workspace, name: string) => ws.kubernetes.secret(ws.id, name);
const allHeld = (ws: Workspace) => Promise.all(NAMES.map((name) => held(ws, name)));
const working = (logins: postgres.Login[]) => Promise.all(logins.map(postgres.logsIn));
const changeByHand = ({ username }: postgres.Login) => postgres.sql(`ALTER ROLE ${username} PASSWORD 'by hand'`);

function user(ws: Workspace, stack: TerraformStack, name: string, props: Props, restart: Workload[] = []) {
  const created = new RotatingDbUser(stack, name, {
    engine: DbEngine.postgreSql(),
    username: `${ws.id}_${name}`,
    endpoint: { host: LOOPBACK, port: lab().postgres.port },
    verifyLogin: true,
    ...props,
  });
  created.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name, restart }));
  return created;
}

/** A database that only those may connect to who are given the right. */
async function closedDatabase(ws: Workspace): Promise<void> {
  await postgres.sql(`CREATE DATABASE ${ws.id}`);
  await postgres.sql(`REVOKE CONNECT ON DATABASE ${ws.id} FROM PUBLIC`);
}

scenario(
  "a password that was changed by hand stops the plan, and a trigger or revoke repairs it",
  async (ws) => {
    await Promise.all(NAMES.map((name) => ws.kubernetes.createWorkload(ws.id, "Deployment", name)));
    const edit = (props: Props) => {
      ws.synth((stack) =>
        NAMES.map((name) =>
          user(ws, stack, name, { strategy: STRATEGIES[name], ...props }, [Workload.deployment(name)]),
        ),
      );
      return ws;
    };
    await edit({ verifyLogin: false }).apply();
    await edit({}).requireEmptyPlan();

    for (const repair of [{ trigger: "2" }, { trigger: "2", revoke: "leak" }]) {
      const dead = await allHeld(ws);
      for (const login of dead) {
        await changeByHand(login);
      }
      const stop = await ws.failedPlan();
      dead.forEach(({ username }) => expect(stop).toMatch(refused(username)));
      expect(stop).toContain("IfPasswordFailsSetRevoke");
      await edit(repair).converge();
      expect(await working(await allHeld(ws))).toEqual([true, true, true]);
    }

    const logins = await allHeld(ws);
    logins.forEach(({ password }) => expect(ws.transcript).not.toContain(password));
    await changeByHand(logins[0]);
    // Without the prop, the dead password goes unnoticed.
    await edit({ trigger: "2", revoke: "leak", verifyLogin: false }).requireEmptyPlan();

    expect(await edit({ trigger: "2", revoke: "leak" }).failedApply("-destroy")).toMatch(refused(logins[0].username));
    await ws.apply("-destroy", "-refresh=false");
    expect(await postgres.roles(ws.id)).toEqual([]);
  },
  { ...ALL_TOOLS, always: ["terraform"] },
);

scenario("a login that does not work reaches no delivery, and the next apply delivers it once it does", async (ws) => {
  await closedDatabase(ws);
  const connect = (allowed: boolean) =>
    postgres.sql(`${allowed ? "GRANT" : "REVOKE"} CONNECT ON DATABASE ${ws.id} ${allowed ? "TO" : "FROM"} PUBLIC`);
  const edit = (props: Props) => {
    ws.synth((stack) => {
      const common = { database: ws.id, ...props };
      NAMES.forEach((name) => user(ws, stack, name, { strategy: STRATEGIES[name], ...common }));
      const keys = { username: "next_username", password: "next_password" };
      user(ws, stack, "staged", { strategy: STAGED, ...common }).deliverTo(
        Delivery.kubernetesSecret({ namespace: ws.id, name: "next", keys }),
      );
    });
    return ws;
  };
  await connect(true);
  await edit({}).apply();
  const [before, current] = [await allHeld(ws), await held(ws, "staged")];

  // The current login of `staged` keeps the right, so that only the attempt of its next one can fail.
  await connect(false);
  await postgres.sql(`GRANT CONNECT ON DATABASE ${ws.id} TO ${current.username}`);
  const failure = await edit({ trigger: "2" }).failedApply();
  expect(failure).toMatch(/permission\s+denied\s+for\s+database/);
  expect(failure).toContain("staged_VerifyNextLogin");
  expect([await allHeld(ws), (await held(ws, "next")).password]).toEqual([before, current.password]);
  expect(await working(before)).toEqual([false, true, true]);

  await connect(true);
  await postgres.sql(`REVOKE CONNECT ON DATABASE ${ws.id} FROM ${current.username}`);
  await ws.converge();
  const next = await held(ws, "next");
  expect(await working([...(await allHeld(ws)), next])).toEqual([true, true, true, true]);
  expect(next.username).not.toBe(current.username);

  // A trigger only issues a next login, so a current one that is dead takes revoke.
  await changeByHand(current);
  expect(await ws.failedPlan()).toMatch(refused(current.username));
  await edit({ trigger: "2", revoke: "leak" }).converge();
  expect(await working([await held(ws, "staged")])).toEqual([true]);

  // Without the prop, the same logins are delivered.
  await connect(false);
  await edit({ trigger: "3", revoke: "leak", verifyLogin: false }).apply();
  await expect(postgres.sql("SELECT 1", await held(ws, "keep"), ws.id)).rejects.toThrow("permission denied");
});

scenario("the attempt waits for the stack's grants, and takes nothing from the admin's variables", async (ws) => {
  await closedDatabase(ws);
  const edit = (props: Props = {}) => {
    ws.synth((stack) => {
      const { grantee } = user(ws, stack, "granted", { database: ws.id, ...props });
      new Grant(stack, "Connect", { database: ws.id, role: grantee, objectType: "database", privileges: ["CONNECT"] });
      // The loopback address in the form of IPv6, and a mode that the provider's driver lacks.
      const owner = user(ws, stack, "owner", {
        database: `${ws.id}_own`,
        endpoint: { host: `::ffff:${LOOPBACK}`, port: lab().postgres.port },
        uriParameters: { sslmode: "prefer" },
      });
      new Database(stack, "Own", { name: `${ws.id}_own`, owner: owner.grantee });
    });
    return ws;
  };
  ws.env.PGSSLMODE = "require";
  await edit().converge();
  expect(await edit({ uriParameters: { sslmode: "require" } }).failedPlan()).toMatch(/SSL\s+is\s+not\s+enabled/);

  // An edit of the role puts the attempt off until the apply, and still rewrites no delivery.
  const engine = DbEngine.postgreSql({ connectionLimit: 5 });
  const changes = await edit({ engine }).plan();
  expect(changes.filter((change) => /kubernetes|_Rotation_/.test(change))).toEqual([]);
  expect(changes).toContainEqual(expect.stringMatching(/^read data.postgresql_schemas.granted/));

  // A write that failed is still reported with its own remedy.
  const allow = await postgres.denyAdmin(`${ws.id}_granted`);
  await edit({ trigger: "2" }).failedApply();
  await allow();
  await ws.converge(...remedies(await ws.failedPlan()));
  expect(await postgres.sql("SELECT 1 AS one", await held(ws, "granted"), ws.id)).toEqual([{ one: 1 }]);
});

scenario(
  "it works with a password store, whose password stays out of state",
  async (ws) => {
    const strategies = { ...STRATEGIES, keep: STAGED };
    const edit = (props: Props) => {
      ws.synth((stack) =>
        NAMES.map((name) => {
          const passwordStore = PasswordStore.secretsManager({ name: `${ws.id}-${name}` });
          return user(ws, stack, name, { strategy: strategies[name], passwordStore, ...props });
        }),
      );
      return ws;
    };
    await edit({}).apply();
    await edit({ trigger: "2" }).apply();
    await edit({ trigger: "2", verifyLogin: false }).requireEmptyPlan();
    const dead = await allHeld(ws);
    for (const login of dead) {
      await changeByHand(login);
    }
    const stop = await edit({ trigger: "2" }).failedPlan();
    dead.forEach(({ username }) => expect(stop).toMatch(refused(username)));

    await edit({ trigger: "2", revoke: "leak" }).converge();
    const logins = await allHeld(ws);
    expect(await working(logins)).toEqual([true, true, true]);
    const written = fs.readFileSync(ws.file("terraform.tfstate"), "utf8") + ws.transcript;
    logins.forEach(({ password }) => expect(written).not.toContain(password));
  },
  GRID_ONLY,
);

/** The stand-in has no server. This leads to the lab's, where each connection first gives the role the stand-in's password. */
async function ovhServer(ws: Workspace): Promise<net.Server> {
  await postgres.sql(`CREATE ROLE ${ws.id} LOGIN`);
  let inStep: Promise<unknown> = Promise.resolve();
  const server = net.createServer((client) => {
    const { password } = ws.standIn("ovh").read().users[0];
    inStep = inStep.then(() => postgres.sql(`ALTER ROLE ${ws.id} PASSWORD '${password}'`));
    void inStep.then(() => {
      const upstream = net.connect(lab().postgres.port, LOOPBACK).on("error", () => client.destroy());
      client.on("error", () => upstream.destroy());
      client.pipe(upstream).pipe(client);
    });
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return server.unref();
}

for (const [version, coverage] of Object.entries({ "0.37.0": ORDINARY, "2.19.0": GRID_ONLY })) {
  scenario(
    `on OVH ${version}, a reset in the console stops the plan`,
    async (ws) => {
      const server = await ovhServer(ws);
      const ovh = ws.standIn("ovh");
      const { port } = server.address() as net.AddressInfo;
      ovh.edit((service) => (service.endpoints = { c: [{ component: "postgresql", domain: LOOPBACK, port }] }));
      const edit = (props: Props) => {
        ws.synth((stack) => {
          new OvhProvider(stack, "ovh", { version });
          const engine = DbEngine.ovhPostgreSql({ serviceName: "p", clusterId: "c", lookUpEndpoint: true });
          // The lab's server has neither TLS nor OVH's default database.
          const ofLab = { database: "postgres", uriParameters: { sslmode: "disable" } };
          user(ws, stack, "app", { engine, username: ws.id, endpoint: undefined, ...ofLab, ...props });
        });
        return ws;
      };
      await edit({}).converge();
      ovh.edit((service) => (service.users[0].password = "reset in the console"));
      expect(await ws.failedPlan()).toMatch(refused(ws.id));

      await edit({ trigger: "2" }).converge();
      const login = await held(ws, "app");
      expect([login.password, await postgres.logsIn(login)]).toEqual([ovh.read().users[0].password, true]);
      expect(await edit({ trigger: "2", revoke: "leak" }).apply()).toContain(`WHERE usename = E'${ws.id}';`);
      server.close();
    },
    coverage,
  );
}
