export * from "./aws";
export * from "./checks";
export * from "./core";
export * from "./db-user";
export * from "./delivery";
export * from "./ibm";
export * from "./intersight";
export * from "./vcf";
