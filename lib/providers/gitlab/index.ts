export type { GitLabOwnerOptions } from "./owner";
export * from "./rotating-gitlab-token";
export type { GitLabVariableOptions } from "./variable-delivery";
