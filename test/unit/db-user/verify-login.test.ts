import { Grant } from "@cdktf/provider-postgresql/lib/grant";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import { DbEngine, IDbEngine, OvhProvider, RawDataSource, RotatingDbUser, RotatingDbUserProps } from "../../../lib";
import { synth } from "../synth";

const user = (stack: TerraformStack, props: Partial<RotatingDbUserProps> = {}) =>
  new RotatingDbUser(stack, "App", {
    engine: DbEngine.postgreSql(),
    username: "app",
    endpoint: { host: "db.example.com" },
    verifyLogin: true,
    ...props,
  });

const ovh = DbEngine.ovhPostgreSql({ clusterId: "c" });

test.each([
  [{ engine: DbEngine.ovhMySql({ clusterId: "c" }) }, "this engine cannot try a login; remove it"],
  [{ endpoint: undefined }, "there is no endpoint to log in at; give endpoint"],
  [{ engine: ovh, endpoint: undefined }, "there is no endpoint to log in at; give endpoint, or set engine"],
])("it is refused where it cannot work: %#", (props, message) => {
  expect(() => synth((stack) => user(stack, props))).toThrow(`stack/App: verifyLogin: ${message}`);
});

test("a token is refused", () => {
  const token = (stack: TerraformStack) => new TerraformVariable(stack, "on", {}).booleanValue as unknown as boolean;
  expect(() => synth((stack) => user(stack, { verifyLogin: token(stack) }))).toThrow("verifyLogin: is a token");
});

test("the attempt takes the way to the server from the user's own admin, and nothing of the admin's identity", () => {
  const { json } = synth((stack) => {
    new PostgresqlProvider(stack, "default", { sslrootcert: "other.pem" });
    const provider = new PostgresqlProvider(stack, "admin", {
      alias: "admin",
      database: "main",
      sslmode: "verify-full",
      sslrootcert: "ca.pem",
      connectTimeout: 9,
      awsRdsIamAuth: true,
      clientcert: { cert: "admin.crt", key: "admin.key" },
    });
    user(stack, { provider });
  });
  expect(json.provider.postgresql[2]).toEqual({
    alias: expect.stringMatching(/^App_VerifyLogin_/),
    host: expect.stringContaining("db.example.com"),
    port: 5432,
    username: expect.stringContaining("postgresql_role"),
    password: expect.stringContaining("sensitive("),
    database: "main",
    superuser: false,
    sslmode: expect.stringContaining('"verify-full")'),
    sslrootcert: "ca.pem",
    connect_timeout: 9,
  });
  expect(json.terraform.required_providers.postgresql.version).toBe("1.26.0");
});

test("cdktf still reports that the admin's provider is missing, and OVH needs none", () => {
  const stackWith = (props: Partial<RotatingDbUserProps>) => {
    const stack = new TerraformStack(Testing.app({ outdir: "." }), "stack");
    new OvhProvider(stack, "ovh");
    user(stack, props);
    return stack;
  };
  expect(() => Testing.synth(stackWith({}), true)).toThrow("for the following providers: postgresql");
  const json = JSON.parse(Testing.synth(stackWith({ engine: ovh }), true));
  expect(json.terraform.required_providers.postgresql.source).toBe("cyrilgdn/postgresql");
  expect(json.provider.postgresql).toMatchObject([
    { database: "defaultdb", sslmode: expect.stringContaining('= "require"') },
  ]);
});

test("the attempt waits for a grant to the user, unless that grant waits for the user's password", () => {
  const { json, built } = synth((stack) => {
    const { grantee, password } = user(stack);
    const provider = new PostgresqlProvider(stack, "app", { alias: "app", password: password.unsafeUnwrap() });
    const grant = { database: "shop", role: grantee, objectType: "database", privileges: ["CONNECT"] };
    return [new Grant(stack, "Before", grant), new Grant(stack, "After", { ...grant, provider })];
  });
  const [{ depends_on: waitsFor }] = Object.values<{ depends_on: string[] }>(json.data.postgresql_schemas);
  expect(built.map((grant) => waitsFor.includes(`postgresql_grant.${grant.friendlyUniqueId}`))).toEqual([true, false]);
});

test("an engine of one's own can offer it", () => {
  const engine: IDbEngine = {
    bind: (scope, options) => ({
      ...DbEngine.ovhMySql({ clusterId: "c" }).bind(scope, options),
      loginCheck: {
        bind: (within, { host }) =>
          new RawDataSource(within, "Ping", { type: "acme_ping", body: { host } }).getStringAttribute("id"),
      },
    }),
  };
  const { json } = synth((stack) => stack.addOverride("locals.uri", user(stack, { engine }).uri?.unsafeUnwrap()));
  expect(Object.values(json.data.acme_ping)).toEqual([{ host: "db.example.com" }]);
  expect(json.locals.uri).toContain("data.acme_ping.App_VerifyLogin_Ping");
});
