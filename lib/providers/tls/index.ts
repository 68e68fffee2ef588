export * from "./certificate-issuer";
export * from "./certificate-props";
export * from "./key-algorithm";
export * from "./rotating-certificate";
export * from "./rotating-signing-key";
