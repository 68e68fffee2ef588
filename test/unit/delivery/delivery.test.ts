import { IamRole } from "@cdktf/provider-aws/lib/iam-role";
import { DeploymentV1 } from "@cdktf/provider-kubernetes/lib/deployment-v1";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { DataResource, TerraformStack, TerraformVariable, Testing } from "cdktf";
import { DbEngine, Delivery, IDelivery, KubernetesSecretOptions, RotatingDbUser, Workload } from "../../../lib";
import { synth } from "../synth";

const user = (stack: TerraformStack, id = "App") =>
  new RotatingDbUser(stack, id, { engine: DbEngine.postgreSql(), username: id });
const deliver = (...deliveries: IDelivery[]) =>
  synth((stack) => {
    const app = user(stack);
    return deliveries.map((delivery) => app.deliverTo(delivery));
  });
const secret = (options: Partial<KubernetesSecretOptions> = {}) =>
  Delivery.kubernetesSecret({ name: "db", ...options });

test("a Secret holds username and password by default", () => {
  const body = deliver(secret()).only("kubernetes_secret_v1");
  expect([body.metadata, Object.keys(body.data)]).toMatchObject([
    { name: "db", namespace: "default" },
    ["password", "username"],
  ]);
});

test("addresses do not depend on the order of the deliveries", () => {
  expect(deliver(secret(), secret({ name: "b" })).json).toEqual(deliver(secret({ name: "b" }), secret()).json);
});

test("a restart annotation follows the Secret, and is not sensitive", () => {
  const body = deliver(secret({ restart: [Workload.statefulSet("queue")] })).only("kubernetes_annotations");
  expect(body).toMatchObject({ kind: "StatefulSet", depends_on: [expect.stringMatching(/^kubernetes_secret_v1\./)] });
  expect(body.template_annotations).toEqual({
    "credential-lifecycle/db": expect.stringMatching(/^\$\{nonsensitive\(.*_Baseline_/),
  });
});

test("a workload of the stack keeps its own annotations, also if they are a token; a long name still fits", () => {
  const { only } = synth((stack) => {
    const annotations = new TerraformVariable(stack, "a", {}).value;
    const api = new DeploymentV1(stack, "api", {
      metadata: { name: "api" },
      spec: { template: { metadata: { annotations }, spec: {} } },
    });
    user(stack).deliverTo(secret({ name: "n".repeat(64), restart: [Workload.fromResource(api)] }));
  });
  expect(only("kubernetes_deployment_v1").spec.template.metadata.annotations).toMatch(
    /^\$\{merge\(var\.a, \{\("credential-lifecycle\/[\da-f]{16}"\) = nonsensitive/,
  );
});

test("a named secret has no recovery window to block its name, and an unnamed one needs none", () => {
  expect(
    deliver(Delivery.secretsManager({ name: "a" })).only("aws_secretsmanager_secret").recovery_window_in_days,
  ).toBe(0);
  const unnamed = deliver(Delivery.secretsManager()).only("aws_secretsmanager_secret");
  expect([unnamed.name_prefix, unnamed.recovery_window_in_days]).toEqual(["credential-", undefined]);
});

test("grantRead gives each role one policy, which covers the parameter's key for that parameter alone", () => {
  const { all } = synth((stack) => {
    const parameter = Delivery.ssmParameter({ name: "/a", kmsKey: { arn: "arn:key" } });
    user(stack).deliverTo(parameter);
    const role = new IamRole(stack, "role", { assumeRolePolicy: "{}" });
    [role, role, { name: "other" }].forEach((reader) => parameter.grantRead(reader));
  });
  expect(all("aws_iam_role_policy")).toHaveLength(2);
  expect(all("aws_iam_role_policy")[0].policy).toMatch(
    /ssm:GetParameter.*"arn:key".*PARAMETER_ARN" = aws_ssm_parameter/,
  );
});

test("grantRead before deliverTo says what to do", () => {
  expect(() => Delivery.secretsManager().grantRead({ name: "r" })).toThrow("pass it to deliverTo first");
});

test.each<[IDelivery, string]>([
  [secret({ name: "" }), "name: is empty"],
  [secret({ name: "My_Secret" }), 'name: "My_Secret" is not valid; use up to 253 lower-case'],
  [secret({ namespace: "a.b" }), 'namespace: "a.b" is not valid'],
  [
    secret({ keys: { password: "DB_PASSWORD" } }),
    'keys.password: the credential has no field "DB_PASSWORD"; use one of username',
  ],
  [secret({ keys: { "a b": "password" } }), 'keys: "a b" is not valid'],
  [secret({ keys: {} }), "keys: no key holds the credential"],
  [secret({ extra: { password: "x" } }), 'extra: the key "password" is written twice'],
  [secret({ extra: { a: "\ud800" } }), "extra.a: Terraform would change this text"],
  [secret({ templates: { a: "{{host}}" } }), 'templates.a: the credential has no field "host"'],
  [secret({ templates: { a: "{{password" } }), "templates.a: has a {{ that opens no placeholder"],
  [secret({ templates: { a: "{{password|hex}}" } }), 'templates.a: there is no filter "hex"'],
  [
    secret({ restart: [Workload.deployment("a"), Workload.deployment("a")] }),
    'restart: the Deployment "a" is listed twice',
  ],
  [Delivery.secretsManager({ name: "a b" }), 'name: "a b" is not valid'],
  [Delivery.ssmParameter({ name: "a/b" }), 'name: "a/b" is not valid'],
  [Delivery.ssmParameter({ name: "/aws/b" }), 'name: "/aws/b" is not valid'],
  [Delivery.ssmParameter({ name: "a", field: "password", template: "x" }), "field: a parameter holds one value"],
])("bad input %#: $1", (delivery, message) => {
  expect(() => deliver(delivery)).toThrow(`stack/App/${delivery.id}: ${message}`);
});

describe("two deliveries to one target", () => {
  test("are refused on one credential", () => {
    expect(() => deliver(secret(), secret({ namespace: "default" }))).toThrow(
      "stack/App: deliverTo: two deliveries have the id",
    );
    expect(() => deliver(secret(), secret({ id: "Other" }))).toThrow("already writes the Secret default/db");
  });

  test("are refused across credentials, also when the name is a token", () => {
    const build = (stack: TerraformStack) => {
      const name = new TerraformVariable(stack, "name", {});
      ["A", "B"].forEach((id) => user(stack, id).deliverTo(Delivery.ssmParameter({ name: name.stringValue })));
    };
    expect(() => synth(build)).toThrow("stack/B: deliverTo: stack/A/Parameter_TOKEN already writes the SSM parameter");
  });

  test("are two targets when their providers differ", () => {
    const { all } = synth((stack) => {
      const app = user(stack);
      ["eu", "us"].forEach((id) =>
        app.deliverTo(secret({ id, provider: new KubernetesProvider(stack, id, { alias: id }) })),
      );
    });
    expect(all("kubernetes_secret_v1").map(({ provider }) => provider)).toEqual(["kubernetes.eu", "kubernetes.us"]);
  });
});

test("a provider or a workload in another stack is refused", () => {
  const app = Testing.app();
  const [here, there] = ["here", "there"].map((id) => new TerraformStack(app, id));
  const provider = new KubernetesProvider(there, "k");
  expect(() => user(here, "A").deliverTo(secret({ provider }))).toThrow("provider: there/k is in another stack");
  const restart = [Workload.fromResource(new DataResource(there, "d", {}))];
  expect(() => user(here, "B").deliverTo(secret({ restart }))).toThrow("restart: there/d is in another stack");
});
