/** A real PostgreSQL role, rotated in place. */
import { IamRole } from "@cdktf/provider-aws/lib/iam-role";
import { Role } from "@cdktf/provider-postgresql/lib/role";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Client } from "pg";
import { DbEngine, Delivery, RotatingDbUser, RotatingDbUserProps, SecretValue } from "../../lib";
import { ALL_PROVIDERS, ALL_TOOLS, control, lab, postgres, remedies, scenario, Workspace } from "../lab";

function user(
  ws: Workspace,
  props: Partial<RotatingDbUserProps>,
  more?: (user: RotatingDbUser, stack: TerraformStack) => void,
) {
  ws.synth((stack) => {
    const app = new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: ws.id, ...props });
    app.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
    more?.(app, stack);
  });
}
const secret = (ws: Workspace) => ws.kubernetes.secret(ws.id, "db");
const endpoint = () => ({ host: "127.0.0.1", port: lab().postgres.port });

scenario(
  "after a rotation the password of each delivery logs in, and the old one is refused",
  async (ws) => {
    const { KeyMetadata: key } = await ws.aws.call("kms", "CreateKey");
    const kmsKey = { arn: key.Arn };
    const deliver = (app: RotatingDbUser, stack: TerraformStack) => {
      const assumeRolePolicy = JSON.stringify({
        Version: "2012-10-17",
        Statement: [{ Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service: "ecs-tasks.amazonaws.com" } }],
      });
      const role = new IamRole(stack, "reader", { name: ws.id, assumeRolePolicy });
      const stored = Delivery.secretsManager({ name: ws.id, kmsKey });
      app.deliverTo(stored);
      stored.grantRead(role);
      app.deliverTo(Delivery.ssmParameter({ name: `/${ws.id}/db` }));
      app.deliverTo(Delivery.ssmParameter({ name: `/${ws.id}/password`, field: "password" }));
    };
    const props = { endpoint: endpoint(), database: "postgres" };
    user(ws, props, deliver);
    await ws.apply();
    const old = await secret(ws);
    expect(old.password).toMatch(/^[A-Za-z0-9]{32}$/);

    user(ws, { ...props, trigger: "1" }, deliver);
    await ws.converge();
    const copies = [await secret(ws), await ws.aws.secret(ws.id), JSON.parse(await ws.aws.parameter(`/${ws.id}/db`))];
    const { password } = copies[0];
    expect(await Promise.all([old, ...copies].map(postgres.logsIn))).toEqual([false, true, true, true]);
    expect(copies[1]).toEqual({ engine: "postgres", ...endpoint(), dbname: "postgres", username: ws.id, password });
    expect(await ws.aws.parameter(`/${ws.id}/password`)).toBe(password);
    expect(ws.transcript).not.toContain(password);

    const { ARN, KmsKeyId } = await ws.aws.call("secretsmanager", "DescribeSecret", { SecretId: ws.id });
    expect(KmsKeyId).toBe(key.Arn);
    expect(await ws.aws.roleStatements(ws.id)).toMatchObject([
      { Action: ["secretsmanager:DescribeSecret", "secretsmanager:GetSecretValue"], Resource: ARN },
      {
        Action: ["kms:Decrypt"],
        Resource: key.Arn,
        Condition: { StringEquals: { "kms:EncryptionContext:SecretARN": ARN } },
      },
    ]);

    // A value that somebody puts on top is drift.
    await ws.aws.call("secretsmanager", "PutSecretValue", { SecretId: ws.id, SecretString: "{}" });
    await ws.converge();
    expect((await ws.aws.secret(ws.id)).password).toBe(password);
  },
  ALL_PROVIDERS,
);

scenario("an awkward name and password work in SQL and in the URI; a rename or a new rule rotates", async (ws) => {
  const passwordRules = { length: 40, specialCharacters: " '\"$%{}@/:+#?", minSpecial: 20 };
  const seen = new Set();
  for (const [name, length] of [
    ['é "o\'b" ${x}', 40],
    ["renamed", 40],
    ["renamed", 50],
  ] as const) {
    const engine = DbEngine.postgreSql({ passwordRules: { ...passwordRules, length } });
    user(ws, { engine, username: `${ws.id}${name}`, endpoint: endpoint(), database: "postgres" });
    await ws.converge();
    const { uri, password } = await secret(ws);
    const client = new Client({ connectionString: uri });
    await client.connect();
    expect((await client.query("SELECT current_user")).rows).toEqual([{ current_user: `${ws.id}${name}` }]);
    await client.end();
    expect(password).toHaveLength(length);
    seen.add(password);
  }
  expect(seen.size).toBe(3);
  expect(await postgres.roles(ws.id)).toEqual([`${ws.id}renamed`]);
});

scenario("a backslash breaks a raw role's password, and is refused at plan when a variable allows one", async (ws) => {
  const login = { username: `${ws.id}_raw`, password: "back\\slash" };
  ws.synth((stack) => new Role(stack, "raw", { name: login.username, login: true, password: login.password }));
  await ws.apply();
  expect(await postgres.logsIn(login)).toBe(false);

  ws.synth((stack) => {
    const specialCharacters = new TerraformVariable(stack, "special", { type: "string" }).stringValue;
    new RotatingDbUser(stack, "App", {
      engine: DbEngine.postgreSql({ passwordRules: { specialCharacters } }),
      username: ws.id,
    });
  });
  expect(await ws.failedPlan("-var=special=\\")).toContain("cannot set a password that has a backslash");
  expect(await ws.plan("-var=special=-")).toContainEqual(expect.stringMatching(/^create postgresql_role.App/));
});

scenario("roles and limits change without a rotation, and a role dropped by hand comes back", async (ws) => {
  user(ws, {});
  await ws.apply();
  const login = await secret(ws);
  user(ws, {
    engine: DbEngine.postgreSql({ roles: ["pg_monitor"], connectionLimit: 5, passwordRules: { length: 32 } }),
  });
  const changes = (await ws.plan()).filter((change) => !change.includes("_Updated_"));
  expect(changes).toEqual([expect.stringMatching(/^update postgresql_role/)]);
  await postgres.sql(`DROP ROLE ${ws.id}`);
  await ws.converge();
  expect(await secret(ws)).toEqual(login);
  expect(await postgres.sql("SELECT pg_has_role('pg_monitor', 'member') AS member", login)).toEqual([{ member: true }]);
});

describe("a password update that meets a lock timeout", () => {
  control("is saved as done, and the next apply delivers a dead password", async (ws) => {
    const raw = (trigger: string) =>
      ws.synth((stack) => {
        const { result } = new Password(stack, "password", { length: 20, special: false, keepers: { trigger } });
        const role = new Role(stack, "role", { name: ws.id, login: true, password: result });
        new TerraformOutput(stack, "delivered", { value: role.password, sensitive: true });
      });
    Object.assign(ws.env, postgres.LOCK_TIMEOUT);
    raw("1");
    await ws.apply();
    raw("2");
    expect(await postgres.withRoleLocked(ws.id, () => ws.failedApply())).toContain("lock timeout");
    await ws.converge();
    expect(await postgres.logsIn({ username: ws.id, password: ws.output("delivered") })).toBe(false);
  });

  scenario(
    "stops the next plan while the Secret still works, and the remedy finishes the rotation",
    async (ws) => {
      Object.assign(ws.env, postgres.LOCK_TIMEOUT);
      user(ws, {});
      await ws.apply();
      const old = await secret(ws);
      user(ws, { trigger: "1" });
      expect(await postgres.withRoleLocked(ws.id, () => ws.failedApply())).toContain("lock timeout");
      const stop = await ws.failedApply();
      expect([await secret(ws), await postgres.logsIn(old)]).toEqual([old, true]);

      await ws.converge(...remedies(stop));
      expect([await postgres.logsIn(await secret(ws)), await postgres.logsIn(old)]).toEqual([true, false]);
    },
    ALL_TOOLS,
  );
});

for (const by of ["address", "importId"]) {
  scenario(`a user adopted by ${by} keeps its password until the next rotation, and can be let go`, async (ws) => {
    const login = { username: ws.id, password: "the current one" };
    ws.env.TF_VAR_current = login.password;
    if (by === "address") {
      ws.synth((stack) => new Role(stack, "old", { name: ws.id, login: true, password: login.password }));
      await ws.apply();
    } else {
      await postgres.sql(`CREATE ROLE ${ws.id} LOGIN PASSWORD '${login.password}'`);
    }
    await postgres.sql(`GRANT pg_monitor TO ${ws.id}`);
    const adopted = (trigger?: string) =>
      ws.synth((stack) => {
        const currentPassword = SecretValue.fromToken(
          new TerraformVariable(stack, "current", { type: "string" }).stringValue,
        );
        const adopt = { [by]: by === "address" ? "postgresql_role.old" : ws.id, currentPassword };
        const app = new RotatingDbUser(stack, "App", {
          engine: DbEngine.postgreSql({ acceptMemberships: ["pg_monitor"] }),
          username: ws.id,
          adopt,
          trigger,
        });
        new TerraformOutput(stack, "password", { value: app.password.unsafeUnwrap(), sensitive: true });
      });

    adopted();
    await ws.converge();
    expect([ws.output("password"), await postgres.logsIn(login)]).toEqual([login.password, true]);
    adopted("1");
    await ws.converge();
    const rotated = { username: ws.id, password: ws.output("password") };
    expect(await postgres.logsIn(login)).toBe(false);
    expect(ws.transcript).not.toContain(login.password);

    const from = ws.addresses().find((address) => address.startsWith("postgresql_role"));
    ws.synth((stack) => stack.addOverride("removed", [{ from, lifecycle: { destroy: false } }]));
    await ws.converge();
    expect(ws.addresses()).toEqual([]);
    expect(await postgres.sql("SELECT pg_has_role('pg_monitor', 'member') AS member", rotated)).toEqual([
      { member: true },
    ]);
  });
}
