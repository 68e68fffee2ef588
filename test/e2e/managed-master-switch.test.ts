/** `ManagedMasterSecretRef` through each switch, on the real AWS and Kubernetes providers. */
import * as fs from "fs";
import { DocdbCluster } from "@cdktf/provider-aws/lib/docdb-cluster";
import { TerraformOutput, TerraformResource } from "cdktf";
import { accountScenario } from "./managed-master/account";
import {
  cluster,
  consume,
  createRoles,
  expectExternalSecret,
  expectLive,
  installExternalSecrets,
  instance,
  MANAGED_PASSWORD,
  managedSecret,
  PASSWORD,
  rotationRules,
  secret,
  variable,
} from "./managed-master/fixtures";
import { Duration, ManagedMasterSecretRef, ManagedMasterSecretRefProps, SecretValue } from "../../lib";
import { CURRENT_PROVIDERS } from "../lab";

const EPHEMERAL = "never-in-state";
const passwordOf = (name: string) => (["ephemeral", "docdb"].includes(name) ? EPHEMERAL : PASSWORD);
const SCHEDULE = { ScheduleExpression: "cron(0 3 ? * SUN *)", Duration: "2h" };

accountScenario(
  "databases go unmanaged, managed and back, in one apply each",
  async (ws, aws) => {
    const following = ["instance", "aurora", "imported", "docdb", "ephemeral"];
    await installExternalSecrets(ws);
    await createRoles(aws, [...following, "opposite", "replaced", "restored", "outside"]);
    const keys: string[] = [];
    while (keys.length < 3) {
      keys.push((await aws.call("kms", "CreateKey")).KeyMetadata.Arn);
    }
    for (const DBClusterIdentifier of ["imported", "outside"]) {
      const login = { MasterUsername: "boss", MasterUserPassword: PASSWORD };
      await aws.query("rds", "CreateDBCluster", { DBClusterIdentifier, Engine: "aurora-postgresql", ...login });
    }
    await aws.query("rds", "CreateDBClusterSnapshot", {
      DBClusterIdentifier: "outside",
      DBClusterSnapshotIdentifier: "backup",
    });

    const synth = (managed: boolean, { later = false, tags = undefined as Record<string, string> | undefined } = {}) =>
      ws.synth((stack) => {
        const flag = variable(ws, stack, "managed", managed).booleanValue;
        const knownPassword = secret(ws, stack, "password");
        const refer = (name: string, database?: TerraformResource, props: ManagedMasterSecretRefProps = {}) => {
          const master = new ManagedMasterSecretRef(stack, `${name}-master`, { database, knownPassword, ...props });
          consume(master, name);
          return master;
        };

        // A variable.
        const masterUserSecretKmsKeyId = managed ? keys[later ? 1 : 0] : undefined;
        const database = instance(stack, "instance", {
          manageMasterUserPassword: flag,
          masterUserSecretKmsKeyId,
          tags,
        });
        const master = refer("instance", database, {
          knownPasswordSecret: { name: "known", kmsKey: { arn: keys[2] } },
          rotation: { every: Duration.days(30) },
        });
        master.addExternalSecret({ namespace: ws.id, name: "db", storeName: "aws" });
        const value = { username: master.username, key: master.kmsKeyArn, ecs: master.ecsValueFrom("password") };
        new TerraformOutput(stack, "values", { value });

        // A literal that is set afterwards, on a database with a password of its own.
        const aurora = cluster(stack, "aurora", { tags });
        refer("aurora", aurora, { rotation: { expression: SCHEDULE.ScheduleExpression, window: Duration.hours(2) } });
        aurora.addOverride(managed ? "manage_master_user_password" : "master_password", managed || "${var.password}");

        refer("opposite", cluster(stack, "opposite", { manageMasterUserPassword: !managed }));
        refer("imported", cluster(stack, "imported", { manageMasterUserPassword: flag }));
        stack.addOverride("import", [{ to: "aws_rds_cluster.imported", id: "imported" }]);

        const hidden = variable(ws, stack, "hidden", EPHEMERAL);
        hidden.addOverride("ephemeral", true);
        const writeOnly = { knownPassword: SecretValue.fromEphemeral(hidden.stringValue, "1") };
        refer("ephemeral", cluster(stack, "ephemeral", { manageMasterUserPassword: flag }), writeOnly);
        // When a plain password goes, the provider sends DocumentDB an empty one, which moto refuses.
        const documents = {
          clusterIdentifier: "docdb",
          masterUsername: "boss",
          skipFinalSnapshot: true,
          applyImmediately: true,
          tags,
        };
        refer("docdb", new DocdbCluster(stack, "docdb", { ...documents, manageMasterUserPassword: flag }), writeOnly);

        const always = { manageMasterUserPassword: true };
        const only = { knownPassword: undefined, rotation: { every: Duration.days(10) } };
        refer("replaced", cluster(stack, "replaced", { ...always, databaseName: later ? "two" : "one" }), only);
        const snapshot = later ? { snapshotIdentifier: "backup" } : {};
        refer("restored", cluster(stack, "restored", { ...always, ...snapshot }), only);
        refer("outside", undefined, { clusterIdentifier: "Outside" });
      });

    const check = async (managed: boolean) => {
      const arns: Record<string, string> = {};
      for (const name of following) {
        const password = passwordOf(name);
        arns[name] = await expectLive(aws, name, managed, {
          password,
          knownKey: name === "instance" ? keys[2] : undefined,
        });
      }
      await expectLive(aws, "opposite", !managed);
      await expectLive(aws, "outside", managed);
      for (const name of ["replaced", "restored"]) {
        arns[name] = await expectLive(aws, name, true);
        expect(await rotationRules(aws, arns[name])).toEqual({ AutomaticallyAfterDays: 10 });
      }
      await expectExternalSecret(ws, "db", arns.instance);
      const key = (await managedSecret(aws, "instance")).key ?? keys[2];
      expect(ws.output("values")).toEqual({ username: "boss", key, ecs: `${arns.instance}:password::` });
      expect(await rotationRules(aws, arns.instance)).toEqual(managed ? { AutomaticallyAfterDays: 30 } : undefined);
      expect(await rotationRules(aws, arns.aurora)).toEqual(managed ? SCHEDULE : undefined);
      expect(fs.readFileSync(ws.file("terraform.tfstate"), "utf8")).not.toMatch(`${MANAGED_PASSWORD}`);
      expect(fs.readFileSync(ws.file("terraform.tfstate"), "utf8")).not.toMatch(EPHEMERAL);
      return arns;
    };
    const switchOutside = (managed: boolean) =>
      aws.query("rds", "ModifyDBCluster", { DBClusterIdentifier: "outside", ManageMasterUserPassword: `${managed}` });

    synth(false);
    await ws.converge();
    const first = await check(false);

    synth(true);
    await switchOutside(true);
    await ws.apply();
    await check(true);
    expect(await aws.secret("known")).toEqual({});

    // Nothing is left over from the switch, and a tag touches no consumer.
    synth(true, { tags: { team: "shop" } });
    expect((await ws.plan()).sort()).toEqual([
      "update aws_db_instance.instance",
      "update aws_docdb_cluster.docdb",
      "update aws_rds_cluster.aurora",
    ]);

    synth(true, { later: true });
    // Two databases are replaced, and their passwords end with them.
    ws.expectAlarm();
    await ws.converge();
    const later = await check(true);
    expect(ws.output("values").key).toBe(keys[1]);
    expect(later.replaced).not.toBe(first.replaced);
    expect(later.restored).not.toBe(first.restored);

    synth(false, { later: true });
    await switchOutside(false);
    const before = aws.requests.length;
    await ws.converge();
    expect((await check(false)).instance).toBe(first.instance);

    // moto has no logins, so the requests show that each database was given the password that its secret holds.
    const sent = aws.requests
      .slice(before)
      .map((request) => new URLSearchParams(request.split(" ").pop()))
      .filter((query) => query.get("ManageMasterUserPassword") === "false")
      .map((query) => [
        query.get("DBInstanceIdentifier") ?? query.get("DBClusterIdentifier"),
        query.get("MasterUserPassword"),
      ]);
    expect(Object.fromEntries(sent)).toEqual(Object.fromEntries(following.map((name) => [name, passwordOf(name)])));
    expect(aws.requests.filter((request) => /\.RotateSecret .*"RotateImmediately":true/.test(request))).toEqual([]);
    expect(aws.requests.filter((request) => /GetSecretValue .*rds!/.test(request))).toEqual([]);
    expect(ws.transcript).not.toContain("kn0wn");
  },
  CURRENT_PROVIDERS,
);
