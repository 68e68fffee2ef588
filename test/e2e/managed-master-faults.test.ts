/** `ManagedMasterSecretRef` after failed and partial runs. Each case has a database of its own, so that runs are shared. */
import { TerraformResource } from "cdktf";
import { accountScenario } from "./managed-master/account";
import {
  cluster,
  consume,
  createRoles,
  expectExternalSecret,
  expectLive,
  installExternalSecrets,
  instance,
  managedSecret,
  PASSWORD,
  rotationRules,
  secret,
  variable,
} from "./managed-master/fixtures";
import { Duration, ManagedMasterSecretRef } from "../../lib";
import { address } from "../../lib/core/private/amend";
import { remedies } from "../lab";

/** Each database, named for what goes wrong with it first, and the resource that `-target` selects later. */
const TARGETS = {
  instance: "database",
  on: "database",
  off: "rotation",
  password: "started",
  policy: "policy",
  parameter: "parameter",
  version: "version",
  rotation: "gate",
  manifest: "manifest",
  removed: "checked",
  lostparameter: "sent",
  lostsecret: "secret",
} as const;
type Name = keyof typeof TARGETS;
const NAMES = Object.keys(TARGETS) as Name[];
/** The databases that start managed. */
const REVERSED: Name[] = ["off", "version"];
/** The databases that stay unmanaged during the first round. */
const STAYING: Name[] = ["password", "removed", "lostsecret"];
const NEW_PASSWORD = "kn0wn-second";

accountScenario("after each fault, the next apply repairs it or stops with a remedy that does", async (ws, aws) => {
  await installExternalSecrets(ws);
  await createRoles(aws, NAMES);
  const managed = new Set(REVERSED);
  const flip = (names: Name[]) => names.forEach((name) => managed.delete(name) || managed.add(name));
  let password = PASSWORD;
  const passwordOf = (name: Name) => (name === "password" ? password : PASSWORD);

  /** Returns the `-target` of each database. */
  const synth = (without?: Name) =>
    ws.synth((stack) =>
      NAMES.flatMap((name) => {
        const manageMasterUserPassword = variable(ws, stack, `${name}_managed`, managed.has(name)).booleanValue;
        if (name === without) {
          cluster(stack, name);
          return [];
        }
        const database = (name === "instance" ? instance : cluster)(stack, name, { manageMasterUserPassword });
        const master = new ManagedMasterSecretRef(stack, `${name}-master`, {
          database,
          knownPassword: secret(ws, stack, `${name}_password`, passwordOf(name)),
          knownPasswordSecret: { name: `known-${name}` },
          rotation: { every: Duration.days(name === "rotation" ? 77 : 30) },
        });
        const child = (...ids: string[]) => ids.reduce((node, id) => node.findChild(id).node, master.node);
        const at = (id: string, ...parents: string[]) => child(...parents).findChild(id);
        const resources = {
          ...consume(master, name),
          database,
          manifest: name === "manifest" && master.addExternalSecret({ namespace: ws.id, name, storeName: "aws" }),
          rotation: master.rotationResource,
          checked: master.resource,
          secret: master.knownPasswordResource,
          gate: at("Resource", "Switched"),
          version: at("Version", "KnownPassword"),
          started: at("Started", "KnownPassword"),
          sent: at("Resource", "KnownPassword", "Sent"),
        };
        return `-target=${address(resources[TARGETS[name]] as TerraformResource)}`;
      }),
    );
  const check = async (names: Name[]) => {
    for (const name of names) {
      const arn = await expectLive(aws, name, managed.has(name), { password: passwordOf(name) });
      const rules = { AutomaticallyAfterDays: name === "rotation" ? 77 : 30 };
      expect([name, await rotationRules(aws, arn)]).toEqual([name, managed.has(name) ? rules : undefined]);
      if (name === "manifest") {
        await expectExternalSecret(ws, name, arn);
      }
    }
  };

  synth();
  await ws.apply();
  await check(NAMES);

  flip(NAMES.filter((name) => !STAYING.includes(name)));
  password = NEW_PASSWORD;
  synth("removed");
  aws.fail(/ModifyDBInstance/);
  for (const name of ["on", "off", "password"]) {
    aws.fail(new RegExp(`ModifyDBCluster.*DBClusterIdentifier=${name}&`));
  }
  aws.fail(/PutRolePolicy.*RoleName=policy&/);
  aws.fail(/PutParameter .*"\/parameter\/arn"/);
  aws.fail(/PutSecretValue .*known-version/);
  // The provider retries this refusal for a minute.
  const rotate = /\.RotateSecret .*"AutomaticallyAfterDays":77/;
  aws.fail(rotate, Infinity);
  ws.kubernetes.fail(/^PATCH .*externalsecrets\/manifest(?!.*dryRun)/);
  expect(await ws.failedApply()).toContain("creating Secrets Manager Secret Rotation");
  expect([...aws.heal(), ...ws.kubernetes.heal()]).toEqual([rotate]);
  // Where the database refused the change, consumers still have what works.
  await expectLive(aws, "instance", false);
  await expectLive(aws, "on", false);
  await expectLive(aws, "off", true);
  await expectLive(aws, "password", false);
  await expect(aws.secret("known-removed")).rejects.toThrow("ResourceNotFound");

  await aws.call("ssm", "DeleteParameter", { Name: "/lostparameter/arn" });
  await aws.call("secretsmanager", "DeleteSecret", { SecretId: "known-lostsecret", ForceDeleteWithoutRecovery: true });
  synth();
  const modify = "aws rds modify-db-cluster --apply-immediately --db-cluster-identifier";
  const set = "--master-user-password KNOWN_PASSWORD";
  const runCommand = (output: string, name: Name, options: string, request: Record<string, string>) => {
    expect(output).toContain(`${modify} ${name} ${options}`);
    return aws.query("rds", "ModifyDBCluster", { DBClusterIdentifier: name, ApplyImmediately: "true", ...request });
  };

  // The lost password stops the plan, and with it every database of this stack.
  const planned = await ws.failedPlan();
  await runCommand(planned, "password", set, { MasterUserPassword: NEW_PASSWORD });
  // An instance retries its switch. A cluster's lost one shows only once the database was read, and holds up no other.
  const stopped = await ws.failedApply(...remedies(planned));
  const stuck: Name[] = ["on", "off"];
  await check(NAMES.filter((name) => !stuck.includes(name)));
  await expectLive(aws, "on", false);
  await expectLive(aws, "off", true);

  await runCommand(stopped, "on", "--manage-master-user-password", { ManageMasterUserPassword: "true" });
  const unmanage = { ManageMasterUserPassword: "false", MasterUserPassword: PASSWORD };
  await runCommand(stopped, "off", `--no-manage-master-user-password ${set}`, unmanage);
  await ws.converge();
  await check(NAMES);

  flip(NAMES);
  await ws.apply(...synth());
  await ws.converge();
  await check(NAMES);

  await ws.destroy();
  expect(ws.addresses()).toEqual([]);
  expect((await aws.call("secretsmanager", "ListSecrets")).SecretList).toEqual([]);
  await expect(managedSecret(aws, "instance")).rejects.toThrow("DBInstanceNotFound");
  expect(ws.transcript).not.toContain("kn0wn");
});
