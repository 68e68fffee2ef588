import { IConstruct } from "constructs";
import { inputError } from "../../terraform/private/errors";
import { isStructure } from "../../terraform/private/expression";

/** Whether Terraform, which holds all text in Unicode normal form C, would keep this text as it is. */
export function survivesTerraform(value: string): boolean {
  return value === value.normalize() && !/\p{Cs}/u.test(value);
}

/** Requires text, a number, a boolean or null. */
export function requireScalar(scope: IConstruct, prop: string, value: unknown): void {
  if (isStructure(value) || typeof value === "function" || (typeof value === "number" && !Number.isFinite(value))) {
    throw inputError(scope, prop, "is not a single value", "use text, a finite number or a boolean");
  }
}
