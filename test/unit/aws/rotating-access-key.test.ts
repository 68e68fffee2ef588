import { Duration, RotatingAccessKey, RotatingAccessKeyProps, RotationStrategy } from "../../../lib";
import { synth } from "../synth";

const key = (props: Partial<RotatingAccessKeyProps> = {}) =>
  synth((stack) => new RotatingAccessKey(stack, "Key", { username: "ci", ...props }));

test("its fields are the variables that the AWS SDKs read", () => {
  expect(Object.keys(key().built.fields)).toEqual(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]);
});

test("the new key comes first, unless inPlace is asked for or a revoke is written out", () => {
  const strategy = RotationStrategy.overlap({ grace: Duration.seconds(30) });
  const cases = [{}, { strategy }, { strategy: RotationStrategy.inPlace() }, { revoke: "leak" }];
  const orders = cases.map((props) => key(props).only("aws_iam_access_key").lifecycle.create_before_destroy);
  expect(orders).toEqual([true, true, undefined, undefined]);
});

test("a new key is given time to work", () => {
  expect(key().only("time_sleep").create_duration).toBe("15s");
  expect(key({ propagationDelay: Duration.seconds(0) }).all("time_sleep")).toEqual([]);
});

test("an ARN for a name, and an import, are refused", () => {
  expect(() => key({ username: "arn:aws:iam::1:user/ci" })).toThrow("stack/Key: username: ");
  expect(() => key({ adopt: { importId: "AKIA" } })).toThrow("stack/Key: adopt.importId: AWS never shows the secret");
});
