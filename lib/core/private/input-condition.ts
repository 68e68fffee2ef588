import { TerraformLocal } from "cdktf";
import { Construct } from "constructs";
import { Body, Condition } from "./amend";
import { RawBlock } from "./elements";
import { hcl, text } from "./hcl";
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

/** A warning that each plan prints while a condition is false. Unlike a failed condition, it stops nothing. */
export function warnAtPlan(scope: Construct, id: string, { condition, message }: Condition): void {
  const check: Body = {};
  const block = new RawBlock(scope, id, { check });
  check[block.friendlyUniqueId] = { assert: [{ condition, error_message: text(message) }] };
}

/** The length of a string in UTF-8 bytes. Terraform's own `length` counts characters. */
export function byteLength(value: string): string {
  return hcl`floor(length(replace(base64encode(${value}), "=", "")) * 3 / 4)`;
}
