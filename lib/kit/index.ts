/** Helpers that the providers' folders share, and that users do not need. The package does not export them. */
export * from "../props/private/upgrade";
export { describeRecords } from "../terraform/private/description";
export * from "./name-after";
export * from "./provider-settings";
