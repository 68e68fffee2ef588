/** The vault provider. */
import { holder, key, KnownFailure, TypeFacts, TypeTable } from "../../kit/facts";

const both = (argument: string): string[] => [argument, `${argument}_wo`];

/** A place in Vault that is given a secret, mostly so that Vault can log in elsewhere. */
const holds = (namedBy: string[], ...given: string[]): TypeFacts => ({ ...holder(...given), namedBy });

/** A secret that Vault issues. A new value of what names it replaces it. */
const issues = (secret: string, ...namedBy: string[]): TypeFacts => ({ ...key(secret, ...namedBy), namedBy });

const reads = (...issued: string[]): TypeFacts => ({ issued });

const DATABASE_SECRETS = [
  ..."hana mongodb mssql mysql mysql_aurora mysql_legacy mysql_rds oracle postgresql redshift snowflake"
    .split(" ")
    .flatMap((plugin) => both(`${plugin}.password`)),
  ..."cassandra couchbase elasticsearch influxdb redis redis_elasticache"
    .split(" ")
    .map((plugin) => `${plugin}.password`),
  "mongodbatlas.private_key",
  "postgresql.private_key",
  "snowflake.private_key_wo",
];

const TAKEN_PATH: KnownFailure[] = [
  {
    error: /URL: PUT \S*?\/v1\/(\S+) .*?check-and-set parameter did not match/g,
    advice: ([, path], claim) =>
      encodeURI(String(claim.path)) === path
        ? [
            `Vault already has a secret at ${claim.path}, which was left as it is. Choose another path, set overwrite: true, ` +
              "or use Moved.from if this stack wrote it under another id.",
          ]
        : undefined,
  },
];

const KEY_VALUE: TypeTable = {
  vault_kv_secret_v2: {
    ...holds(["mount", "name"], ...both("data_json")),
    // Any update writes a new version, so a value in here serves to send the same content again.
    rotatedBy: ["options"],
    revision: "metadata.version",
    stale: { attribute: "metadata", after: ["data_json", "data_json_wo_version"], isWarning: true },
    cure: "Delivery.vaultKv",
  },
  vault_kv_secret: holds(["path"], "data_json"),
  vault_generic_secret: holds(["path"], "data_json"),
  vault_generic_endpoint: { ...holds(["path"], "data_json"), failures: TAKEN_PATH },
};

const CERTIFICATE = {
  certificate: "certificate",
  renewal: { when: "auto_renew", before: "min_seconds_remaining", defaultBefore: 604800, lifetime: "ttl", unit: 1 },
};

const ISSUED: TypeTable = {
  vault_token: {
    ...key("client_token", "role_name", "policies"),
    issued: ["client_token", "wrapped_token"],
    namedBy: ["display_name"],
    lease: { from: "lease_started", seconds: "lease_duration" },
  },
  vault_approle_auth_backend_role_secret_id: {
    ...issues("secret_id", "backend", "role_name"),
    issued: ["secret_id", "wrapping_token"],
    cure: "RotatingAppRoleSecretId",
    afterRevocation: () => [
      ["tokens that the old secret id has logged in for work until they expire. Revoke them in Vault."],
    ],
  },
  vault_pki_secret_backend_root_cert: {
    role: "holder",
    namedBy: ["backend", "common_name"],
    certificate: "certificate",
  },
  vault_pki_secret_backend_root_sign_intermediate: {
    role: "holder",
    namedBy: ["backend", "common_name"],
    certificate: "certificate",
  },
  vault_pki_secret_backend_sign: { role: "holder", namedBy: ["backend", "common_name"], ...CERTIFICATE },
  vault_approle_auth_backend_login: {
    ...issues("client_token", "backend"),
    given: both("secret_id"),
    lease: { from: "lease_started", seconds: "lease_duration" },
  },
  vault_aws_auth_backend_login: issues("client_token", "backend", "role"),
  vault_identity_oidc_client: issues("client_secret", "name"),
  vault_pki_secret_backend_cert: {
    ...issues("private_key", "backend", "common_name"),
    ...CERTIFICATE,
    cure: "RotatingVaultCertificate",
    afterRevocation: () => [
      ["only clients that ask Vault's CRL or OCSP refuse the old certificate. Others accept it until it expires."],
    ],
  },
  vault_pki_secret_backend_intermediate_cert_request: issues("private_key", "backend", "common_name"),
  vault_pki_secret_backend_acme_eab: issues("key", "backend"),
  vault_pki_external_ca_secret_backend_order_certificate: issues("private_key", "mount", "role_name"),
  vault_terraform_cloud_secret_creds: issues("token", "backend", "role"),
};

const AUTH_METHODS: TypeTable = {
  vault_aws_auth_backend_client: holds(["backend"], ...both("secret_key")),
  vault_azure_auth_backend_config: holds(["backend"], ...both("client_secret")),
  vault_cf_auth_backend_config: holds(["mount"], "cf_password_wo"),
  vault_gcp_auth_backend: holds(["path"], ...both("credentials")),
  vault_identity_mfa_duo: holds(["api_hostname"], "secret_key"),
  vault_identity_mfa_okta: holds(["org_name"], "api_token"),
  vault_jwt_auth_backend: holds(["path"], ...both("oidc_client_secret")),
  vault_kubernetes_auth_backend_config: holds(["backend"], ...both("token_reviewer_jwt")),
  vault_ldap_auth_backend: holds(["path"], ...both("bindpass"), "client_tls_key"),
  vault_mfa_duo: holds(["name"], "secret_key"),
  vault_mfa_okta: holds(["name"], "api_token"),
  vault_okta_auth_backend: holds(["path"], ...both("api_token"), "token"),
};

const SECRETS_ENGINES: TypeTable = {
  vault_ad_secret_backend: holds(["backend"], "bindpass", "client_tls_key"),
  vault_alicloud_secret_backend: holds(["mount"], "secret_key_wo"),
  vault_aws_secret_backend: holds(["path"], ...both("secret_key")),
  vault_azure_secret_backend: holds(["path"], ...both("client_secret")),
  vault_azure_secret_backend_static_role: holds(["backend", "role"], "client_secret"),
  vault_consul_secret_backend: holds(["path"], ...both("token"), ...both("client_key")),
  vault_database_secret_backend_connection: holds(["backend", "name"], ...DATABASE_SECRETS),
  vault_database_secret_backend_static_role: holds(["backend", "name"], "password_wo", "self_managed_password"),
  vault_database_secrets_mount: holds(["path"], ...DATABASE_SECRETS),
  vault_gcp_secret_backend: holds(["path"], ...both("credentials")),
  vault_keymgmt_aws_kms: holds(["mount", "name"], "credentials_wo"),
  vault_keymgmt_azure_kms: holds(["mount", "name"], "credentials_wo"),
  vault_keymgmt_gcp_kms: holds(["mount", "name"], "credentials_wo"),
  vault_kubernetes_secret_backend: holds(["path"], ...both("service_account_jwt")),
  vault_ldap_secret_backend: holds(["path"], ...both("bindpass"), "client_tls_key"),
  vault_ldap_secret_backend_static_role: holds(["mount", "role_name"], "password_wo"),
  vault_mongodbatlas_secret_backend: holds(["mount"], ...both("private_key")),
  vault_nomad_secret_backend: holds(["backend"], ...both("token"), ...both("client_key")),
  vault_os_secret_backend_account: holds(["mount", "host", "name"], "password_wo"),
  vault_pki_external_ca_secret_backend_acme_account: holds(["mount", "name"], "eab_key"),
  vault_pki_secret_backend_config_ca: holds(["backend"], "pem_bundle"),
  vault_rabbitmq_secret_backend: holds(["path"], ...both("password")),
  vault_ssh_secret_backend_ca: holds(["backend"], "private_key"),
  vault_terraform_cloud_secret_backend: holds(["backend"], ...both("token")),
};

const SERVER: TypeTable = {
  vault_managed_keys: holder("aws.secret_key", "azure.client_secret", "gcp.credentials"),
  vault_raft_snapshot_agent_config: holds(
    ["name"],
    "aws_secret_access_key",
    "aws_session_token",
    "azure_account_key",
    "google_service_account_key",
  ),
  vault_secrets_sync_aws_destination: holds(["name"], "secret_access_key"),
  vault_secrets_sync_azure_destination: holds(["name"], "client_secret"),
  vault_secrets_sync_gcp_destination: holds(["name"], "credentials"),
  vault_secrets_sync_gh_destination: holds(["name"], "access_token"),
  vault_secrets_sync_github_apps: holds(["name"], "private_key"),
  vault_secrets_sync_vercel_destination: holds(["name"], "access_token"),
};

const READERS: TypeTable = {
  "data.vault_ad_access_credentials": reads("current_password", "last_password"),
  "data.vault_aws_access_credentials": reads("secret_key", "security_token"),
  "data.vault_aws_static_access_credentials": reads("secret_key"),
  "data.vault_azure_access_credentials": reads("client_secret"),
  "data.vault_generic_secret": reads("data", "data_json"),
  "data.vault_identity_oidc_client_creds": reads("client_secret"),
  "data.vault_kubernetes_service_account_token": reads("service_account_token"),
  "data.vault_kv_secret": reads("data", "data_json"),
  "data.vault_kv_secret_v2": reads("data", "data_json"),
  "data.vault_ldap_dynamic_credentials": reads("password"),
  "data.vault_ldap_static_credentials": reads("password", "last_password"),
  "data.vault_nomad_access_token": reads("secret_id"),
  "data.vault_transit_decrypt": reads("plaintext"),
};

export const VAULT: TypeTable = { ...KEY_VALUE, ...ISSUED, ...AUTH_METHODS, ...SECRETS_ENGINES, ...SERVER, ...READERS };
