export * from "./hcl";
export * from "./marker";
export * from "./raw-blocks";
export * from "./raw-provider";
export * from "./resource-options";
export * from "./resources";
export * from "./synthesis";
export * from "./versions";
