export type { CloudSqlMySqlOptions, CloudSqlOptions } from "./cloud-sql-engine";
export * from "./rotating-service-account-key";
export type { GoogleSecretDeliveryOptions, IGoogleSecretDelivery } from "./secret-delivery";
export type { GoogleSecretSourceOptions } from "./secret-source";
export type { IGoogleSecretStore } from "./secret-store";
export * from "./types";
