export * from "./db-engine";
export * from "./engine";
export * from "./ovh-options";
export * from "./ovh-provider";
export type { PasswordRules } from "./password-rules";
export type { PostgreSqlOptions } from "./postgresql";
export * from "./rotating-db-user";
