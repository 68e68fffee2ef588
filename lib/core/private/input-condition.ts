import { TerraformLocal } from "cdktf";
import { Construct } from "constructs";
import { Condition } from "./amend";
import { inputError } from "./input";

/**
 * A check of a prop that only Terraform can make, failing in the voice of `inputError`.
 *
 * It goes through a local: the error of a failed condition prints the variables that the condition names, and
 * Terraform rejects one that names none, as with a token that only calls functions.
 */
export function inputCondition(scope: Construct, prop: string, valid: string, problem: string, fix: string): Condition {
  return {
    condition: new TerraformLocal(scope, `Valid-${prop}`, valid).asString,
    message: inputError(scope, prop, problem, fix).message,
  };
}
