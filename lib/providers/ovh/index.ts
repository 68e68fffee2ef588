export * from "./options";
export * from "./ovh-provider";
