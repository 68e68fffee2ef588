import { TerraformResource } from "cdktf";
import { IConstruct } from "constructs";
import { warnOfSpread } from "./spread";
import { Props } from "../../props";
import { Hcl, Resources, Synthesis } from "../../terraform";
import { OnChange } from "../on-change";

/** The `onChange` prop, given in any letter case. */
export function requireOnChange(scope: IConstruct, value: OnChange): OnChange {
  if (Hcl.isToken(value)) {
    throw Props.error(scope, "onChange", "is a token, but Terraform needs it written out", "use a value of OnChange");
  }
  return Props.oneOf(scope, "onChange", value, Object.values(OnChange)) as OnChange;
}

/** Sets `create_before_destroy`, and warns of the resources outside the guard and its resource that inherit it. */
export function createFirst(guard: IConstruct, resource: TerraformResource): void {
  Resources.amend(resource, { createBeforeDestroy: true });
  const credential = guard.node.scopes.find((scope) => "deliverTo" in scope);
  const scope = credential ?? guard;
  Synthesis.whenComplete(scope, { run: () => warnOfSpread(scope, resource, [scope, resource]) });
}

/** The risk of a remedy that replaces a guarded resource. */
export const DESTROYS = "destroys the resource, with whatever it holds";
