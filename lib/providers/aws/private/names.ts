/** The names that IAM and Parameter Store accept. */
import { Construct } from "constructs";
import { Props } from "../../../public";
import { IRole } from "../types";

/** Requires a role that has a name. */
export function requireRole(scope: Construct, role: IRole): void {
  Props.requireText(scope, "role.name", role?.name, "an IamRole, or { name } with the role's name");
  if (role.name.startsWith("arn:")) {
    throw Props.error(scope, "role.name", "is an ARN", "give the role's name");
  }
}

/** Requires a name that Parameter Store accepts. */
export function requireParameterName(scope: Construct, prop: string, name: string): void {
  const allowed = "letters, digits and _.-, or a path of such parts that starts with /, and no aws or ssm prefix";
  Props.requireMatch(scope, prop, name, /^(?!\/?(aws|ssm))(?=.{1,1011}$)([\w.-]+|(\/[\w.-]+){1,15})$/i, allowed);
}
