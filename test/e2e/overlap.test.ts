/** Old and new both valid, on real PostgreSQL, kube-apiserver and moto. */
import { setTimeout as sleep } from "timers/promises";
import { Grant } from "@cdktf/provider-postgresql/lib/grant";
import {
  DbEngine,
  Delivery,
  Duration,
  RotatingAccessKey,
  RotatingDbUser,
  RotatingDbUserProps,
  RotationSchedule,
  RotationStrategy,
  Workload,
} from "../../lib";
import { ALL_TOOLS, confirmed, CONTROL, CURRENT_PROVIDERS, postgres, remedies, scenario, Workspace } from "../lab";

const overlap = (seconds: number) => RotationStrategy.overlap({ grace: Duration.seconds(seconds) });
const secret = (ws: Workspace) => ws.kubernetes.secret(ws.id, "db");

function user(
  ws: Workspace,
  trigger: string,
  strategy?: RotationStrategy,
  { username = ws.id, restart = [] as Workload[] } = {},
) {
  return ws.synth((stack) => {
    const app = new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username, trigger, strategy });
    app.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db", restart }));
  });
}

/** Logs in every 20 ms, with a copy of the Secret that it renews once a second, through ten rotations. */
async function failedLogins(ws: Workspace, strategy?: RotationStrategy) {
  user(ws, "0", strategy);
  await ws.apply();
  const attempts: Promise<boolean>[] = [];
  const passwords = new Set<string>();
  let rotating = true;
  const client = async () => {
    while (rotating) {
      const copy = await secret(ws);
      passwords.add(copy.password);
      for (const until = Date.now() + 1000; Date.now() < until;) {
        attempts.push(postgres.logsIn(copy));
        // One login at a time, so that a busy machine slows the client down instead of piling up connections.
        await Promise.all([attempts.at(-1), sleep(20)]);
      }
    }
  };
  const running = client();
  try {
    for (let rotation = 1; rotation <= 10; rotation++) {
      user(ws, `${rotation}`, strategy);
      await ws.apply();
    }
    await sleep(1500);
  } finally {
    rotating = false;
    await running;
  }
  const failed = (await Promise.all(attempts)).filter((ok) => !ok).length;
  process.stdout.write(
    `${ws.tool}, ${strategy ? "overlap" : "in place"}: ${failed} failed logins of ${attempts.length}\n`,
  );
  return { failed, passwords: passwords.size };
}

scenario("a client sees no failed login over ten rotations with overlap", async (ws) => {
  expect(await failedLogins(ws, overlap(3))).toEqual({ failed: 0, passwords: 11 });
  await ws.requireEmptyPlan();
  expect(await postgres.roles(ws.id)).toEqual([ws.id, (await secret(ws)).username]);
});

scenario(
  "the same client sees failures when rotating in place",
  async (ws) => {
    expect((await failedLogins(ws)).failed).toBeGreaterThan(0);
  },
  CONTROL,
);

scenario(
  "switching on and off rotates once, and grants and tables survive",
  async (ws) => {
    const username = `${ws.id}-A long name, é`.padEnd(62, "x");
    const passwords = new Set<string>();
    let previous: postgres.Login | undefined;
    await postgres.sql(`CREATE SCHEMA ${ws.id}`);
    for (const [trigger, strategy] of [["1"], ["1", overlap(0)], ["2", overlap(0)], ["2"]] as [
      string,
      RotationStrategy?,
    ][]) {
      ws.synth((stack) => {
        const app = new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username, trigger, strategy });
        app.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
        const privileges = ["CREATE", "USAGE"];
        new Grant(stack, "grant", {
          role: app.grantee,
          database: "postgres",
          schema: ws.id,
          objectType: "schema",
          privileges,
        });
      });
      await (strategy && trigger === "1" ? confirmed(ws) : ws.converge());
      const login = await secret(ws);
      expect(Buffer.byteLength(login.username)).toBeLessThanOrEqual(63);
      expect(previous && (await postgres.logsIn(previous))).toBeFalsy();
      await postgres.sql(`CREATE TABLE ${ws.id}.t${passwords.size} (n int); INSERT INTO ${ws.id}.t0 VALUES (1)`, login);
      passwords.add(login.password);
      previous = login;
    }
    const owners = await postgres.sql(`SELECT tableowner FROM pg_tables WHERE schemaname = '${ws.id}'`);
    expect(owners).toEqual(Array(4).fill({ tableowner: username }));
    expect([passwords.size, await postgres.roles(ws.id)]).toEqual([4, [username]]);
  },
  CURRENT_PROVIDERS,
);

scenario(
  "overlap can be switched off, taken off a schedule or removed while that schedule fires",
  async (ws) => {
    const users = (props: Partial<RotatingDbUserProps> | undefined, trigger = "") =>
      ws.synth((stack) => {
        const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(90), trigger });
        const add = (name: string, own = {}) =>
          new RotatingDbUser(stack, name, {
            engine: DbEngine.postgreSql(),
            username: ws.id + name,
            schedule,
            ...own,
          }).deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name }));
        add("other");
        return props && add("db", props);
      });
    const other = () => ws.kubernetes.secret(ws.id, "other");

    for (const [i, next] of [{}, { schedule: undefined, strategy: overlap(0) }, undefined].entries()) {
      users({ strategy: overlap(0) }, `${i}`);
      await (i === 1 ? confirmed(ws) : ws.apply());
      const old = [await other(), await secret(ws)];

      ws.age(100);
      users(next, `${i}`);
      ws.editConfig((body) => delete body("terraform_data", "Schedule_Epoch").lifecycle);
      expect(await ws.failedPlan()).toContain("Error: Cycle");

      users(next, `${i}`);
      await ws.converge();
      const live = next ? [await other(), await secret(ws)] : [await other()];
      expect(await Promise.all(old.map(postgres.logsIn))).toEqual([false, false]);
      expect(await Promise.all(live.map(postgres.logsIn))).not.toContain(false);
    }
    expect(await postgres.roles(ws.id)).toEqual([`${ws.id}other`]);
  },
  { ...ALL_TOOLS, always: ["terraform-1.5"] },
);

scenario(
  "if the Secret or a restart fails, the old login still works, and the next apply finishes",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    const restart = [Workload.deployment("api")];
    user(ws, "0", overlap(1), { restart });
    await ws.apply();
    for (const write of ["secrets", "deployments"]) {
      const old = await secret(ws);
      user(ws, write, overlap(1), { restart });
      ws.kubernetes.fail(new RegExp(`^PATCH .*/${write}/`));
      await ws.failedApply();
      const logins = await postgres.roles(`${ws.id}_`);
      expect([logins.length, await postgres.logsIn(old)]).toEqual([2, true]);

      const output = await ws.converge();
      expect(output).toMatch(/time_sleep\S+: Creation complete[^]*postgresql_role\S+ \(deposed[^)]*\): Destroying/);
      const login = await secret(ws);
      expect(await postgres.roles(`${ws.id}_`)).toEqual(logins.filter((name) => name !== old.username));
      expect(await postgres.logsIn(login)).toBe(true);
    }
  },
  { ...ALL_TOOLS, always: ["terraform", "opentofu"] },
);

scenario("an access key needs no third key to finish, and a rotation on top fails with both intact", async (ws) => {
  await ws.aws.query("iam", "CreateUser", { UserName: ws.id });
  const key = (trigger: string) =>
    ws.synth((stack) => {
      const credential = new RotatingAccessKey(stack, "Key", { username: ws.id, trigger, strategy: overlap(1) });
      credential.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
    });
  const delivered = async () => (await secret(ws)).AWS_ACCESS_KEY_ID;
  const failDelivery = async (trigger: string) => {
    key(trigger);
    ws.kubernetes.fail(/^PATCH .*secrets/);
    await ws.failedApply();
    const keys = await ws.aws.accessKeys(ws.id);
    expect(keys).toEqual([await delivered(), expect.any(String)]);
    return keys;
  };
  key("0");
  await ws.apply();

  const [, second] = await failDelivery("1");
  await ws.apply();
  expect([await delivered(), await ws.aws.accessKeys(ws.id)]).toEqual([second, [second]]);

  const both = await failDelivery("2");
  key("3");
  expect(await ws.failedApply()).toContain("LimitExceeded");
  expect(await ws.aws.accessKeys(ws.id)).toEqual(both);

  const stop = await ws.failedPlan();
  await ws.apply(...new Set(stop.match(/-target=[\w.-]*\w/g)));
  expect([await delivered(), await ws.aws.accessKeys(ws.id)]).toEqual([both[1], [both[1]]]);
  await ws.converge(...remedies(stop));
  expect(await ws.aws.accessKeys(ws.id)).toEqual([await delivered()]);
  expect(both).not.toContain(await delivered());
  expect(ws.transcript).not.toContain((await secret(ws)).AWS_SECRET_ACCESS_KEY);
});
