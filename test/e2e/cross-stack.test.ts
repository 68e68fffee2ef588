/** A credential, a schedule and a grant that cross stacks, on the real providers against moto and kube-apiserver. */
import { IamRole } from "@cdktf/provider-aws/lib/iam-role";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput, TerraformStack } from "cdktf";
import { MANAGED_PASSWORD, managedSecret } from "./managed-master/fixtures";
import {
  Credential,
  CredentialAssertions,
  CredentialSource,
  DbEngine,
  Delivery,
  Duration,
  Grantee,
  ICredential,
  IKey,
  KubernetesSecretOptions,
  ManagedMasterSecretRef,
  Marker,
  PasswordStore,
  RotatingDbUser,
  RotationSchedule,
  SecretValue,
  StoredCredential,
  StoredCredentialProps,
  Workload,
} from "../../lib";
import { review } from "../../lib/cli/review/review";
import { ALL_TOOLS, BOTH_TOOLS, CURRENT_PROVIDERS, GRID_ONLY, postgres, scenario, Stacks, Workspace } from "../lab";

function login(stack: TerraformStack, trigger = ""): Credential {
  const resource = new Password(stack, "Password", { length: 24, special: false, keepers: { trigger } });
  const secrets = { password: SecretValue.fromToken(resource.result) };
  return new Credential(stack, "Login", { resource, secrets, attributes: { username: "app" } });
}

/** Delivers to the Secret `name`, and restarts the Deployment `api`, which gets an annotation for each Secret. */
function deliver(ws: Workspace, credential: ICredential, name: string, options?: Partial<KubernetesSecretOptions>) {
  const restart = [Workload.deployment("api")];
  credential.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name, restart, ...options }));
}

const restarts = (ws: Workspace) => ws.kubernetes.podAnnotations(ws.id, "Deployment", "api");

const createSecret = (ws: Workspace, Name: string, SecretString: string) =>
  ws.aws.call("secretsmanager", "CreateSecret", { Name, SecretString });

const putParameter = (ws: Workspace, Name: string, Value: string, Type = "SecureString") =>
  ws.aws.call("ssm", "PutParameter", { Name, Value, Type, Overwrite: true });

const role = (stack: TerraformStack, name: string) =>
  new IamRole(stack, "Role", { name, assumeRolePolicy: JSON.stringify({ Version: "2012-10-17", Statement: [] }) });

/** moto "encrypts" a parameter by putting the key's name before its text. */
const withoutCiphertext = (json: unknown) => JSON.stringify(json).replace(/"kms:alias\/aws\/ssm:(\\.|[^"\\])*"/g, '""');

scenario(
  "one apply of the consumer's stack delivers a rotation and restarts once, and its state and plan hold no secret",
  async (ws) => {
    const stacks = await Stacks.create(ws, "app", "db");
    const { db } = stacks.workspaces;
    const build = (trigger: string) =>
      stacks.synth((stack) => {
        const secret = Delivery.secretsManager({ name: ws.id });
        const parameter = Delivery.ssmParameter({ name: `/${ws.id}/password`, field: "password" });
        const grantee = new Grantee(stack.app, "Api", { role: role(stack.app, ws.id) });
        const credential = login(stack.db, trigger);
        for (const copy of [secret, parameter]) {
          credential.deliverTo(copy);
          copy.grantRead(grantee);
        }

        const source = CredentialSource.secretsManager({ nameOrArn: secret.arn });
        const templates = { dsn: "db://{{username}}:{{password|url}}@db" };
        const fields = ["username", "password"];
        deliver(ws, new StoredCredential(stack.app, "Db", { source, fields }), "secret", { templates });
        const whole = CredentialSource.ssmParameter({ nameOrArn: parameter.arn });
        deliver(ws, new StoredCredential(stack.app, "Text", { source: whole }), "parameter");
        CredentialAssertions.noFindings(stack.app.node.root);
      });
    const delivered = async () => {
      const { password } = await ws.aws.secret(ws.id);
      const dsn = `db://app:${password}@db`;
      expect(await ws.kubernetes.secret(ws.id, "secret")).toEqual({ username: "app", password, dsn });
      expect(await ws.kubernetes.secret(ws.id, "parameter")).toEqual({ value: password });
      expect(withoutCiphertext(ws.state()) + ws.transcript).not.toContain(password);
      return password;
    };
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");

    build("1");
    expect(stacks.dependencies).toEqual({ app: ["db"], db: [] });
    await db.apply();
    expect(await ws.apply()).toContain("secretsmanager:GetSecretValue");
    const [first, before] = [await delivered(), await restarts(ws)];
    expect((await ws.aws.roleStatements(ws.id)).map(({ Resource }) => Resource).sort()).toEqual([
      expect.stringContaining(`:secret:${ws.id}-`),
      expect.stringContaining(`:parameter/${ws.id}/password`),
    ]);
    expect(db.addresses().join()).not.toContain("aws_iam");

    build("2");
    await db.apply();
    const { password } = await ws.aws.secret(ws.id);
    expect(password).not.toBe(first);
    await ws.plan();
    const plan = await ws.planJson();
    expect(withoutCiphertext(plan)).not.toContain(password);
    expect(review(plan, Date.now())).toEqual({ credentials: [], schedules: [], notes: [] });
    ws.kubernetes.requests.length = 0;
    await ws.converge("saved.plan");
    await delivered();
    const after = await restarts(ws);
    expect(Object.keys(after).filter((key) => after[key] !== before[key])).toHaveLength(2);
    const writes = ws.kubernetes.requests.flatMap(
      (line) => /^PATCH \S+\/(secrets|deployments)\//.exec(line)?.[1] ?? [],
    );
    expect([writes[0], ...writes.sort()]).toEqual(["secrets", "deployments", "deployments", "secrets", "secrets"]);
  },
  CURRENT_PROVIDERS,
);

scenario(
  "content that cannot be delivered stops the plan, and no message holds it",
  async (ws) => {
    const hidden = "Zq7hidden";
    const secrets = {
      Text: `${hidden} is no JSON`,
      List: JSON.stringify([hidden]),
      Keys: JSON.stringify({ other: hidden, empty: "", nested: { hidden }, none: null, port: 5432 }),
    };
    for (const [id, text] of Object.entries(secrets)) {
      await createSecret(ws, `${ws.id}-${id}`, text);
    }
    await ws.aws.call("secretsmanager", "CreateSecret", { Name: `${ws.id}-Binary`, SecretBinary: btoa(hidden) });
    await ws.aws.call("secretsmanager", "CreateSecret", { Name: `${ws.id}-Unset` });
    await putParameter(ws, ws.id, hidden, "String");
    const fields = ["password", "empty", "nested", "none", "port"];
    ws.synth((stack) => {
      for (const writeOnly of [true, false]) {
        const read = (id: string, props: Partial<StoredCredentialProps>) => {
          const source = CredentialSource.secretsManager({ nameOrArn: `${ws.id}-${id}` });
          const credential = new StoredCredential(stack, `${id}-${writeOnly}`, { source, writeOnly, ...props });
          deliver(ws, credential, `${id.toLowerCase()}-${writeOnly}`);
        };
        Object.keys(secrets).forEach((id) => read(id, { fields }));
        read("Binary", {});
        read("Unset", {});
        read("Plain", { source: CredentialSource.ssmParameter({ nameOrArn: ws.id }) });
      }
    });

    const output = await ws.failedPlan();
    const messages = [...output.matchAll(/Stack\/(\w+-\w+: [^;]+);/g)].map((match) => match[1]);
    const expected = [true, false].flatMap((mode) => [
      `Text-${mode}: fields: the stored text is not a JSON object`,
      `List-${mode}: fields: the stored text is not a JSON object`,
      ...fields
        .slice(0, 4)
        .map(
          (name, i) =>
            `Keys-${mode}: fields[${i}]: the key "${name}" of the stored object is missing, is empty, or holds a list or an object`,
        ),
      `Binary-${mode}: source: holds no text`,
      `Plain-${mode}: nameOrArn: the parameter is not a SecureString, so its text would be saved in state`,
    ]);
    expect(messages.sort()).toEqual(expected.sort());
    // The provider reports the secret that has no version yet, once for each way of reading it.
    expect(output.match(/^Error: (?!Resource precondition failed).*/gm)).toEqual([
      expect.stringMatching(/Secrets ?Manager/i),
      expect.stringMatching(/Secrets ?Manager/i),
    ]);
    expect(output).not.toContain(hidden);
  },
  BOTH_TOOLS,
);

scenario(
  "a parameter that is created again is delivered, and edits that leave a Secret alone restart nothing",
  async (ws) => {
    const stored = { a: "one", b: 'two "${x}"', port: 5432 };
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    await putParameter(ws, ws.id, "first");
    await createSecret(ws, ws.id, JSON.stringify(stored));
    const build = ({ field = "a", edit = "", writeOnly = true }) =>
      ws.synth((stack) => {
        const options = { nameOrArn: ws.id, dependsOn: [new Marker(stack, "Dependency", { triggers: { edit } })] };
        const source = CredentialSource.secretsManager(options);
        const secret = new StoredCredential(stack, "Secret", { source, fields: Object.keys(stored), writeOnly });
        const text = new StoredCredential(stack, "Text", { source: CredentialSource.ssmParameter(options), writeOnly });
        new TerraformOutput(stack, "versions", { value: [secret.version, text.version] });
        if (writeOnly) {
          deliver(ws, secret, "secret", { keys: { key: field, port: "port" } });
          deliver(ws, text, "parameter");
          secret.deliverTo(Delivery.secretsManager({ name: `${ws.id}-copy` }));
        }
      });
    build({});
    await ws.apply();
    expect(await ws.aws.secret(`${ws.id}-copy`)).toEqual(stored);
    const before = await restarts(ws);

    await ws.aws.call("ssm", "DeleteParameter", { Name: ws.id });
    expect(await putParameter(ws, ws.id, "second")).toMatchObject({ Version: 1 });
    await ws.apply();
    expect(await ws.kubernetes.secret(ws.id, "parameter")).toEqual({ value: "second" });
    const after = await restarts(ws);
    expect(Object.keys(after).filter((key) => after[key] !== before[key])).toEqual(["credential-lifecycle/parameter"]);

    const edit = "puts the reads off until the apply";
    build({ edit });
    expect(await ws.converge()).toContain("will be read during apply");
    expect(await restarts(ws)).toEqual(after);

    build({ field: "b", edit });
    await ws.apply();
    expect(await ws.kubernetes.secret(ws.id, "secret")).toEqual({ key: stored.b, port: "5432" });
    expect(await restarts(ws)).not.toEqual(after);

    const versions = ws.output("versions");
    build({ writeOnly: false });
    await ws.apply();
    expect(ws.output("versions")).toEqual(versions);
  },
  GRID_ONLY,
);

scenario(
  "without writeOnly, ordinary data sources deliver a value that changed outside Terraform in one apply",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    await putParameter(ws, ws.id, "first-text");
    await createSecret(ws, ws.id, JSON.stringify({ password: "first-password", port: 5432 }));
    ws.synth((stack) => {
      const source = CredentialSource.secretsManager({ nameOrArn: ws.id });
      const fields = ["password", "port"];
      deliver(ws, new StoredCredential(stack, "Secret", { source, fields, writeOnly: false }), "secret");
      const whole = CredentialSource.ssmParameter({ nameOrArn: ws.id });
      deliver(ws, new StoredCredential(stack, "Text", { source: whole, writeOnly: false }), "parameter");
    });
    await ws.apply();
    const before = await restarts(ws);

    await putParameter(ws, ws.id, "second-text");
    const SecretString = JSON.stringify({ password: "second-password", port: 5432 });
    await ws.aws.call("secretsmanager", "PutSecretValue", { SecretId: ws.id, SecretString });
    await ws.plan();
    expect(review(await ws.planJson(), Date.now())).toEqual({ credentials: [], schedules: [], notes: [] });
    await ws.converge("saved.plan");
    expect(await ws.kubernetes.secret(ws.id, "secret")).toEqual({ password: "second-password", port: "5432" });
    expect(await ws.kubernetes.secret(ws.id, "parameter")).toEqual({ value: "second-text" });
    const after = await restarts(ws);
    expect(Object.keys(after).filter((key) => after[key] !== before[key])).toHaveLength(2);
    expect(ws.transcript).not.toMatch(/(first|second)-(text|password)/);
  },
  { ...ALL_TOOLS, always: ["terraform-1.5"] },
);

scenario(
  "a grant from the role's stack stops the copy's plan while the copy has a key that the grant leaves out",
  async (ws) => {
    const stacks = await Stacks.create(ws, "app", "db");
    const { db } = stacks.workspaces;
    const kmsKey = { arn: (await ws.aws.call("kms", "CreateKey")).KeyMetadata.Arn as string };
    const build = (key?: IKey) =>
      stacks.synth((stack) => {
        const credential = login(stack.db);
        const grantee = new Grantee(stack.app, "Api", { role: role(stack.app, ws.id) });
        const options = { name: ws.id, kmsKey: key };
        for (const copy of [Delivery.secretsManager(options), Delivery.ssmParameter(options)]) {
          credential.deliverTo(copy);
          copy.grantRead(grantee);
        }
      });
    build(kmsKey);
    await db.apply();
    await ws.converge();
    const granted = (await ws.aws.roleStatements(ws.id)).filter(({ Action }) => Action.includes("kms:Decrypt"));
    expect(granted).toMatchObject([{ Resource: kmsKey.arn }, { Resource: kmsKey.arn }]);

    build();
    const output = await db.failedPlan();
    expect(output.split(`encrypted with ${kmsKey.arn}`)).toHaveLength(3);
    await db.converge(...(output.match(/-replace=[\w.-]+/g) ?? []));
    await ws.apply();
    expect(JSON.stringify(await ws.aws.roleStatements(ws.id))).not.toContain("kms:Decrypt");
  },
  GRID_ONLY,
);

scenario(
  "a password store and a managed master secret can be granted and read, and the next apply makes up for an outdated plan",
  async (ws) => {
    const stacks = await Stacks.create(ws, "app", "db");
    const { db } = stacks.workspaces;
    const build = (trigger: string) =>
      stacks.synth((stack) => {
        const passwordStore = PasswordStore.secretsManager({ name: ws.id });
        new RotatingDbUser(stack.db, "User", {
          engine: DbEngine.postgreSql(),
          username: ws.id,
          passwordStore,
          trigger,
        });
        const master = new ManagedMasterSecretRef(stack.db, "Master", { clusterIdentifier: ws.id });
        const grantee = new Grantee(stack.app, "Api", { role: role(stack.app, ws.id) });
        [passwordStore, master].forEach((readable) => readable.grantRead(grantee));
        for (const [id, nameOrArn] of Object.entries({ user: passwordStore.arn, master: master.secretArn })) {
          const source = CredentialSource.secretsManager({ nameOrArn });
          deliver(ws, new StoredCredential(stack.app, id, { source, fields: ["username", "password"] }), id);
        }
      });
    const managed = { MasterUsername: "boss", ManageMasterUserPassword: "true" };
    await ws.aws.query("rds", "CreateDBCluster", {
      DBClusterIdentifier: ws.id,
      Engine: "aurora-postgresql",
      ...managed,
    });
    const logsIn = async () => {
      const { username, password } = await ws.kubernetes.secret(ws.id, "user");
      return postgres.logsIn({ username, password });
    };
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    build("1");
    await db.apply();
    await ws.plan();

    // The producer rotates between the consumer's plan and its apply.
    build("2");
    await db.apply();
    await ws.apply("saved.plan");
    expect(await logsIn()).toBe(false);
    await ws.converge();
    expect(await logsIn()).toBe(true);
    expect(await ws.kubernetes.secret(ws.id, "master")).toMatchObject({ password: MANAGED_PASSWORD });
    expect((await ws.aws.roleStatements(ws.id)).map(({ Resource }) => Resource)).toEqual(
      expect.arrayContaining([expect.stringContaining(`:secret:${ws.id}-`), (await managedSecret(ws.aws, ws.id)).arn]),
    );
  },
  GRID_ONLY,
);

scenario(
  "a schedule that follows another stack's fires once in the first apply after that one did",
  async (ws) => {
    const stacks = await Stacks.create(ws, "follower", "leader");
    const { leader } = stacks.workspaces;
    const build = (trigger?: string) =>
      stacks.synth((stack) => {
        const { version } = new RotationSchedule(stack.leader, "Monthly", { every: Duration.days(30), trigger });
        const schedule = new RotationSchedule(stack.follower, "Monthly", { trigger: version });
        const { result } = new Password(stack.follower, "Token", { length: 20, keepers: { v: schedule.version } });
        new TerraformOutput(stack.follower, "token", { value: result, sensitive: true });
        CredentialAssertions.noFindings(stack.follower.node.root);
      });
    const deploy = async () => {
      await leader.apply();
      await ws.converge();
      return ws.output("token");
    };
    build();
    expect(stacks.dependencies).toEqual({ follower: ["leader"], leader: [] });
    const first = await deploy();

    leader.age(31);
    await ws.requireEmptyPlan();
    const second = await deploy();
    build("incident");
    expect(new Set([first, second, await deploy()]).size).toBe(3);
  },
  ALL_TOOLS,
);
