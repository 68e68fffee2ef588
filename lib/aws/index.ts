export * from "./password-store";
export * from "./rotating-access-key";
