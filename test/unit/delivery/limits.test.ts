/** Content and workloads that a delivery cannot serve. */
import { TerraformResource, TerraformStack, TerraformVariable, Token } from "cdktf";
import { DbEngine, Delivery, IDelivery, RotatingDbUser, Workload } from "../../../lib";
import { synth, warnings } from "../synth";

const deliver =
  (delivery: (stack: TerraformStack) => IDelivery, props = {}) =>
  (stack: TerraformStack) =>
    new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: "app", ...props }).deliverTo(
      delivery(stack),
    );
const parameter = (options: object, props = {}) =>
  deliver(() => Delivery.ssmParameter({ name: "db", ...options }), props);
const extra = (bytes: number) => ({ extra: { big: "é".repeat(bytes / 2) } });

test.each([
  [2 ** 20, (options: object) => deliver(() => Delivery.kubernetesSecret({ name: "db", ...options }))],
  [65536, (options: object) => deliver(() => Delivery.secretsManager(options))],
  [8192, (options: object) => parameter({ ...options, tier: "advanced" })],
  [4096, (options: object) => parameter({ ...options, tier: "Standard" })],
])("text over %d bytes is refused", (limit, build) => {
  expect(() => synth(build(extra(limit + 2)))).toThrow(`extra: the text is over the ${limit} bytes`);
  expect(warnings(build(extra(limit - 200)))).toEqual([]);
});

test("a parameter over 4 KB with no tier is a warning, since the account's default tier decides", () => {
  expect(warnings(parameter(extra(5000)))).toEqual([expect.stringContaining('set tier to "Advanced"')]);
  expect(synth(parameter({ tier: "advanced" })).only("aws_ssm_parameter").tier).toBe("Advanced");
});

test("a parameter cannot hold {{...}}", () => {
  expect(() => synth(parameter({ template: "{{{{x}} {{password}}" }))).toThrow("template: SSM refuses a value with {{");
  expect(() => synth(parameter({ extra: { a: "{{x}}" } }))).toThrow("extra: SSM refuses a value with {{");
  expect(warnings(parameter({ template: "{{{{ {{password}}" }))).toEqual([expect.stringContaining("may refuse")]);
});

test.each(["keys", "extra", "templates", "restart", "id"])("a token as %s is refused", (prop) => {
  const build = deliver((stack) => {
    const { value, listValue, stringValue } = new TerraformVariable(stack, "v", {});
    const token = { restart: listValue, id: stringValue }[prop] ?? Token.asStringMap(value);
    return Delivery.kubernetesSecret({ name: "db", [prop]: token });
  });
  expect(() => synth(build)).toThrow(`${prop}: is a token, but synthesis needs its value`);
});

test("a name may hold a number token", () => {
  const build = deliver((stack) =>
    Delivery.kubernetesSecret({ id: "Db", name: `db-${new TerraformVariable(stack, "n", {}).numberValue}` }),
  );
  expect(synth(build).only("kubernetes_secret_v1").metadata.name).toContain("db-${var.n}");
});

describe.each(["resource", "name"])("a workload of this stack, given by %s", (by) => {
  const found = (type: string, spec: object, body = {}) =>
    warnings(
      deliver((stack) => {
        const resource = new TerraformResource(stack, "api", { terraformResourceType: `kubernetes_${type}_v1` });
        Object.entries({ metadata: { name: "api" }, spec, ...body }).forEach(([key, value]) =>
          resource.addOverride(key, value),
        );
        const named =
          { deployment: Workload.deployment, stateful_set: Workload.statefulSet }[type] ?? Workload.daemonSet;
        return Delivery.kubernetesSecret({
          name: "db",
          restart: [by === "name" ? named("api") : Workload.fromResource(resource)],
        });
      }),
    );

  test.each([
    ["deployment", { paused: true }, "is paused"],
    ["stateful_set", { update_strategy: [{ type: "OnDelete" }] }, "has the update strategy OnDelete"],
    ["stateful_set", { update_strategy: [{ rolling_update: [{ partition: 2 }] }] }, "has a partition"],
    ["daemon_set", { strategy: { type: "OnDelete" } }, "has the update strategy OnDelete"],
  ])("is refused if it is a %s whose pods stay: %j", (type, spec, reason) => {
    expect(() => found(type, spec, { wait_for_rollout: false })).toThrow(`restart: stack/api ${reason}`);
  });

  test("passes if it rolls out", () => {
    expect(found("stateful_set", { update_strategy: [{ rolling_update: [{ partition: 0 }] }] })).toEqual([]);
    expect(found("daemon_set", {})).toEqual([]);
  });
});
