/** Configures the real providers for the lab. Their addresses come from the environment of each run. */
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { RandomProvider } from "@cdktf/provider-random/lib/provider";
import { TimeProvider } from "@cdktf/provider-time/lib/provider";
import { TerraformResource, TerraformStack } from "cdktf";
import { REGION } from "./moto";

const PROVIDERS: Record<string, (stack: TerraformStack) => unknown> = {
  aws: (stack) =>
    new AwsProvider(stack, "aws", {
      region: REGION,
      skipCredentialsValidation: true,
      skipMetadataApiCheck: "true",
      // moto now and then answers parallel calls with 500.
      maxRetries: 5,
    }),
  kubernetes: (stack) => new KubernetesProvider(stack, "kubernetes"),
  postgresql: (stack) => new PostgresqlProvider(stack, "postgresql", { sslmode: "disable", superuser: false }),
  random: (stack) => new RandomProvider(stack, "random"),
  time: (stack) => new TimeProvider(stack, "time"),
};

/** Adds each real provider that the stack's resources need and that it does not declare. */
export function addMissingProviders(stack: TerraformStack): void {
  const needed = new Set(
    stack.node.findAll().map((node) => (node as TerraformResource).terraformGeneratorMetadata?.providerName),
  );
  stack.allProviders().forEach((provider) => needed.delete(provider.terraformResourceType));
  needed.forEach((name) => name && PROVIDERS[name]?.(stack));
}
