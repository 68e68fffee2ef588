/** The azuread and azurerm providers. */
import { account, holder, key, TypeFacts, TypeTable } from "../../kit/facts";

const clientSecret = (owner: string): TypeFacts => ({
  ...key("value", owner, "display_name", "start_date", "end_date", "end_date_relative"),
  namedBy: [owner],
  issuedAt: "start_date",
  expiresAt: "end_date",
});

/** A server's administrator, or another login whose password can be given write-only. */
const login = (password: string, user: string): TypeFacts => ({
  ...account(password, "name"),
  namedBy: ["name", user],
});

/** The same with no write-only argument. */
const loginInState = (password: string, user: string): TypeFacts => ({ ...login(password, user), given: [password] });

/** A resource that Azure gives a primary and a secondary secret of each of these kinds. */
const pair = (...kinds: string[]): TypeFacts => ({
  role: "credential",
  namedBy: ["name"],
  issued: kinds.flatMap((kind) => [`primary_${kind}`, `secondary_${kind}`]),
  replacedBy: ["name"],
});

const ACCESS_POLICY = pair("key", "connection_string");
const ACCESS_POLICY_WITH_ALIAS = pair("key", "connection_string", "connection_string_alias");
const ACCESS_KEYS = pair("access_key", "connection_string");

const copy = (...given: string[]): TypeFacts => ({ ...holder(...given), namedBy: ["name"] });

export const AZURE: TypeTable = {
  azuread_application: { issued: ["password.value"] },
  azuread_application_password: { ...clientSecret("application_id"), cure: "RotatingClientSecret" },
  azuread_service_principal_password: clientSecret("service_principal_id"),
  azuread_synchronization_secret: { ...holder("credential.value"), namedBy: ["service_principal_id"] },
  azuread_user: { role: "credential", given: ["password"], namedBy: ["user_principal_name"] },

  azurerm_key_vault_secret: { ...holder("value", "value_wo"), namedBy: ["versionless_id"], revision: "version" },
  "data.azurerm_key_vault_secret": { issued: ["value"] },
  azurerm_key_vault_certificate: copy("certificate.contents", "certificate.password"),
  azurerm_api_management_named_value: copy("value"),
  azurerm_automation_credential: copy("password"),
  azurerm_mssql_job_credential: copy("password", "password_wo"),

  azurerm_mssql_server: login("administrator_login_password", "administrator_login"),
  azurerm_mysql_flexible_server: login("administrator_password", "administrator_login"),
  azurerm_postgresql_flexible_server: login("administrator_password", "administrator_login"),
  azurerm_postgresql_server: login("administrator_login_password", "administrator_login"),
  azurerm_mongo_cluster: {
    ...loginInState("administrator_password", "administrator_username"),
    issued: ["connection_strings"],
  },
  azurerm_mssql_managed_instance: loginInState("administrator_login_password", "administrator_login"),
  azurerm_synapse_workspace: loginInState("sql_administrator_login_password", "sql_administrator_login"),

  azurerm_application_insights_api_key: { ...key("api_key", "name", "application_insights_id"), namedBy: ["name"] },
  azurerm_container_registry_token_password: {
    role: "credential",
    issued: ["password1.value", "password2.value"],
    replacedBy: ["container_registry_token_id"],
    namedBy: ["container_registry_token_id"],
  },
  azurerm_storage_account_local_user: { ...key("password", "name", "storage_account_id"), namedBy: ["name"] },
  azurerm_api_management_user: { role: "credential", given: ["password"], namedBy: ["api_management_name", "user_id"] },
  azurerm_managed_disk_sas_token: { ...key("sas_url", "managed_disk_id"), namedBy: ["managed_disk_id"] },
  azurerm_nginx_api_key: { role: "credential", given: ["secret_text"], namedBy: ["name"], expiresAt: "end_date_time" },
  azurerm_app_service_source_control_token: holder("token", "token_secret"),
  azurerm_source_control_token: holder("token", "token_secret"),

  azurerm_batch_account: pair("access_key"),
  azurerm_cognitive_account: pair("access_key"),
  azurerm_eventhub_authorization_rule: ACCESS_POLICY_WITH_ALIAS,
  azurerm_eventhub_namespace_authorization_rule: ACCESS_POLICY_WITH_ALIAS,
  azurerm_iothub_dps_shared_access_policy: ACCESS_POLICY,
  azurerm_iothub_shared_access_policy: ACCESS_POLICY,
  azurerm_notification_hub_authorization_rule: ACCESS_KEYS,
  azurerm_redis_cache: ACCESS_KEYS,
  azurerm_relay_hybrid_connection_authorization_rule: ACCESS_POLICY,
  azurerm_relay_namespace_authorization_rule: ACCESS_POLICY,
  azurerm_search_service: pair("key"),
  azurerm_servicebus_namespace_authorization_rule: ACCESS_POLICY_WITH_ALIAS,
  azurerm_servicebus_queue_authorization_rule: ACCESS_POLICY_WITH_ALIAS,
  azurerm_servicebus_topic_authorization_rule: ACCESS_POLICY_WITH_ALIAS,
  azurerm_signalr_service: ACCESS_KEYS,
  azurerm_storage_account: pair("access_key", "connection_string", "blob_connection_string"),
  azurerm_web_pubsub: ACCESS_KEYS,
};
