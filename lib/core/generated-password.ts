import type { PasswordConfig } from "@cdktf/provider-random/lib/password";
import { Construct } from "constructs";
import { PasswordRules } from "./password-rules";
import { IPasswordStore } from "./password-store";
import { completeRules } from "./private/complete-rules";
import { followStore } from "./private/follow-store";
import { Rotation } from "./rotation";
import { Props, SecretValue } from "../props";
import { EphemeralResource, Hcl, Resources } from "../terraform";
import { flatResource, useProvider } from "../terraform/bindings";
import { Ids } from "../terraform/private/ids";

const RULE_ARGUMENTS = [
  "length",
  "special",
  "override_special",
  "min_lower",
  "min_upper",
  "min_numeric",
  "min_special",
];

/** The options of `GeneratedPassword.of`. */
export interface GeneratedPasswordOptions {
  /** The password is new with each of these rotations. */
  readonly rotation: Rotation;

  /**
   * What the password looks like.
   *
   * @default - 32 letters and digits
   */
  readonly passwordRules?: PasswordRules;

  /**
   * The prop in which your construct takes the rules, for error messages.
   *
   * @default "passwordRules"
   */
  readonly passwordRulesProp?: string;

  /**
   * Keeps the password here and out of state. The result is then ephemeral. Adding or removing it rotates once.
   *
   * @default - state holds the password
   */
  readonly passwordStore?: IPasswordStore;

  /**
   * The name that the store saves beside the password.
   *
   * @default ""
   */
  readonly username?: string;

  /**
   * A live password to keep until the next rotation. Not with a `passwordStore`.
   *
   * @default - the first apply generates one
   */
  readonly currentPassword?: SecretValue;
}

/** Makes up a password for a resource that takes one. */
export class GeneratedPassword {
  /**
   * A password that is new with each rotation, and whenever its rules change.
   *
   * @param scope Gets the children `Password`, or `Candidate` and `Store`. One scope can hold one password.
   */
  public static of(scope: Construct, options: GeneratedPasswordOptions): SecretValue {
    const { rotation, passwordStore: store, currentPassword: current } = options;
    if (current !== undefined) {
      Props.requireSecret(scope, "currentPassword", current);
      if (store || current.ephemeralVersion !== undefined) {
        const problem = "a password that stays out of state cannot be kept";
        throw Props.error(scope, "currentPassword", problem, "remove it, or adopt first and add the store later");
      }
    }
    const rules = completeRules(scope, options.passwordRulesProp ?? "passwordRules", options.passwordRules);
    const { length, minLower, minUpper, minDigits, minSpecial, specialCharacters } = rules;
    const spelled = [length, minLower, minUpper, minDigits, minSpecial, specialCharacters].join(" ");
    rotation.addTrigger("rules", spelled, "password rules changed");
    followStore(scope, rotation, store);
    useProvider(scope, "random");

    const body = argumentsOf(rules);
    if (store) {
      const generator = new EphemeralResource(scope, "Candidate", { type: "random_password", body });
      rotation.generations?.repeat(generator);
      const candidate = generator.getStringAttribute("result");
      return store.bind(new Construct(scope, Ids.store), { rotation, username: options.username ?? "", candidate });
    }

    const password = flatResource<PasswordConfig>(scope, rotation.idFor("Password"), "random_password", {
      length,
      special: body.special as boolean,
      overrideSpecial: Hcl.optionalText(body.override_special as string | undefined),
      minLower,
      minUpper,
      minNumeric: minDigits,
      minSpecial,
      keepers: { rotation: rotation.version },
    });
    if (rotation.generations) {
      rotation.generations.repeat(password);
      // New rules apply to the next generation. The live generations keep their passwords.
      Resources.amend(password, { ignoreChanges: RULE_ARGUMENTS });
    }
    const result = password.getStringAttribute("result");
    return SecretValue.fromToken(current ? rotation.keepUntilNextRotation(current.unsafeUnwrap(), result) : result);
  }

  /**
   * Checks the rules, and returns the arguments of a `random_password` that keeps them, by their Terraform names.
   *
   * @param prop The prop in which your construct takes the rules, for error messages.
   */
  public static argumentsFor(scope: Construct, prop: string, rules?: PasswordRules): Record<string, unknown> {
    return argumentsOf(completeRules(scope, prop, rules));
  }

  private constructor() {}
}

function argumentsOf(rules: Required<PasswordRules>): Record<string, unknown> {
  const { specialCharacters } = rules;
  return {
    length: rules.length,
    special: Hcl.isToken(specialCharacters) ? Hcl.of`(${specialCharacters} != "")` : specialCharacters !== "",
    override_special: specialCharacters || undefined,
    min_lower: rules.minLower,
    min_upper: rules.minUpper,
    min_numeric: rules.minDigits,
    min_special: rules.minSpecial,
  };
}
