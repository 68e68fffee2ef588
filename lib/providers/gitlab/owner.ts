import { Construct } from "constructs";
import { Props } from "../../public";

/** What a token or a variable belongs to. Give `project` or `group`. */
export interface GitLabOwnerOptions {
  /**
   * A project's id, or its path such as `acme/shop`. Prefer the id, which stays when the project is renamed.
   *
   * @default - it belongs to `group`
   */
  readonly project?: string;

  /**
   * A group's id, or its path such as `acme/platform`.
   *
   * @default - it belongs to `project`
   */
  readonly group?: string;
}

export interface Owner {
  /** The provider's word for it, in the names of its types and arguments. */
  readonly kind: "project" | "group";
  readonly id: string;
}

export function ownerOf(scope: Construct, { project, group }: GitLabOwnerOptions): Owner {
  if ((project === undefined) === (group === undefined)) {
    throw Props.error(scope, "project", "needs exactly one of project and group", "give the one that it belongs to");
  }
  const [kind, id] = project === undefined ? (["group", `${group}`] as const) : (["project", `${project}`] as const);
  const allowed = `the ${kind}'s id, or its path without the host, such as acme/shop`;
  Props.requireMatch(scope, kind, id, /^\w[\w.-]*(\/\w[\w.-]*)*$/, allowed);
  return { kind, id };
}
