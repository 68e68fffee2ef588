import { Duration, RotatingAccessKey, RotatingAccessKeyProps, RotationStrategy } from "../../../lib";
import { synth } from "../synth";

const key = (props: Partial<RotatingAccessKeyProps> = {}) =>
  synth((stack) => new RotatingAccessKey(stack, "Key", { username: "ci", ...props }));

test("its fields are the variables that the AWS SDKs read", () => {
  expect(Object.keys(key().built.fields)).toEqual(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]);
});

test("the new key comes first only with overlap", () => {
  const strategy = RotationStrategy.overlap({ grace: Duration.seconds(30) });
  expect(key().only("aws_iam_access_key").lifecycle).toEqual({ replace_triggered_by: [expect.any(String)] });
  expect(key({ strategy }).only("aws_iam_access_key").lifecycle.create_before_destroy).toBe(true);
});

test("an ARN for a name, and an import, are refused", () => {
  expect(() => key({ username: "arn:aws:iam::1:user/ci" })).toThrow("stack/Key: username: ");
  expect(() => key({ adopt: { importId: "AKIA" } })).toThrow("stack/Key: adopt.importId: AWS never shows the secret");
});
