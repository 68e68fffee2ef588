/** Finds what a stack gives to a user, since a login may need it to connect. */
import { TerraformElement, TerraformResource, TerraformStack } from "cdktf";
import { Synthesis } from "../../../public";

const GRANTING = ["postgresql_database", "postgresql_grant", "postgresql_grant_role"];

const indexed = new WeakMap<TerraformStack, Map<TerraformElement, TerraformResource[]>>();

/** The stack's databases and grants, by each element that they refer to. */
function grantsIn(stack: TerraformStack): Map<TerraformElement, TerraformResource[]> {
  let grants = indexed.get(stack);
  if (!grants) {
    indexed.set(stack, (grants = new Map()));
    for (const resource of stack.node.findAll().filter(TerraformResource.isTerraformResource)) {
      for (const target of GRANTING.includes(resource.terraformResourceType) ? Synthesis.dependencies(resource) : []) {
        grants.set(target, [...(grants.get(target) ?? []), resource]);
      }
    }
  }
  return grants;
}

/** The databases and grants that refer to a user's resources, but for those that themselves wait for `attempt`. */
export function grantsBefore(attempt: TerraformElement, resources: TerraformResource[]): TerraformResource[] {
  const grants = grantsIn(attempt.cdktfStack);
  return resources
    .flatMap((resource) => grants.get(resource) ?? [])
    .filter((grant) => {
      const reached = new Set<TerraformElement>([grant]);
      reached.forEach((element) => Synthesis.dependencies(element).forEach((next) => reached.add(next)));
      return !reached.has(attempt);
    });
}
