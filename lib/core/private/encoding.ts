import { hcl } from "./hcl";

/** Percent-encodes a value for any part of a URI. `urlencode` alone turns a space into `+`, which only a query reads. */
export function percentEncoded(value: string): string {
  return hcl`replace(urlencode(${value}), "+", "%20")`;
}
