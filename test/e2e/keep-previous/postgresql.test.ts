/** `keepPrevious` on a PostgreSQL user, judged by logging in. */
import { days, keep, Site, working } from "./site";
import { Duration, RotationStrategy } from "../../../lib";
import { ALL_TOOLS, confirmed, postgres, remedies, scenario } from "../../lab";

scenario(
  "a team that applies daily, and one that applies only when a rotation is due",
  async (ws) => {
    const site = new Site(ws);
    const a = await site.start({ strategy: keep(7) });
    expect([await site.held("previous"), await site.held("next")]).toEqual([a, a]);

    ws.advance(31);
    expect(await site.converge()).toEqual(["plain", "all"]);
    const b = await site.held();
    expect([await working(a, b), await site.held("previous")]).toEqual([[true, true], a]);
    expect(JSON.parse((await ws.kubernetes.secret(ws.id, "all")).all_password)).toEqual([b.password, a.password]);

    ws.advance(6);
    await ws.requireEmptyPlan();
    // A longer duration keeps the previous one longer, and neither edit rotates.
    site.edit({ strategy: keep(9), every: 40 }).advance(2);
    expect(await site.converge()).toEqual([]);
    ws.advance(2);
    expect(await site.converge()).toEqual(["all"]);
    expect([await working(a, b), await site.held("previous")]).toEqual([[false, true], b]);
    // Nor does it bring back one that has ended.
    expect(await site.edit({ strategy: keep(40) }).plan()).toEqual([expect.stringContaining("_Rotation_Waits_")]);

    let [older, old] = [a, b];
    for (const gap of [41, 40.001, 85, 160]) {
      ws.advance(gap);
      await ws.converge();
      const now = await site.held();
      expect([await working(older, old, now), await site.held("previous")]).toEqual([[false, true, true], old]);
      [older, old] = [old, now];
    }
    await ws.destroy();
    expect(await postgres.roles(ws.id)).toEqual([]);
  },
  { ...ALL_TOOLS, always: ["opentofu"] },
);

scenario("rotations within the duration keep three logins, and the plan stops before a fourth", async (ws) => {
  const site = new Site(ws);
  const logins = [await site.start({ strategy: keep(7) })];
  for (const trigger of ["2", "3"]) {
    await site.edit({ trigger }).converge();
    logins.push(await site.held());
  }
  expect([await working(...logins), await site.held("previous")]).toEqual([[true, true, true], logins[1]]);
  expect(await site.edit({ trigger: "4" }).failedPlan()).toContain("at most three credentials can live at once");

  // Revoking is not stopped, and ends all three although a delivery fails.
  site.edit({ revoke: "leak" });
  await site.failDelivery();
  expect(await working(...logins)).toEqual([false, false, false]);
  await ws.converge();
  const fresh = await site.held();
  expect([await working(fresh), await site.held("previous")]).toEqual([[true], fresh]);

  await site.edit({ trigger: "5" }).converge();
  site.edit({ revoke: undefined });
  expect(await site.converge()).toEqual([]);
  expect(await working(fresh, await site.held())).toEqual([true, true]);
});

scenario("the login that consumers hold outlives a delivery that fails for longer than the duration", async (ws) => {
  const site = new Site(ws);
  const a = await site.start({ strategy: keep(7) });
  site.edit({ trigger: "2" });
  await site.failDelivery();
  expect(await site.edit({ trigger: "3" }).failedPlan()).toContain("has not reached every delivery");

  site.edit({ trigger: "2" }).advance(8);
  const stop = await ws.failedPlan();
  expect(stop).toContain("a delivery of the new one failed or came late");
  await ws.converge(...remedies(stop));
  const b = await site.held();
  ws.advance(6);
  await ws.requireEmptyPlan();
  expect(await working(a, b)).toEqual([true, true]);
  ws.advance(2);
  await ws.converge();
  expect(await working(a, b)).toEqual([false, true]);

  // The wait counts from the apply, not from a plan that was saved long before.
  await site.edit({ trigger: "3" }).plan();
  const started = Date.now();
  await new Promise((resolve) => setTimeout(resolve, 3000));
  await ws.apply("saved.plan");
  const { instances } = ws.state().resources.find(({ name }: { name: string }) => name.includes("_Activated_"));
  expect(Date.parse(instances.at(-1).attributes.input.value.applied) - 16 * 864e5).toBeGreaterThan(started + 1000);
});

scenario("with activateAfter, a login is first the next one", async (ws) => {
  const site = new Site(ws);
  const a = await site.start({ strategy: keep(7, { activateAfter: days(2) }) });
  ws.advance(31);
  expect(await site.converge()).toEqual(["all"]);
  const b = await site.held("next");
  expect([await site.held(), await working(a, b)]).toEqual([a, [true, true]]);

  ws.advance(3);
  expect(await site.converge()).toEqual(["plain", "all"]);
  expect([await site.held("previous"), await site.held(), await site.held("next")]).toEqual([a, b, b]);

  // Only when due: each apply issues the next, promotes the last, and keeps the one that consumers held.
  ws.advance(28);
  await ws.converge();
  const c = await site.held("next");
  ws.advance(31);
  await ws.converge();
  const d = await site.held("next");
  expect([await site.held("previous"), await site.held()]).toEqual([b, c]);
  expect(await working(a, b, c, d)).toEqual([false, true, true, true]);

  await site.edit({ revoke: "leak" }).converge();
  expect(await working(b, c, d, await site.held())).toEqual([false, false, false, true]);
});

for (const [name, strategy] of Object.entries({
  "in place": undefined,
  overlap: RotationStrategy.overlap({ grace: Duration.seconds(0) }),
})) {
  scenario(`switching from ${name} keeps the login that consumers hold, and switching back works`, async (ws) => {
    const site = new Site(ws);
    const a = await site.start({ strategy, revoke: strategy && "long ago" });
    site.edit({ strategy: keep(7) });
    await (strategy ? ws.converge() : confirmed(ws));
    const b = await site.held();
    expect([await working(a, b), (await site.held("previous")).password]).toEqual([[true, true], a.password]);
    expect(await postgres.sql("SHOW statement_timeout", a)).toEqual([{ statement_timeout: "9s" }]);
    ws.advance(8);
    await ws.converge();
    expect(await working(a, b)).toEqual([false, true]);

    await confirmed(site.edit({ strategy }));
    expect(await working(a, b, await site.held())).toEqual([false, false, true]);
  });
}

scenario(
  "an adopted role logs in for the duration, and a login that cannot be dropped has lost its rights",
  async (ws) => {
    const site = new Site(ws);
    const live = { username: ws.id, password: "before-terraform" };
    await postgres.sql(`CREATE ROLE ${ws.id} LOGIN PASSWORD '${live.password}'`);
    const a = await site.start({ strategy: keep(7), adopt: { importId: ws.id, rotate: true } });
    expect(await working(live, a)).toEqual([true, true]);
    ws.advance(31);
    await ws.converge();
    expect(await working(live, a)).toEqual([false, true]);

    const allow = await postgres.denyAdmin(a.username!);
    ws.advance(8);
    await ws.failedApply();
    const isMember = `SELECT pg_has_role('${a.username}', '${ws.id}', 'member') AS member`;
    expect([await postgres.sql(isMember), await working(await site.held())]).toEqual([[{ member: false }], [true]]);
    await allow();
    await ws.converge();
    expect(await working(a)).toEqual([false]);
  },
);
