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
  runPrintedCommands,
  secret,
  variable,
} from "./managed-master/fixtures";
import { Duration, ManagedMasterSecretRef, Resources } from "../../lib";
import { GRID_ONLY, remedies } from "../lab";

/** Each database, named for what goes wrong with it first, and the resource that `-target` selects later. */
const TARGETS = {
  instance: "database",
  on: "started",
  off: "rotation",
  password: "database",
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
/** The databases whose `-target` does not depend on them, so that the partial run leaves them as they are. */
const UNREACHED: Name[] = ["on", "lostsecret"];
const NEW_PASSWORD = "kn0wn-second";

accountScenario(
  "after each fault, the next apply repairs it or stops with a remedy that does",
  async (ws, aws) => {
    await installExternalSecrets(ws);
    await createRoles(aws, NAMES);
    const managed = new Set(REVERSED);
    const flip = (names: Name[]) => names.forEach((name) => managed.delete(name) || managed.add(name));
    const renewed = new Set<Name>();
    const passwordOf = (name: Name) => (renewed.has(name) ? NEW_PASSWORD : PASSWORD);
    let description = "first";

    const refused = new Set<number>();
    const refuse = (pattern: RegExp, times = 1) =>
      aws.fail(pattern, times, async () => void refused.add(aws.requests.length - 1));
    /** moto has no logins, so a database's password is the last one that reached it. */
    const passwordAt = (name: Name) =>
      aws.requests
        .filter((_, index) => !refused.has(index))
        .map((request) => new URLSearchParams(request.split(" ").pop()))
        .filter((query) => (query.get("DBInstanceIdentifier") ?? query.get("DBClusterIdentifier")) === name)
        .flatMap((query) => query.getAll("MasterUserPassword"))
        .pop();

    /** Returns the address to target for each database. */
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
            knownPasswordSecret: {
              name: `known-${name}`,
              description: name === "lostsecret" ? description : undefined,
            },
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
          return Resources.address(resources[TARGETS[name]] as TerraformResource);
        }),
      );
    const check = async (names: Name[]) => {
      for (const name of names) {
        const arn = await expectLive(aws, name, managed.has(name), { password: passwordOf(name) });
        if (!managed.has(name)) {
          expect([name, passwordAt(name)]).toEqual([name, passwordOf(name)]);
        }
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
    renewed.add("password");
    synth("removed");
    refuse(/ModifyDBInstance/);
    for (const name of ["on", "off", "password"]) {
      refuse(new RegExp(`ModifyDBCluster.*DBClusterIdentifier=${name}&`));
    }
    refuse(/PutRolePolicy.*RoleName=policy&/);
    refuse(/PutParameter .*"\/parameter\/arn"/);
    refuse(/PutSecretValue .*known-version/);
    // The provider retries this refusal for a minute.
    const rotate = /\.RotateSecret .*"AutomaticallyAfterDays":77/;
    refuse(rotate, Infinity);
    ws.kubernetes.fail(/^PATCH .*externalsecrets\/manifest(?!.*dryRun)/);
    expect(await ws.failedApply()).toContain("creating Secrets Manager Secret Rotation");
    expect([...aws.heal(), ...ws.kubernetes.heal()]).toEqual([rotate]);
    // Where the database refused the change, consumers still have what works.
    await expectLive(aws, "instance", false);
    await expectLive(aws, "on", false);
    await expectLive(aws, "off", true);
    await expectLive(aws, "password", false);
    expect([passwordAt("instance"), passwordAt("on"), passwordAt("password")]).toEqual([PASSWORD, PASSWORD, PASSWORD]);
    const secretNames = async (): Promise<string[]> => {
      const { SecretList } = await aws.call("secretsmanager", "ListSecrets", {
        IncludePlannedDeletion: true,
        MaxResults: 100,
      });
      return SecretList.map((found: { Name: string }) => found.Name);
    };
    expect((await secretNames()).filter((name) => name.startsWith("known-")).sort()).toEqual(
      NAMES.filter((name) => name !== "removed")
        .map((name) => `known-${name}`)
        .sort(),
    );

    await aws.call("ssm", "DeleteParameter", { Name: "/lostparameter/arn" });
    await aws.call("secretsmanager", "DeleteSecret", {
      SecretId: "known-lostsecret",
      ForceDeleteWithoutRecovery: true,
    });
    synth();

    // The lost password stops the plan, and with it every database of this stack.
    const planned = await ws.failedPlan();
    expect(await runPrintedCommands(aws, planned, "password", NEW_PASSWORD)).toBe(1);
    // An instance retries its switch. A cluster's lost one shows only once the database was read, and holds up no other.
    const stopped = await ws.failedApply(...remedies(planned));
    const stuck: Name[] = ["on", "off"];
    await check(NAMES.filter((name) => !stuck.includes(name)));
    await expectLive(aws, "on", false);
    await expectLive(aws, "off", true);

    for (const name of stuck) {
      expect([name, await runPrintedCommands(aws, stopped, name)]).toEqual([name, 1]);
    }
    await ws.converge();
    await check(NAMES);

    flip(NAMES);
    // A target that has nothing to change would not be a partial run.
    renewed.add("on").add("lostparameter");
    description = "second";
    const targets = synth();
    const partial = await ws.apply(...targets.map((target) => `-target=${target}`));
    const wasWritten = (target: string) =>
      new RegExp(`${target}(\\[0\\])?: (Creation|Modifications) complete`).test(partial);
    expect(targets.filter((target) => !wasWritten(target))).toEqual([]);
    for (const name of NAMES) {
      const switched = ((await managedSecret(aws, name)).arn !== undefined) === managed.has(name);
      expect([name, switched]).toEqual([name, !UNREACHED.includes(name)]);
    }
    await ws.converge();
    await check(NAMES);

    await ws.destroy();
    expect(ws.addresses()).toEqual([]);
    expect(await secretNames()).toEqual([]);
    expect((await aws.query("rds", "DescribeDBInstances"))("DBInstanceIdentifier")).toEqual([]);
    expect((await aws.query("rds", "DescribeDBClusters"))("DBClusterIdentifier")).toEqual([]);
    for (const name of NAMES) {
      expect([name, await aws.roleStatements(name)]).toEqual([name, []]);
      await expect(aws.parameter(`/${name}/arn`)).rejects.toThrow("ParameterNotFound");
    }
    const manifests = `/apis/external-secrets.io/v1/namespaces/${ws.id}/externalsecrets`;
    expect((await ws.kubernetes.call("GET", manifests)).items).toEqual([]);
    expect(ws.transcript).not.toContain("kn0wn");
  },
  GRID_ONLY,
);
