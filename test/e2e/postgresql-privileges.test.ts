/** What a rotation does to a real PostgreSQL user's memberships, settings and tables. */
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import * as lib from "../../lib";
import { confirmed, postgres, scenario, Workspace } from "../lab";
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
    await (step === renamed ? confirmed(ws) : ws.apply());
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
    await (trigger === "1" ? confirmed(ws) : ws.converge());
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
