/** The construct id of a grant's policy. It is part of the policy's address, so it cannot depend on the order of calls. */
import { TerraformResource, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { Hcl, Moved, Synthesis } from "../../../public";
import { IRole } from "../types";

const idFor = (who: string): string => `Read-${who.replace(/\//g, "--")}`;

/** A role's path as the id holds it: with its stack's only if that is not the policy's. */
function pathFrom(scope: IConstruct, fullPath: string): string {
  return fullPath.replace(`${TerraformStack.of(scope).node.path}/`, "");
}

export function grantId(scope: IConstruct, role: IRole): string {
  return idFor(
    Construct.isConstruct(role)
      ? pathFrom(scope, role.node.path)
      : String(Synthesis.peek(scope, role.name)).replace(/[${}]/g, ""),
  );
}

/** Moves a policy with the role, or with what the role's name refers to, since its id is made from that. */
export function followRole(policy: TerraformResource, role: IRole): TerraformResource {
  const run = (): void => formerIds(policy, role).forEach((id) => Moved.fromId(policy, id));
  Synthesis.whenComplete(policy, { run });
  return policy;
}

function formerIds(policy: TerraformResource, role: IRole): string[] {
  if (Construct.isConstruct(role)) {
    const stack = role.node.scopes.slice(0, -1).filter(TerraformStack.isStack).at(-1);
    return stack ? Moved.history(role).map(({ path }) => idFor(pathFrom(policy, `${stack.node.path}/${path}`))) : [];
  }
  let ids = [policy.node.id];
  for (const element of new Set(Hcl.isToken(role.name) ? Synthesis.dependencies(policy) : [])) {
    const history = Moved.history(element);
    const name = history.length > 1 && new RegExp(`(?<=\\.)${element.friendlyUniqueId}(?!\\w)`, "g");
    ids = name ? history.flatMap(({ logicalId }) => ids.map((id) => id.replace(name, `${logicalId}`))) : ids;
  }
  return ids;
}

/** The id of a policy within a `Grantee`, which names the copy instead of the role. */
export function granteeGrantId(copy: IConstruct): string {
  return idFor(copy.node.path);
}

/** Moves such a policy with the copy. */
export function followCopy(policy: TerraformResource, copy: IConstruct): TerraformResource {
  const stack = TerraformStack.of(copy).node.path;
  const run = (): void => Moved.history(copy).forEach(({ path }) => Moved.fromId(policy, idFor(`${stack}/${path}`)));
  Synthesis.whenComplete(policy, { run });
  return policy;
}
