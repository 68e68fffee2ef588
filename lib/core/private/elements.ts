/** Small classes for the blocks that have no binding. Their arguments are emitted as given: pass text through `text`. */
import { ref, TerraformDataSource, TerraformElement, TerraformProvider, TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import type { ResourceOptions } from "../resource-options";
import { Body, refuseHcl } from "./amend";
import { requireSameStack } from "./input";

/** The `provider` and `dependsOn` of a construct's props, checked, as a resource's config takes them. */
export function metaArguments(scope: Construct, options: ResourceOptions): ResourceOptions {
  requireSameStack(scope, "provider", options.provider);
  requireSameStack(scope, "dependsOn", ...(options.dependsOn ?? []));
  return { provider: options.provider, dependsOn: options.dependsOn };
}

function config(type: string, options: ResourceOptions) {
  // With the provider's name, cdktf reports a stack that lacks the provider.
  return { ...options, terraformResourceType: type, terraformGeneratorMetadata: { providerName: type.split("_")[0] } };
}

export class RawResource extends TerraformResource {
  constructor(
    scope: Construct,
    id: string,
    type: string,
    private readonly body: Body,
    options: ResourceOptions = {},
  ) {
    super(scope, id, config(type, options));
  }

  toHclTerraform(): never {
    refuseHcl(this);
  }

  protected synthesizeAttributes(): Body {
    return this.body;
  }
}

export class RawDataSource extends TerraformDataSource {
  constructor(
    scope: Construct,
    id: string,
    type: string,
    private readonly body: Body,
    options: ResourceOptions = {},
  ) {
    super(scope, id, config(type, options));
  }

  protected synthesizeAttributes(): Body {
    return { ...this.body };
  }
}

/** A fragment of the stack's JSON, such as a `moved` block. */
export class RawBlock extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly fragment: Body,
  ) {
    super(scope, id);
  }

  toTerraform(): Body {
    return this.fragment;
  }
}

export class EphemeralResource extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly type: string,
    private readonly body: Body,
    private readonly provider?: TerraformProvider,
  ) {
    super(scope, id, `ephemeral.${type}`);
  }

  attribute(name: string): string {
    return Token.asString(ref(`ephemeral.${this.type}.${this.friendlyUniqueId}.${name}`, this.cdktfStack));
  }

  toTerraform(): Body {
    return {
      terraform: { required_version: ">= 1.11" },
      ephemeral: { [this.type]: { [this.friendlyUniqueId]: { ...this.body, provider: this.provider?.fqn } } },
    };
  }
}
