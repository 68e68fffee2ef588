import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Construct } from "constructs";
import {
  Credential,
  DbEngine,
  Delivery,
  Duration,
  Hcl,
  KeepPreviousOptions,
  PasswordEntry,
  PasswordStoreBase,
  RawResource,
  Resources,
  RotatingAccessKey,
  RotatingCredential,
  RotatingDbUser,
  Rotation,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
  Workload,
} from "../../../lib";
import { synth } from "../synth";

const { days, seconds } = Duration;
const keep = (options: Partial<KeepPreviousOptions> = {}) =>
  RotationStrategy.keepPrevious({ duration: days(7), ...options });
const monthly = (stack: TerraformStack) => new RotationSchedule(stack, "Monthly", { every: days(30) });
const key = (stack: TerraformStack, props: object) =>
  new RotatingAccessKey(stack, "Key", { username: "ci", schedule: monthly(stack), ...props });
const user = (stack: TerraformStack, props: object) =>
  new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: "app", strategy: keep(), ...props });
const token = (scope: Construct, body: Record<string, unknown>) =>
  new RawResource(scope, "Token", { type: "acme_token", body });
const issued = (resource: RawResource) => ({
  resource,
  secrets: { token: SecretValue.fromToken(resource.getStringAttribute("value")) },
});

test("a reference gets the key of its own generation inside, and of the current one outside", () => {
  let address!: string;
  const { only, json } = synth((stack) => {
    const create = (scope: Construct, rotation: Rotation) => {
      const password = new Password(scope, "Password", { length: 9 });
      address = Resources.address(password);
      return issued(
        token(scope, { name: rotation.generationName("ci", 32), seed: password.result, note: `\${${address}.id}` }),
      );
    };
    const credential = new RotatingCredential(stack, "Own", { strategy: keep(), factory: { create } });
    const value = credential.resource.getStringAttribute("name");
    new TerraformOutput(stack, "name", { value, dependsOn: [credential.resource] });
  });
  expect(only("acme_token")).toMatchObject({
    for_each: only("random_password").for_each,
    seed: `\${${address}[each.key].result}`,
    // A user's text that looks like a reference stays as it is.
    note: `\${"\\u0024{${address}.id}"}`,
    lifecycle: { ignore_changes: ["name"] },
  });
  expect(json.output.name.value).toMatch(/^\$\{acme_token\.\w+\[local\.Own_Rotation_CurrentKey_\w+\]\.name\}$/);
  expect(json.output.name.depends_on.join()).not.toContain("[");
});

test("only a delivery that holds another generation restarts for it", () => {
  const { all } = synth((stack) => {
    const app = user(stack, {});
    const restart = [Workload.deployment("api")];
    app.deliverTo(Delivery.kubernetesSecret({ name: "plain", restart }));
    app.deliverTo(
      Delivery.kubernetesSecret({ name: "both", restart, templates: { old: "{{previous_password|url}}" } }),
    );
  });
  const versions = all("kubernetes_annotations").map((body) => Object.values(body.template_annotations).join());
  expect(versions.map((version) => version.includes("PreviousKey")).sort()).toEqual([false, true]);
});

test("the waits and revoke may be tokens", () => {
  const { source } = synth((stack) => {
    const wait = days(new TerraformVariable(stack, "wait", {}).numberValue);
    const revoke = new TerraformVariable(stack, "incident", {}).stringValue;
    key(stack, { strategy: keep({ duration: wait, activateAfter: wait }), revoke });
  });
  expect(source).toContain("(var.wait * 86400 / 1)");
  expect(source).toContain('"revoke": "${var.incident}"');
  expect(source).not.toMatch(/TfToken|e\+298/);
});

test.each([undefined, ""])("revoke: %j adds nothing", (revoke) => {
  expect(synth((stack) => key(stack, { revoke })).source).toBe(synth((stack) => key(stack, {})).source);
});

class OneValueStore extends PasswordStoreBase {
  protected save(scope: Construct, { content, revision }: PasswordEntry) {
    return { resource: token(scope, { value_wo: content, value_wo_version: revision }) };
  }

  protected read(_: Construct, version: string) {
    return Hcl.after("{}", version);
  }
}

test.each<[(stack: TerraformStack) => unknown, string]>([
  [
    (stack) => key(stack, { strategy: keep({ duration: days(31) }) }),
    "Key: strategy.duration: 31 days cannot be used; use a whole number of seconds, from 1 second to 30 days",
  ],
  [
    (stack) => key(stack, { strategy: keep({ duration: seconds(0) }) }),
    "Key: strategy.duration: 0 seconds cannot be used",
  ],
  [
    (stack) => key(stack, { strategy: keep({ activateAfter: days(31) }) }),
    "Key: strategy.activateAfter: 31 days cannot be used",
  ],
  [
    (stack) => key(stack, { strategy: RotationStrategy.keepPrevious(undefined as never) }),
    "Key: strategy.duration: is not a Duration",
  ],
  [
    (stack) => key(stack, { strategy: keep({ activateAfter: days(23) }) }),
    "Key: strategy: IAM allows a user two keys, and the previous one would still live when the next is due; make",
  ],
  [
    (stack) => key(stack, {}).field("previous_AWS_ACCESS_KEY_ID"),
    "give the credential the strategy RotationStrategy.keepPrevious",
  ],
  [(stack) => user(stack, {}).field("previous_token"), 'App: field: there is no field "previous_token"; use one of'],
  [
    (stack) => user(stack, { passwordStore: new OneValueStore() }),
    "App/Store: passwordStore: this store holds one password",
  ],
  [(stack) => user(stack, { engine: DbEngine.ovhMySql({ clusterId: "c" }) }), "only MongoDB offers overlap"],
  [
    (stack) =>
      user(stack, { engine: DbEngine.ovhMongoDb({ clusterId: "c" }), adopt: { importId: "p/c/u", rotate: true } }),
    "App: adopt.importId: keepPrevious cannot import",
  ],
  [(stack) => new RotatingCredential(stack, "Own", { factory: (() => 1) as never }), "Own: factory: is not a factory"],
  [
    (stack) => {
      const rotation = new Rotation(stack, "Rotation", { strategy: keep() });
      const { result } = new Password(stack, "Shared", { length: 9, keepers: { version: rotation.version } });
      new Credential(stack, "Own", { ...issued(token(stack, { seed: result })), rotation });
    },
    "strategy: all generations would share stack/Shared, which changes with each rotation; create it in the factory",
  ],
])("bad input %#", (build, message) => {
  expect(() => synth(build)).toThrow(message);
});

test("an access key takes every combination that two keys allow", () => {
  for (const options of [{ duration: days(30) }, { activateAfter: days(22) }]) {
    const { only } = synth((stack) => [new AwsProvider(stack, "aws"), key(stack, { strategy: keep(options) })]);
    expect(only("aws_iam_access_key").lifecycle.create_before_destroy).toBeUndefined();
  }
});
