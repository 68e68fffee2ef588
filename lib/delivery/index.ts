export type { IAwsDelivery } from "./aws-delivery";
export * from "./delivery";
export type { KubernetesSecretOptions } from "./kubernetes-secret";
export * from "./options";
export type { SecretsManagerDeliveryOptions } from "./secrets-manager";
export type { SsmParameterOptions } from "./ssm-parameter";
export * from "./workload";
