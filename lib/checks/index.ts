export * from "./credential-assertions";
export * from "./credential-checks";
export * from "./finding";
