/** The statement that a revocation prints, run as printed on real PostgreSQL. */
import { TerraformOutput, TerraformVariable } from "cdktf";
import { Client } from "pg";
import { DbEngine, Duration, RotatingDbUser, RotationSchedule, RotationStrategy } from "../../lib";
import { ALL_TOOLS, postgres, scenario } from "../lab";

const STRATEGIES = {
  place: undefined,
  overlap: RotationStrategy.overlap({ grace: Duration.seconds(0) }),
  keep: RotationStrategy.keepPrevious({ duration: Duration.days(7) }),
};

const areOpen = (...sessions: Client[]) =>
  Promise.all(sessions.map((session) => session.query("SELECT 1").then(Boolean, () => false)));

scenario(
  "sessions outlive a revocation, until the printed statement ends them",
  async (ws) => {
    const sessions: Client[] = [];
    const open = async (login?: postgres.Login) => {
      sessions.push((await postgres.connect(login, ws.id)).on("error", () => undefined));
      return sessions.at(-1) as Client;
    };
    // Only the first name has a backslash, which the other strategies refuse.
    const nameOf = (id: string) => `${ws.id} ${id}' OR true  --${id === "place" ? "\\" : ""}\${x}`;
    const apply = async (revoke?: string) => {
      ws.synth((stack) => {
        const schedule = new RotationSchedule(stack, "Schedule", { revoke });
        const variable = new TerraformVariable(stack, "name", { type: "string" }).stringValue;
        for (const [id, strategy] of Object.entries(STRATEGIES)) {
          const username = id === "keep" ? variable : nameOf(id);
          const user = new RotatingDbUser(stack, id, { engine: DbEngine.postgreSql(), username, strategy, schedule });
          const value = { username: user.username, password: user.password.unsafeUnwrap() };
          new TerraformOutput(stack, `${id}_login`, { value, sensitive: true });
        }
      });
      return ws.apply(`-var=name=${nameOf("keep")}`);
    };
    const openAll = () => Promise.all(Object.keys(STRATEGIES).map((id) => open(ws.output(`${id}_login`))));
    /** Other tests share the server, so this session's view of it is cut down to this test's database. */
    const operator = async (login?: postgres.Login) => {
      const session = await open(login);
      await session.query(
        "CREATE TEMP VIEW pg_stat_activity AS SELECT * FROM pg_catalog.pg_stat_activity WHERE datname = current_database()",
      );
      return session;
    };
    const run = async (session: Client, statement: string) => {
      const { rows } = await session.query(statement);
      // The signal is sent at once, and the session ends a moment later.
      await session.query("SELECT pg_terminate_backend(pid, 30000) FROM unnest($1::int[]) pid", [
        rows.map((r) => r.pid),
      ]);
      return rows.map((row) => row.pg_terminate_backend);
    };

    await postgres.sql(`CREATE DATABASE ${ws.id}`);
    const other = { username: `${ws.id}_other`, password: "other" };
    await postgres.sql(`CREATE ROLE ${other.username} LOGIN CREATEROLE PASSWORD 'other'`);
    try {
      expect(await apply()).not.toContain("pg_terminate_backend");
      const old = await openAll();
      await postgres.sql(
        `CREATE TABLE orders (id int); GRANT SELECT ON orders TO "${nameOf("keep")}"`,
        undefined,
        ws.id,
      );
      const output = await apply("leak");
      const printed = [...new Set(output.match(/(?<=^ +)SELECT pid, .*$/gm))];
      const statement = (id: string) => printed.find((text) => text.includes(`${ws.id} ${id}`)) as string;
      expect(printed).toHaveLength(3);
      expect(await areOpen(...old)).toEqual([true, true, true]);
      // The session of a dropped login still has the user's privileges.
      await expect(old[2].query("SELECT * FROM orders")).resolves.toMatchObject({ rowCount: 0 });

      const [, ...fresh] = await openAll();
      const [admin, bystander] = [await operator(), await operator(other)];
      await expect(bystander.query(statement("keep"))).rejects.toThrow("permission denied to terminate process");
      await postgres.sql(`GRANT pg_signal_backend TO ${other.username}`);

      // In place, the name is all that there is to go by, so the session with the new password ends too.
      expect(await run(bystander, statement("place"))).toEqual([true, true]);
      expect(await areOpen(...old)).toEqual([false, true, true]);
      expect(await run(bystander, statement("keep"))).toEqual([true, true]);
      expect(await run(admin, statement("overlap"))).toEqual([]);
      expect(await areOpen(...old)).toEqual([false, false, false]);
      expect(await areOpen(...fresh, admin, bystander)).toEqual([true, true, true, true]);

      expect(await apply("leak")).not.toContain("pg_terminate_backend");
    } finally {
      await Promise.all(sessions.map((session) => session.end()));
    }
  },
  { ...ALL_TOOLS, always: ["terraform"] },
);
