/** Users of ElastiCache: the real provider against a fake. */
import * as fs from "fs";
import { raw, Site } from "./support";
import * as lib from "../../../lib";
import { GRID_ONLY, ONCE_IN_GRID, remedies, scenario, Workspace } from "../../lab";
import { elastiCache } from "../../lab/fakes/elasticache";
import { keep } from "../generated/support";
import { command } from "../policy/team";

const accessString = "on ~shop:* +@read";
const engineWith = (rules: string) => lib.DbEngine.elastiCacheValkey({ accessString: rules });

function siteIn(ws: Workspace) {
  const cache = elastiCache(ws);
  const site = new Site<lib.RotatingDbUserProps>(
    ws,
    (stack, id, props) =>
      new lib.RotatingDbUser(stack, id, { engine: engineWith(accessString), username: "Shop_App", ...props }),
    (keys) => cache.logsIn(keys),
  );
  return { cache, site, passwords: () => cache.users.get("shop-app")!.passwords.toSorted() };
}

const journal = (ws: Workspace) =>
  fs
    .readFileSync(ws.file("journal"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .flatMap(({ event, outcome }) => (outcome === "started" ? [] : `${event} ${outcome}`));

scenario(
  "under keepPrevious one user holds both passwords, and the nightly job takes each step",
  async (ws) => {
    const { site, passwords } = siteIn(ws);
    const nightly = () => command(ws, 0, "apply", "--rotations-only", "--journal=journal");
    await site.synth({ strategy: keep() }).apply();
    const first = await site.held();

    ws.advance(31);
    await nightly();
    const second = await site.held();
    expect([second.username, passwords()]).toEqual(["Shop_App", [first.password, second.password].sort()]);
    expect(await site.status()).toMatchObject({
      account: "Shop_App",
      previous: [{ account: "Shop_App" }],
      awaitsRepair: false,
    });

    ws.advance(8);
    await nightly();
    expect(passwords()).toEqual([second.password]);
    expect(journal(ws)).toEqual(["issue done", "end done"]);
  },
  { grid: ["opentofu", "terraform+current"], always: ["terraform+current"] },
);

scenario(
  "a failed update is sent again, where the raw user would count it as done",
  async (ws) => {
    const { cache, site, passwords } = siteIn(ws);
    const type = "aws_elasticache_user";
    const body = {
      user_id: "shop-app",
      user_name: "Shop_App",
      engine: "valkey",
      access_string: "on ~shop:* -@all +@read",
    };
    const [live, lost] = ["the-live-password", "the-lost-password"];
    await raw(ws, () => 0, type, { ...body, passwords: [live] }).apply();
    ws.cloud.fail(/Action=ModifyUser/);
    await raw(ws, () => 0, type, { ...body, passwords: [lost] }).failedApply();
    expect([await ws.plan(), passwords()]).toEqual([[], [live]]);
    expect(await raw(ws, () => 0, type, { ...body, passwords: [lost], access_string: accessString }).plan()).toEqual([
      `update ${type}.raw`,
    ]);

    const adopt = { address: `${type}.raw`, currentPassword: lib.SecretValue.unsafePlainText(live) };
    expect((await site.converge({ adopt })).password).toBe(live);
    ws.cloud.fail(/Action=ModifyUser/, 2);
    await site.synth({ adopt, strategy: keep() }).failedApply();
    await ws.failedApply(...remedies(await ws.failedPlan()));
    expect((await site.held()).password).toBe(live);
    await ws.converge(...remedies(await ws.failedPlan()));
    const second = await site.held();
    expect(passwords()).toEqual([live, second.password].sort());

    ws.cloud.fail(/Action=ModifyUser/, 9);
    expect(await command(ws, 36, "revoke", "It", "--reason=leak")).toContain("NOT known to have ended");
    ws.cloud.heal();
    await command(ws, 0, "revoke", "It", "--reason=leak");
    expect([cache.logsIn(second), passwords()]).toEqual([false, [(await site.held()).password]]);
  },
  GRID_ONLY,
);

scenario(
  "in place it follows its window and the commands, and a spelling that ElastiCache changes is named",
  async (ws) => {
    const { site } = siteIn(ws);
    await site.converge();
    expect(await site.live()).toContain("CLIENT KILL USER");

    const { password } = await site.held();
    const output = await site.synth({ engine: engineWith("on allkeys +@all") }, "Renamed").failedApply();
    expect(output).toContain('ElastiCache spells it "on ~* +@all"');
    await site.synth({ engine: engineWith("on ~* +@all") }, "Renamed").converge();
    expect((await site.held()).password).toBe(password);
  },
  ONCE_IN_GRID,
);
