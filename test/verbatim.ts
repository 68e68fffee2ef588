import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { ResourceOptions } from "../lib";

/** A resource whose body is emitted exactly as written, as a generated binding would emit it. It escapes nothing. */
export class VerbatimResource extends TerraformResource {
  constructor(
    scope: Construct,
    id: string,
    type: string,
    private readonly body: Record<string, unknown>,
    options: ResourceOptions = {},
  ) {
    const terraformGeneratorMetadata = { providerName: type.split("_")[0] };
    super(scope, id, { ...options, terraformResourceType: type, terraformGeneratorMetadata });
  }

  protected synthesizeAttributes() {
    return this.body;
  }
}
