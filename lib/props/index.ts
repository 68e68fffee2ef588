export * from "./duration";
export * from "./props";
export * from "./secret-value";
