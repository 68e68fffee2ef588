/** The names that IAM and Parameter Store accept, and those that an ExternalSecret must have in Kubernetes. */
import { Construct, IConstruct } from "constructs";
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

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME = new RegExp(`^(?=.{1,253}$)${LABEL}(\\.${LABEL})*$`);
const NAMESPACE = new RegExp(`^(?=.{1,63}$)${LABEL}$`);

export function requireObjectName(scope: IConstruct, prop: string, name: string): void {
  Props.requireMatch(
    scope,
    prop,
    name,
    NAME,
    "up to 253 lower-case letters, digits, - and ., with a letter or digit at each end",
  );
}

export function requireNamespace(scope: IConstruct, prop: string, name: string): void {
  Props.requireMatch(
    scope,
    prop,
    name,
    NAMESPACE,
    "up to 63 lower-case letters, digits and -, with a letter or digit at each end",
  );
}

export function requireSecretKey(scope: IConstruct, prop: string, key: string): void {
  Props.requireMatch(scope, prop, key, /^(?!\.$|\.\.)[\w.-]{1,253}$/, "a key of up to 253 letters, digits, -, _ and .");
}
