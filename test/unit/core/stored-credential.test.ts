import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { SecretsmanagerSecret } from "@cdktf/provider-aws/lib/secretsmanager-secret";
import { SecretsmanagerSecretVersion } from "@cdktf/provider-aws/lib/secretsmanager-secret-version";
import { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import {
  AwsSourceOptions,
  CredentialAssertions,
  CredentialSource,
  Delivery,
  IAwsDelivery,
  ICredentialSource,
  RawDataSource,
  RotatingAccessKey,
  SecretValue,
  StoredCredential,
  StoredCredentialProps,
} from "../../../lib";
import { synthStacks } from "../stacks";
import { synth } from "../synth";

const { secretsManager, ssmParameter } = CredentialSource;
const read = (stack: TerraformStack, props: Partial<StoredCredentialProps> = {}) =>
  new StoredCredential(stack, "Db", { source: secretsManager({ nameOrArn: "db" }), ...props });
const variable = (stack: TerraformStack) => new TerraformVariable(stack, "given", {});

function written(stack: TerraformStack, delivery: IAwsDelivery): IAwsDelivery {
  new RotatingAccessKey(stack, "Key", { username: "app" }).deliverTo(delivery);
  return delivery;
}

/** A source with no ephemeral resource. */
const plainSource: ICredentialSource = {
  bind(scope) {
    const data = new RawDataSource(scope, "Read", { type: "acme_secret", body: {} });
    return { text: SecretValue.fromToken(data.getStringAttribute("text")), version: data.getStringAttribute("etag") };
  },
};

test("has the listed fields, or the whole text as value", () => {
  const names = (fields?: string[]) => {
    const { built } = synth((stack) => read(stack, { fields }));
    return [Object.keys(built.fields), Object.keys(built.document)];
  };
  expect(names()).toEqual([["value"], ["value"]]);
  expect(names(["a", "b"])).toEqual([
    ["a", "b"],
    ["a", "b"],
  ]);
});

describe.each([
  ["secretsManager", secretsManager, "aws_secretsmanager_secret_version"],
  ["ssmParameter", ssmParameter, "aws_ssm_parameter"],
])("%s", (_, source, type) => {
  const build = (writeOnly?: boolean) =>
    synth((stack) => {
      const provider = new AwsProvider(stack, "other", { alias: "other" });
      const credential = read(stack, { source: source({ nameOrArn: "db", provider }), fields: ["a"], writeOnly });
      credential.deliverTo(Delivery.kubernetesSecret({ name: "db" }));
      new TerraformOutput(stack, "version", { value: credential.version });
      return stack;
    });

  test("is write-only by default, and reads through the given provider", () => {
    const { json, only } = build();
    expect(Object.keys(json.ephemeral)).toEqual([type]);
    expect(only("kubernetes_secret_v1")).toHaveProperty("data_wo");
    const blocks = [json.data, json.ephemeral].flatMap(Object.values).flatMap(Object.values);
    expect(blocks.map(({ provider }) => provider)).toEqual(["aws.other", "aws.other"]);
  });

  test("without writeOnly needs nothing of Terraform 1.11", () => {
    const { source: emitted, only } = build(false);
    expect(emitted).not.toMatch(/ephemeral|required_version|_wo\b/);
    expect(only("kubernetes_secret_v1")).toHaveProperty("data");
  });

  test.each([true, false])("with writeOnly %s gives the checks nothing to find", (writeOnly) => {
    expect(CredentialAssertions.findings(build(writeOnly).built)).toEqual([]);
  });
});

test("a source that cannot be write-only is read into state, unless writeOnly asks for more", () => {
  expect(synth((stack) => read(stack, { source: plainSource })).built.field("value").ephemeralVersion).toBeUndefined();
  expect(() => synth((stack) => read(stack, { source: plainSource, writeOnly: true }))).toThrow(
    "Db: writeOnly: this source cannot keep its text out of state",
  );
});

test("a key stays text", () => {
  const { source } = synth((stack) => read(stack, { fields: ['${file("x")}'] }));
  expect(source).toContain("file(");
  expect(source).not.toMatch(/\$\{file/);
});

test("its fields cannot be used in a further stack", () => {
  for (const part of ["fields", "document"] as const) {
    const build = (from: TerraformStack, to: TerraformStack) =>
      new TerraformOutput(to, "value", { value: read(from)[part].value.unsafeUnwrap() });
    expect(() => synthStacks(build)).toThrow("would export the secret through remote state");
  }
});

test.each<[string, (stack: TerraformStack) => unknown]>([
  ["source: is not a source", () => ({ source: undefined })],
  ["source: is not a source", () => ({ source: "shop/db" })],
  ["fields: is empty", () => ({ fields: [] })],
  ["fields: is not a list", () => ({ fields: "password" })],
  ["fields: is a token", (stack) => ({ fields: variable(stack).listValue })],
  ["fields[1]: is a token", (stack) => ({ fields: ["a", variable(stack).stringValue] })],
  ["fields[0]: is empty", () => ({ fields: [""] })],
  ["fields[0]: Terraform would change this text", () => ({ fields: ["e\u0301"] })],
  ['fields[2]: "a" is listed twice', () => ({ fields: ["a", "b", "a"] })],
  ["writeOnly: is a token", (stack) => ({ writeOnly: variable(stack).booleanValue })],
  ["nameOrArn: is empty", () => ({ source: secretsManager({} as AwsSourceOptions) })],
  ["nameOrArn: is empty", () => ({ source: ssmParameter({ nameOrArn: "" }) })],
  ['nameOrArn: "a b" is not valid', () => ({ source: secretsManager({ nameOrArn: "a b" }) })],
  [
    'nameOrArn: "arn:aws:ssm:r:1:parameter/a" is not',
    () => ({ source: secretsManager({ nameOrArn: "arn:aws:ssm:r:1:parameter/a" }) }),
  ],
  ['nameOrArn: "/db:3" is not valid', () => ({ source: ssmParameter({ nameOrArn: "/db:3" }) })],
])("refuses: %s", (message, props) => {
  expect(() => synth((stack) => read(stack, props(stack) as StoredCredentialProps))).toThrow(`Db: ${message}`);
});

describe("a place that the same stack writes", () => {
  const SECRET_ARN = "arn:aws:secretsmanager:us-east-1:1:secret:db";
  const secret = (stack: TerraformStack, name?: string) => written(stack, Delivery.secretsManager({ name }));
  const parameter = (stack: TerraformStack, name: string) => written(stack, Delivery.ssmParameter({ name }));
  const rawSecret = (stack: TerraformStack, ignoreChanges?: string[]) => {
    const { arn, id } = new SecretsmanagerSecret(stack, "Raw");
    new SecretsmanagerSecretVersion(stack, "Value", { secretId: id, secretString: "x", lifecycle: { ignoreChanges } });
    return arn;
  };
  type Case = [string, typeof secretsManager, (stack: TerraformStack, other: TerraformStack) => string];
  const run = ([, source, name]: Case) =>
    synthStacks((other, stack) => read(stack, { source: source({ nameOrArn: name(stack, other) }) }));

  test.each<Case>([
    ["a secret by its delivery's ARN", secretsManager, (s) => secret(s).arn],
    ["a secret by name", secretsManager, (s) => (secret(s, "db"), "db")],
    ["a secret by its full ARN", secretsManager, (s) => (secret(s, "db"), `${SECRET_ARN}-Ab12Cd`)],
    ["a secret by a partial ARN", secretsManager, (s) => (secret(s, "db"), SECRET_ARN)],
    ["a raw secret", secretsManager, (s) => rawSecret(s)],
    ["a parameter by its delivery's ARN", ssmParameter, (s) => parameter(s, "/a/db").arn],
    ["a parameter by name", ssmParameter, (s) => (parameter(s, "/a/db"), "/a/db")],
    ["a parameter by ARN", ssmParameter, (s) => (parameter(s, "db"), "arn:aws:ssm:us-east-1:1:parameter/db")],
    [
      "a name that is one variable",
      ssmParameter,
      (s) => ((name) => (parameter(s, name), name))(variable(s).stringValue),
    ],
  ])("is refused: %s", (...given) => {
    expect(() => run(given)).toThrow(/consumer\/Db: source: consumer\/\S+ writes it in this stack, so its consumers/);
  });

  test("is refused when it is the credential's own delivery", () => {
    const build = (stack: TerraformStack) => read(stack).deliverTo(Delivery.secretsManager({ name: "db" }));
    expect(() => synth(build)).toThrow("writes it in this stack");
  });

  test.each<Case>([
    ["another name", secretsManager, (s) => (secret(s, "db"), "db2")],
    ["a parameter of the secret's name", secretsManager, (s) => (parameter(s, "db"), "db")],
    ["the same address in another stack", secretsManager, (s, other) => (secret(s), secret(other).arn)],
    ["a secret that others fill", secretsManager, (s) => new SecretsmanagerSecret(s, "Raw").arn],
    ["a placeholder version", secretsManager, (s) => rawSecret(s, ["secret_string"])],
    [
      "a placeholder parameter",
      ssmParameter,
      (s) =>
        new SsmParameter(s, "Raw", { name: "db", type: "SecureString", lifecycle: { ignoreChanges: ["value"] } }).arn,
    ],
    [
      "the same name through another provider",
      ssmParameter,
      (s) => (
        written(s, Delivery.ssmParameter({ name: "db", provider: new AwsProvider(s, "b", { alias: "b" }) })),
        "db"
      ),
    ],
  ])("is not mistaken for %s", (...given) => {
    expect(run(given).consumer.json).toHaveProperty("ephemeral");
  });
});
