export * from "./rotating-secret";
export * from "./secret-props";
