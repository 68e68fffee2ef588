import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import { CredentialAssertions, DbEngine, Delivery, IDbEngine, OvhProvider, RotatingDbUser } from "../../../lib";
import { synth } from "../synth";

const cluster = { clusterId: "c" };
const variable = (stack: TerraformStack) => new TerraformVariable(stack, "value", {});

function warnings(build: (stack: TerraformStack) => { engine: IDbEngine; username?: string }): string[] {
  const stack = new TerraformStack(Testing.app(), "shop");
  new OvhProvider(stack, "ovh");
  const user = new RotatingDbUser(stack, "App", { username: "app", ...build(stack) });
  Testing.synth(stack);
  return user.node.metadata.filter(({ type }) => type === "@cdktf/warn").map(({ data }) => data);
}

test.each<[string, IDbEngine, string[] | undefined]>([
  ["admin", DbEngine.ovhMongoDb(cluster), ["roles"]],
  ["admin@admin", DbEngine.ovhMongoDb(cluster), ["roles"]],
  ["admin", DbEngine.ovhMongoDb({ ...cluster, roles: [] }), undefined],
  ["app", DbEngine.ovhMongoDb(cluster), undefined],
  ["avnadmin", DbEngine.ovhOpenSearch(cluster), ["acls"]],
  ["admin", DbEngine.ovhOpenSearch(cluster), undefined],
  ["default", DbEngine.ovhValkey({ ...cluster, keys: ["*"] }), ["categories", "commands", "channels"]],
])("only a built-in account keeps the rights that are not given: %s, case %#", (username, engine, ignored) => {
  const { built, bodyOf } = synth((stack) => new RotatingDbUser(stack, "App", { engine, username }));
  expect(bodyOf(built.resource).lifecycle?.ignore_changes).toEqual(ignored);
});

test("a MongoDB user without roles, whose name is a token, must not turn out to be the admin", () => {
  const named = (roles?: string[]) =>
    synth(
      (stack) =>
        new RotatingDbUser(stack, "App", {
          engine: DbEngine.ovhMongoDb({ ...cluster, roles }),
          username: variable(stack).stringValue,
        }),
    ).source;
  expect(
    [named(), named(["read@shop"])].map((json) => json.includes("is a token for the built-in account admin")),
  ).toEqual([true, false]);
});

test("Kafka's lookup is refused until a component is chosen", () => {
  const kafka = (options: object) => warnings(() => ({ engine: DbEngine.ovhKafka({ ...cluster, ...options }) }));
  expect(() => kafka({ lookUpEndpoint: true })).toThrow('"kafkaSASL"');
  expect(kafka({ lookUpEndpoint: true, endpointComponent: "kafka" })).toEqual([]);
  expect(kafka({})).toEqual([]);
});

test.each<[(stack: TerraformStack) => object, string]>([
  [(stack) => ({ lookUpEndpoint: variable(stack).booleanValue }), "App: engine.lookUpEndpoint: is a token"],
  [() => ({ endpointComponent: "mysqlx" }), "App: engine.endpointComponent: has no effect by itself"],
  [() => ({ lookUpEndpoint: true, endpointComponent: "" }), "App: engine.endpointComponent: is empty"],
])("a lookup that cannot work is refused, case %#", (options, message) => {
  const build = (stack: TerraformStack) =>
    new RotatingDbUser(stack, "App", { engine: DbEngine.ovhMySql({ ...cluster, ...options(stack) }), username: "a" });
  expect(() => synth(build)).toThrow(message);
});

test("an imported user, whose password is ignored at plan, has no finding", () => {
  const stack = new TerraformStack(Testing.app(), "shop");
  new OvhProvider(stack, "ovh", { version: "2.19.0" });
  const props = {
    engine: DbEngine.ovhPostgreSql(cluster),
    username: "app",
    adopt: { importId: "p/c/u1", rotate: true },
  };
  new RotatingDbUser(stack, "App", props).deliverTo(Delivery.kubernetesSecret({ name: "db" }));
  expect(CredentialAssertions.findings(stack)).toEqual([]);
});

test("two users of one name are refused on one cluster, and not on two", () => {
  const users = (...clusters: string[]) =>
    synth((stack) =>
      clusters.map(
        (clusterId, i) =>
          new RotatingDbUser(stack, `U${i}`, { engine: DbEngine.ovhMySql({ clusterId }), username: "app" }),
      ),
    );
  expect(() => users("c", "c")).toThrow("stack/U0 already writes the user app of the OVH cluster c");
  expect(users("c", "d").built).toHaveLength(2);
});
