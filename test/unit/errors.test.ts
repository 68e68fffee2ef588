import * as fs from "fs";
import { TerraformStack, Testing, TerraformVariable } from "cdktf";
import { Delivery, Duration, PasswordStore, RotatingSecret, RotationSchedule, SecretValue } from "../../lib";

function thrown(action: (stack: TerraformStack) => unknown): unknown {
  try {
    return action(new TerraformStack(Testing.app(), "shop"));
  } catch (error) {
    return { ...(error as object) };
  }
}

test.each<[string, (stack: TerraformStack) => unknown, object]>([
  ["invalid-prop", (stack) => new RotatingSecret(stack, "Token", { bytes: -1 }), { path: "shop/Token", prop: "bytes" }],
  [
    "other-stack",
    (stack) => {
      const schedule = new RotationSchedule(new TerraformStack(stack.node.root, "other"), "S", {
        every: Duration.days(1),
      });
      return new RotatingSecret(stack, "Token", { dependsOn: [schedule as never] });
    },
    { prop: "dependsOn" },
  ],
  ["secret-as-text", (stack) => `${SecretValue.fromToken(new TerraformVariable(stack, "v", {}).stringValue)}`, {}],
  ["no-credential-yet", () => PasswordStore.secretsManager().arn, {}],
  ["no-credential-yet", () => Delivery.ssmParameter({ name: "db" }).arn, {}],
])("an error has a type and the code %s", (code, action, more) => {
  expect(thrown(action)).toMatchObject({ name: "CredentialLifecycleError", code, ...more });
});

test("the reference explains each code", () => {
  const read = (file: string) => fs.readFileSync(`${__dirname}/../../${file}`, "utf8");
  const codes = read("lib/terraform/private/errors.ts").match(/(?<=\| ")[\w-]+/g);
  expect(read("docs/reference/errors.md").match(/(?<=^\| `)[a-z]+-[\w-]+(?=` \|)/gm)).toEqual(codes);
});
