/** One spelling for all the values that mean the same. Digests of these forms are in users' state: never change them. */
import { IConstruct } from "constructs";
import { isStructure } from "./attribute-path";
import { hcl, isToken } from "./hcl";
import { inputError } from "./input";

/** A map as strings, without its nulls and the entries that repeat a default. Null counts as empty. */
export function canonicalMap(value: unknown, defaults: unknown): string {
  const isDefault = hcl`(tostring(v) == tostring(try(${defaults}[k], null)))`;
  return hcl`{for k, v in merge({}, ${value}) : k => tostring(v) if v != null && !${isDefault}}`;
}

/** A single value as a string; the default if it is null or empty. */
export function canonicalScalar(value: unknown, defaultValue: unknown): string {
  return hcl`concat(compact([tostring(${value}), tostring(${defaultValue})]), [""])[0]`;
}

/** A digest that is always sensitive: a mere change of sensitivity is an update, which fires `replace_triggered_by`. */
export function fingerprint(value: unknown): string {
  return hcl`sensitive(sha256(jsonencode(${value})))`;
}

/** Requires text, a number, a boolean or null. */
export function requireScalar(scope: IConstruct, prop: string, value: unknown): void {
  if (isStructure(value) || typeof value === "function" || (typeof value === "number" && !Number.isFinite(value))) {
    throw inputError(scope, prop, "is not a single value", "use text, a finite number or a boolean");
  }
}

/** Requires a map of single values, if one is given. */
export function requireFlatMap(scope: IConstruct, prop: string, value: unknown): void {
  if (isStructure(value) && !Array.isArray(value)) {
    Object.entries(value).forEach(([key, item]) => requireScalar(scope, `${prop}.${key}`, item));
  } else if (value !== undefined && value !== null && !isToken(value)) {
    throw inputError(scope, prop, "is not a map", "use an object whose values are text, numbers or booleans");
  }
}
