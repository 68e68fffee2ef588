import { TerraformResource, TerraformStack, TerraformVariable, Testing } from "cdktf";
import {
  Duration,
  Resources,
  SecretValue,
  VcfAutoRotatePolicy,
  VcfDiscoveredRotation,
  VcfPassword,
  VcfProvider,
  VcfRotation,
} from "../../../lib";
import { synth } from "../synth";

const root = { resourceType: "VCENTER", resourceName: "vc.example.com", username: "root" };
const on = (resourceName: string) => ({ ...root, resourceName });
const password = SecretValue.unsafePlainText("hunter2");
const variable = (stack: TerraformStack) => new TerraformVariable(stack, "value", {});

const rotate = (stack: TerraformStack, ...accounts: object[]) =>
  new VcfRotation(stack, "R", {
    verifyRotation: false,
    accounts: accounts.map((account) => ({ ...root, ...account })),
  });
const discover = (stack: TerraformStack, props: object = {}) =>
  new VcfDiscoveredRotation(stack, "D", { resourceType: "ESXI", ...props });
const give = (stack: TerraformStack, props: object = {}) =>
  new VcfPassword(stack, "P", { ...root, password, ...props });
const policy = (stack: TerraformStack, props: object = {}, id = "A") =>
  new VcfAutoRotatePolicy(stack, id, { ...root, ...props });

test("addresses and triggers stay as they are, since a change would rotate live passwords", () => {
  const { json } = synth((stack) => {
    rotate(stack, {}, { resourceName: variable(stack).stringValue, key: "token" });
    discover(stack, { maxAccounts: 1 });
    give(stack, on("other"));
    policy(stack);
  });
  const stored = Object.entries<Record<string, { triggers_replace?: object }>>(json.resource).flatMap(([type, named]) =>
    Object.entries(named).map(([name, body]) => [`${type}.${name}`, body.triggers_replace ?? null]),
  );
  expect(Object.fromEntries(stored)).toMatchSnapshot();
  expect(JSON.stringify(json)).not.toContain("once_only");
});

test("the order of the list and the case of enum values change nothing", () => {
  const plain = synth((stack) => rotate(stack, on("a"), on("b")));
  const respelt = synth((stack) =>
    rotate(stack, { ...on("b"), resourceType: "vCenter" }, { ...on("a"), credentialType: "ssh" }),
  );
  expect(respelt.source).toBe(plain.source);
});

test("a key, and the name for an edge, are no part of a literal account's address", () => {
  const addressOf = (account: object) => Resources.address(synth((stack) => rotate(stack, account)).built.resource);
  expect(addressOf({ resourceType: "NSX_EDGE", key: "edge" })).toBe(addressOf({ resourceType: "NSXT_EDGE" }));
});

test("a default key is valid in a Kubernetes Secret", () => {
  const { built } = synth((stack) => rotate(stack, { username: "administrator@vsphere.local", credentialType: "sso" }));
  expect(Object.keys(built.fields)).toEqual(["vc.example.com_SSO_administrator-vsphere.local"]);
});

test("all writes form one line, with policies last unless something waits for one", () => {
  const { built, bodyOf } = synth((stack): TerraformResource[] => {
    const last = policy(stack, on("last"), "A");
    const awaited = policy(stack, on("awaited"), "B");
    const rotation = rotate(stack, on("b"), on("a"));
    const given = give(stack, { dependsOn: [awaited.resource] });
    const slots = discover(stack, { maxAccounts: 3 }).resources;
    return [...slots, ...[awaited, given, ...rotation.accounts, last].map(({ resource }) => resource)];
  });
  const [first, ...rest] = built.map((resource) => bodyOf(resource).depends_on.at(-1));
  expect(first).toBe("terraform_data.CredentialLifecycle-vcf");
  expect(rest).toEqual(built.slice(0, -1).map(Resources.address));
});

test("a long line is cut by links, so that no list of dependencies grows with it", () => {
  const { built, bodyOf, all } = synth((stack) => discover(stack, { maxAccounts: 40 }).resources);
  expect(Math.max(...built.map((resource) => bodyOf(resource).depends_on.length))).toBe(16);
  expect(bodyOf(built[16]).depends_on).toEqual([expect.stringContaining("Link1")]);
  expect(all("terraform_data").filter((body) => body.depends_on?.includes(Resources.address(built[15])))).toHaveLength(
    1,
  );
});

test("the provider's alias reaches resources and lookups, and separates accounts of the same name", () => {
  const { json, only } = synth((stack) => {
    const provider = new VcfProvider(stack, "vcf", { alias: "dr", host: "sddc", username: "admin", password });
    give(stack, { provider });
    rotate(stack, {});
  });
  expect(json.terraform.required_providers.vcf).toEqual({ source: "vmware/vcf", version: ">= 0.10.0" });
  expect(json.provider.vcf[0]).toMatchObject({
    sddc_manager_host: "sddc",
    sddc_manager_password: '${sensitive("hunter2")}',
  });
  expect(only("vcf_credentials_update").provider).toBe("vcf.dr");
  expect(Object.values(json.data.vcf_credentials)).toMatchObject([{ provider: "vcf.dr" }, { provider: "vcf.dr" }]);
});

test("a policy with resourceId reads no passwords, and one that is off may stand beside a given password", () => {
  expect(synth((stack) => policy(stack, { resourceId: "id" })).json.data).toBeUndefined();
  const { only } = synth((stack) => [give(stack), policy(stack, { enabled: "false" })]);
  expect(only("vcf_credentials_auto_rotate_policy").enable_auto_rotation).toBe(false);
});

test("a policy refuses createBeforeDestroy", () => {
  const stack = new TerraformStack(Testing.app(), "Stack");
  new VcfProvider(stack, "vcf");
  policy(stack).resource.lifecycle = { createBeforeDestroy: true };
  expect(() => Testing.synth(stack, true)).toThrow("Stack/A: resource.lifecycle: createBeforeDestroy would leave");
});

test.each<[string, (stack: TerraformStack) => unknown]>([
  ["R: accounts: is empty", (s) => rotate(s)],
  ['R: accounts[0].resourceType: "VSAN" is not known; use one of', (s) => rotate(s, { resourceType: "VSAN" })],
  ['R: accounts[0].credentialType: "RDP" is not known', (s) => rotate(s, { credentialType: "RDP" })],
  ["R: accounts[0].username: is empty", (s) => rotate(s, { username: "" })],
  ['R: accounts[0].resourceName: "vc " is not valid', (s) => rotate(s, on("vc "))],
  [
    'R: accounts[1]: "root" on "VC" is a duplicate of',
    (s) => rotate(s, on("vc"), { ...on("VC"), credentialType: "ssh" }),
  ],
  ["is a duplicate", (s) => rotate(s, { resourceType: "NSX_EDGE" }, { resourceType: "NSXT_EDGE" })],
  ["R: accounts[0].key: the account is named through a token", (s) => rotate(s, on(variable(s).stringValue))],
  ['R: accounts[0].key: "a/b" is not valid', (s) => rotate(s, { key: "a/b" })],
  ["R: accounts[1].key: two accounts have the key", (s) => rotate(s, { username: "a@b" }, { username: "a-b" })],
  ["adopt.importId: the VCF provider cannot import", (s) => rotate(s, { adopt: { importId: "x" } })],
  ['R: account: there is no account "x"; use one of vc.example.com_SSH_root', (s) => rotate(s, {}).account("x")],
  ['D: accountType: "robot" is not known', (s) => discover(s, { accountType: "robot" })],
  ["D: maxAccounts: 0 is out of range", (s) => discover(s, { maxAccounts: 0 })],
  ["D: maxAccounts: is a token", (s) => discover(s, { maxAccounts: variable(s).numberValue })],
  ["P: password: is not a SecretValue", (s) => give(s, { password: "hunter2" })],
  ["P: password: is ephemeral", (s) => give(s, { password: SecretValue.fromEphemeral("hunter2", "1") })],
  ['P: username: "root" on "vc.example.com" is a duplicate of', (s) => [rotate(s, {}), give(s)]],
  ["a given password and an auto-rotate policy undo each other", (s) => [give(s), policy(s)]],
  ['B: username: "root" on "vc.example.com" is a duplicate of', (s) => [policy(s), policy(s, {}, "B")]],
  ["A: resourceType: SDDC Manager has no policy for ESXI", (s) => policy(s, { resourceType: "esxi" })],
  ["A: every: 91 days cannot be used", (s) => policy(s, { every: Duration.days(91) })],
  ["A: every: 36 hours cannot be used", (s) => policy(s, { every: Duration.hours(36) })],
  ["A: enabled: is a token", (s) => policy(s, { enabled: variable(s).booleanValue })],
])("bad input: %s", (message, build) => {
  expect(() => synth(build)).toThrow(message);
  expect(() => synth(build)).not.toThrow("hunter2");
});

test.each([give, policy, discover])("a write that is added after a synthesis is refused, case %#", (add) => {
  const stack = new TerraformStack(Testing.app(), "shop");
  rotate(stack, on("other"));
  Testing.synth(stack);
  expect(() => add(stack)).toThrow(/^shop\/\w: scope: the stack was already synthesized/);
});

test("a list of accounts is looked up only with verifyRotation, as the lookup saves other passwords", () => {
  const sources = (verifyRotation = false) =>
    synth((stack) => new VcfRotation(stack, "R", { accounts: [root], verifyRotation })).json.data;
  expect(sources()).toBeUndefined();
  expect(Object.keys(sources(true))).toEqual(["vcf_credentials"]);
});
