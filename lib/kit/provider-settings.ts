import { TerraformResource } from "cdktf";
import { Synthesis } from "../terraform";
import { perStack } from "../terraform/private/per-stack";

/** The framework walks the whole tree for each call, so once for each credential would make synthesis quadratic. */
export const providersIn = perStack((stack) => stack.allProviders());

/** The arguments of the provider block that a resource uses. Ask only when the construct tree is complete. */
export function providerSettings(resource: TerraformResource): Record<string, unknown> {
  const [name] = resource.terraformResourceType.split("_");
  const provider =
    resource.provider ??
    providersIn(resource).find(({ terraformResourceType, alias }) => terraformResourceType === name && !alias);
  const blocks = provider?.toTerraform().provider?.[provider.terraformResourceType];
  return (Synthesis.peek(resource, blocks?.[0]) ?? {}) as Record<string, unknown>;
}
