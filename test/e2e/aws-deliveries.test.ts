/** Edits to the AWS deliveries and access keys, on the real provider against moto. */
import { createHmac } from "crypto";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformStack } from "cdktf";
import * as lib from "../../lib";
import { CURRENT_PROVIDERS, scenario, Workspace } from "../lab";
import { REGION } from "../lab/moto";
import { firstRelease, lastRelease, Library } from "../releases/releases";

function token({ Credential, SecretValue }: Library, stack: TerraformStack, revision?: string) {
  const resource = new Password(stack, "Token", { length: 20 });
  const value = revision
    ? SecretValue.fromEphemeral(resource.result, revision)
    : SecretValue.fromToken(resource.result);
  return new Credential(stack, "App", { resource, secrets: { token: value } });
}

const createKey = async (ws: Workspace) => ({ arn: (await ws.aws.call("kms", "CreateKey")).KeyMetadata.Arn as string });

scenario(
  "content that is unknown at plan reaches Secrets Manager in one apply, whatever makes it unknown",
  async (ws) => {
    const build = (library: Library, host: string) =>
      ws.synth((stack) => {
        const { result } = new Password(stack, "Host", { length: 8, special: false, keepers: { host } });
        token(library, stack).deliverTo(library.Delivery.secretsManager({ name: ws.id, extra: { host: result } }));
      });
    build(lib, "1");
    await ws.apply();
    build(firstRelease(), "2");
    expect(await ws.failedApply()).toContain("inconsistent final plan");
    build(lib, "3");
    await ws.converge();
    const { instances } = ws.state().resources.find(({ name }: { name: string }) => name === "Host");
    expect((await ws.aws.secret(ws.id)).host).toBe(instances[0].attributes.result);
  },
  { grid: ["terraform+current", "opentofu+current"], always: ["terraform+current"] },
);

scenario(
  "an adopted secret keeps its name, and a grant that lacks the key which a copy still has stops the plan",
  async (ws) => {
    const kmsKey = await createKey(ws);
    await ws.aws.query("iam", "CreateRole", { RoleName: ws.id, AssumeRolePolicyDocument: "{}" });
    const { ARN } = await ws.aws.call("secretsmanager", "CreateSecret", { Name: ws.id, KmsKeyId: kmsKey.arn });
    await ws.aws.call("ssm", "PutParameter", { Name: ws.id, Type: "SecureString", Value: "old", KeyId: kmsKey.arn });
    const build = (library: Library, key?: lib.IKey) =>
      ws.synth((stack) => {
        const credential = token(library, stack);
        for (const copy of [
          library.Delivery.secretsManager({ kmsKey: key, adopt: { importId: ARN } }),
          library.Delivery.ssmParameter({ name: ws.id, kmsKey: key, adopt: { importId: ws.id } }),
        ]) {
          credential.deliverTo(copy);
          copy.grantRead({ name: ws.id });
        }
      });
    const stops = async () => (await ws.failedPlan()).split(`encrypted with ${kmsKey.arn}`).length - 1;

    build(firstRelease());
    expect(await ws.plan()).toContainEqual(expect.stringMatching(/^replace aws_secretsmanager_secret\./));
    build(lib);
    expect(await stops()).toBe(2);
    build(lib, kmsKey);
    await ws.converge();
    expect(await ws.aws.secret(ARN)).toEqual(JSON.parse(await ws.aws.parameter(ws.id)));
    const granted = (await ws.aws.roleStatements(ws.id)).filter(({ Action }) => Action.includes("kms:Decrypt"));
    expect(granted).toMatchObject([{ Resource: kmsKey.arn }, { Resource: kmsKey.arn }]);

    // Taking the key off: the first release plans to drop it from both grants.
    build(lib);
    expect(await stops()).toBe(2);
    build(firstRelease());
    expect((await ws.plan()).filter((change) => change.startsWith("update aws_iam_role_policy"))).toHaveLength(2);
  },
  CURRENT_PROVIDERS,
);

scenario(
  "editing a write-only parameter takes one apply, where 1.1.0 stopped and 1.0.0 sent an empty value",
  async (ws) => {
    const build = (library: Library, options: Partial<lib.SsmParameterOptions>) =>
      ws.synth((stack) => {
        const credential = token(library, stack, "1");
        credential.deliverTo(library.Delivery.ssmParameter({ name: ws.id, field: "token", ...options }));
        const labels = { edit: options.description ?? "none" };
        credential.deliverTo(library.Delivery.kubernetesSecret({ namespace: ws.id, name: "db", labels }));
      });
    build(lastRelease(), {});
    await ws.apply();
    const value = await ws.aws.parameter(ws.id);

    build(lastRelease(), { description: "new" });
    expect(await ws.failedPlan()).toContain("set rewriteOnEdit: true");
    build(firstRelease(), { description: "new" });
    await ws.failedApply();
    expect(ws.aws.requests).toContainEqual(expect.stringMatching(/PutParameter.*"Value":""/));

    const kmsKey = await createKey(ws);
    build(lib, {});
    await ws.apply();
    build(lib, { description: "new" });
    await ws.apply();
    build(lib, { description: "newer", kmsKey });
    await ws.converge();
    const filter = { ParameterFilters: [{ Key: "Name", Values: [ws.id] }] };
    const { Parameters } = await ws.aws.call("ssm", "DescribeParameters", filter);
    expect(Parameters).toMatchObject([{ Description: "newer", KeyId: kmsKey.arn }]);
    expect([await ws.aws.parameter(ws.id), await ws.kubernetes.secret(ws.id, "db")]).toEqual([value, { token: value }]);
  },
  CURRENT_PROVIDERS,
);

/** SES's password is version 4 of the AWS signature of a fixed message. */
function smtpPassword(secret: string): string {
  const steps = ["11111111", REGION, "ses", "aws4_request", "SendRawEmail"];
  const signature = steps.reduce(
    (key, step) => createHmac("sha256", key).update(step).digest(),
    Buffer.from(`AWS4${secret}`),
  );
  return Buffer.concat([Buffer.of(4), signature]).toString("base64");
}

scenario(
  "an access key gains an SMTP login without a rotation, and a new key is delivered only after the delay",
  async (ws) => {
    const build = (props: Partial<lib.RotatingAccessKeyProps>) =>
      ws.synth((stack) =>
        new lib.RotatingAccessKey(stack, "Key", { username: ws.id, ...props }).deliverTo(
          lib.Delivery.kubernetesSecret({ namespace: ws.id, name: "aws" }),
        ),
      );
    await ws.aws.query("iam", "CreateUser", { UserName: ws.id });
    build({});
    await ws.apply();
    const first = await ws.kubernetes.secret(ws.id, "aws");
    const props = { sesSmtp: true, propagationDelay: lib.Duration.seconds(2) };
    build(props);
    await ws.apply();
    expect(await ws.kubernetes.secret(ws.id, "aws")).toEqual({
      ...first,
      SMTP_USERNAME: first.AWS_ACCESS_KEY_ID,
      SMTP_PASSWORD: smtpPassword(first.AWS_SECRET_ACCESS_KEY),
    });

    build({ ...props, trigger: "1" });
    expect(await ws.converge()).toMatch(/Propagation\S+ Creation complete after [2-9]s[^]*secret_v1\S+ Modifying/);
    const second = await ws.kubernetes.secret(ws.id, "aws");
    expect([second.SMTP_USERNAME]).toEqual(await ws.aws.accessKeys(ws.id));
    expect(second.SMTP_PASSWORD).toBe(smtpPassword(second.AWS_SECRET_ACCESS_KEY));
    expect(ws.transcript).not.toContain(second.SMTP_PASSWORD);
  },
  CURRENT_PROVIDERS,
);
