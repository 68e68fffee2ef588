/** What the checks and the commands know about resource types. Loads neither cdktf nor a provider. */
export * from "./clock";
export * from "./dates";
export * from "../kit/facts";
export * from "./periods";
export * from "./types";
