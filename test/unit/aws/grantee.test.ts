import { DbInstance } from "@cdktf/provider-aws/lib/db-instance";
import { IamRole } from "@cdktf/provider-aws/lib/iam-role";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { DataTerraformRemoteStateLocal, TerraformOutput, TerraformStack } from "cdktf";
import * as lib from "../../../lib";
import { synthStacks } from "../stacks";

const { Delivery, Grantee, Moved, RotatingAccessKey } = lib;
const role = (stack: TerraformStack) => new IamRole(stack, "Role", { assumeRolePolicy: "{}" });

function secret(stack: TerraformStack) {
  const delivery = Delivery.secretsManager({ name: "key" });
  new RotatingAccessKey(stack, "Key", { username: "app" }).deliverTo(delivery);
  return delivery;
}

describe("a role of another stack, given as it is", () => {
  const ways: [string, (role: IamRole) => lib.IRole, string, string][] = [
    ["a construct", (given) => given, "consumer/Role", "Key_SecretsManager_key_Read-consumer--Role_9BBFE5DC"],
    ["a token", ({ name }) => ({ name }), "the role", "Key_SecretsManager_key_Read-aws_iam_roleRolename_E9EBF7C2"],
  ];

  test.each(ways)(
    "%s reverses the stacks, gets the released policy, and is warned of",
    (_, pass, who, releasedName) => {
      const { producer } = synthStacks((from, to) => secret(from).grantRead(pass(role(to))));

      expect(producer.dependencies).toEqual(["consumer"]);
      expect(Object.keys(producer.json.resource.aws_iam_role_policy)).toEqual([releasedName]);
      expect(producer.warnings).toEqual([
        `producer/Key/SecretsManager_key: grantRead: ${who} is in another stack, which must now be deployed first and ` +
          "can use no value of this one; pass new Grantee(roleStack, id, { role }) to put the policy there",
      ]);
    },
  );

  test("closes a cycle once that stack uses the ARN, which a Grantee does not", () => {
    const build = (wrap: boolean) =>
      synthStacks((from, to) => {
        const copy = secret(from);
        copy.grantRead(wrap ? new Grantee(to, "Api", { role: role(to) }) : role(to));
        new TerraformOutput(to, "arn", { value: copy.arn });
      });
    expect(() => build(false)).toThrow("it would cause a circular dependency");
    expect(build(true)).toMatchObject({ producer: { dependencies: [] }, consumer: { dependencies: ["producer"] } });
  });

  test("a role of the same stack, a literal name and the user's own remote state are not warned of", () => {
    const { producer } = synthStacks((stack) => {
      const copy = secret(stack);
      const remote = new DataTerraformRemoteStateLocal(stack, "Roles", { path: "roles.tfstate" });
      const own = role(stack);
      [own, { name: own.name }, { name: "app" }, { name: remote.getString("role") }].forEach((r) => copy.grantRead(r));
    });
    expect(producer.all("aws_iam_role_policy")).toHaveLength(4);
    expect(producer.warnings).toEqual([]);
  });
});

describe("a Grantee", () => {
  test("holds one policy for each thing that it may read, with its own provider", () => {
    const { producer, consumer } = synthStacks((from, to) => {
      new PostgresqlProvider(from, "postgresql");
      const passwordStore = lib.PasswordStore.secretsManager({ provider: new AwsProvider(from, "a", { alias: "a" }) });
      const engine = lib.DbEngine.postgreSql();
      const parameter = lib.Delivery.ssmParameter({ name: "db" });
      new lib.RotatingDbUser(from, "User", { engine, username: "app", passwordStore }).deliverTo(parameter);
      const database = new DbInstance(from, "Db", { instanceClass: "db.t3.micro", manageMasterUserPassword: true });
      const knownPassword = lib.SecretValue.unsafePlainText("known");
      const master = new lib.ManagedMasterSecretRef(from, "Master", { database, knownPassword });

      const provider = new AwsProvider(to, "iam", { alias: "iam" });
      const grantee = new Grantee(to, "Api", { role: role(to), provider });
      for (const readable of [secret(from), parameter, passwordStore, master]) {
        expect(readable.grantRead(grantee)).toBe(readable.grantRead(grantee));
      }
    });

    expect(producer).toMatchObject({ dependencies: [], warnings: [] });
    expect(producer.all("aws_iam_role_policy")).toEqual([]);
    expect(Object.keys(consumer.json.resource.aws_iam_role_policy)).toMatchInlineSnapshot(`
     [
       "Api_Read-producer--Key--SecretsManager_key_1C1AAEC3",
       "Api_Read-producer--Master_EEC22B86",
       "Api_Read-producer--User--Parameter_db_D84F2221",
       "Api_Read-producer--User--Store_50CAC587",
     ]
    `);
    for (const { provider, policy, lifecycle } of consumer.all("aws_iam_role_policy")) {
      expect([provider, lifecycle]).toEqual(["aws.iam", undefined]);
      const outputs = [...policy.matchAll(/terraform_remote_state\.[\w-]+\.outputs\.([\w-]+)/g)].map(
        ([, name]) => name,
      );
      expect(outputs).not.toEqual([]);
      expect(Object.keys(producer.json.output)).toEqual(expect.arrayContaining(outputs));
      expect(policy).not.toMatch(/\b(local|aws_\w+)\.\w/);
    }
    // Each copy checks its own key, once.
    const copies = [...producer.all("aws_secretsmanager_secret"), ...producer.all("aws_ssm_parameter")];
    expect(copies.map((copy) => JSON.stringify(copy).split("the live copy is encrypted").length - 1)).toEqual([
      1, 1, 1, 1,
    ]);
  });

  test("in the copy's own stack checks the key on its policy", () => {
    const { producer } = synthStacks((stack) =>
      secret(stack).grantRead(new Grantee(stack, "Api", { role: role(stack) })),
    );
    expect(producer.all("aws_iam_role_policy")).toMatchObject([
      { lifecycle: { precondition: [{ error_message: expect.stringContaining("the live copy is encrypted") }] } },
    ]);
  });

  test.each<[string, (other: TerraformStack) => unknown]>([
    ["role.name: is empty", () => ({})],
    ["role.name: is an ARN", () => ({ role: { name: "arn:aws:iam::1:role/app" } })],
    ["role: producer/Role is in another stack; create the Grantee in the stack producer", (s) => ({ role: role(s) })],
    ["provider: producer/aws is in another stack", (s) => ({ role: { name: "a" }, provider: s.allProviders()[0] })],
  ])("refuses: %s", (message, props) => {
    expect(() => synthStacks((other, stack) => new Grantee(stack, "Api", props(other) as lib.GranteeProps))).toThrow(
      `consumer/Api: ${message}`,
    );
  });
});

test("a Grantee's policy moves with the credential of the other stack", () => {
  const build = (id: string) =>
    synthStacks((from, to) => {
      const copy = Delivery.secretsManager({ name: "key" });
      const key = new RotatingAccessKey(from, id, { username: "app" });
      key.deliverTo(copy);
      copy.grantRead(new Grantee(to, "Api", { role: role(to) }));
      Moved.fromId(key, "Key");
    }).consumer.json;
  const [before, after] = [build("Key"), build("Uploads")];
  const address = (json: typeof before) => `aws_iam_role_policy.${Object.keys(json.resource.aws_iam_role_policy)}`;
  expect([before.moved, after.moved]).toEqual([undefined, [{ from: address(before), to: address(after) }]]);
});
