import { IResolvable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Props } from "../props";
import { Hcl, Resources } from "../terraform";
import { isInModule } from "./private/signals";
import { describeAdoption } from "../terraform/private/description";
import { Fragment } from "../terraform/private/fragment";

/** Where to find a live resource that a construct takes over. Give one of `address`, `importId` and `byCaller`. */
export interface Adoption {
  /**
   * The resource's address in this stack's state, such as `postgresql_role.app`. Remove its old definition.
   *
   * @default - the resource is not in this state; give `importId`
   */
  readonly address?: string;

  /**
   * The id that `terraform import` takes for the resource. A token needs Terraform 1.6.
   *
   * @default - the resource is in this state; give `address`
   */
  readonly importId?: string;

  /**
   * In a `CredentialModule`: whether its caller brings a live resource to this address, with a `moved` or an `import`
   * block. If a variable decides that, the construct keeps the live secret only where the variable is true.
   *
   * @default - give `address` or `importId`
   */
  readonly byCaller?: boolean | IResolvable;
}

const INDEX = String.raw`(\[(\d+|"[^"]*")\])?`;
const ADDRESS = new RegExp(String.raw`^(module\.[\w-]+${INDEX}\.)*([\w-]+)\.[\w-]+${INDEX}$`);

/** Takes over what already exists. Constructs call this for their `adopt` prop. */
export class Adopt {
  /** Emits the `moved` or `import` block by which `resource` takes over a live one. Without an adoption, does nothing. */
  public static resource(scope: Construct, resource: TerraformResource, adoption?: Adoption): void {
    if (!adoption) {
      return;
    }
    const { address: from, importId } = adoption;
    const to = Resources.address(resource);
    if (!Hcl.isToken(adoption.byCaller)) {
      describeAdoption(resource);
    }
    if (adoption.byCaller && from === undefined && importId === undefined) {
      if (!isInModule(scope)) {
        throw Props.error(scope, "adopt.byCaller", "only a CredentialModule has a caller", "give address or importId");
      }
      return;
    }
    // Not through `importFrom`, which needs a Terraform binary at synth and runs it once for each resource.
    if (from !== undefined && importId === undefined) {
      const type = resource.terraformResourceType;
      Props.requireMatch(
        scope,
        "adopt.address",
        from,
        ADDRESS,
        `an address from terraform state list, such as ${type}.app`,
      );
      if (ADDRESS.exec(from)?.[4] !== type) {
        throw Props.error(
          scope,
          "adopt.address",
          `${Props.shown(from)} is not a ${type}`,
          "give such an address, or an importId",
        );
      }
      new Fragment(scope, "Adoption", { moved: [{ from, to }] });
    } else if (importId !== undefined && from === undefined) {
      Props.requireText(scope, "adopt.importId", importId, "the id that terraform import takes");
      new Fragment(scope, "Adoption", { import: [{ to, id: Hcl.text(importId) }] });
    } else {
      const fix = "give address if the resource is in this stack's state, and importId if it is not";
      throw Props.error(scope, "adopt", "needs exactly one of address and importId", fix);
    }
  }

  private constructor() {}
}
