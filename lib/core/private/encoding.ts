import { Hcl } from "../../terraform";

/** Percent-encodes a value for any part of a URI. `urlencode` alone turns a space into `+`, which only a query reads. */
export function percentEncoded(value: string): string {
  return Hcl.of`replace(urlencode(${value}), "+", "%20")`;
}
