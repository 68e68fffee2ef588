/** What a rotation does to a real PostgreSQL user's memberships, settings and tables. */
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import * as lib from "../../lib";
import { ALL_TOOLS, postgres, scenario, Workspace } from "../lab";
import { firstRelease, Library } from "../releases/releases";

type Options = Partial<lib.RotatingDbUserProps> & { library?: Library; overlap?: boolean };

function user(ws: Workspace, { library = lib, overlap = false, ...props }: Options) {
  const { DbEngine, Delivery, Duration, RotatingDbUser, RotationStrategy } = library;
  ws.synth((stack) =>
    new RotatingDbUser(stack, "App", {
      engine: DbEngine.postgreSql(),
      username: ws.id,
      strategy: overlap ? RotationStrategy.overlap({ grace: Duration.seconds(0) }) : undefined,
      ...props,
    }).deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" })),
  );
}
const secret = (ws: Workspace) => ws.kubernetes.secret(ws.id, "db");

scenario(
  "a rotation in place warns that it resets the options of a membership, and one with overlap keeps them",
  async (ws) => {
    const restrict = () => postgres.sql(`GRANT ${ws.id}_group TO ${ws.id} WITH INHERIT FALSE, SET FALSE`);
    const options = () =>
      postgres.sql(`SELECT inherit_option, set_option FROM pg_auth_members WHERE member = '${ws.id}'::regrole`);
    const WARNING = `grants the role's memberships (${ws.id}_group) again`;
    await postgres.sql(`CREATE ROLE ${ws.id}_group`);
    user(ws, {});
    expect(await ws.apply()).not.toContain("Warning");
    await restrict();
    expect((await ws.run("plan", "-detailed-exitcode")).output).toMatch(/^(?![^]*Warning)[^]*No changes/);

    user(ws, { trigger: "1" });
    expect((await ws.run("plan")).output.replace(/\s+/g, " ")).toContain(WARNING);
    await ws.converge();
    expect(await options()).toEqual([{ inherit_option: true, set_option: true }]);

    user(ws, { trigger: "1", overlap: true });
    await ws.apply();
    await restrict();
    user(ws, { trigger: "2", overlap: true });
    expect(await ws.converge()).not.toContain("memberships");
    expect(await options()).toEqual([{ inherit_option: false, set_option: false }]);
  },
  { ...ALL_TOOLS, always: ["terraform"] },
);

scenario(
  "the printed statements end an old login that cannot be dropped, and with revokeBeforeDrop it has no privileges",
  async (ws) => {
    const database = ws.id;
    await postgres.sql(`CREATE DATABASE ${database}`);
    await postgres.sql("GRANT CREATE ON SCHEMA public TO PUBLIC", undefined, database);

    /** Rotates away from a login that owns a table in another database. */
    const failedDrop = async (trigger: string, options: Options) => {
      const old = await secret(ws);
      await postgres.sql(
        `CREATE TABLE IF NOT EXISTS orders (); SET ROLE NONE; CREATE TABLE t${trigger} ()`,
        old,
        database,
      );
      user(ws, { ...options, overlap: true, trigger });
      await ws.failedApply();
      const output = (await ws.failedApply()).replace(/\s+/g, " ");
      expect(output).toContain("cannot be dropped because");
      const read = await postgres.sql("SELECT FROM orders", old, database).catch((error) => error.message);
      return { old, read, statements: /ALTER ROLE OLD.*?DROP OWNED BY OLD;/.exec(output)?.[0] };
    };

    user(ws, { overlap: true });
    expect(await ws.apply()).not.toContain("Warning");
    const plain = await failedDrop("1", {});
    expect(plain.read).toEqual([]);
    const end = async (old: postgres.Login, table: string) => {
      await postgres.sql(plain.statements!.replace(/\bOLD\b/g, old.username!), undefined, database);
      expect(await postgres.logsIn(old)).toBe(false);
      await ws.converge();
      expect(await postgres.sql(`SELECT FROM ${table}`, await secret(ws), database)).toEqual([]);
    };
    await end(plain.old, "t1");

    const engine = lib.DbEngine.postgreSql({ revokeBeforeDrop: true });
    user(ws, { engine, overlap: true, trigger: "1" });
    expect(await ws.apply()).toContain("1 added, 0 changed, 0 destroyed");
    const revoked = await failedDrop("2", { engine });
    expect(revoked).toMatchObject({ read: "permission denied for table orders", statements: undefined });
    await end(revoked.old, "t2");

    // The old login keeps its privileges until the grace period is over, and overlap can still be switched off.
    user(ws, { engine, overlap: true, trigger: "3" });
    expect(await ws.apply()).toMatch(/time_sleep\S+ Creation complete[^]*grant_role\S+ \(deposed[^)]*\): Destroying/);
    user(ws, { engine, trigger: "3" });
    await ws.converge();
    expect([await postgres.logsIn(await secret(ws)), await postgres.roles(ws.id)]).toEqual([true, [ws.id]]);
  },
  { ...ALL_TOOLS, always: ["opentofu"] },
);

scenario("a user with overlap is not renamed, since its old login would then own what it creates", async (ws) => {
  const renamed = { overlap: true, username: `${ws.id}_new` };
  user(ws, { overlap: true });
  await ws.apply();
  const old = await secret(ws);
  user(ws, renamed);
  expect(await ws.failedPlan()).toContain("username: cannot change under overlap");

  // The way that the message gives.
  for (const step of [{}, { username: renamed.username }, renamed]) {
    user(ws, step);
    await ws.apply();
  }
  const login = await secret(ws);
  expect(await postgres.logsIn(old)).toBe(false);
  expect(await postgres.sql("SELECT current_user", login)).toEqual([{ current_user: renamed.username }]);

  // Without the stop. The failed delivery keeps the old login alive, as a grace period does.
  user(ws, { library: firstRelease(), overlap: true, username: `${ws.id}_third` });
  ws.kubernetes.fail(/^PATCH .*secrets/);
  await ws.failedApply();
  expect(await postgres.sql("SELECT current_user", login)).toEqual([{ current_user: login.username }]);
});

scenario("the engine's settings reach each login, and one made by hand on the shared role does not", async (ws) => {
  const engine = lib.DbEngine.postgreSql({
    searchPath: ["shop"],
    statementTimeout: lib.Duration.seconds(1.5),
    idleInTransactionTimeout: lib.Duration.minutes(2),
  });
  const names = ["search_path", "statement_timeout", "idle_in_transaction_session_timeout", "work_mem"];
  const settings = async () =>
    Object.values(
      (await postgres.sql(`SELECT ${names.map((n) => `current_setting('${n}') AS ${n}`)}`, await secret(ws)))[0],
    );
  user(ws, { engine });
  await ws.apply();
  await postgres.sql(`ALTER ROLE ${ws.id} SET work_mem = '7MB'`);
  expect(await settings()).toEqual(["shop", "1500ms", "2min", "7MB"]);
  for (const trigger of ["1", "2"]) {
    user(ws, { engine, overlap: true, trigger });
    await ws.converge();
    expect(await settings()).toEqual(["shop", "1500ms", "2min", "4MB"]);
  }
});

scenario(
  "without superuser: false the apply fails after it set the password, and adding that repairs it",
  async (ws) => {
    const withProvider = (superuser?: boolean) =>
      ws.synth((stack) => {
        new PostgresqlProvider(stack, "postgresql", { sslmode: "disable", superuser });
        const app = new lib.RotatingDbUser(stack, "App", { engine: lib.DbEngine.postgreSql(), username: ws.id });
        app.deliverTo(lib.Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
      });
    withProvider();
    expect(await ws.failedApply()).toContain("is not a SUPERUSER");
    expect(await postgres.roles(ws.id)).toEqual([ws.id]);
    withProvider(false);
    await ws.converge();
    expect(await postgres.logsIn(await secret(ws))).toBe(true);
  },
);
