/** The google provider. */
import { account, holder, key, TypeFacts, TypeTable } from "../../kit/facts";

/** A secret that the service issues. A change to what names it replaces it. */
const issued = (secret: string, ...namedBy: string[]): TypeFacts => ({ ...key(secret, ...namedBy), namedBy });

/** An account with a password. A change to what names it replaces it. */
const user = (password: string, ...namedBy: string[]): TypeFacts => ({ ...account(password, ...namedBy), namedBy });

const signedUrlKey = (backend: string): TypeFacts => ({
  role: "credential",
  namedBy: [backend, "name"],
  given: ["key_value"],
  replacedBy: [backend, "name"],
});

const reads = (...attributes: string[]): TypeFacts => ({ issued: attributes });

export const GOOGLE: TypeTable = {
  google_service_account_key: {
    ...key("private_key", "service_account_id", "key_algorithm", "private_key_type", "public_key_type"),
    namedBy: ["service_account_id"],
    issuedAt: "valid_after",
    expiresAt: "valid_before",
    unconfirmedDeletion: "name",
    cure: "RotatingServiceAccountKey",
  },
  google_apikeys_key: issued("key_string", "name"),
  google_firestore_user_creds: issued("secure_password", "database", "name"),
  google_iam_oauth_client_credential: issued("client_secret", "oauthclient", "oauth_client_credential_id"),
  google_iap_client: issued("secret", "brand", "display_name"),
  google_public_ca_external_account_key: {
    ...issued("mac_key", "project", "location"),
    issued: ["mac_key", "b64_mac_key", "b64url_mac_key"],
  },
  google_sql_ssl_cert: issued("private_key", "instance", "common_name"),
  google_storage_hmac_key: issued("secret", "service_account_email"),

  google_alloydb_user: user("password", "cluster", "user_id"),
  google_sql_database_instance: user("root_password", "name"),
  google_sql_user: {
    ...user("password", "instance", "name"),
    cure: "RotatingDbUser",
    afterRevocation: () => [["connections that are open stay open. End the user's sessions in the database."]],
  },
  google_compute_backend_bucket_signed_url_key: signedUrlKey("backend_bucket"),
  google_compute_backend_service_signed_url_key: signedUrlKey("backend_service"),

  google_secret_manager_secret_version: { ...holder("secret_data", "secret_data_wo"), namedBy: ["secret"] },
  google_secret_manager_secret: { namedBy: ["project", "secret_id"] },
  google_secret_manager_regional_secret_version: { ...holder("secret_data"), namedBy: ["secret"] },
  google_composer_user_workloads_secret: { ...holder("data"), namedBy: ["environment", "name"] },
  google_parameter_manager_parameter_version: { ...holder("parameter_data"), namedBy: ["parameter"] },
  google_parameter_manager_regional_parameter_version: { ...holder("parameter_data"), namedBy: ["parameter"] },

  "data.google_secret_manager_secret_version": reads("secret_data"),
  "data.google_secret_manager_secret_version_access": reads("secret_data"),
  "data.google_secret_manager_regional_secret_version": reads("secret_data"),
  "data.google_secret_manager_regional_secret_version_access": reads("secret_data"),
  google_firebase_app_check_debug_token: { role: "credential", given: ["token"], namedBy: ["app_id", "display_name"] },
  google_iam_workforce_pool_provider_scim_token: issued("security_token", "workforce_pool_id", "scim_token_id"),
};
