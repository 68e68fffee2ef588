import { setTimeout as sleep } from "timers/promises";
import { TerraformVariable } from "cdktf";
import { EACH_STRATEGY, Site, STRATEGIES, Strategy } from "./site";
import { DbEngine, Duration, Moved, PasswordStore, RotationStrategy } from "../../../lib";
import { confirmed, GRID_ONLY, remedies, scenario } from "../../lab";

const WAITING = { ...STRATEGIES, overlap: RotationStrategy.overlap({ grace: Duration.seconds(4) }) };
const NONE = { inplace: "refused", overlap: "refused", keep: "refused" };
const ONLY_KEPT = { ...NONE, keep: "reads" };

/** Converges, and requires that the user's old login still reads a second after the new one was delivered. */
async function convergeWithGrace(site: Site, id: string) {
  const old = await site.delivered(id);
  const applied = site.ws.apply();
  const delivered = async () => (await site.delivered(id)).password !== old.password;
  while (!(await Promise.race([applied, sleep(100).then(delivered)])));
  await sleep(1000);
  const access = site.access({ old, new: await site.delivered(id) });
  await applied;
  expect(access).toEqual({ old: "reads", new: "reads" });
  await site.ws.requireEmptyPlan();
}

scenario("a MySQL user converges under each strategy", async (ws) => {
  const site = new Site(ws);
  const synth = (trigger: string) =>
    site.synth(EACH_STRATEGY, (id) => ({
      engine: DbEngine.mySql({ passwordRules: { specialCharacters: "'\"\\`?;%$@/ ", minSpecial: 20 } }),
      strategy: WAITING[id],
      endpoint: { host: "db.example.com" },
      database: "shop",
      trigger,
    }));
  synth("1");
  await ws.converge();
  const first = await site.live(EACH_STRATEGY);
  const uri = new URL(first.overlap.uri);
  expect([uri.protocol, uri.username, decodeURIComponent(uri.password), uri.host, uri.pathname]).toEqual([
    "mysql:",
    first.overlap.username,
    first.overlap.password,
    "db.example.com:3306",
    "/shop",
  ]);

  synth("2");
  await convergeWithGrace(site, "overlap");
  await site.live(EACH_STRATEGY);
  expect(site.access(first)).toEqual(ONLY_KEPT);

  ws.advance(1);
  await ws.converge();
  const last = await site.live(EACH_STRATEGY);
  const accounts = EACH_STRATEGY.flatMap((id) => [`${last[id].username}@%`, `${site.name(id)}_role@%`]);
  expect(site.server.accounts(ws.id)).toEqual(accounts.sort());
  await ws.destroy();
  expect(site.server.accounts(ws.id)).toEqual([]);
});

scenario(
  "each switch of strategy rotates a MySQL user once, and keeps its grants",
  async (ws) => {
    const site = new Site(ws);
    const ids = EACH_STRATEGY.flatMap((from) => EACH_STRATEGY.flatMap((to) => (from === to ? [] : `${from}-${to}`)));
    const synth = (step: number, trigger: string) =>
      site.synth(ids, (id) => ({ strategy: STRATEGIES[id.split("-")[step] as Strategy], trigger }));
    const kept = Object.fromEntries(ids.map((id) => [id, id.endsWith("keep") ? "reads" : "refused"]));
    synth(0, "1");
    await ws.apply();
    synth(0, "2");
    await ws.apply();
    const before = await site.live(ids);

    synth(1, "2");
    await confirmed(ws);
    const switched = await site.live(ids);
    expect(site.access(before)).toEqual(kept);

    ws.advance(1);
    synth(1, "3");
    await ws.converge();
    await site.live(ids);
    expect(site.access(switched)).toEqual(kept);
    expect(new Set(Object.values(site.access(before)))).toEqual(new Set(["refused"]));
  },
  GRID_ONLY,
);

scenario(
  "a MySQL password from a store stays out of state, and the store can be removed",
  async (ws) => {
    const site = new Site(ws);
    const synth = (trigger: string, stored: Strategy[]) =>
      site.synth(EACH_STRATEGY, (id) => ({
        strategy: STRATEGIES[id],
        passwordStore: stored.includes(id) ? PasswordStore.secretsManager({ name: site.name(id) }) : undefined,
        trigger,
      }));
    synth("1", ["keep"]);
    await ws.apply();
    const first = await site.live(EACH_STRATEGY);

    synth("2", EACH_STRATEGY);
    await ws.apply();
    const second = await site.live(EACH_STRATEGY);
    expect(site.access(first)).toEqual(ONLY_KEPT);

    ws.advance(1);
    synth("3", EACH_STRATEGY);
    await ws.converge();
    const third = await site.live(EACH_STRATEGY);
    expect(site.access(second)).toEqual(ONLY_KEPT);
    for (const { password } of [...Object.values(second), ...Object.values(third)]) {
      expect(JSON.stringify(ws.state()) + ws.transcript).not.toContain(password);
    }

    // Not a step of its own for the Secret, which has its own remedy when it stops being write-only.
    synth("3", ["keep"]);
    const secrets = ["inplace", "overlap"].map((id) => `-replace=${site.address("kubernetes_secret_v1", id)}`);
    await ws.converge(...secrets);
    const { inplace } = await site.live(EACH_STRATEGY);
    expect(site.access(third)).toEqual(ONLY_KEPT);
    expect(site.server.access({ ...inplace, password: "" })).toBe("refused");
  },
  GRID_ONLY,
);

scenario(
  "a MySQL user recovers from failed writes, and from changes outside Terraform",
  async (ws) => {
    const site = new Site(ws);
    const synth = (trigger: string) => site.synth(EACH_STRATEGY, (id) => ({ strategy: STRATEGIES[id], trigger }));
    synth("1");
    await ws.apply();
    const first = await site.live(EACH_STRATEGY);

    synth("2");
    const faults = [
      site.server.fail("update", site.name("inplace")),
      site.server.fail("grant", site.name("overlap")),
      site.server.fail("grant", site.name("keep")),
    ];
    await ws.failedApply();
    await Promise.all(faults.map((end) => end()));
    expect(await site.live(EACH_STRATEGY)).toEqual(first);
    await ws.converge(...remedies(await ws.failedPlan()));
    const second = await site.live(EACH_STRATEGY);
    expect(site.access(first)).toEqual(ONLY_KEPT);

    for (const change of ["drop", "revokeRoles"] as const) {
      EACH_STRATEGY.forEach((id) => site.server[change](second[id].username));
      await ws.converge();
      expect(await site.live(EACH_STRATEGY)).toEqual(second);
    }

    // These replacements are no remedy, so the review reports them.
    ws.expectAlarm();
    await ws.converge(
      `-replace=${site.address("mysql_user", "inplace")}`,
      `-replace=${site.address("random_password", "overlap")}`,
    );
    expect((await site.live(EACH_STRATEGY)).overlap.username).not.toBe(second.overlap.username);
  },
  GRID_ONLY,
);

scenario(
  "a MySQL user keeps its role through a new name, a new host, a move and a revocation",
  async (ws) => {
    const site = new Site(ws);
    const long = (id: string) => `${ws.id}.a-name-of-32-by${id}`.padEnd(32, "x");
    const synth = (names: (id: string) => string, host: string, revoke?: string) => {
      for (const id of EACH_STRATEGY) {
        Object.assign(ws.env, { [`TF_VAR_name_${id}`]: names(id), [`TF_VAR_host_${id}`]: host });
      }
      site.synth(EACH_STRATEGY, (id, stack) => {
        const variable = (name: string) =>
          new TerraformVariable(stack, `${name}_${id}`, { type: "string" }).stringValue;
        const engine = DbEngine.mySql({ host: variable("host"), connectionLimit: 7 });
        return { engine, username: variable("name"), strategy: STRATEGIES[id], revoke };
      });
    };
    synth((id) => `it's${id}`, "two words");
    const refused = await ws.failedApply();
    expect(refused).toContain("Stack/keep: username: is not valid; use 1 to 32 letters");
    expect(refused).toContain("Stack/overlap: engine.host: is not valid");

    synth(long, "%");
    await ws.converge();
    const first = await site.live(EACH_STRATEGY);
    expect(Object.values(first).map(({ username }) => site.server.connectionLimit(username))).toEqual([7, 7, 7]);
    const roles = () => site.server.accounts(ws.id).filter((name) => name.endsWith("_role@%"));
    const before = roles();
    expect(before).toHaveLength(3);

    synth((id) => site.name(id), "127.0.0.%");
    // The review reports an account that gives way to one with another name or host.
    ws.expectAlarm();
    await ws.converge();
    const second = await site.live(EACH_STRATEGY);
    expect([site.access(first), roles()]).toEqual([ONLY_KEPT, before]);
    expect(site.server.accounts(site.name("inplace"))).toEqual([`${site.name("inplace")}@127.0.0.%`]);

    synth((id) => site.name(id), "127.0.0.%", "leak");
    expect(await ws.converge()).toContain(`processlist WHERE user = '${site.name("inplace")}';`);
    await site.live(EACH_STRATEGY);
    expect([site.access(first), site.access(second)]).toEqual([NONE, NONE]);

    const props = (id: string) => ({
      engine: DbEngine.mySql({ host: "127.0.0.%", connectionLimit: 7 }),
      username: site.name(id),
      strategy: STRATEGIES[id as Strategy],
      revoke: "leak",
    });
    site.synth(
      EACH_STRATEGY.map((id) => `new${id}`),
      (id) => props(id.slice(3)),
      (user) => Moved.from(user, user.node.id.slice(3)),
    );
    // The Secret is named after the construct.
    expect((await ws.plan()).filter((change) => !/^move |kubernetes_secret/.test(change))).toEqual([]);
  },
  GRID_ONLY,
);
