import { Fn, TerraformStack, Testing } from "cdktf";
import {
  CredentialGroup,
  DbEngine,
  Delivery,
  Duration,
  GroupMember,
  Moved,
  PasswordStore,
  Resources,
  RotatingAccessKey,
  RotatingDbUser,
  RotatingDbUserProps,
  RotationStrategy,
  SecretValue,
  Workload,
} from "../../../lib";
import { synth } from "../synth";

const user = (stack: TerraformStack, id: string, props: Partial<RotatingDbUserProps> = {}) =>
  new RotatingDbUser(stack, id, { engine: DbEngine.postgreSql(), username: id, ...props });
const group = (stack: TerraformStack, members: GroupMember[], id = "Group") =>
  new CredentialGroup(stack, id, { members });
const strategy = RotationStrategy.overlap({ grace: Duration.seconds(1) });

/** Has a field that it gives only when asked by name. */
class WithUnlisted extends RotatingAccessKey {
  readonly unlisted = SecretValue.unsafePlainText("unlisted");

  field(name: string): SecretValue {
    return name === "unlisted" ? this.unlisted : super.field(name);
  }
}

let stack: TerraformStack;
beforeEach(() => (stack = new TerraformStack(Testing.app(), "Stack")));

test("names each field by its member's prefix and keys", () => {
  const [a, b] = [user(stack, "a"), user(stack, "b")];
  const all = group(stack, [
    { credential: a, prefix: "db_" },
    { credential: b, prefix: "B_", keys: { PASS: "password" } },
    { credential: b, keys: { KIND: "engine" } },
  ]);
  expect(Object.keys(all.fields)).toEqual(["db_username", "db_password", "B_PASS", "KIND"]);
  expect(Object.keys(all.document)).toEqual(["db_engine", ...Object.keys(all.fields)]);
  expect(all.field("db_password")).toBe(a.password);
  expect(all.field("B_PASS")).toBe(b.password);
  expect(() => all.field("B_username")).toThrow('Stack/Group: field: there is no field "B_username"; use one of db_');
});

test("reaches a field that a member does not list", () => {
  const [a, b] = ["a", "b"].map((id) => new WithUnlisted(stack, id, { username: id }));
  const all = group(stack, [
    { credential: a, prefix: "a_" },
    { credential: b, keys: { OLD: "unlisted" } },
  ]);
  expect(all.field("a_unlisted")).toBe(a.unlisted);
  expect(all.field("OLD")).toBe(b.unlisted);
  expect(() => all.field("unlisted")).toThrow("there is no field");
});

test("each overlap waits for the Secret and the rollout, also through nested groups", () => {
  const { all, built } = synth((scope) => {
    const [a, b] = ["a", "b"].map((id) => user(scope, id, { strategy }));
    const inner = group(scope, [{ credential: a }, { credential: b, prefix: "b_" }], "Inner");
    return group(scope, [{ credential: inner }, { credential: a, prefix: "again_" }]).deliverTo(
      Delivery.kubernetesSecret({ name: "app", restart: [Workload.deployment("api")] }),
    );
  });
  const waits = [
    Resources.address(built),
    expect.stringMatching(/^terraform_data\.Group_\w+_RolloutDeployment_api_Done_/),
  ];
  expect(
    all("time_sleep")
      .filter(({ count }) => !count)
      .map((wait) => wait.depends_on),
  ).toEqual([waits, waits]);
});

test("one member with a password store makes the whole Secret write-only", () => {
  const { only } = synth((scope) => {
    const stored = user(scope, "a", { passwordStore: PasswordStore.secretsManager() });
    group(scope, [{ credential: stored }, { credential: user(scope, "b"), prefix: "b_" }]).deliverTo(
      Delivery.kubernetesSecret({ name: "app" }),
    );
  });
  const { data, data_wo } = only("kubernetes_secret_v1");
  expect([data, Object.keys(data_wo)]).toEqual([undefined, ["b_password", "b_username", "password", "username"]]);
});

test("a member's Secret can move to the group", () => {
  const delivery = () => Delivery.kubernetesSecret({ namespace: "shop", name: "db" });
  const from = synth((scope) => Resources.address(user(scope, "App").deliverTo(delivery()))).built;
  const { json, built } = synth((scope) => {
    const secret = group(scope, [{ credential: user(scope, "App") }]).deliverTo(delivery());
    Moved.from(secret.node.scope!, "App/Secret_shop_db");
    return secret;
  });
  expect(json.moved).toContainEqual({ from, to: Resources.address(built) });
});

test("a member and its group cannot write the same Secret", () => {
  const credential = user(stack, "a");
  credential.deliverTo(Delivery.kubernetesSecret({ name: "db" }));
  expect(() => group(stack, [{ credential }]).deliverTo(Delivery.kubernetesSecret({ name: "db" }))).toThrow(
    "already writes the Secret default/db",
  );
});

test.each<[string, (a: RotatingDbUser, b: RotatingDbUser) => unknown]>([
  ["members: is empty or not a list", () => []],
  ["members: is empty or not a list", () => Fn.split(",", "a")],
  ["members[0].credential: is not a credential; write each member as { credential }", (a) => [a]],
  [
    'members[1]: Stack/a and Stack/b both have the key "engine"; give one of them a prefix, or other keys',
    (a, b) => [{ credential: a }, { credential: b, keys: { engine: "password" } }],
  ],
  ['members[1]: Stack/a and Stack/b both have the key "username"', (a, b) => [{ credential: a }, { credential: b }]],
  ['members[0].prefix: "a b" is not valid', (credential) => [{ credential, prefix: "a b" }]],
  ["members[0].prefix: is a token", (credential) => [{ credential, prefix: Fn.upper("a") }]],
  ["members[0].keys: is empty or not a map", (credential) => [{ credential, keys: {} }]],
  ["members[0].keys: is empty or not a map", (credential) => [{ credential, keys: ["password"] }]],
  ["members[0].keys: is a token", (credential) => [{ credential, keys: { [Fn.upper("a")]: "password" } }]],
  ['members[0].keys.P: the credential has no field "pass"', (credential) => [{ credential, keys: { P: "pass" } }]],
  [
    "members[0].credential: Other/c is in another stack",
    (a) => [{ credential: user(new TerraformStack(a.node.root, "Other"), "c") }],
  ],
])("refuses: %s", (message, members) => {
  const given = members(user(stack, "a"), user(stack, "b")) as GroupMember[];
  expect(() => group(stack, given)).toThrow(`Stack/Group: ${message}`);
});
