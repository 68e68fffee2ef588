/** Users that the cluster has before the construct does, on the stand-in provider. */
import { TerraformOutput } from "cdktf";
import { DbEngine, OvhProvider, RotatingDbUser, RotatingDbUserProps } from "../../lib";
import { ALL_TOOLS, remedies, scenario, Workspace } from "../lab";
import { VerbatimResource } from "../verbatim";

const TYPE = "ovh_cloud_project_database_postgresql_user";
const CLUSTER = { serviceName: "p", clusterId: "c" };
const STRANGER = { id: "u1", name: "app", password: "theirs", created_at: "2020-01-01T00:00:00Z" };

const ovh = (ws: Workspace) => ws.standIn("ovh");
const users = (ws: Workspace) => ovh(ws).read().users;
const seed = (ws: Workspace, ...seeded: object[]) => ovh(ws).edit((service) => (service.users = seeded));

function construct(ws: Workspace, props: Partial<RotatingDbUserProps> = {}) {
  ws.synth((stack) => {
    new OvhProvider(stack, "ovh", { version: "2.19.0" });
    const engine = DbEngine.ovhPostgreSql(CLUSTER);
    const user = new RotatingDbUser(stack, "App", { engine, username: "app", ...props });
    new TerraformOutput(stack, "password", { value: user.password.unsafeUnwrap(), sensitive: true });
  });
}

/** Requires the message about a clash, and no command that is safe to run unasked. Returns the addresses to forget. */
function expectClash(output: string): string[] {
  expect(output).toContain('Stack/App: username: the cluster already had a user "app"');
  expect(output).not.toContain("-replace");
  return /terraform\s+state\s+rm\s+(\S+)\s+(\S+)/.exec(output)!.slice(1);
}

scenario(
  "a name that is taken stops every run that would use or reset that user, until it is forgotten",
  async (ws) => {
    seed(ws, STRANGER);
    construct(ws);
    const [address, guard] = expectClash(await ws.failedApply());
    expectClash(await ws.failedApply());
    construct(ws, { trigger: "1" });
    expectClash(await ws.failedApply());
    expect(ws.state().outputs.password).toBeUndefined();

    ws.editConfig((body) => delete body("terraform_data", "App_Rotation_Born").lifecycle.postcondition);
    expect(await ws.plan()).toContain(`update ${address}`);
    construct(ws, { username: "shop" });

    expect((await ws.run("state", "rm", address, guard)).ok).toBe(true);
    await ws.converge();
    expect(users(ws)).toMatchObject([STRANGER, { name: "shop", password: ws.output("password") }]);
    expect(ovh(ws).writes()).toEqual(["create shop"]);
  },
  ALL_TOOLS,
);

scenario("without the condition, the printed remedy resets the other user's password", async (ws) => {
  seed(ws, STRANGER);
  construct(ws);
  ws.editConfig((body) => {
    delete body("terraform_data", "App_NotOurUser").lifecycle;
    delete body("terraform_data", "App_Rotation_Born").lifecycle.postcondition;
  });
  await ws.apply(...remedies(await ws.failedApply()));
  expect(users(ws)[0].password).not.toBe(STRANGER.password);
});

scenario("a user whose create ended in HTTP 500 is kept by the adoption that the message offers", async (ws) => {
  ovh(ws).fail({ op: "create", mode: "fail-after", status: 500 });
  construct(ws);
  const output = await ws.failedApply();
  const [{ id }] = users(ws);
  expect(output).toMatch(new RegExp(String.raw`importId:\s+"<project\s+id>/<cluster\s+id>/${id}"`));

  expect((await ws.run("state", "rm", ...expectClash(output))).ok).toBe(true);
  construct(ws, { adopt: { importId: `p/c/${id}`, rotate: true }, trigger: "mine" });
  await ws.converge();
  expect(users(ws)).toMatchObject([{ id, password: ws.output("password") }]);

  // An old user whose reset failed is no clash.
  ovh(ws).edit((service) => (service.users[0].created_at = STRANGER.created_at));
  construct(ws, { trigger: "next" });
  ovh(ws).fail({ op: "reset", mode: "fail-after" });
  await ws.failedApply();
  await ws.converge(...remedies(await ws.failedPlan()));
  expect(users(ws)).toMatchObject([{ id, password: ws.output("password") }]);
});

scenario(
  "the first reset of an adopted user that had no password_reset takes one apply",
  async (ws) => {
    seed(ws, STRANGER);
    const imported = { adopt: { importId: "p/c/u1", rotate: true } };
    construct(ws, imported);
    ws.editConfig((body) => delete body(TYPE, "App").lifecycle.ignore_changes);
    expect(await ws.failedApply()).toContain("inconsistent final plan");
    construct(ws, { ...imported, trigger: "1" });
    await ws.converge();
    expect(users(ws)).toMatchObject([{ id: "u1", resets: 1, password: ws.output("password") }]);

    ws.synth((stack) => {
      new OvhProvider(stack, "ovh", { version: "2.19.0" });
      new VerbatimResource(stack, "raw", TYPE, { service_name: "p", cluster_id: "c", name: "raw" });
    });
    await ws.apply();
    for (const trigger of ["1", "2"]) {
      construct(ws, { username: "raw", adopt: { address: `${TYPE}.raw`, currentPasswordReset: "" }, trigger });
      await ws.converge();
    }
    expect(users(ws)).toMatchObject([{ name: "raw", resets: 1, password: ws.output("password") }]);
  },
  ALL_TOOLS,
);

scenario("MongoDB's admin keeps its roles through a rotation", async (ws) => {
  const roles = ["root@admin"];
  const admin = (trigger: string) =>
    construct(ws, { engine: DbEngine.ovhMongoDb(CLUSTER), username: "admin", trigger });
  seed(ws, { ...STRANGER, name: "admin", roles });
  for (const trigger of ["1", "2"]) {
    admin(trigger);
    await ws.converge();
  }
  expect(users(ws)).toMatchObject([{ roles, resets: 2, password: ws.output("password") }]);

  admin("3");
  ws.editConfig((body) => delete body("ovh_cloud_project_database_mongodb_user", "App").lifecycle.ignore_changes);
  await ws.apply();
  expect(users(ws)[0].roles).toBeUndefined();
});
