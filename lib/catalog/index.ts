/** What the checks and the commands know about resource types. Loads neither cdktf nor a provider. */
export * from "./clock";
export * from "./dates";
export * from "./facts";
export * from "./failures";
export * from "./periods";
export * from "./types";
