/** Users of Cloud SQL: the real provider against a fake. */
import { raw, Site } from "./support";
import * as lib from "../../../lib";
import { GRID_ONLY, ONCE_IN_GRID, remedies, scenario, Workspace } from "../../lab";
import { CloudSql } from "../../lab/fakes/cloud-sql";
import { googleProvider, PROJECT } from "../../lab/fakes/google";
import { GoogleSecrets } from "../../lab/fakes/google-secrets";

const { DbEngine } = lib;
const withRoles = (...roles: string[]) => DbEngine.cloudSqlPostgreSql({ instance: "postgres", roles });

function siteIn(ws: Workspace) {
  const sql = ws.cloud.fake(CloudSql);
  const site = new Site<lib.RotatingDbUserProps>(
    ws,
    (stack, id, props) => {
      googleProvider(stack);
      return new lib.RotatingDbUser(stack, id, { engine: withRoles("reader"), username: "app", ...props });
    },
    (keys) => sql.logsIn(keys),
  );
  return { sql, site };
}

scenario("a user gets only its roles, and a failed change of them is sent again", async (ws) => {
  const { sql, site } = siteIn(ws);
  const first = await site.converge();
  expect(sql.user("app")!.roles).toEqual(["reader"]);

  ws.cloud.fail(/^PUT \S*\/users/);
  await site.synth({ engine: withRoles("writer", "auditor") }).failedApply();
  await ws.converge(...remedies(await ws.failedPlan()));
  expect([sql.user("app")!.roles, await site.held()]).toEqual([["auditor", "writer"], first]);
});

scenario(
  "a raw user is a superuser, and counts a failed change of its roles as done",
  async (ws) => {
    const { sql } = siteIn(ws);
    const body = { instance: "postgres", name: "app", password: "given" };
    await raw(ws, googleProvider, "google_sql_user", body).apply();
    ws.cloud.fail(/^PUT \S*\/users/);
    await raw(ws, googleProvider, "google_sql_user", { ...body, database_roles: ["reader"] }).failedApply();
    expect([await ws.plan(), sql.user("app")!.roles]).toEqual([[], ["cloudsqlsuperuser"]]);
  },
  ONCE_IN_GRID,
);

scenario(
  "an imported MySQL user keeps its password, host and roles, and can move into a store and back",
  async (ws) => {
    const { sql, site } = siteIn(ws);
    ws.cloud.fake(GoogleSecrets);
    const live = {
      instance: "mysql",
      name: "app",
      host: "10.%",
      roles: ["legacy"],
      passwordPolicy: { allowedFailedAttempts: 3 },
    };
    sql.users.push({ ...live, password: "the-live-password" });
    const adopt = {
      importId: `${PROJECT}/mysql/10.%/app`,
      currentPassword: lib.SecretValue.unsafePlainText("the-live-password"),
    };
    const first = await site.converge({ engine: DbEngine.cloudSqlMySql({ instance: "mysql" }), adopt });
    expect([first.password, sql.users]).toMatchObject(["the-live-password", [live]]);

    const engine = DbEngine.cloudSqlMySql({ instance: "mysql", roles: ["legacy"] });
    const { password } = await site.converge({
      engine,
      passwordStore: lib.PasswordStore.googleSecretManager({ name: "store" }),
    });
    expect([password === first.password, sql.users]).toMatchObject([false, [live]]);
    expect(JSON.stringify(ws.state()) + ws.transcript).not.toContain(password);

    const back = site.synth({ engine });
    await back.converge(...remedies(await back.failedPlan()));
    expect((await site.held()).password).not.toBe(password);
  },
  GRID_ONLY,
);

scenario(
  "a user follows its window and the commands",
  async (ws) => {
    const { site } = siteIn(ws);
    await site.converge();
    expect(await site.live()).toContain("connections that are open stay open");
  },
  ONCE_IN_GRID,
);
