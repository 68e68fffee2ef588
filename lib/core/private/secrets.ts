import { IConstruct } from "constructs";
import type { SecretValue } from "../secret-value";
import { inputError, requireExactText } from "./input";

/** Requires a `SecretValue` that is not empty and that Terraform will not alter. Never prints it. */
export function requireSecret(scope: IConstruct, prop: string, secret: SecretValue): void {
  if (typeof secret?.unsafeUnwrap !== "function") {
    throw inputError(scope, prop, "is not a SecretValue", "wrap it with SecretValue.fromToken");
  }
  if (typeof secret._value !== "string" || secret._value === "") {
    throw inputError(scope, prop, "is empty", "give the secret's value");
  }
  requireExactText(scope, prop, secret._value);
}
