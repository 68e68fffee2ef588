/** `keepPrevious` within IAM's two keys, and with a password store, on moto. */
import * as fs from "fs";
import { days, keep, working } from "./site";
import {
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RotatingAccessKey,
  RotatingDbUser,
  RotationProps,
  RotationSchedule,
  RotationStrategy,
} from "../../../lib";
import { confirmed, CURRENT_PROVIDERS, GRID_ONLY, remedies, scenario, Workspace } from "../../lab";

const keysOf = (...fields: string[]) =>
  Object.fromEntries(fields.flatMap((field) => [field, `previous_${field}`, `next_${field}`]).map((key) => [key, key]));

function both(ws: Workspace, props: RotationProps, { store = true, keeps = true } = {}) {
  ws.synth((stack) => {
    const schedule = new RotationSchedule(stack, "Schedule", { every: days(30) });
    const to = (name: string, ...fields: string[]) =>
      Delivery.kubernetesSecret({ namespace: ws.id, name, keys: keeps ? keysOf(...fields) : undefined });
    const key = new RotatingAccessKey(stack, "Key", { username: ws.id, schedule, ...props });
    key.deliverTo(to("key", "AWS_ACCESS_KEY_ID"));
    const passwordStore = store ? PasswordStore.secretsManager() : undefined;
    const engine = DbEngine.postgreSql();
    const user = new RotatingDbUser(stack, "App", { engine, username: ws.id, schedule, passwordStore, ...props });
    user.deliverTo(to("db", "username", "password"));
    user.deliverTo(Delivery.secretsManager({ name: ws.id }));
  });
  return ws;
}

async function held(ws: Workspace, form = "") {
  const [key, db] = await Promise.all(["key", "db"].map((name) => ws.kubernetes.secret(ws.id, name)));
  return { key: key[`${form}AWS_ACCESS_KEY_ID`], username: db[`${form}username`], password: db[`${form}password`] };
}

type Held = Awaited<ReturnType<typeof held>>;

/** Requires that IAM has exactly these keys, and that these logins work. */
async function requireLive(ws: Workspace, ...all: Held[]) {
  expect((await ws.aws.accessKeys(ws.id)).sort()).toEqual(all.map(({ key }) => key).sort());
  expect(await working(...all)).not.toContain(false);
  const state = fs.readFileSync(ws.file("terraform.tfstate"), "utf8");
  expect(all.filter(({ password }) => (state + ws.transcript).includes(password))).toEqual([]);
}

scenario(
  "an access key and a stored password keep their predecessors, from a switch to a revocation",
  async (ws) => {
    await ws.aws.query("iam", "CreateUser", { UserName: ws.id });
    await both(ws, {}, { keeps: false }).apply();
    const a = await held(ws);
    await confirmed(both(ws, { strategy: keep(30) }));
    const b = await held(ws);
    await requireLive(ws, a, b);
    expect((await held(ws, "previous_")).password).toBe(a.password);

    expect(await both(ws, { strategy: keep(30), trigger: "2" }).failedPlan()).toContain("IAM allows a user two keys");

    // The older key has to go before the third is created.
    both(ws, { strategy: keep(30) }).advance(30.001);
    await ws.converge();
    const c = await held(ws);
    await requireLive(ws, b, c);
    expect([await working(a), await held(ws, "previous_")]).toEqual([[false], b]);
    expect((await ws.aws.secret(ws.id)).password).toBe(c.password);

    await both(ws, { strategy: keep(30), revoke: "leak" }).converge();
    await requireLive(ws, await held(ws));
    expect(await working(b, c)).toEqual([false, false]);
  },
  CURRENT_PROVIDERS,
);

scenario(
  "from overlap to activateAfter, a late team is stopped before a third key, and a store cannot just go",
  async (ws) => {
    await ws.aws.query("iam", "CreateUser", { UserName: ws.id });
    await both(ws, { strategy: RotationStrategy.overlap({ grace: Duration.seconds(0) }) }, { keeps: false }).apply();
    const a = await held(ws);
    const strategy = keep(7, { activateAfter: days(2) });
    await both(ws, { strategy }).converge();
    const b = await held(ws, "next_");
    expect(await held(ws)).toEqual(a);
    await requireLive(ws, a, b);

    ws.advance(31);
    expect(await ws.failedPlan()).toContain("if its schedule is due, apply with");
    await ws.apply("-var=credential_lifecycle_postpone=true");
    expect(await held(ws)).toEqual(b);
    await requireLive(ws, a, b);
    ws.advance(8);
    await ws.converge();
    await requireLive(ws, b, await held(ws, "next_"));

    ws.advance(3);
    await ws.apply();
    expect(await both(ws, { strategy }, { store: false }).failedPlan()).toContain(
      "passwordStore: cannot be added or removed",
    );
    // The Secret has a stop of its own when it ceases to be write-only.
    await ws.converge(...remedies(await both(ws, { strategy, revoke: "1" }, { store: false }).failedPlan()));
    expect(await working(b, await held(ws))).toEqual([false, true]);
  },
  GRID_ONLY,
);
