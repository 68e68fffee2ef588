import { TerraformStack, TerraformVariable } from "cdktf";
import {
  DriveSecurityPolicy,
  DriveSecurityPolicyProps,
  Duration,
  IntersightProvider,
  RemoteDriveKey,
  SecretValue,
} from "../../../lib";
import { synth } from "../synth";

const plain = SecretValue.unsafePlainText;
const manualKey = { newKey: plain("Hunter2-key") };
const remoteKey = {
  primaryServer: { address: "10.0.0.1" },
  serverCertificate: "CERT",
  username: "kmip",
  password: plain("Hunter2"),
};

type Props = Partial<DriveSecurityPolicyProps>;

const build = (props: Props, more?: (stack: TerraformStack) => void) =>
  synth((stack) => {
    new DriveSecurityPolicy(stack, "Drives", { name: "drives", ...props });
    more?.(stack);
  });

test.each<[string, Props]>([
  ["a manual key", { manualKey }],
  ["a manual key on a legacy provider", { manualKey, legacyProvider: true }],
  ["a remote key on a legacy provider", { remoteKey, legacyProvider: true }],
])("the addresses and digests in users' state stay as they are for %s", (_, props) => {
  const { json } = build(props);
  const markers = Object.entries<{ triggers_replace: unknown }>(json.resource.terraform_data);
  expect({
    policy: Object.keys(json.resource.intersight_storage_drive_security_policy),
    ...json.locals,
    ...Object.fromEntries(markers.map(([name, body]) => [name, body.triggers_replace])),
  }).toMatchSnapshot();
});

describe("the provider's version", () => {
  const constraint = (props: Props, version: string, override?: string) =>
    build({ manualKey, ...props }, (stack) => {
      new IntersightProvider(stack, "intersight", { version });
      new DriveSecurityPolicy(stack, "Other", { name: "other", manualKey, ...props });
      if (override) {
        stack.addOverride("terraform.required_providers.intersight.version", override);
      }
    }).json.terraform.required_providers.intersight.version;

  test("is narrowed once, whoever wrote it", () => {
    expect(constraint({}, "~> 1.0")).toBe("~> 1.0, >= 1.0.58");
    expect(constraint({}, "1.0.54", "1.0.100")).toBe("1.0.100, >= 1.0.58");
  });

  test("is refused at synth if it pins an affected release", () => {
    expect(() => constraint({}, "= 1.0.57")).toThrow(/Drives: provider: .* 1.0.57.* or set legacyProvider: true/);
  });

  test("is left alone with legacyProvider", () => {
    expect(constraint({ legacyProvider: true }, "1.0.54")).toBe("1.0.54");
  });
});

test("the order of tags changes nothing", () => {
  expect(build({ manualKey, tags: { a: "1", b: "2" } }).json).toEqual(
    build({ manualKey, tags: { b: "2", a: "1" } }).json,
  );
});

test("refuses an ephemeral secret", () => {
  expect(() =>
    synth((stack) => {
      const newKey = SecretValue.fromEphemeral(new TerraformVariable(stack, "key", {}).stringValue, "1");
      new DriveSecurityPolicy(stack, "Drives", { name: "drives", manualKey: { newKey } });
    }),
  ).toThrow("manualKey.newKey: is ephemeral");
});

const remote = (key: Partial<RemoteDriveKey>): Props => ({ remoteKey: { ...remoteKey, ...key } });

test.each<[string, Props]>([
  ["manualKey: cannot be used together with remoteKey", { manualKey, remoteKey }],
  ["manualKey: the policy has no key", {}],
  ["manualKey.newKey: is not valid; use 8 to 32", { manualKey: { newKey: plain("Hunter2") } }],
  ["manualKey.newKey: is not valid; use 8 to 32", { manualKey: { newKey: plain("Hunter2".repeat(5)) } }],
  ["manualKey.newKey: is not valid; use 8 to 32", { manualKey: { newKey: plain("Hunter2 key") } }],
  ["manualKey.newKey: is not a SecretValue", { manualKey: { newKey: "Hunter2-key" as unknown as SecretValue } }],
  ["manualKey.existingKey: is not valid", { manualKey: { ...manualKey, existingKey: plain("Hunter2".repeat(5)) } }],
  ["remoteKey.existingKey: is not valid", remote({ existingKey: plain("Hunter2".repeat(5)) })],
  ["remoteKey.password: is empty", remote({ password: plain("") })],
  ["remoteKey.username: is empty", remote({ username: undefined })],
  ["remoteKey.serverCertificate: is empty", remote({ serverCertificate: "" })],
  ["remoteKey.primaryServer: is missing", remote({ primaryServer: undefined })],
  ['remoteKey.primaryServer.address: "kmip:5696"', remote({ primaryServer: { address: "kmip:5696" } })],
  ["remoteKey.secondaryServer.port: 443 is out of range", remote({ secondaryServer: { address: "::1", port: 443 } })],
  [
    "remoteKey.primaryServer.timeout: 5 minutes",
    remote({ primaryServer: { address: "a", timeout: Duration.minutes(5) } }),
  ],
  ['name: "my drives" is not valid', { manualKey, name: "my drives" }],
  ['description: "-" is not valid', { manualKey, description: "-" }],
  ["allowReplacement: has no effect without legacyProvider", { manualKey, allowReplacement: true }],
  ["allowReplacement: is not a boolean", { manualKey, legacyProvider: true, allowReplacement: "false" as never }],
])("refuses: %s", (message, props) => {
  expect(() => build(props)).toThrow(`Drives: ${message}`);
  expect(() => build(props)).not.toThrow("Hunter2");
});
