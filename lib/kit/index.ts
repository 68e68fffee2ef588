/** Helpers that the providers' folders share, and that users do not need. The package does not export them. */
export * from "../core/generated-secret";
export * from "../props/private/upgrade";
export { describeRecords } from "../terraform/private/description";
export { LifecycleError } from "../terraform/private/errors";
export { Ids } from "../terraform/private/ids";
export * from "./bound";
export * from "./certificate-names";
export * from "./kubernetes-names";
export * from "./name-after";
export * from "./provider-settings";
export * from "./secret-import";
export * from "./validity";
