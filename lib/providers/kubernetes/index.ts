export * from "./workload";
export type { ImagePullSecretOptions } from "./image-pull-delivery";
export type { KubernetesSecretBaseOptions, KubernetesSecretOptions } from "./secret-delivery";
