import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RotatingDbUser,
  RotatingDbUserProps,
  RotationStrategy,
} from "../../../lib";
import { synth, warnings } from "../synth";

const strategy = RotationStrategy.overlap({ grace: Duration.seconds(5) });
const user = (stack: TerraformStack, props: Partial<RotatingDbUserProps> = {}, id = "App") =>
  new RotatingDbUser(stack, id, { engine: DbEngine.postgreSql(), username: "app", ...props });

test("two users of one name are refused on one provider, and not on two", () => {
  expect(() => synth((stack) => [user(stack), user(stack, { strategy }, "Other")])).toThrow(
    "stack/Other: username: stack/App already writes the PostgreSQL role app",
  );
  const { all } = synth((stack) => {
    user(stack);
    user(stack, {}, "Other").resource.provider = new PostgresqlProvider(stack, "other", { alias: "other" });
  });
  expect(all("postgresql_role")).toHaveLength(2);
});

test("a store and a delivery of one name are refused", () => {
  const passwordStore = PasswordStore.secretsManager({ name: "db" });
  expect(() =>
    synth((stack) => user(stack, { passwordStore }).deliverTo(Delivery.secretsManager({ name: "db" }))),
  ).toThrow("stack/App/Store already writes the Secrets Manager secret db");
});

test.each([
  ["username", { username: "a\\b", strategy }],
  ["engine.roles", { engine: DbEngine.postgreSql({ roles: ["a\\b"] }) }],
  ["engine.searchPath", { engine: DbEngine.postgreSql({ searchPath: ["a\\b"] }) }],
])("a backslash in %s is refused", (prop, props) => {
  expect(() => synth((stack) => user(stack, props))).toThrow(
    `stack/App: ${prop}: the postgresql provider cannot read back`,
  );
});

test("a backslash in the name of a user without overlap is kept", () => {
  expect(synth((stack) => user(stack, { username: "a\\b" })).only("postgresql_role").name).toBe("a\\b");
});

test("a timeout must be a Duration that PostgreSQL takes", () => {
  const engine = DbEngine.postgreSql({ statementTimeout: Duration.days(25) });
  expect(() => synth((stack) => user(stack, { engine }))).toThrow("engine.statementTimeout: 25 days cannot be used");
});

test.each([
  [{ host: "shop.abc.eu-west-1.rds.amazonaws.com" }, true],
  [{ scheme: "gcppostgres" }, true],
  [{ host: "shop.postgres.database.azure.com", superuser: false }, false],
  [{ host: "db.internal" }, false],
])("a hosted database whose admin is taken for a superuser is refused: %j", (config, isRefused) => {
  const build = () => warnings((stack) => [new PostgresqlProvider(stack, "postgresql", config), user(stack)]);
  if (isRefused) {
    expect(build).toThrow("set superuser: false");
  } else {
    expect(build()).toEqual([]);
  }
});
