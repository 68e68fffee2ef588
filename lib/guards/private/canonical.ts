/** One spelling for all the values that mean the same. Digests of these forms are in users' state: never change them. */
import { Hcl } from "../../terraform";

/** A map as strings, without its nulls and the entries that repeat a default. Null counts as empty. */
export function canonicalMap(value: unknown, defaults: unknown): string {
  const isDefault = Hcl.of`(tostring(v) == tostring(try(${defaults}[k], null)))`;
  return Hcl.of`{for k, v in merge({}, ${value}) : k => tostring(v) if v != null && !${isDefault}}`;
}

/** A single value as a string; the default if it is null or empty. */
export function canonicalScalar(value: unknown, defaultValue: unknown): string {
  return Hcl.of`concat(compact([tostring(${value}), tostring(${defaultValue})]), [""])[0]`;
}
