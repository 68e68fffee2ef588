import { inspect } from "util";
import { Password } from "@cdktf/provider-random/lib/password";
import { RandomProvider } from "@cdktf/provider-random/lib/provider";
import { DataResource, TerraformLocal, TerraformOutput, TerraformStack, Testing } from "cdktf";
import { Construct } from "constructs";
import { AfterApply, Credential, Duration, IDelivery, Rotation, RotationStrategy, SecretValue } from "../../../lib";
import { synth } from "../synth";

function credential(stack: TerraformStack, rotation?: Rotation, id = "C") {
  const resource = new Password(stack, `${id}-key`, { length: 8, keepers: rotation && { rotation: rotation.version } });
  return new Credential(stack, id, { resource, rotation, secrets: { key: SecretValue.fromToken(resource.result) } });
}

describe("SecretValue", () => {
  test("does not become text by accident", () => {
    const secret = SecretValue.unsafePlainText("hunter2");
    expect(() => `${secret}`).toThrow("call unsafeUnwrap()");
    expect(JSON.stringify(secret) + inspect(secret, { showHidden: true })).not.toContain("hunter2");
  });

  test("is sensitive once unwrapped", () => {
    const { json } = synth(
      (stack) => new TerraformOutput(stack, "o", { value: SecretValue.unsafePlainText('a"${b}').unsafeUnwrap() }),
    );
    expect(json.output.o.value).toBe('${sensitive("a\\"\\u0024{b}")}');
  });

  test("fromToken refuses literal text without printing it", () => {
    expect(() => SecretValue.fromToken("hunter2")).toThrow(/^(?!.*hunter2).*is not a token/);
  });
});

test("AfterApply makes a value wait for a gate that follows the resource", () => {
  const { json, only, built } = synth((stack) => {
    const resource = new Password(stack, "key", { length: 8 });
    const applied = new AfterApply(stack, "A", { resource, triggers: { reset: "1" } });
    new TerraformOutput(stack, "o", { value: applied.read(resource.bcryptHash) });
    return applied.resource.friendlyUniqueId;
  });
  expect(only("terraform_data").triggers_replace).toEqual({
    resource: "${random_password.key.id}",
    values: { reset: "1" },
  });
  expect(json.output.o.value).toBe(
    `\${element([random_password.key.bcrypt_hash], length(terraform_data.${built}.id))}`,
  );
});

test("a missing field names those that exist", () => {
  expect(() => synth((stack) => credential(stack).field("toString"))).toThrow(
    'stack/C: field: there is no field "toString"; use one of key',
  );
});

test("a secret cannot leave its stack, but the version can", () => {
  const use = (value: (from: Credential) => string) => {
    const app = Testing.app({ stubVersion: false });
    const home = new TerraformStack(app, "a");
    new RandomProvider(home, "random");
    new TerraformOutput(new TerraformStack(app, "b"), "o", { value: value(credential(home)), sensitive: true });
    app.synth();
  };
  expect(() => use((from) => from.field("key").unsafeUnwrap())).toThrow(
    "a/C: field: is used in b, which would export the secret",
  );
  expect(() => use((from) => from.version)).not.toThrow();
});

test("two credentials cannot share a rotation", () => {
  const build = (stack: TerraformStack) => {
    const rotation = new Rotation(stack, "R");
    credential(stack, rotation, "A");
    credential(stack, rotation, "B");
  };
  expect(() => synth(build)).toThrow("stack/R: rotation: already rotates another resource; give each credential");
});

test("an id that Terraform cannot use is refused", () => {
  expect(() => synth((stack) => new Rotation(stack, "1st").version)).toThrow("stack/1st: id: the Terraform name");
});

describe("overlap", () => {
  const strategy = RotationStrategy.overlap({ grace: Duration.minutes(2) });

  test("works on any resource, and waits for a delivery of the user's own", () => {
    const file: IDelivery = {
      id: "File",
      bind: (scope: Construct) => ({ resource: new DataResource(scope, "Resource", {}) }),
    };
    const { only, built } = synth((stack) => credential(stack, new Rotation(stack, "R", { strategy })).deliverTo(file));
    expect(only("random_password").lifecycle.create_before_destroy).toBe(true);
    expect(only("time_sleep")).toMatchObject({
      create_duration: expect.stringContaining(': "120s"'),
      depends_on: [`terraform_data.${built.friendlyUniqueId}`],
    });
  });

  test("warns of each resource that create_before_destroy reaches: through locals, dependsOn and the provider", () => {
    const { built } = synth((stack) => {
      const data = (id: string, lifecycle = {}) => new DataResource(stack, id, { lifecycle });
      const provider = new RandomProvider(stack, "random");
      provider.addOverride("setting", data("server").id);
      data("unrelated");
      const local = new TerraformLocal(stack, "local", [
        data("cluster").id,
        data("accepted", { createBeforeDestroy: true }).id,
      ]);
      const rotation = new Rotation(stack, "R", { strategy });
      const { resource } = credential(stack, rotation);
      resource.addOverride("keepers", { a: local.asString });
      resource.dependsOn = [data("database").fqn];
      return rotation;
    });
    const [warning, ...more] = built.node.metadata.filter(({ type }) => type === "@cdktf/warn");
    expect([warning.data.match(/stack\/\w+/g).sort(), more]).toEqual([
      ["stack/cluster", "stack/database", "stack/server"],
      [],
    ]);
  });

  test("is silent when it reaches nothing of the user's", () => {
    const { built } = synth((stack) => credential(stack, new Rotation(stack, "R", { strategy })) && stack);
    expect(built.node.findAll().flatMap((c) => c.node.metadata.filter(({ type }) => type === "@cdktf/warn"))).toEqual(
      [],
    );
  });

  test.each([Duration.seconds(-1), Duration.seconds(0.5), Duration.days(1), undefined])(
    "refuses a grace of %s",
    (grace) => {
      const build = (stack: TerraformStack) =>
        new Rotation(stack, "R", { strategy: RotationStrategy.overlap({ grace: grace! }) });
      expect(() => synth(build)).toThrow("stack/R: strategy.grace: ");
    },
  );
});
