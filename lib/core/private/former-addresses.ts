import { TerraformResource } from "cdktf";
import { logicalIdAt } from "../../terraform/private/framework";

/** The address that a resource would have with another construct id in the same scope. */
export function addressBeside(resource: TerraformResource, id: string): string {
  const stack = resource.cdktfStack;
  const ids = resource.node.scopes.slice(stack.node.scopes.length, -1).map(({ node }) => node.id);
  return `${resource.terraformResourceType}.${logicalIdAt(stack, [...ids, id].join("/"))}`;
}
