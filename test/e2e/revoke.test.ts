/** `revoke` in place and with overlap, on a user and on its schedule. `keep-previous/` has the third strategy. */
import { keep, Site, working } from "./keep-previous/site";
import { Duration, RotationStrategy } from "../../lib";
import { ALL_TOOLS, postgres, remedies, scenario } from "../lab";

/** The apply that creates a user does not wait. Any other wait would outlast the test. */
const overlap = RotationStrategy.overlap({ grace: Duration.hours(12) });

const command = (output: string) =>
  /a\s+delivery:\s+terraform\s+apply((?:\s+-target=\S+)+)/.exec(output)![1].trim().split(/\s+/);

scenario(
  "with overlap, setting and changing revoke end the old login without a wait, and removing it changes nothing",
  async (ws) => {
    const site = new Site(ws);
    let old = await site.start({ strategy: overlap });
    for (const props of [{ revoke: "1" }, { revokeAll: "1" }, { revoke: "2" }, { revokeAll: "2" }]) {
      await site.edit(props).apply();
      const fresh = await site.held();
      expect(await working(old, fresh)).toEqual([false, true]);
      old = fresh;
    }
    await ws.requireEmptyPlan();
    site.edit({ revoke: undefined, revokeAll: undefined });
    expect([await site.converge(), await working(old)]).toEqual([[], [true]]);
    const [wait] = ws.state().resources.find(({ type }: { type: string }) => type === "time_sleep").instances;
    expect(wait.attributes.create_duration).toBe("0s");
  },
  { ...ALL_TOOLS, always: ["opentofu", "terraform-1.5"] },
);

scenario("with overlap a broken delivery keeps the old login alive, and the printed command ends it", async (ws) => {
  const site = new Site(ws);
  const old = await site.start({ strategy: overlap });
  site.edit({ revoke: "leak" });
  const output = await site.failDelivery();
  expect(await working(old)).toEqual([true]);
  await ws.apply(...command(output));
  expect(await working(old)).toEqual([false]);
  await ws.converge();
  expect(await working(await site.held())).toEqual([true]);
});

scenario("in place, revoke gets past the stop after a failed write, and past a broken delivery", async (ws) => {
  const site = new Site(ws);
  const old = await site.start({});
  const allow = await postgres.denyAdmin(ws.id);
  await site.edit({ trigger: "2" }).failedApply();
  await allow();
  expect(await ws.failedPlan()).toContain("The last write to");

  site.edit({ revoke: "leak" });
  await site.failDelivery();
  expect(await working(old)).toEqual([false]);
  await ws.converge();
  const fresh = await site.held();

  // A revocation that -target has cut off from its rotation is not lost.
  site.edit({ revoke: "again" });
  await ws.apply(`-target=${ws.addresses().find((address) => address.includes("_Revoked_"))}`);
  await ws.converge(...remedies(await ws.failedPlan()));
  const last = await site.held();
  expect(await working(fresh, last)).toEqual([false, true]);

  site.edit({ revoke: undefined });
  expect([await site.converge(), await working(last)]).toEqual([[], [true]]);
});

scenario("a schedule's revoke ends the kept logins, also through the printed command alone", async (ws) => {
  const site = new Site(ws);
  const a = await site.start({ strategy: keep(7) });
  await site.edit({ trigger: "2" }).apply();
  const b = await site.held();
  const { output } = await site.edit({ revokeAll: "leak" }).run("plan");
  await ws.apply(...command(output));
  expect(await working(a, b)).toEqual([false, false]);
  await ws.converge();
  expect(await working(await site.held())).toEqual([true]);
});
