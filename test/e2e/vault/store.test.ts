/** A password store in Vault, through changes of strategy and the loss of its secret. */
import { DbEngine, Delivery, PasswordStore, RotatingDbUser, RotatingSigningKey, RotationProps } from "../../../lib";
import { GRID_ONLY, postgres, remedies, scenario, Workspace } from "../../lab";
import { MOUNT as mount, Vault } from "../../lab/vault";
import { accepts, jwt, keep, overlap } from "../generated/support";

const vault = Vault.forThisFile();

function stored(ws: Workspace, props: RotationProps, withKey = true): Workspace {
  ws.synth((stack) => {
    vault.provider(stack);
    const own = (name: string) => ({
      ...props,
      passwordStore: PasswordStore.vault({ mount, path: `${ws.id}/store/${name}` }),
    });
    const user = new RotatingDbUser(stack, "user", { engine: DbEngine.postgreSql(), username: ws.id, ...own("user") });
    for (const credential of withKey ? [user, new RotatingSigningKey(stack, "key", own("key"))] : [user]) {
      credential.deliverTo(Delivery.vaultKv({ mount, path: `${ws.id}/${credential.node.id}` }));
    }
  });
  return ws;
}

/** Applies, requires an empty plan, and returns the delivered login, which must work. */
async function login(ws: Workspace, ...args: string[]) {
  await ws.converge(...args);
  const delivered = await vault.secret(`${ws.id}/user`);
  expect(await postgres.logsIn(delivered)).toBe(true);
  return delivered;
}

scenario(
  "keepPrevious takes over the password in use, and deletes each secret when its time is over or it is revoked",
  async (ws) => {
    const [folder, key] = [`${ws.id}/store/user`, () => vault.secret(`${ws.id}/key`)];
    const first = await login(stored(ws, {}));
    const firstKey = await key();
    const second = await login(ws, ...remedies(await stored(ws, { strategy: keep() }).failedPlan()));
    expect([await postgres.logsIn(first), accepts(await key(), jwt(firstKey))]).toEqual([true, true]);

    ws.advance(8);
    expect(await login(ws)).toEqual(second);
    expect([await postgres.logsIn(first), await vault.versions(folder)]).toEqual([false, ["live", "deleted"]]);

    const third = await login(stored(ws, { strategy: keep(), trigger: "again" }));
    expect(await vault.liveBelow(folder)).toHaveLength(2);
    // The secret that the message cannot bring back by a rotation.
    await vault.put((await vault.liveBelow(folder))[0], { password: "by hand" });
    expect(await ws.failedPlan()).toMatch(/set\s+or\s+change\s+revoke/);
    await login(stored(ws, { strategy: keep(), trigger: "again", revoke: "leak" }));
    expect(await Promise.all([second, third].map(postgres.logsIn))).toEqual([false, false]);
    expect(await vault.liveBelow(folder)).toHaveLength(1);
  },
  GRID_ONLY,
);

scenario(
  "overlap is switched on and off, and a lost password is undeleted or rotated",
  async (ws) => {
    const path = `${ws.id}/store/user`;
    await login(stored(ws, {}, false));
    await login(ws, ...remedies(await stored(ws, { strategy: overlap }, false).failedPlan()));
    await vault.call("DELETE", `${mount}/data/${(await vault.liveBelow(path))[0]}`);
    await login(ws, ...remedies(await ws.failedPlan()));

    const before = await login(stored(ws, {}, false));
    expect(await vault.liveBelow(path)).toEqual([]);
    await vault.call("DELETE", `${mount}/data/${path}`);
    expect(await ws.failedPlan()).toMatch(/vault\s+kv\s+undelete/);
    await vault.call("POST", `${mount}/undelete/${path}`, { versions: [(await vault.versions(path)).length] });
    await ws.requireEmptyPlan();

    await vault.call("DELETE", `${mount}/metadata/${path}`);
    await login(ws, ...remedies(await ws.failedApply()));
    expect(await postgres.logsIn(before)).toBe(false);
  },
  GRID_ONLY,
);
