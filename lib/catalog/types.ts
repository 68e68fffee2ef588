/** The resource types, one entry each. A data source goes by `data.<type>`, an ephemeral one by `ephemeral.<type>`. */
import { TRIGGER_ARGUMENTS, TypeFacts } from "./facts";

/** https://github.com/ovh/terraform-provider-ovh/issues/559 */
const ovhUser = (fault?: { fixedIn?: string }): TypeFacts => ({
  role: "credential",
  issued: ["password"],
  rotatedBy: ["password_reset"],
  replacedBy: ["service_name", "cluster_id", "engine", "name"],
  stale: fault && { attribute: "password", after: ["password_reset"], ...fault },
  cure: "RotatingDbUser",
});

/** https://github.com/hashicorp/terraform-provider-aws/issues/34094 */
const rdsDatabase = (password: string, identifier: string, username: string): TypeFacts => ({
  role: "credential",
  given: [password, `${password}_wo`],
  rotatedBy: ["manage_master_user_password"],
  replacedBy: [identifier, username],
  missing: { attribute: "master_user_secret", after: ["manage_master_user_password"] },
  cure: "ManagedMasterSecretRef",
});

const account = (password: string, ...replacedBy: string[]): TypeFacts => ({
  role: "credential",
  given: [password, `${password}_wo`],
  replacedBy,
});

const key = (secret: string, ...replacedBy: string[]): TypeFacts => ({
  role: "credential",
  issued: [secret],
  replacedBy,
});

const holder = (...given: string[]): TypeFacts => ({ role: "holder", given });

const RESOURCE_VERSION = {
  attribute: "metadata.resource_version",
  after: ["data", "binary_data", "data_wo_revision", "binary_data_wo_revision"],
};
const KUBERNETES_SECRET = { ...holder("data", "binary_data", "data_wo", "binary_data_wo"), stale: RESOURCE_VERSION };

const DRIVE_SECRETS = [
  "key_setting.manual_key.existing_key",
  "key_setting.manual_key.new_key",
  "key_setting.remote_key.existing_key",
  "key_setting.remote_key.auth_credentials.password",
];

const VCF_ACCOUNTS = ["resource_name", "resource_type", "credentials.user_name", "credentials.credential_type"];
/** https://github.com/vmware/terraform-provider-vcf/issues/226 */
const ONCE_ONLY = { argument: "once_only", removedIn: "0.15.1" };

const PRIVATE_KEY_FORMS = ["private_key_pem", "private_key_openssh", "private_key_pem_pkcs8"];

const TYPES: Record<string, TypeFacts> = {
  terraform_data: { role: "marker" },
  null_resource: { role: "marker" },
  time_static: { role: "marker", rotatedBy: ["rfc3339"] },
  time_offset: { role: "marker", rotatedBy: ["base_rfc3339"] },
  time_sleep: { role: "marker" },
  time_rotating: { role: "clock" },
  random_id: { role: "marker" },
  random_pet: { role: "marker" },
  random_uuid: { role: "marker" },

  random_password: {
    role: "generator",
    issued: ["result"],
    replacedBy: [
      ...["length", "lower", "upper", "numeric", "special", "override_special"],
      ...["min_lower", "min_upper", "min_numeric", "min_special"],
    ],
  },
  random_bytes: { role: "generator", issued: ["base64", "hex"], replacedBy: ["length"] },
  tls_private_key: {
    role: "generator",
    issued: PRIVATE_KEY_FORMS,
    replacedBy: ["algorithm", "ecdsa_curve", "rsa_bits"],
  },
  // Names and validity replace these too, but a new certificate for the same key costs no secret.
  tls_cert_request: { ...holder("private_key_pem"), replacedBy: ["private_key_pem"] },
  tls_self_signed_cert: { ...holder("private_key_pem"), replacedBy: ["private_key_pem"] },
  tls_locally_signed_cert: { ...holder("ca_private_key_pem"), replacedBy: ["cert_request_pem", "ca_private_key_pem"] },
  "ephemeral.random_password": { role: "generator", issued: ["result"] },
  "ephemeral.aws_secretsmanager_random_password": { role: "generator", issued: ["random_password"] },
  "ephemeral.tls_private_key": { role: "generator", issued: PRIVATE_KEY_FORMS },
  "ephemeral.tls_public_key": { given: ["private_key_pem", "private_key_openssh"] },

  ovh_cloud_project_database_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_mongodb_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_postgresql_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_opensearch_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_redis_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_m3db_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_valkey_user: ovhUser(),
  ovh_cloud_project_database_clickhouse_user: ovhUser(),
  ovh_cloud_project_database_prometheus: ovhUser({}),
  ovh_cloud_project_database_mongodb_prometheus: ovhUser({}),

  postgresql_role: account("password", "name"),

  aws_db_instance: rdsDatabase("password", "db_name", "username"),
  aws_rds_cluster: rdsDatabase("master_password", "cluster_identifier", "master_username"),
  aws_docdb_cluster: rdsDatabase("master_password", "cluster_identifier", "master_username"),
  aws_redshift_cluster: {
    ...account("master_password", "cluster_identifier", "master_username"),
    rotatedBy: ["manage_master_password"],
  },
  aws_redshiftserverless_namespace: {
    ...account("admin_user_password", "namespace_name"),
    rotatedBy: ["manage_admin_password"],
  },
  aws_iam_access_key: { ...key("secret", "user", "pgp_key"), issued: ["secret", "ses_smtp_password_v4"] },
  aws_iam_user_login_profile: key("password", "user", "pgp_key", "password_length"),
  aws_secretsmanager_secret_version: holder("secret_string", "secret_binary", "secret_string_wo"),
  aws_ssm_parameter: holder("value", "value_wo"),
  "data.aws_secretsmanager_secret_version": { issued: ["secret_string", "secret_binary"] },

  azuread_application_password: key("value", "application_id", "display_name", "end_date"),
  azuread_service_principal_password: key("value", "service_principal_id", "display_name", "end_date"),
  azurerm_key_vault_secret: holder("value", "value_wo"),
  google_service_account_key: key("private_key", "service_account_id", "key_algorithm"),
  google_sql_user: account("password", "instance", "name"),
  google_secret_manager_secret_version: holder("secret_data", "secret_data_wo"),

  kubernetes_secret: KUBERNETES_SECRET,
  kubernetes_secret_v1: KUBERNETES_SECRET,
  kubernetes_config_map: { stale: RESOURCE_VERSION },
  kubernetes_config_map_v1: { stale: RESOURCE_VERSION },
  "data.kubernetes_secret": { issued: ["data", "binary_data"] },
  "data.kubernetes_secret_v1": { issued: ["data", "binary_data"] },

  // https://github.com/IBM-Cloud/terraform-provider-ibm/issues/5739
  ibm_sm_service_credentials_secret: {
    role: "credential",
    issued: ["credentials.apikey", "credentials.cos_hmac_keys.secret_access_key"],
    replacedBy: ["instance_id", "region", "secret_group_id", "source_service"],
    defaults: { argument: "source_service.parameters", values: { HMAC: "false" } },
    cure: "StableServiceCredential",
  },

  vcf_credentials_rotate: {
    role: "credential",
    issued: ["credentials.password"],
    replacedBy: [...VCF_ACCOUNTS, "once_only"],
    ineffective: ONCE_ONLY,
    isOperation: true,
    cure: "VcfRotation",
  },
  vcf_credentials_update: {
    role: "credential",
    given: ["credentials.password"],
    replacedBy: [...VCF_ACCOUNTS, "once_only"],
    ineffective: ONCE_ONLY,
    isOperation: true,
    cure: "VcfPassword",
  },
  "data.vcf_credentials": { issued: ["credentials.password"] },

  // https://github.com/CiscoDevNet/terraform-provider-intersight/issues/286
  intersight_storage_drive_security_policy: {
    role: "credential",
    given: DRIVE_SECRETS,
    unsettled: { paths: DRIVE_SECRETS, fixedIn: "1.0.58" },
    cure: "DriveSecurityPolicy with legacyProvider",
  },
  intersight_vnic_iscsi_boot_policy: {
    role: "credential",
    given: ["chap.password", "mutual_chap.password"],
    unsettled: { paths: ["mutual_chap.password"] },
  },
  intersight_fabric_mac_sec_policy: {
    role: "credential",
    given: ["primary_key_chain.sec_keys.octet_string", "fallback_key_chain.sec_keys.octet_string"],
    unsettled: { paths: ["primary_key_chain.sec_keys.octet_string"] },
  },
};

const UNLISTED: TypeFacts = {};

export function factsOf(type: string): TypeFacts {
  return Object.hasOwn(TYPES, type) ? TYPES[type] : UNLISTED;
}

/** The paths of a type's secrets, issued or given. */
export function secretsOf(facts: TypeFacts): string[] {
  return [...(facts.issued ?? []), ...(facts.given ?? [])];
}

/** The arguments whose change renews a resource of this type on purpose. */
export function triggersOf(facts: TypeFacts): string[] {
  return [...TRIGGER_ARGUMENTS, ...(facts.rotatedBy ?? [])];
}
