export type { AwsRestartOptions, IAwsDelivery } from "./aws-delivery";
export type { ElastiCacheOptions } from "./elasticache-engine";
export * from "./grantee";
export * from "./managed-master-options";
export * from "./managed-master-secret-ref";
export * from "./rotating-access-key";
export type { SecretsManagerDeliveryOptions } from "./secrets-manager-delivery";
export type { SsmParameterOptions } from "./ssm-parameter-delivery";
export * from "./types";
