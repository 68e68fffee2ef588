/** Keeps two constructs of one stack from managing the same thing. */
import { TerraformResource } from "cdktf";
import { IConstruct } from "constructs";
import { Props } from "../../props";
import { perStack } from "../../terraform/private/per-stack";
import { resolved } from "../../terraform/private/resolve";

const ownersIn = perStack(() => new Map<string, IConstruct>());

/**
 * Records that `resource` manages something through its provider, and refuses it if another resource already does.
 *
 * @param target Names the thing, such as `the Secret shop/db`.
 */
export function claim(scope: IConstruct, prop: string, resource: TerraformResource, target: string): void {
  const name = resolved(scope, target);
  const key = `${resource.provider?.alias ?? ""} ${name}`;
  const other = ownersIn(scope).get(key);
  if (other) {
    throw Props.error(
      scope,
      prop,
      `${other.node.path} already writes ${name}`,
      "remove one of the two, or change its name",
    );
  }
  ownersIn(scope).set(key, resource.node.scope ?? resource);
}
