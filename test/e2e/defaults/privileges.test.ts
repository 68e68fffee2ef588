/** No rotation of a real PostgreSQL user changes a privilege, or brings back a login that was ended. */
import { applies, mended, printed, secret, user } from "./support";
import * as lib from "../../../lib";
import { ALL_TOOLS, confirmed, postgres, Workspace } from "../../lab";
import { apply } from "../apply/support";

mended("a rotation in place stops before it resets the options of a membership", {
  async steps(ws, library) {
    await user(ws, library).apply();
    await postgres.sql(`CREATE ROLE ${ws.id}_group; GRANT ${ws.id}_group TO ${ws.id} WITH INHERIT FALSE, SET FALSE`);
    await ws.requireEmptyPlan();
    const applied = await applies(user(ws, library, { trigger: "2" }));
    const [options] = await postgres.sql(
      `SELECT inherit_option, set_option FROM pg_auth_members WHERE member = '${ws.id}'::regrole`,
    );
    return { applied, ...options, works: await postgres.logsIn(await secret(ws)) };
  },
  released: { applied: true, inherit_option: true, set_option: true, works: true },
  now: { applied: false, inherit_option: false, set_option: false, works: true },
  async afterwards(ws) {
    const stop = `engine.acceptMemberships: in this update, the role's memberships in ${ws.id}_group`;
    expect(printed(ws)).toContain(stop);
    const limited = lib.DbEngine.postgreSql({ connectionLimit: 5 });
    expect(await user(ws, lib, { engine: limited }).failedPlan()).toContain(stop);

    const old = await secret(ws);
    await user(ws, lib, { revoke: "leak" }).converge();
    const next = await secret(ws);
    const engine = lib.DbEngine.postgreSql({ acceptMemberships: [`${ws.id}_group`] });
    await user(ws, lib, { engine, trigger: "2" }).converge();
    expect(await Promise.all([old, next, await secret(ws)].map(postgres.logsIn))).toEqual([false, false, true]);
  },
  coverage: ALL_TOOLS,
});

mended("the admin never inherits the function of an old login", {
  async steps(ws, library) {
    await postgres.sql(`CREATE SCHEMA ${ws.id}; GRANT ALL ON SCHEMA ${ws.id} TO PUBLIC`);
    await user(ws, library, { strategy: "overlap" }).apply();
    const body = "RETURNS text LANGUAGE sql SECURITY DEFINER AS 'SELECT current_user::text'";
    await postgres.sql(`SET ROLE NONE; CREATE FUNCTION ${ws.id}.whoami() ${body}`, await secret(ws));
    const applied = await applies(user(ws, library, { strategy: "overlap", trigger: "2" }));
    const [{ whoami }] = await postgres.sql(`SELECT ${ws.id}.whoami()`, await secret(ws));
    return { applied, runsAsAdmin: whoami === "admin" };
  },
  released: { applied: true, runsAsAdmin: true },
  now: { applied: false, runsAsAdmin: false },
  async afterwards(ws) {
    const [statements] = /ALTER ROLE ".*DROP OWNED BY \S+;/.exec(await apply(ws, 1))!;
    await postgres.sql(statements);
    await ws.converge();
    expect(await postgres.sql(`SELECT ${ws.id}.whoami()`, await secret(ws))).toEqual([{ whoami: ws.id }]);
  },
});

mended("a revoked login that cannot be dropped has lost the user's rights", {
  async steps(ws, library) {
    await postgres.sql(`CREATE DATABASE ${ws.id}`);
    await postgres.sql("GRANT CREATE ON SCHEMA public TO PUBLIC", undefined, ws.id);
    await user(ws, library, { strategy: "overlap" }).apply();
    const old = await secret(ws);
    await postgres.sql("CREATE TABLE orders (); SET ROLE NONE; CREATE TABLE own ()", old, ws.id);
    const applied = await applies(user(ws, library, { strategy: "overlap", revoke: "leak" }));
    return { applied, read: await postgres.sql("SELECT FROM orders", old, ws.id).then(() => "allowed", String) };
  },
  released: { applied: false, read: "allowed" },
  now: { applied: false, read: "error: permission denied for table orders" },
  async afterwards(ws) {
    const { username } = await secret(ws);
    const [old] = (await postgres.roles(`${ws.id}_`)).filter((name) => name !== username);
    const [statements] = /ALTER ROLE OLD.*?DROP OWNED BY OLD;/.exec(ws.transcript)!;
    await postgres.sql(statements.replace(/\bOLD\b/g, old), undefined, ws.id);
    await ws.converge();
    expect(await postgres.roles(`${ws.id}_`)).toEqual([username]);
    expect(await postgres.sql("SELECT FROM own", await secret(ws), ws.id)).toEqual([]);
  },
});

mended("a previous login that was disabled or dropped by hand stays ended", {
  async steps(ws, library) {
    await user(ws, library, { strategy: "keepPrevious" }).apply();
    const old = await secret(ws);
    await user(ws, library, { strategy: "keepPrevious", trigger: "2" }).apply();
    const works = [];
    for (const statement of [`ALTER ROLE ${old.username} NOLOGIN`, `DROP ROLE ${old.username}`]) {
      await postgres.sql(statement);
      expect(await applies(ws)).toBe(true);
      works.push(await postgres.logsIn(old));
    }
    await ws.requireEmptyPlan();
    return { works, current: await postgres.logsIn(await secret(ws)) };
  },
  released: { works: [true, true], current: true },
  now: { works: [false, false], current: true },
});

const writes = async (ws: Workspace) =>
  (await postgres.sql("SHOW transaction_read_only", await secret(ws)))[0].transaction_read_only === "off";

mended("a switch to overlap stops before the user loses a limit that was set by hand", {
  async steps(ws, library) {
    await user(ws, library).apply();
    await postgres.sql(`ALTER ROLE ${ws.id} SET default_transaction_read_only = on`);
    return { applied: await applies(user(ws, library, { strategy: "overlap" })), writes: await writes(ws) };
  },
  released: { applied: true, writes: true },
  now: { applied: false, writes: false },
  async afterwards(ws) {
    await apply(ws, 32);
    expect(await confirmed(ws)).toContain("default_transaction_read_only");
    expect((await secret(ws)).username).not.toBe(ws.id);
  },
});

mended("a switch from keepPrevious stops before it drops the login in use", {
  async steps(ws, library) {
    await user(ws, library, { strategy: "keepPrevious" }).apply();
    const old = await secret(ws);
    ws.kubernetes.fail(/^PATCH .*secrets/);
    await applies(user(ws, library, { strategy: "overlap" }));
    ws.kubernetes.heal();
    return { works: await postgres.logsIn(old) };
  },
  released: { works: false },
  now: { works: true },
  async afterwards(ws) {
    expect(await confirmed(ws)).toContain("leaving keepPrevious ends the current and the previous credential");
    expect(await postgres.logsIn(await secret(ws))).toBe(true);
  },
  coverage: ALL_TOOLS,
});
