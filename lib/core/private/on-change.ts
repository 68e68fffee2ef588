import { TerraformResource } from "cdktf";
import { IConstruct } from "constructs";
import { OnChange } from "../on-change";
import { amend } from "./amend";
import { isToken } from "./hcl";
import { inputError, oneOf } from "./input";
import { warnOfSpread } from "./spread";

/** The `onChange` prop, given in any letter case. */
export function requireOnChange(scope: IConstruct, value: OnChange): OnChange {
  if (isToken(value)) {
    throw inputError(scope, "onChange", "is a token, but Terraform needs it written out", "use a value of OnChange");
  }
  return oneOf(scope, "onChange", value, Object.values(OnChange)) as OnChange;
}

/** Sets `create_before_destroy`, and warns of the resources outside the guard and its resource that inherit it. */
export function createFirst(guard: IConstruct, resource: TerraformResource): void {
  amend(resource, { createBeforeDestroy: true });
  const credential = guard.node.scopes.find((scope) => "deliverTo" in scope);
  warnOfSpread(credential ?? guard, resource, [credential ?? guard, resource]);
}
