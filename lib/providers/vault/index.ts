export * from "./rotating-approle-secret-id";
export * from "./rotating-vault-certificate";
export * from "./types";
