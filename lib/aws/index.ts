export * from "./managed-master-options";
export * from "./managed-master-secret-ref";
export * from "./password-store";
export * from "./rotating-access-key";
