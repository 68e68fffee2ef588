import { IConstruct } from "constructs";
import { isToken } from "../core/private/hcl";
import { inputError, requireInteger, requireMatch } from "../core/private/input";

/** What a generated password looks like. Changing a rule issues a new one; writing out a default does not. */
export interface PasswordRules {
  /**
   * The number of characters, from 8 to 512.
   *
   * @default 32
   */
  readonly length?: number;

  /**
   * The ASCII punctuation that may appear besides letters and digits. A backslash is refused.
   *
   * @default - none, so that the password is safe in URLs and shells
   */
  readonly specialCharacters?: string;

  /**
   * The least number of lower-case letters.
   *
   * @default 1
   */
  readonly minLower?: number;

  /**
   * The least number of upper-case letters.
   *
   * @default 1
   */
  readonly minUpper?: number;

  /**
   * The least number of digits.
   *
   * @default 1
   */
  readonly minDigits?: number;

  /**
   * The least number of `specialCharacters`.
   *
   * @default 0
   */
  readonly minSpecial?: number;
}

/** The rules with every default written out. They are a rotation trigger, so these defaults must never change. */
export function completeRules(scope: IConstruct, rules: PasswordRules = {}): Required<PasswordRules> {
  const {
    length = 32,
    specialCharacters: special = "",
    minLower = 1,
    minUpper = 1,
    minDigits = 1,
    minSpecial = 0,
  } = rules;
  const minimums = { minLower, minUpper, minDigits, minSpecial };
  requireInteger(scope, "engine.passwordRules.length", length, 8, 512);
  Object.entries(minimums).forEach(([name, min]) => requireInteger(scope, `engine.passwordRules.${name}`, min, 0, 512));

  const required = Object.values(minimums).reduce((sum, min) => sum + (isToken(min) ? 0 : min), 0);
  if (!isToken(length) && required > length) {
    const problem = `${length} is less than the ${required} characters that the minimums require`;
    throw inputError(scope, "engine.passwordRules.length", problem, "raise it, or lower a minimum");
  }
  if (special !== "") {
    requireMatch(scope, "engine.passwordRules.specialCharacters", special, /^[ -~]+$/, "printable ASCII characters");
  } else if (minSpecial > 0) {
    throw inputError(
      scope,
      "engine.passwordRules.minSpecial",
      "no special character is allowed",
      "list some in specialCharacters",
    );
  }
  return { length, specialCharacters: isToken(special) ? special : [...new Set(special)].sort().join(""), ...minimums };
}
