/** The `moved` or `import` block by which a construct takes over a live resource. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import type { Adoption } from "../resource-options";
import { address } from "./amend";
import { RawBlock } from "./elements";
import { text } from "./hcl";
import { inputError, requireMatch, requireText, shown } from "./input";

const INDEX = String.raw`(\[(\d+|"[^"]*")\])?`;
const ADDRESS = new RegExp(String.raw`^(module\.[\w-]+${INDEX}\.)*([\w-]+)\.[\w-]+${INDEX}$`);

/** Not through `importFrom`, which needs a Terraform binary at synth and runs it once for each resource. */
export function adopt(scope: Construct, resource: TerraformResource, adoption: Adoption | undefined): void {
  if (!adoption) {
    return;
  }
  const { address: from, importId } = adoption;
  const to = address(resource);
  if (from !== undefined && importId === undefined) {
    const type = resource.terraformResourceType;
    requireMatch(scope, "adopt.address", from, ADDRESS, `an address from terraform state list, such as ${type}.app`);
    if (ADDRESS.exec(from)?.[4] !== type) {
      throw inputError(
        scope,
        "adopt.address",
        `${shown(from)} is not a ${type}`,
        "give such an address, or an importId",
      );
    }
    new RawBlock(scope, "Adoption", { moved: [{ from, to }] });
  } else if (importId !== undefined && from === undefined) {
    requireText(scope, "adopt.importId", importId, "the id that terraform import takes");
    new RawBlock(scope, "Adoption", { import: [{ to, id: text(importId) }] });
  } else {
    const fix = "give address if the resource is in this stack's state, and importId if it is not";
    throw inputError(scope, "adopt", "needs exactly one of address and importId", fix);
  }
}
