import { TerraformLocal, TerraformStack, TerraformVariable } from "cdktf";
import * as lib from "../../../lib";
import { synth } from "../synth";

const { Duration, RawDataSource, RawResource, SecretValue } = lib;

function variable(stack: TerraformStack, ephemeral?: boolean): string {
  const key = new TerraformVariable(stack, "key", { type: "string" });
  key.addOverride("ephemeral", ephemeral);
  return key.stringValue;
}

function lookUp(stack: TerraformStack, path: string): string {
  return new RawDataSource(stack, "Read", { type: "acme_key", body: { path } }).getStringAttribute("value");
}

const supplied = (token: (stack: TerraformStack) => string, props: Partial<lib.SuppliedSecretProps> = {}) =>
  synth((stack) => new lib.SuppliedSecret(stack, "Vendor", { value: SecretValue.fromToken(token(stack)), ...props }));

test.each<[string, (stack: TerraformStack) => string, Partial<lib.SuppliedSecretProps>?]>([
  ["version: is not given", (stack) => variable(stack, true)],
  ["version: is not given", (stack) => new TerraformLocal(stack, "passed", variable(stack, true)).asString],
  [
    "version: is not given",
    (stack) => new lib.EphemeralResource(stack, "Read", { type: "acme_key", body: {} }).getStringAttribute("value"),
  ],
  ["version: is empty", (stack) => variable(stack, true), { version: "" }],
  ["version: is given, but the value is not known to be ephemeral", variable, { version: "1" }],
  [
    "value: comes from stack/Read",
    (stack) =>
      lookUp(stack, new RawResource(stack, "Mount", { type: "acme_mount", body: {} }).getStringAttribute("path")),
  ],
  ["value: is not a SecretValue", variable, { value: "plain" as never }],
  ['issuedAt: "2026-02-30" is not valid', variable, { issuedAt: "2026-02-30" }],
  ['issuedAt: "02/11/2026" is not valid', variable, { issuedAt: "02/11/2026" }],
  ["replaceEvery: is not a Duration", variable, { replaceEvery: 90 as never }],
])("refuses: %s", (...[message, token, props]) => {
  expect(() => supplied(token, props)).toThrow(`stack/Vendor: ${message}`);
});

test("takes a data source that each plan can read, and a time with a zone", () => {
  const { built } = supplied((stack) => lookUp(stack, "vendor"), { issuedAt: "2026-11-02T09:30:00+01:00" });
  expect(Object.keys(built.fields)).toEqual(["value"]);
});

test("an ephemeral one is refused by a delivery that would put it into state", () => {
  const deliver = (stack: TerraformStack) =>
    new lib.SuppliedSecret(stack, "Vendor", { value: SecretValue.fromEphemeral(variable(stack, true), "1") }).deliverTo(
      lib.Delivery.gitlabVariable({ project: "1", name: "KEY", field: "value" }),
    );
  expect(() => synth(deliver)).toThrow("the credential stays out of state");
});

test("a longest period judges it by replaceEvery", () => {
  const check = (replaceEvery?: lib.Duration) => () =>
    lib.CredentialAssertions.rotatesAtLeastEvery(supplied(variable, { replaceEvery }).built, Duration.days(90));
  expect(check(Duration.days(90))).not.toThrow();
  expect(check(Duration.days(91))).toThrow("write out a replaceEvery");
  expect(check()).toThrow("write out a replaceEvery");
});

test("a period is refused for a variable that passes through a terraform_data, and not for a value that is new with it", () => {
  const rotating = (input: (stack: TerraformStack) => string) => () =>
    synth(
      (stack) =>
        new lib.RotatingCredential(stack, "Key", {
          schedule: new lib.RotationSchedule(stack, "Monthly", { every: Duration.days(30) }),
          factory: {
            create(scope) {
              const resource = new RawResource(scope, "Held", {
                type: "terraform_data",
                body: { input: input(stack) },
              });
              return { resource, secrets: { key: SecretValue.fromToken(resource.getStringAttribute("output")) } };
            },
          },
        }),
    );
  expect(rotating(variable)).toThrow("use a SuppliedSecret");
  expect(rotating(() => lib.Hcl.of`uuid()`)).not.toThrow();
});
