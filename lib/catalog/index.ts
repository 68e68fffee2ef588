/** What the checks and the plan review know about resource types. Loads neither cdktf nor a provider. */
export * from "./clock";
export * from "./facts";
export * from "./types";
