/** No rule knows this library's constructs: they pass because of what they emit. */
import { rootCertificates } from "tls";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformResource, TerraformStack, TerraformVariable, Testing } from "cdktf";
import { raw } from "./raw";
import { examples } from "../../../examples";
import {
  CertificateIssuer,
  CredentialAssertions,
  DbEngine,
  Delivery,
  DriveSecurityPolicy,
  Duration,
  IntersightProvider,
  ManagedMasterSecretRef,
  OnChange,
  OvhProvider,
  PasswordStore,
  RotatingAccessKey,
  RotatingCertificate,
  RotatingDbUser,
  RotatingSecret,
  RotatingSigningKey,
  RotationProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
  StableServiceCredential,
  VcfDiscoveredRotation,
  VcfPassword,
  VcfRotation,
  Workload,
} from "../../../lib";

test.each(examples())("the example %s has no finding", (name, Example) => {
  expect(CredentialAssertions.findings(new Example(Testing.app({ outdir: "." }), name))).toEqual([]);
});

const overlap = RotationStrategy.overlap({ grace: Duration.seconds(1) });
const mongo = DbEngine.ovhMongoDb({ clusterId: "c", roles: ["read@db"] });
const account = { resourceType: "VCENTER", resourceName: "vc", username: "root" };
const cos = { instanceId: "i", name: "cos", sourceServiceCrn: "crn:v1:bluemix:public:cos:global:a/1:2::" };

function database(stack: TerraformStack, type: string, managed: unknown): TerraformResource {
  const resource = new TerraformResource(stack, "Db", { terraformResourceType: type });
  resource.addOverride("manage_master_user_password", managed);
  resource.addOverride("apply_immediately", true);
  return resource;
}

const keepPrevious = RotationStrategy.keepPrevious({ duration: Duration.hours(1) });
const dnsNames = ["api.internal"];
const GENERATED: Record<string, (stack: TerraformStack, props: RotationProps, secret: SecretValue) => unknown> = {
  "a secret": (stack, props, currentValue) => new RotatingSecret(stack, "C", { ...props, currentValue, bcrypt: true }),
  "stored bytes": (stack, props) =>
    new RotatingSecret(stack, "C", { ...props, bytes: 32, passwordStore: PasswordStore.secretsManager() }),
  "a signing key": (stack, props) => new RotatingSigningKey(stack, "C", props),
  "a stored signing key": (stack, props) =>
    new RotatingSigningKey(stack, "C", { ...props, passwordStore: PasswordStore.secretsManager() }),
  "a self-signed certificate": (stack, props) => new RotatingCertificate(stack, "C", { ...props, dnsNames }),
  "a certificate from a CA": (stack, props, privateKey) => {
    const issuer = CertificateIssuer.fromPem({ certificatePem: rootCertificates[0], privateKey });
    return new RotatingCertificate(stack, "C", { ...props, dnsNames, issuer });
  },
};

const BUILDERS: Record<string, (stack: TerraformStack, secret: SecretValue, schedule: RotationSchedule) => unknown> = {
  OVH: (stack, _, schedule) => new RotatingDbUser(stack, "C", { engine: mongo, username: "a", schedule }),
  "OVH, adopted": (stack) => {
    const adopt = { address: "ovh_cloud_project_database_mongodb_user.a", currentPasswordReset: "1" };
    return new RotatingDbUser(stack, "C", { engine: mongo, username: "a", adopt });
  },
  "OVH with overlap": (stack) => new RotatingDbUser(stack, "C", { engine: mongo, username: "a", strategy: overlap }),
  ...Object.fromEntries(
    [undefined, overlap].flatMap((strategy) =>
      [false, true].map((stored) => [
        `PostgreSQL, overlap ${Boolean(strategy)}, store ${stored}`,
        (stack: TerraformStack) => {
          const passwordStore = stored ? PasswordStore.secretsManager() : undefined;
          return new RotatingDbUser(stack, "C", {
            engine: DbEngine.postgreSql(),
            username: "a",
            strategy,
            passwordStore,
          });
        },
      ]),
    ),
  ),
  "an access key": (stack, _, schedule) => new RotatingAccessKey(stack, "C", { username: "a", schedule }),
  ...Object.fromEntries(
    Object.entries({ "in place": RotationStrategy.inPlace(), overlap, "keep previous": keepPrevious }).flatMap(
      ([name, strategy]) =>
        Object.entries(GENERATED).map(([kind, build]) => [
          `${kind}, ${name}`,
          (stack: TerraformStack, secret: SecretValue, schedule: RotationSchedule) =>
            build(stack, { schedule, strategy }, secret),
        ]),
    ),
  ),
  replaceOnRotation: (stack, _, schedule) => schedule.replaceOnRotation(new Password(stack, "C", { length: 8 })),
  ...Object.fromEntries(
    ["aws_db_instance", "aws_docdb_cluster"].flatMap((type) =>
      [true, false, "${var.managed}"].map((managed) => [
        `${type}, managed ${managed}`,
        (stack: TerraformStack, knownPassword: SecretValue) => {
          const master = new ManagedMasterSecretRef(stack, "C", {
            database: database(stack, type, managed),
            knownPassword,
          });
          master.grantRead({ name: "app" });
          master.publishArn({ name: "/arn" });
        },
      ]),
    ),
  ),
  IBM: (stack) => new StableServiceCredential(stack, "C", { ...cos, parameters: { HMAC: false } }),
  "IBM, refusing": (stack) =>
    new StableServiceCredential(stack, "C", { ...cos, parameters: { HMAC: false }, onChange: OnChange.REFUSE }),
  "VCF, listed": (stack, _, schedule) =>
    new VcfRotation(stack, "C", { verifyRotation: false, accounts: [account], schedule }),
  "VCF, discovered": (stack, _, schedule) => new VcfDiscoveredRotation(stack, "C", { resourceType: "ESXI", schedule }),
  "VCF, given": (stack, password) => new VcfPassword(stack, "C", { ...account, password }),
  ...Object.fromEntries(
    [{}, { legacyProvider: true }, { legacyProvider: true, allowReplacement: true }].map((props) => [
      `Intersight ${JSON.stringify(props)}`,
      (stack: TerraformStack, newKey: SecretValue) => {
        new IntersightProvider(stack, "intersight", props.legacyProvider ? { version: "1.0.54" } : {});
        new DriveSecurityPolicy(stack, "C", { name: "p", manualKey: { newKey }, ...props });
      },
    ]),
  ),
};

describe.each(["a variable", "text"])("with a secret from %s", (source) => {
  test.each(Object.entries(BUILDERS))("%s has no finding, and lists no secret", (_, build) => {
    const stack = raw({ "variable.managed": { type: "bool" } });
    new OvhProvider(stack, "ovh", { version: "0.37.0" });
    const variable = new TerraformVariable(stack, "secret", { type: "string", sensitive: true }).stringValue;
    const secret = source === "text" ? SecretValue.unsafePlainText("Hunter2-Hunter2") : SecretValue.fromToken(variable);
    const built = build(stack, secret, new RotationSchedule(stack, "Schedule", { every: Duration.days(1) }));
    for (const delivery of [
      Delivery.kubernetesSecret({ name: "db", restart: [Workload.deployment("api")] }),
      Delivery.secretsManager(),
      Delivery.ssmParameter({ name: "/db" }),
    ]) {
      (built as RotatingDbUser | undefined)?.deliverTo(delivery);
    }
    expect(CredentialAssertions.findings(stack)).toEqual([]);
    expect(JSON.stringify(CredentialAssertions.storedFormat(stack))).not.toContain("Hunter2");
  });
});

test("the same construct is flagged once its raw password is read", () => {
  const stack = raw({});
  new OvhProvider(stack, "ovh", { version: "0.37.0" });
  const user = new RotatingDbUser(stack, "C", { engine: mongo, username: "a" });
  user
    .deliverTo(Delivery.ssmParameter({ name: "/db" }))
    .addOverride("value", user.resource.getStringAttribute("password"));
  expect(CredentialAssertions.findings(stack)).toMatchObject([{ rule: "stale-read" }]);
});
