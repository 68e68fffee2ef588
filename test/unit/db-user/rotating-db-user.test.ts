import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { DataResource, TerraformStack, TerraformVariable, Testing } from "cdktf";
import {
  DbEngine,
  Duration,
  IDbEngine,
  PasswordStore,
  RotatingDbUser,
  RotatingDbUserProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
} from "../../../lib";
import { synth } from "../synth";

const cluster = { serviceName: "p", clusterId: "c" };
const mongo = DbEngine.ovhMongoDb(cluster);
const strategy = RotationStrategy.overlap({ grace: Duration.seconds(30) });
const user = (props: Partial<RotatingDbUserProps> = {}) =>
  synth((stack) => new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: "app", ...props }));
const rules = (passwordRules: object) => ({ engine: DbEngine.postgreSql({ passwordRules }) });

test("the default password is 32 letters and digits", () => {
  expect(user().only("random_password")).toMatchObject({ length: 32, special: false });
});

test("spelling out a default, or reordering characters, changes nothing", () => {
  expect(user(rules({ length: 32, minSpecial: 0, specialCharacters: "" })).json).toEqual(user().json);
  expect(user(rules({ specialCharacters: "_-_" })).json).toEqual(user(rules({ specialCharacters: "-_" })).json);
  expect(user({ trigger: "", strategy: RotationStrategy.inPlace() }).json).toEqual(user().json);
  expect(user({ engine: mongo, username: "app@admin" }).json).toEqual(user({ engine: mongo }).json);
});

test("an endpoint and a database add their fields", () => {
  expect(Object.keys(user().built.fields)).toEqual(["username", "password"]);
  const { built } = user({ endpoint: { host: "db" }, database: "shop" });
  expect(Object.keys(built.fields).sort()).toEqual(["dbname", "host", "password", "port", "uri", "username"]);
  expect(Object.keys(built.document).sort()).toEqual(["dbname", "engine", "host", "password", "port", "username"]);
  expect(built.port).toBe(5432);
});

test("the URI brackets an IPv6 host and encodes its literal parts", () => {
  const { json } = synth((stack) => {
    const props = { endpoint: { host: "::1" }, database: "a/b", uriParameters: { z: "1", options: "-c x=y" } };
    const { uri } = new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: "app", ...props });
    new DataResource(stack, "use", {}).addOverride("uri", uri!.unsafeUnwrap());
  });
  expect(json.resource.terraform_data.use.uri).toContain('@[::1]:5432/a%2Fb?options=-c%20x%3Dy&z=1"');
});

test("provider and dependsOn reach the raw resource, and tokens are accepted", () => {
  const { built, bodyOf } = synth((stack) => {
    const provider = new PostgresqlProvider(stack, "pg", { alias: "admin" });
    const name = new TerraformVariable(stack, "name", {});
    const engine = DbEngine.postgreSql({ roles: name.listValue, passwordRules: { length: name.numberValue } });
    const dependsOn = [new DataResource(stack, "server", {})];
    const endpoint = { host: name.stringValue, port: name.numberValue };
    return new RotatingDbUser(stack, "App", { engine, username: name.stringValue, endpoint, provider, dependsOn });
  });
  expect(bodyOf(built.resource)).toMatchObject({
    name: "${var.name}",
    roles: "${var.name}",
    provider: "postgresql.admin",
    depends_on: ["terraform_data.server"],
  });
});

test("a password store declares the Terraform it needs, and leaves no password argument", () => {
  const { json, only, all } = user({ passwordStore: PasswordStore.secretsManager() });
  expect(json.terraform.required_version).toBe(">= 1.11");
  expect([only("postgresql_role").password, all("random_password")]).toEqual([undefined, []]);
  expect(user().json.terraform.required_version).toBeUndefined();
});

test("with overlap the store is private", () => {
  const grant = (props: object) => {
    const passwordStore = PasswordStore.secretsManager();
    user({ passwordStore, ...props });
    return passwordStore.grantRead({ name: "reader" });
  };
  expect(grant({}).terraformResourceType).toBe("aws_iam_role_policy");
  expect(() => grant({ strategy })).toThrow("stack/App/Store: grantRead: with overlap the store is private");
});

const custom: IDbEngine = {
  bind: (scope) => {
    const resource = new DataResource(scope, "Resource", {});
    return { resource, username: "app", password: SecretValue.fromToken(resource.id), engineName: "custom" };
  },
};

test("an engine of the user's own yields a credential", () => {
  expect(user({ engine: { bind: (...args) => ({ ...custom.bind(...args), replace: true }) } }).built.grantee).toBe(
    "app",
  );
});

const current = SecretValue.unsafePlainText("hunter2");
test.each<[Partial<RotatingDbUserProps>, string]>([
  [{ username: "" }, "username: is empty"],
  [{ username: undefined }, "username: is empty"],
  [{ username: "pg_app" }, 'username: "pg_app" is not valid'],
  [{ username: "app\n" }, "username: "],
  [{ username: "é".repeat(32) }, "username: "],
  [{ username: "e\u0301" }, "username: Terraform would change this text"],
  [{ engine: mongo, username: "a b" }, 'username: "a b" is not valid'],
  [{ engine: DbEngine.ovhGrafana(cluster) }, 'username: "app" is not valid; use avnadmin'],
  [{ engine: DbEngine.ovhMongoDbPrometheus(cluster) }, "username: OVH names the Prometheus user itself"],
  [{ engine: DbEngine.postgreSql as never }, "engine: is not an engine"],
  [
    { engine: DbEngine.ovhMongoDb({ ...cluster, roles: ["read"] }) },
    'engine.roles: "read" is not valid; use role@database',
  ],
  [{ engine: DbEngine.ovhMySql({ clusterId: "" }) }, "engine.clusterId: is empty"],
  [
    { engine: DbEngine.ovhPrometheus({ ...cluster, engine: "mongodb" }), username: undefined },
    'engine.engine: "mongodb" is not known',
  ],
  [rules({ length: 4 }), "engine.passwordRules.length: 4 is out of range"],
  [rules({ length: 8, minDigits: 8 }), "engine.passwordRules.length: 8 is less than the 10"],
  [rules({ minSpecial: 1 }), "engine.passwordRules.minSpecial: no special character is allowed"],
  [rules({ specialCharacters: "€" }), "engine.passwordRules.specialCharacters: "],
  [rules({ specialCharacters: "\\" }), "engine.passwordRules.specialCharacters: the postgresql provider cannot"],
  [{ endpoint: { host: "db:5432" } }, 'endpoint.host: "db:5432" is not valid'],
  [{ endpoint: { host: "db", port: 0 } }, "endpoint.port: 0 is out of range"],
  [{ engine: DbEngine.ovhMySql(cluster), strategy }, "strategy: overlap needs a new name for each generation"],
  [{ engine: mongo, username: "admin", strategy }, "strategy: admin is a built-in account"],
  [{ engine: custom, strategy }, "strategy: this engine does not give each generation a name"],
  [{ engine: mongo, passwordStore: PasswordStore.secretsManager() }, "passwordStore: OVH generates the password"],
  [
    { engine: custom, passwordStore: PasswordStore.secretsManager() },
    "passwordStore: this engine keeps the password in state",
  ],
  [{ adopt: { rotate: true } }, "adopt: needs exactly one of address and importId"],
  [{ adopt: { address: "app", rotate: true } }, 'adopt.address: "app" is not valid'],
  [{ adopt: { importId: "app", currentPassword: current, rotate: true } }, "adopt.rotate: contradicts"],
  [{ adopt: { address: "mysql_user.app", rotate: true } }, 'adopt.address: "mysql_user.app" is not a postgresql_role'],
  [{ adopt: { importId: "app", currentPassword: "hunter2" as never } }, "adopt.currentPassword: is not a SecretValue"],
  [
    { adopt: { importId: "app", currentPassword: current }, strategy },
    "adopt.currentPassword: overlap and passwordStore",
  ],
  [
    { engine: mongo, adopt: { importId: "a", currentPassword: current } },
    "adopt.currentPassword: OVH takes no password",
  ],
  [
    { engine: mongo, adopt: { importId: "a", currentPasswordReset: "1" } },
    "adopt.currentPasswordReset: an import does not",
  ],
])("bad input %#: $1", (props, message) => {
  expect(() => user(props)).toThrow(`stack/App: ${message}`);
  expect(() => user(props)).not.toThrow("hunter2");
});

test("an address may be inside a module or have a key", () => {
  const address = 'module.db["eu"].postgresql_role.app[0]';
  expect(user({ adopt: { address, rotate: true } }).json.moved).toContainEqual({
    from: address,
    to: expect.stringMatching(/^postgresql_role.App_/),
  });
});

test("a schedule or a dependency in another stack is refused", () => {
  const app = Testing.app();
  const [here, there] = ["here", "there"].map((id) => new TerraformStack(app, id));
  const common = { engine: mongo, username: "app" };
  const schedule = new RotationSchedule(there, "S");
  expect(() => new RotatingDbUser(here, "A", { ...common, schedule })).toThrow(
    "here/A: schedule: there/S is in another stack",
  );
  const dependsOn = [new DataResource(there, "D", {})];
  expect(() => new RotatingDbUser(here, "B", { ...common, dependsOn })).toThrow(
    "here/B: dependsOn: there/D is in another stack",
  );
});
