import { IConstruct } from "constructs";
import { Props } from "../../props";
import { Hcl } from "../../terraform";
import { PasswordRules } from "../password-rules";

/** The rules with every default written out. They are a rotation trigger, so these defaults must never change. */
export function completeRules(scope: IConstruct, prop: string, rules: PasswordRules = {}): Required<PasswordRules> {
  const {
    length = 32,
    specialCharacters: special = "",
    minLower = 1,
    minUpper = 1,
    minDigits = 1,
    minSpecial = 0,
  } = rules;
  const minimums = { minLower, minUpper, minDigits, minSpecial };
  Props.requireInteger(scope, `${prop}.length`, length, 8, 512);
  Object.entries(minimums).forEach(([name, min]) => Props.requireInteger(scope, `${prop}.${name}`, min, 0, 512));

  const required = Object.values(minimums).reduce((sum, min) => sum + (Hcl.isToken(min) ? 0 : min), 0);
  if (!Hcl.isToken(length) && required > length) {
    const problem = `${length} is less than the ${required} characters that the minimums require`;
    throw Props.error(scope, `${prop}.length`, problem, "raise it, or lower a minimum");
  }
  if (special !== "") {
    Props.requireMatch(scope, `${prop}.specialCharacters`, special, /^[ -~]+$/, "printable ASCII characters");
  } else if (minSpecial > 0) {
    throw Props.error(scope, `${prop}.minSpecial`, "no special character is allowed", "list some in specialCharacters");
  }
  return {
    length,
    specialCharacters: Hcl.isToken(special) ? special : [...new Set(special)].sort().join(""),
    ...minimums,
  };
}
