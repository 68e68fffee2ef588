/** `ManagedMasterSecretRef`, on each kind of database and with each of its consumers. */
import { added, KEY, Program, raw, variable } from "./program";
import { GRID_ONLY } from "../../lab";

export const managedMaster: Program = {
  build(lib, stack, { id, trigger }) {
    for (const managed of [true, false]) {
      const name = `${id}-${managed ? "managed" : "known"}`;
      const known = lib.SecretValue.fromToken(variable(stack, `known-${managed}`, `Password-${trigger}`).stringValue);
      const database = raw(stack, "aws_rds_cluster", `cluster-${managed}`, {
        cluster_identifier: name,
        engine: "aurora-postgresql",
        master_username: "boss",
        skip_final_snapshot: true,
        ...(managed ? { manage_master_user_password: true } : { master_password: known.unsafeUnwrap() }),
        // moto reports an empty one.
        lifecycle: { ignore_changes: ["scaling_configuration"] },
      });
      const master = new lib.ManagedMasterSecretRef(stack, `Master-${managed}`, { database, knownPassword: known });
      master.grantRead({ name: id });
      master.publishArn({ name });
    }
  },
  run: {
    isEdit: true,
    coverage: GRID_ONLY,
    prepare: (ws) => ws.aws.query("iam", "CreateRole", { RoleName: ws.id, AssumeRolePolicyDocument: "{}" }),
    async live(ws) {
      const cluster = await ws.aws.query("rds", "DescribeDBClusters", { DBClusterIdentifier: `${ws.id}-managed` });
      expect([await ws.aws.parameter(`${ws.id}-managed`)]).toEqual(cluster("SecretArn"));
      return [(await ws.aws.secret(await ws.aws.parameter(`${ws.id}-known`))).password];
    },
  },
};

const KINDS = {
  aws_db_instance: "manage_master_user_password",
  aws_rds_cluster: "manage_master_user_password",
  aws_docdb_cluster: "manage_master_user_password",
  aws_redshift_cluster: "manage_master_password",
  aws_redshiftserverless_namespace: "manage_admin_password",
};

export const managedMasterKinds: Program = {
  build(lib, stack) {
    const { Duration, ManagedMasterSecretRef, SecretValue } = lib;
    const flag = variable(stack, "managed", true).booleanValue;
    const password = variable(stack, "password", "Password-1").stringValue;
    for (const [type, argument] of Object.entries(KINDS)) {
      const database = (name: string) =>
        raw(stack, type, `${type}-${name}`, {
          [argument]: flag,
          ...added(lib, type === "aws_docdb_cluster" ? { apply_immediately: true } : {}),
        });
      new ManagedMasterSecretRef(stack, `${type}-Plain`, { database: database("plain") }).grantRead({ name: "app" });
      new ManagedMasterSecretRef(stack, `${type}-Known`, {
        database: database("known"),
        knownPassword: SecretValue.fromToken(password),
        knownPasswordSecret: { name: type, kmsKey: KEY, adopt: { importId: type } },
        rotation: { every: Duration.days(30), window: Duration.hours(2) },
      }).grantRead({ name: "app" });
    }
    new ManagedMasterSecretRef(stack, "Ephemeral", {
      database: raw(stack, "aws_db_instance", "ephemeral", { manage_master_user_password: flag }),
      knownPassword: SecretValue.fromEphemeral(password, variable(stack, "revision", "1").stringValue),
    });
    for (const by of ["instanceIdentifier", "clusterIdentifier"]) {
      const rotation = { expression: "cron(0 4 ? * SUN *)", rotateImmediately: false };
      const master = new ManagedMasterSecretRef(stack, by, { [by]: "shop", rotation });
      master.publishArn({ name: `/${by}`, description: "The ARN", adopt: { address: `aws_ssm_parameter.${by}` } });
      master.addExternalSecret({ name: by.toLowerCase(), storeName: "aws" });
    }
  },
};
