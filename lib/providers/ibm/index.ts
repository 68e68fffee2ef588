export * from "./ibm-provider";
export * from "./service-credential-props";
export * from "./stable-service-credential";
