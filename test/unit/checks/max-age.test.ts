import { RdsCluster } from "@cdktf/provider-aws/lib/rds-cluster";
import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import { raw } from "./raw";
import * as lib from "../../../lib";

const { CredentialAssertions, CredentialChecks, RotatingDbUser, RotationSchedule, RotationStrategy } = lib;
const { days } = lib.Duration;
const engine = lib.DbEngine.postgreSql();
const assert = (scope: Parameters<typeof CredentialAssertions.noFindings>[0]) =>
  CredentialAssertions.rotatesAtLeastEvery(scope, days(90));

const keep = RotationStrategy.keepPrevious({ duration: days(7) });
const overlap = RotationStrategy.overlap({ grace: lib.Duration.seconds(1) });
const store = () => lib.PasswordStore.secretsManager({});
const account = (resourceName: string) => ({ resourceType: "VCENTER", resourceName, username: "root" });

const CONSTRUCTS: Record<string, (stack: TerraformStack, schedule: lib.RotationSchedule) => unknown> = {
  "a user": (stack, schedule) => new RotatingDbUser(stack, "It", { engine, username: "a", schedule }),
  "a user with overlap": (stack, schedule) =>
    new RotatingDbUser(stack, "It", { engine, username: "a", schedule, strategy: overlap }),
  "a user with keepPrevious and a store": (stack, schedule) =>
    new RotatingDbUser(stack, "It", { engine, username: "a", schedule, strategy: keep, passwordStore: store() }),
  "an access key": (stack, schedule) => new lib.RotatingAccessKey(stack, "It", { username: "a", schedule }),
  "a stored secret": (stack, schedule) => new lib.RotatingSecret(stack, "It", { schedule, passwordStore: store() }),
  "a certificate": (stack, schedule) =>
    new lib.RotatingCertificate(stack, "It", {
      schedule,
      strategy: overlap,
      acceptExpiry: true,
      dnsNames: ["a.internal"],
    }),
  "a listed VCF account": (stack, schedule) =>
    new lib.VcfRotation(stack, "It", { verifyRotation: false, schedule, accounts: [account("a")] }),
  "discovered VCF accounts": (stack, schedule) =>
    new lib.VcfDiscoveredRotation(stack, "It", { schedule, resourceType: "ESXI", maxAccounts: 2 }),
};

describe.each(Object.entries(CONSTRUCTS))("%s", (_, build) => {
  const on = (every?: lib.Duration) => {
    const stack = raw({});
    build(stack, new RotationSchedule(stack, "Schedule", { every }));
    return stack.node.findChild("It");
  };

  test("passes at the limit", () => expect(() => assert(on(days(90)))).not.toThrow());

  test("fails once above it", () => {
    expect(() => assert(on(days(91)))).toThrow(/but:\n.*rotates every 91 days, and the limit is 90 days.\n.*$/);
  });

  test("fails on a schedule without a period", () => expect(() => assert(on())).toThrow("never rotates by age"));
});

test("raw accounts and generators are judged, and a role that cannot log in is not", () => {
  const stack = raw({
    "time_rotating.clock": { rotation_months: 3 },
    "random_password.db": { keepers: { at: "${time_rotating.clock.id}" } },
    "postgresql_role.app": { login: true, password: "${random_password.db.result}" },
    "postgresql_role.group": { name: "group" },
    "random_password.token": { length: 20 },
  });
  expect(() => assert(stack)).toThrow(/but:\n.*role.app: rotates every 93 days.*\n.*\n.*password.token: never.*\n.*$/);
});

test("a service's own rotation counts", () => {
  const managed = (every?: lib.Duration) => {
    const stack = raw({});
    const database = new RdsCluster(stack, "Db", { engine: "aurora-postgresql", manageMasterUserPassword: true });
    new lib.ManagedMasterSecretRef(stack, "Master", { database, rotation: every && { every } });
    return stack;
  };
  assert(managed());
  assert(managed(days(90)));
  expect(() => assert(managed(days(100)))).toThrow("rotates every 100 days");

  const ibm = (rotation: object) => raw({ "ibm_sm_service_credentials_secret.a": { rotation } });
  assert(ibm({ auto_rotate: true, interval: 2, unit: "month" }));
  expect(() => assert(ibm({ auto_rotate: false, interval: 2, unit: "day" }))).toThrow("have its service rotate it");
});

test("a period that only Terraform knows does not pass, and a stored credential does", () => {
  const stack = raw({});
  new lib.StoredCredential(stack, "Copy", { source: lib.CredentialSource.secretsManager({ nameOrArn: "a" }) });
  assert(stack);
  const every = days(new TerraformVariable(stack, "days", {}).numberValue);
  new lib.RotatingSecret(stack, "It", { schedule: new RotationSchedule(stack, "Schedule", { every }) });
  expect(() => assert(stack)).toThrow("only Terraform or another stack knows");
  expect(() => CredentialAssertions.rotatesAtLeastEvery(stack, every)).toThrow("maxAge: is a token");
  expect(() => CredentialAssertions.rotatesAtLeastEvery(stack, 90 as never)).toThrow("maxAge");
});

test("the checks apply the policy only with maxAge, and a waiver exempts a credential either way", () => {
  const findings = (props: lib.CredentialChecksProps) => {
    const stack = raw({});
    new lib.RotatingSecret(stack, "Idle");
    CredentialChecks.waive(new lib.RotatingSecret(stack, "Waived"), "rotates-too-rarely", "a salt, which must stay");
    const checks = CredentialChecks.addTo(stack, props);
    Testing.synth(stack);
    return checks.findings.map(({ level, rule, path }) => `${level} ${rule} ${path}`);
  };
  expect(findings({})).toEqual([]);
  expect(findings({ maxAge: days(90) })).toEqual(["warning rotates-too-rarely stack/Idle/Resource"]);
  expect(findings({ maxAge: days(90), strict: true })).toEqual(["error rotates-too-rarely stack/Idle/Resource"]);
});

test("a clock that only sends the same password again does not rotate it", () => {
  const stack = (keepers?: object) =>
    raw({
      "time_rotating.c": { rotation_days: 30 },
      "random_password.p": { length: 20, keepers },
      "postgresql_role.r": {
        login: true,
        password_wo: "${random_password.p.result}",
        password_wo_version: "${time_rotating.c.id}",
      },
    });
  expect(() => assert(stack())).toThrow("never rotates by age");
  expect(() => assert(stack({ due: "${time_rotating.c.id}" }))).not.toThrow();
});
