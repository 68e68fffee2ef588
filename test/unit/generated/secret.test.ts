import {
  ByteEncoding,
  Delivery,
  Duration,
  PasswordStore,
  RawProvider,
  RawResource,
  RotatingSecret,
  RotatingSecretProps,
  RotationStrategy,
  SecretValue,
} from "../../../lib";
import { synth } from "../synth";

const secret = (props?: RotatingSecretProps) => synth((stack) => new RotatingSecret(stack, "Token", props));
const fields = (props?: RotatingSecretProps) => Object.keys(secret(props).built.fields);
const [duration, activateAfter] = [Duration.days(7), Duration.days(1)];
const live = SecretValue.unsafePlainText("Hunter2-Hunter2");
const store = () => PasswordStore.secretsManager();

test("its default fields hold every value that a holder must accept", () => {
  expect(fields()).toEqual(["value"]);
  expect(fields({ strategy: RotationStrategy.keepPrevious({ duration, activateAfter }) })).toEqual([
    "value",
    "previous_value",
    "next_value",
  ]);
  expect(fields({ strategy: RotationStrategy.keepPrevious({ duration }), bcrypt: true })).toEqual([
    "value",
    "bcrypt_hash",
    "previous_value",
    "previous_bcrypt_hash",
  ]);
});

test.each<[RotatingSecretProps, RotatingSecretProps]>([
  [{}, { passwordRules: { length: 32, specialCharacters: "" }, bcrypt: false }],
  [{ passwordRules: { specialCharacters: "-_" } }, { passwordRules: { specialCharacters: "_-" } }],
  [{ bytes: 32 }, { bytes: 32, encoding: "base64" as ByteEncoding }],
])("%j and %j are the same", (one, other) => {
  expect(secret(other).source).toBe(secret(one).source);
});

test("the plan of a revocation offers no command that would end nothing", () => {
  const advice = JSON.stringify(secret({ revoke: "leak" }).json.check);
  expect(advice).toContain("they work until every copy is replaced");
  expect(advice).not.toContain("-target");
});

test("special characters stay text", () => {
  const { override_special } = secret({ passwordRules: { specialCharacters: "${" } }).only("random_password");
  expect(override_special).toBe('${"\\u0024{"}');
});

test("provider and dependsOn reach the generator, or with a store the candidate and the marker", () => {
  const build = (passwordStore?: ReturnType<typeof PasswordStore.secretsManager>) =>
    synth((stack) => {
      const settings = { name: "random", source: "hashicorp/random", version: "3.7.2", settings: {} };
      const provider = new RawProvider(stack, "random", { ...settings, alias: "other" });
      const dependsOn = [new RawResource(stack, "first", { type: "terraform_data", body: {} })];
      return new RotatingSecret(stack, "Token", { provider, dependsOn, passwordStore });
    });
  const depends_on = ["terraform_data.first"];
  expect(build().only("random_password")).toMatchObject({ provider: "random.other", depends_on });
  const { built, bodyOf, json, all } = build(store());
  expect(bodyOf(built.resource)).toMatchObject({ depends_on });
  expect(Object.values(json.ephemeral.random_password)).toMatchObject([{ provider: "random.other" }]);
  expect(all("random_password")).toEqual([]);
});

test("with a store, a Secret is written through its write-only argument", () => {
  const { only } = synth((stack) =>
    new RotatingSecret(stack, "Token", { passwordStore: store() }).deliverTo(Delivery.kubernetesSecret({ name: "a" })),
  );
  expect(Object.keys(only("kubernetes_secret_v1").data_wo)).toEqual(["value"]);
});

test.each<[RotatingSecretProps, string]>([
  [{ bytes: 4 }, "bytes: 4 is out of range"],
  [{ bytes: 32, passwordRules: {} }, "passwordRules: random bytes follow no rules"],
  [{ encoding: ByteEncoding.HEX }, "encoding: applies only to random bytes"],
  [{ bytes: 32, encoding: "base32" as ByteEncoding }, 'encoding: "base32" is not known'],
  [{ passwordRules: { length: 4 } }, "passwordRules.length: 4 is out of range"],
  [{ bcrypt: true, passwordRules: { length: 73 } }, "bcrypt: bcrypt reads only 72 bytes"],
  [{ bcrypt: true, bytes: 55 }, "bcrypt: bcrypt reads only 72 bytes"],
  [{ bcrypt: true, bytes: 37, encoding: ByteEncoding.HEX }, "bcrypt: bcrypt reads only 72 bytes"],
  [{ bcrypt: true, currentValue: SecretValue.unsafePlainText("é".repeat(37)) }, "currentValue: bcrypt reads only"],
  [{ bcrypt: true, passwordStore: store() }, "bcrypt: Terraform cannot keep the hash"],
  [{ currentValue: "Hunter2" as never }, "currentValue: is not a SecretValue"],
  [{ currentValue: live, passwordStore: store() }, "currentValue: a secret that stays out of state"],
  [{ currentValue: live, adopt: { address: "random_password.a" } }, "currentValue: adopt gives the live secret too"],
  [{ adopt: { importId: "Hunter2" } }, "adopt.importId: a generated secret exists only in state"],
  [{ adopt: { address: "random_password.a" }, bytes: 32 }, 'adopt.address: "random_password.a" is not a random_bytes'],
  [{ adopt: { address: "random_password.a" }, passwordStore: store() }, "adopt: a secret cannot move from state"],
])("bad input %# is refused, and no secret is shown", (props, message) => {
  expect(() => secret(props)).toThrow(`stack/Token: ${message}`);
  expect(() => secret(props)).not.toThrow(/Hunter2|éé/);
});

test("the longest secrets that bcrypt reads whole are accepted", () => {
  for (const shape of [{ passwordRules: { length: 72 } }, { bytes: 54 }, { bytes: 36, encoding: ByteEncoding.HEX }]) {
    expect(fields({ ...shape, bcrypt: true })).toContain("bcrypt_hash");
  }
});
