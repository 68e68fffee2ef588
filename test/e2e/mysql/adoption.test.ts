/** Accounts that exist, and the provider's faults on the raw resource. */
import { TerraformVariable } from "cdktf";
import { Site, STRATEGIES, UserProps } from "./site";
import { DbEngine, RawResource, SecretValue } from "../../../lib";
import { confirmed, ONCE_IN_GRID, GRID_ONLY, scenario, Workspace } from "../../lab";
import { mySqlProvider } from "../../lab/mysql";

/** A `mysql_user` at the address `mysql_user.raw`. */
function rawUser(ws: Workspace, body: Record<string, unknown>): void {
  ws.synth((stack) => {
    mySqlProvider(stack);
    new RawResource(stack, "raw", { type: "mysql_user", body: { user: ws.id, host: "%", ...body } });
  });
}

scenario(
  "an imported MySQL account keeps its passwords and its TLS requirement until it rotates",
  async (ws) => {
    const site = new Site(ws);
    const username = site.name("app");
    site.server.create({ user: username, host: "127.0.0.%", password: "live", second_password: "older", tls: "SSL" });
    const old = { live: { username, password: "live" }, older: { username, password: "older" } };
    ws.env.TF_VAR_current = "live";
    const synth = (host: string | undefined, props: UserProps = {}) =>
      site.synth(["app"], (_, stack) => {
        const current = new TerraformVariable(stack, "current", { type: "string", sensitive: true }).stringValue;
        const adopt = { importId: `${username}@127.0.0.%`, currentPassword: SecretValue.fromToken(current) };
        return { engine: DbEngine.mySql({ host }), adopt, ...props };
      });
    synth(undefined);
    expect(await ws.failedPlan()).toContain(`Stack/app: adopt: the live account is not ${username}@%`);

    synth("127.0.0.%");
    await ws.converge();
    expect((await site.live(["app"])).app).toEqual(old.live);
    expect(site.access(old)).toEqual({ live: "reads", older: "reads" });

    synth("127.0.0.%", { trigger: "2" });
    await ws.converge();
    expect(site.server.access((await site.live(["app"])).app, { tls: false })).toBe("refused");
    expect(site.access(old)).toEqual({ live: "refused", older: "refused" });

    // State still has the hash of the imported password, which this edit makes the provider write.
    const engine = DbEngine.mySql({ host: "127.0.0.%", requireTls: false });
    synth(undefined, { trigger: "2", engine });
    await ws.converge();
    expect(site.server.access((await site.live(["app"])).app, { tls: false })).toBe("reads");
    expect(site.server.access(old.live)).toBe("refused");

    // Without the rotation, it comes back.
    ws.editConfig((body) => (body("mysql_user", "app").tls_option = "SSL"));
    await ws.apply();
    expect(site.access({ ...old, delivered: await site.delivered("app") })).toMatchObject({
      live: "reads",
      delivered: "refused",
    });
  },
  GRID_ONLY,
);

scenario(
  "a MySQL user takes over a mysql_user by its address, and then changes strategy",
  async (ws) => {
    const site = new Site(ws);
    rawUser(ws, { plaintext_password: "live" });
    await ws.apply();
    site.synth(["app"], () => ({ username: ws.id, adopt: { address: "mysql_user.raw", rotate: true } }));
    await ws.converge();
    const adopted = await site.live(["app"]);
    expect(site.server.access({ username: ws.id, password: "live" })).toBe("refused");

    const synth = (roleName: string) =>
      site.synth(["app"], () => ({ engine: DbEngine.mySql({ roleName }), username: ws.id, strategy: STRATEGIES.keep }));
    synth(`${ws.id}_other`);
    expect(await ws.failedPlan()).toContain("Stack/app: engine.roleName: cannot be changed");
    synth(`${ws.id}_role`);
    await confirmed(ws);
    expect((await site.live(["app"])).app.username).not.toBe(ws.id);
    expect(site.access(adopted)).toEqual({ app: "reads" });
  },
  GRID_ONLY,
);

scenario(
  "a MySQL account that has a role is delivered, and joins the new role once it has left that one",
  async (ws) => {
    const site = new Site(ws);
    const [user, role] = [site.name("app"), site.name("readers")];
    site.server.create({ user: role, host: "%", is_role: true });
    site.server.create({ user, host: "%", password: "live", roles: [role], default_roles: [role] });
    site.synth(["app"], () => ({ adopt: { importId: `${user}@%`, rotate: true } }));
    expect(await ws.failedApply()).toContain("already has grant");
    const delivered = await site.live(["app"]);

    site.server.revokeRoles(user);
    await ws.converge();
    expect(await site.live(["app"])).toEqual(delivered);
  },
  GRID_ONLY,
);

scenario(
  "raw: mysql_user saves a failed update, and sets an empty password when password_wo is removed",
  async (ws) => {
    const { server } = new Site(ws);
    const access = (password: string) => server.access({ username: ws.id, password });
    rawUser(ws, { plaintext_password: "one" });
    await ws.apply();
    rawUser(ws, { plaintext_password: "two" });
    const end = server.fail("update", ws.id);
    await ws.failedApply();
    await end();
    await ws.requireEmptyPlan();
    expect([access("one"), access("two")]).toEqual(["no privileges", "refused"]);

    rawUser(ws, { password_wo: "three", password_wo_version: 1 });
    await ws.apply();
    rawUser(ws, { plaintext_password: "four" });
    await ws.converge();
    expect([access(""), access("four")]).toEqual(["no privileges", "refused"]);
  },
  ONCE_IN_GRID,
);
