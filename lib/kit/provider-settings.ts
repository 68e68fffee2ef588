import { TerraformResource } from "cdktf";
import { Synthesis } from "../terraform";

/** The arguments of the provider block that a resource uses. Ask only when the construct tree is complete. */
export function providerSettings(resource: TerraformResource): Record<string, unknown> {
  const [name] = resource.terraformResourceType.split("_");
  const provider =
    resource.provider ??
    resource.cdktfStack
      .allProviders()
      .find(({ terraformResourceType, alias }) => terraformResourceType === name && !alias);
  const blocks = provider?.toTerraform().provider?.[provider.terraformResourceType];
  return (Synthesis.peek(resource, blocks?.[0]) ?? {}) as Record<string, unknown>;
}
