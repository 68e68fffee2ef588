/** The props of the vendors' constructs that decide what is emitted, and so cannot be tokens. */
import { TerraformStack, TerraformVariable } from "cdktf";
import { synth } from "./synth";
import {
  DriveSecurityPolicy,
  IbmProvider,
  IntersightProvider,
  OvhProvider,
  SecretValue,
  StableServiceCredential,
  VcfAutoRotatePolicy,
  VcfDiscoveredRotation,
  VcfProvider,
  VcfRotation,
} from "../../lib";

const root = { resourceType: "VCENTER", resourceName: "vc", username: "root" };
const cos = { instanceId: "i", name: "cos", sourceServiceCrn: "crn:v1:bluemix:public:cos:global:a/1:2::" };
const drives = { name: "drives", manualKey: { newKey: SecretValue.unsafePlainText("Hunter2-key") } };

type Build = (stack: TerraformStack, props: object) => unknown;
const CASES: [string, string[], Build][] = [
  ...[OvhProvider, IbmProvider, VcfProvider, IntersightProvider].map((Provider): [string, string[], Build] => [
    Provider.name,
    ["version", "alias"],
    (stack, props) => new Provider(stack, "It", props),
  ]),
  [
    "VcfRotation",
    ["accounts", "verifyRotation"],
    (stack, props) => new VcfRotation(stack, "It", { verifyRotation: false, accounts: [root], ...props }),
  ],
  [
    "VcfDiscoveredRotation",
    ["maxAccounts"],
    (stack, props) => new VcfDiscoveredRotation(stack, "It", { resourceType: "ESXI", ...props }),
  ],
  [
    "VcfAutoRotatePolicy",
    ["enabled", "every"],
    (stack, props) => new VcfAutoRotatePolicy(stack, "It", { ...root, ...props }),
  ],
  [
    "StableServiceCredential",
    ["onChange", "parameterDefaults", "ttl", "rotateEvery"],
    (stack, props) => new StableServiceCredential(stack, "It", { ...cos, ...props }),
  ],
  [
    "DriveSecurityPolicy",
    ["legacyProvider", "allowReplacement", "manualKey"],
    (stack, props) => new DriveSecurityPolicy(stack, "It", { ...drives, ...props }),
  ],
];

describe.each(CASES)("%s", (_, props, build) => {
  test.each(props)("refuses each kind of token in %s", (prop) => {
    for (const kind of ["stringValue", "numberValue", "listValue", "booleanValue", "value"] as const) {
      const attempt = () => synth((stack) => build(stack, { [prop]: new TerraformVariable(stack, "v", {})[kind] }));
      expect(attempt).toThrow(new RegExp(`It: ${prop}[\\w.]*: `));
    }
  });
});
