/** Finds the resources onto which Terraform forces `create_before_destroy`: all that its owner depends on. */
import { Annotations, TerraformResource } from "cdktf";
import { IConstruct } from "constructs";
import { Resources } from "../../terraform";
import { dependenciesOf } from "../../terraform/private/references";

/** The resources and modules that `resource` depends on, but for those within `own` or already created first. */
export function spreadOf(resource: TerraformResource, own: IConstruct[]): string[] {
  return [...dependenciesOf(resource)]
    .filter((element) => !element.node.scopes.some((parent) => own.includes(parent)))
    .flatMap((element) => {
      if (TerraformResource.isTerraformResource(element)) {
        return Resources.createsBeforeDestroy(element) ? [] : [`${element.node.path} (${Resources.address(element)})`];
      }
      return element.toTerraform().module ? [`the resources of the module ${element.node.path}`] : [];
    });
}

/** Warns of each of those. Call it once the construct tree is complete. */
export function warnOfSpread(scope: IConstruct, resource: TerraformResource, own: IConstruct[]): void {
  const names = spreadOf(resource, own);
  if (names.length > 0) {
    Annotations.of(scope).addWarning(
      `Creating the new credential first needs create_before_destroy, which Terraform extends to ${names.join(", ")}. ` +
        "Replacing one of these then creates the new one first, which fails if its name is fixed. " +
        "Move it to another stack, or set lifecycle.createBeforeDestroy on it to accept this.",
    );
  }
}
