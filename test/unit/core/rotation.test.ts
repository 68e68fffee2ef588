import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformLocal, TerraformStack, TerraformVariable, Token } from "cdktf";
import {
  Credential,
  CredentialAssertions,
  CredentialProps,
  Duration,
  RawResource,
  RotatingSecret,
  Rotation,
  RotationStrategy,
  SecretValue,
} from "../../../lib";
import { synth, warnings } from "../synth";

type Wire = (rotation: Rotation, stack: TerraformStack) => Record<string, string> | undefined;

const direct: Wire = ({ version }) => ({ version });
const overlap = RotationStrategy.overlap({ grace: Duration.seconds(5) });

function credential(
  stack: TerraformStack,
  wire: Wire,
  props: Partial<CredentialProps> = {},
  strategy?: RotationStrategy,
) {
  const rotation = new Rotation(stack, "R", { strategy });
  const resource = new Password(stack, "key", { length: 8, keepers: wire(rotation, stack) });
  new Credential(stack, "C", {
    resource,
    rotation,
    secrets: { key: SecretValue.fromToken(resource.result) },
    ...props,
  });
  return stack;
}

describe.each([undefined, overlap])("a resource that does not take the version (strategy %#)", (strategy) => {
  const judge = (wire: Wire, props = {}) => [
    warnings((stack) => credential(stack, wire, props, strategy)),
    CredentialAssertions.findings(synth((stack) => credential(stack, wire, props, strategy)).built).map(
      ({ rule }) => rule,
    ),
  ];

  test("is refused", () => {
    expect(() => judge(() => undefined)).toThrow("stack/R: rotation: no argument of random_password.key takes");
  });

  test("passes if it is replaced, or takes the version through a local", () => {
    expect(judge(() => undefined, { replace: true })).toEqual([[], []]);
    expect(judge(({ version }, stack) => ({ v: new TerraformLocal(stack, "l", version).asString }))).toEqual([[], []]);
  });
});

test.each(["secrets", "attributes", "triggers", "replace", "adopted"])("a token as %s is refused", (prop) => {
  const build = (stack: TerraformStack) => {
    const { value } = new TerraformVariable(stack, "v", {});
    credential(stack, direct, { [prop]: /s$/.test(prop) ? Token.asStringMap(value) : value });
  };
  expect(() => synth(build)).toThrow(`${prop}: is a token, but synthesis needs its value`);
});

test.each([true, false])("the grace period waits for a raw consumer only if it is asked to: %s", (waits) => {
  const { only } = synth((stack) => {
    const secret = new RotatingSecret(stack, "Token", { strategy: overlap });
    const consumer = new RawResource(stack, "Consumer", { type: "acme_config", body: { version: secret.version } });
    secret.waitFor(...(waits ? [consumer] : []));
  });
  expect(only("time_sleep").depends_on ?? []).toEqual(waits ? ["acme_config.Consumer"] : []);
});
