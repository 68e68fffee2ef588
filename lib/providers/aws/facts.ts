/** The aws provider. */
import { account, holder, key, KnownFailure, TypeFacts, TypeTable } from "../../kit/facts";

/** Secrets Manager rotates a managed master password, every so many days unless that is changed. */
const managed = (when: string, defaultDays: number): TypeFacts => ({ serviceRotation: { when, defaultDays } });

/** https://github.com/hashicorp/terraform-provider-aws/issues/34094 */
const rdsDatabase = (password: string, identifier: string, username: string): TypeFacts => ({
  role: "credential",
  namedBy: [identifier, username],
  ...managed("manage_master_user_password", 7),
  given: [password, `${password}_wo`],
  rotatedBy: ["manage_master_user_password"],
  replacedBy: [identifier, username],
  missing: { attribute: "master_user_secret", after: ["manage_master_user_password"] },
  cure: "ManagedMasterSecretRef",
});

const user = (name: string, ...given: string[]): TypeFacts => ({ role: "credential", given, namedBy: [name] });

const TWO_KEYS: KnownFailure[] = [
  {
    error: /creating IAM Access Key \(([\w+=,.@-]+)\).*?LimitExceeded/g,
    advice: ([, name], accessKey) =>
      accessKey.user === name
        ? [
            `The IAM user ${name} has two keys, and both still work. Delete the one that this stack does not manage, or set ` +
              "the strategy RotationStrategy.inPlace(), which deletes the old key first.",
          ]
        : undefined,
  },
];

const BLOCKED_NAME: KnownFailure[] = [
  {
    error: /creating Secrets Manager Secret \(([\w/+=.@-]+)\).*?scheduled for deletion/g,
    advice: ([, name], secret) =>
      secret.name === name
        ? [
            `A deleted secret blocks the name ${name}. Restore it with its versions, and apply again:`,
            `terraform import ${secret.address} "$(aws secretsmanager restore-secret --secret-id ${name} --query ARN --output text)"`,
          ]
        : undefined,
  },
];

export const AWS: TypeTable = {
  aws_db_instance: { ...rdsDatabase("password", "db_name", "username"), namedBy: ["identifier", "username"] },
  aws_rds_cluster: rdsDatabase("master_password", "cluster_identifier", "master_username"),
  aws_docdb_cluster: rdsDatabase("master_password", "cluster_identifier", "master_username"),
  aws_redshift_cluster: {
    ...account("master_password", "cluster_identifier", "master_username"),
    ...managed("manage_master_password", 30),
    namedBy: ["cluster_identifier", "master_username"],
    rotatedBy: ["manage_master_password"],
  },
  aws_redshiftserverless_namespace: {
    ...account("admin_user_password", "namespace_name"),
    ...managed("manage_admin_password", 30),
    namedBy: ["namespace_name", "admin_username"],
    rotatedBy: ["manage_admin_password"],
  },
  aws_iam_access_key: {
    ...key("secret", "user", "pgp_key"),
    issued: ["secret", "ses_smtp_password_v4"],
    namedBy: ["user"],
    issuedAt: "create_date",
    failures: TWO_KEYS,
    // IAM allows no character in a user's name that means something to a shell.
    afterRevocation: ({ user: name, id }) => [
      [
        `look for a key besides ${id}, as after a restored backup, and delete it.`,
        `aws iam list-access-keys --user-name=${name}`,
      ],
      [
        "temporary credentials that were made with the old key work until they expire. Deny them by aws:TokenIssueTime.",
      ],
    ],
  },
  aws_iam_user_login_profile: { ...key("password", "user", "pgp_key", "password_length"), namedBy: ["user"] },
  aws_iam_service_specific_credential: {
    ...key("service_password", "user_name", "service_name"),
    issued: ["service_password", "service_credential_secret"],
    namedBy: ["user_name", "service_name"],
  },
  aws_api_gateway_api_key: { ...key("value"), namedBy: ["name"], issuedAt: "created_date" },
  aws_appsync_api_key: { ...key("key", "api_id"), namedBy: ["api_id"], expiresAt: "expires" },
  aws_grafana_workspace_api_key: { ...key("key", "workspace_id", "key_name", "key_role"), namedBy: ["key_name"] },
  aws_grafana_workspace_service_account_token: {
    ...key("key", "workspace_id", "service_account_id", "name"),
    namedBy: ["name"],
    issuedAt: "created_at",
    expiresAt: "expires_at",
  },
  aws_wafv2_api_key: { ...key("api_key", "scope", "token_domains"), namedBy: ["scope"] },
  aws_lightsail_bucket_access_key: { ...key("secret_access_key", "bucket_name"), namedBy: ["bucket_name"] },
  aws_lightsail_key_pair: { ...key("private_key", "name"), namedBy: ["name"] },
  aws_cognito_user: user("username", "password", "temporary_password"),
  aws_connect_user: user("name", "password"),
  aws_elasticache_user: {
    ...user("user_name", "passwords", "passwords_wo", "authentication_mode.passwords"),
    replacedBy: ["user_id", "user_name"],
    cure: "RotatingDbUser",
    afterRevocation: () => [["connections that are open stay open. End them with CLIENT KILL USER, on each node."]],
  },
  aws_memorydb_user: user("user_name", "authentication_mode.passwords"),
  aws_workmail_user: user("name", "password"),
  aws_chime_voice_connector_termination_credentials: user("voice_connector_id", "credentials.password"),
  aws_codebuild_source_credential: holder("token"),
  aws_kms_external_key: holder("key_material_base64"),
  aws_kms_replica_external_key: holder("key_material_base64"),
  aws_transfer_host_key: holder("host_key_body", "host_key_body_wo"),
  aws_secretsmanager_secret_version: {
    ...holder("secret_string", "secret_binary", "secret_string_wo"),
    namedBy: ["secret_id"],
  },
  aws_secretsmanager_secret: { namedBy: ["name"], failures: BLOCKED_NAME },
  aws_secretsmanager_secret_rotation: {
    serviceRotation: {
      of: "secret_id",
      every: "rotation_rules.automatically_after_days",
      expression: "rotation_rules.schedule_expression",
    },
  },
  aws_ssm_parameter: {
    ...holder("value", "value_wo"),
    namedBy: ["name"],
    revision: "version",
    stale: { attribute: "version", after: ["value_wo_version"], isWarning: true },
  },
  aws_ecs_task_definition: { rewritten: ["container_definitions"] },
  "data.aws_db_instance": {
    ...managed("master_user_secret", 7),
    namedBy: ["db_instance_identifier", "master_username"],
  },
  "data.aws_rds_cluster": { ...managed("master_user_secret", 7), namedBy: ["cluster_identifier", "master_username"] },
  "data.aws_ssm_parameter": { namedBy: ["name"] },
  "data.aws_secretsmanager_secret_versions": { namedBy: ["secret_id"] },
  "data.aws_secretsmanager_secret_version": { issued: ["secret_string", "secret_binary"], namedBy: ["secret_id"] },
  "ephemeral.aws_secretsmanager_random_password": { role: "generator", issued: ["random_password"] },
};
