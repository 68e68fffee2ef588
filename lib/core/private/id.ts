import { withoutStringTokens } from "./hcl";

/**
 * A construct id from a kind and the literal text of some names. Stored in addresses: never change it.
 *
 * That is why a number token stays in it as cdktf encodes it.
 */
export function idFrom(kind: string, ...names: (string | undefined)[]): string {
  return [kind, ...names.flatMap((name) => (name ? withoutStringTokens(String(name), "TOKEN") : []))]
    .join("_")
    .replace(/\//g, "--");
}
