export * from "./workload";
export type { KubernetesSecretOptions } from "./secret-delivery";
