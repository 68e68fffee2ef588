/** What each type of database calls the things that a managed master password involves. */

export interface DatabaseKind {
  /** The attribute that names the database. */
  readonly identifier: string;
  /** An attribute that is unknown at plan when the database will be created, and that no update changes. */
  readonly identity: string;
  /** The argument that hands the password to AWS. */
  readonly flag: string;
  /** The password's argument. Its write-only twins add `_wo` and `_wo_version`. */
  readonly password: string;
  readonly username: string;
  /** The argument that chooses the secret's key. */
  readonly key?: string;
  /** Whether the provider never reads the key back, so that no plan shows a secret with another one. */
  readonly keyIsUnread?: boolean;
  /** Whether a new password waits for the maintenance window unless `apply_immediately` is set. */
  readonly defersPassword?: boolean;
  /** The resource type of a global database that this one can be part of. */
  readonly globalType?: string;
  /** The argument that makes the database a read replica. */
  readonly replicaOf?: string;
  /** The attribute with the secret's ARN, for a type that has no `master_user_secret` list. */
  readonly secretArn?: string;
  /** The data source of the same name, if that shows the secret. */
  readonly lookup?: { readonly identifier: string; readonly memberOf?: string };
  /** The AWS CLI's words for a change of the password. */
  readonly cli: { readonly modify: string; readonly flag: string; readonly password: string };
}

const RDS = { flag: "manage_master_user_password", password: "master_password", username: "master_username" };
const RDS_CLI = { flag: "manage-master-user-password", password: "master-user-password" };

export const DATABASE_KINDS: Record<string, DatabaseKind> = {
  aws_db_instance: {
    ...RDS,
    identifier: "identifier",
    // Not the id, which a blue/green update changes unannounced.
    identity: "hosted_zone_id",
    password: "password",
    username: "username",
    key: "master_user_secret_kms_key_id",
    keyIsUnread: true,
    replicaOf: "replicate_source_db",
    lookup: { identifier: "db_instance_identifier", memberOf: "db_cluster_identifier" },
    cli: { ...RDS_CLI, modify: "rds modify-db-instance --apply-immediately --db-instance-identifier" },
  },
  aws_rds_cluster: {
    ...RDS,
    identifier: "cluster_identifier",
    identity: "cluster_resource_id",
    key: "master_user_secret_kms_key_id",
    keyIsUnread: true,
    globalType: "aws_rds_global_cluster",
    replicaOf: "replication_source_identifier",
    lookup: { identifier: "cluster_identifier" },
    cli: { ...RDS_CLI, modify: "rds modify-db-cluster --apply-immediately --db-cluster-identifier" },
  },
  aws_docdb_cluster: {
    ...RDS,
    identifier: "cluster_identifier",
    identity: "cluster_resource_id",
    defersPassword: true,
    globalType: "aws_docdb_global_cluster",
    cli: { ...RDS_CLI, modify: "docdb modify-db-cluster --apply-immediately --db-cluster-identifier" },
  },
  aws_redshift_cluster: {
    ...RDS,
    identifier: "cluster_identifier",
    identity: "cluster_namespace_arn",
    flag: "manage_master_password",
    key: "master_password_secret_kms_key_id",
    secretArn: "master_password_secret_arn",
    cli: { ...RDS_CLI, modify: "redshift modify-cluster --cluster-identifier", flag: "manage-master-password" },
  },
  aws_redshiftserverless_namespace: {
    identifier: "namespace_name",
    identity: "namespace_id",
    flag: "manage_admin_password",
    password: "admin_user_password",
    username: "admin_username",
    key: "admin_password_secret_kms_key_id",
    secretArn: "admin_password_secret_arn",
    cli: {
      modify: "redshift-serverless update-namespace --namespace-name",
      flag: "manage-admin-password",
      password: "admin-username USERNAME --admin-user-password",
    },
  },
};

/** The AWS CLI command that makes AWS manage the password, stops that, or sets an unmanaged password. */
export function modifyCommand(
  { cli }: DatabaseKind,
  identifier: string,
  change: "manage" | "unmanage" | "set",
): string {
  const set = `--${cli.password} KNOWN_PASSWORD`;
  const options = { manage: `--${cli.flag}`, unmanage: `--no-${cli.flag} ${set}`, set };
  return `aws ${cli.modify} ${identifier} ${options[change]}`;
}
