export * from "./drive-keys";
export * from "./drive-security-policy";
export * from "./intersight-provider";
