/** Each program of 1.1.0 that must change is told its step of the changelog, and synthesizes after that step. */
import * as fs from "fs";
import * as path from "path";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack, TerraformVariable } from "cdktf";
import { synth, warnings } from "./synth";
import * as lib from "../../lib";
import { raw } from "../releases/programs/program";
import { lastRelease, Library } from "../releases/releases";

/** `edited` is true once the step was taken. */
type Program = (library: Library, stack: TerraformStack, edited: boolean) => unknown;

const user = ({ DbEngine, RotatingDbUser }: Library, stack: TerraformStack, props: object = {}) =>
  new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: "app", ...props });

const monthly = ({ Duration, RotationSchedule }: Library, stack: TerraformStack) =>
  new RotationSchedule(stack, "Monthly", { every: Duration.days(30) });

function own(library: Library, stack: TerraformStack, props: object) {
  const resource = raw(stack, "acme_token", "token", {});
  const secrets = { token: library.SecretValue.fromToken(resource.getStringAttribute("token")) };
  return new library.Credential(stack, "Own", {
    resource,
    secrets,
    rotation: new library.Rotation(stack, "R"),
    ...props,
  });
}

function master(library: Library, stack: TerraformStack, body: object) {
  const database = raw(stack, "aws_docdb_cluster", "db", body);
  const knownPassword = library.SecretValue.unsafePlainText("known-password");
  return new library.ManagedMasterSecretRef(stack, "Master", { database, knownPassword });
}

/** The one that is undefined is about cdktn, and is in the install tests. */
const STEPS: (Program | undefined)[] = [
  (l, stack, edited) =>
    user(l, stack, { engine: l.DbEngine.postgreSql(edited ? {} : ({ revokeBeforeDrop: true } as object)) }),
  (l, stack, edited) =>
    own(l, stack, {
      replace: true,
      ...(edited ? { resourceId: "serial" } : { identity: "serial", identityScope: l.IdentityScope.CREDENTIAL }),
    }),
  (l, stack, edited) => user(l, stack, { adopt: { importId: "app", ...(edited && { rotate: true }) } }),
  (l, stack, edited) =>
    new l.RotatingSigningKey(stack, "Key", {
      schedule: monthly(l, stack),
      ...(edited && { strategy: l.RotationStrategy.inPlace() }),
    }),
  (l, stack, edited) =>
    new l.RotatingCertificate(stack, "Api", { dnsNames: ["a.internal"], ...(edited && { acceptExpiry: true }) }),
  (l, stack, edited) => {
    const accounts = [{ resourceType: "VCENTER", resourceName: "vc", username: "root" }];
    return new l.VcfRotation(stack, "Vcf", {
      accounts,
      ...(edited && { verifyRotation: true }),
    } as lib.VcfRotationProps);
  },
  (l, stack, edited) =>
    user(l, stack).deliverTo(
      l.Delivery.githubActionsSecret({ repository: "shop", name: "DB", ...(edited && { field: "password" }) }),
    ),
  (l, stack, edited) => {
    const features = edited ? { key_vault: { purge_soft_deleted_secrets_on_destroy: false } } : {};
    new l.RawProvider(stack, "azurerm", {
      name: "azurerm",
      source: "hashicorp/azurerm",
      version: "~> 4.74",
      settings: { features },
    });
    const vault = { id: new TerraformVariable(stack, "vault", {}).stringValue };
    return user(l, stack, { passwordStore: l.PasswordStore.keyVault({ vault, name: "db" }) });
  },
  (l, stack, edited) =>
    user(l, stack, {
      engine: l.DbEngine.ovhKafka({
        clusterId: "c",
        lookUpEndpoint: true,
        ...(edited && { endpointComponent: "kafka" }),
      }),
    }),
  (l, stack, edited) => {
    const api = raw(stack, "kubernetes_deployment_v1", "api", { metadata: { name: "api" }, spec: { paused: !edited } });
    return user(l, stack).deliverTo(
      l.Delivery.kubernetesSecret({ name: "db", restart: [l.Workload.fromResource(api)] }),
    );
  },
  (l, stack, edited) =>
    user(l, stack).deliverTo(l.Delivery.kubernetesSecret({ name: "db", extra: edited ? {} : { LEGACY: "" } })),
  (l, stack, edited) => own(l, stack, { replace: edited }),
  (l, stack, edited) =>
    user(l, stack, { strategy: edited ? l.RotationStrategy.inPlace() : l.RotationStrategy.overlap(undefined!) }),
  (l, stack, edited) => {
    new PostgresqlProvider(stack, "postgresql", {
      host: "shop.rds.amazonaws.com",
      ...(edited && { superuser: false }),
    });
    return user(l, stack);
  },
  (l, stack, edited) => master(l, stack, { manage_master_user_password: false, apply_immediately: edited }),
  (l, stack, edited) => {
    const id = edited ? "Arn" : new TerraformVariable(stack, "id", {}).stringValue;
    return master(l, stack, { manage_master_user_password: true }).publishArn({ name: "arn", id });
  },
  undefined,
  (l, stack, edited) => {
    const value = l.SecretValue.fromToken(new TerraformVariable(stack, "key", {}).stringValue);
    return edited
      ? new l.SuppliedSecret(stack, "Own", { value })
      : own(l, stack, {
          secrets: { value },
          replace: true,
          rotation: new l.Rotation(stack, "Due", { schedule: monthly(l, stack) }),
        });
  },
];

/** The error, or else the warnings. */
function said(build: (stack: TerraformStack) => unknown): string {
  try {
    return warnings(build).join("\n");
  } catch (error) {
    return String(error);
  }
}

test.each(STEPS.flatMap((program, i) => (program ? [[i + 1, program] as const] : [])))("step %d", (step, program) => {
  expect(synth((stack) => program(lastRelease(), stack, false)).json.resource).toBeDefined();
  expect(said((stack) => program(lib, stack, false))).toContain(`(CHANGELOG.md, 2.0.0, step ${step})`);
  expect(said((stack) => program(lib, stack, true))).toBe("");
});

test("the changelog has each step", () => {
  const [, section] = fs.readFileSync(path.join(__dirname, "../../CHANGELOG.md"), "utf8").split(/^## /m);
  expect(section.match(/^\| \d+ /gm)).toEqual(STEPS.map((_, i) => `| ${i + 1} `));
});

test("a revoke of false revokes nothing, and true is refused", () => {
  const json = (library: Library, revoke: unknown) => synth((stack) => user(library, stack, { revoke })).source;
  expect(json(lastRelease(), false)).not.toBe(json(lastRelease(), undefined));
  expect(json(lib, false)).toBe(json(lib, undefined));
  expect(() => json(lib, true)).toThrow("stack/App: revoke: is not text");
});
