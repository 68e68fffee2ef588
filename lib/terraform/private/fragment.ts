import { TerraformElement } from "cdktf";
import { Construct } from "constructs";
import { Json } from "./paths";

/** A piece of the stack's JSON, such as a `moved` block. It is emitted as given. */
export class Fragment extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly json: Json,
  ) {
    super(scope, id);
  }

  toTerraform(): Json {
    return this.json;
  }
}
