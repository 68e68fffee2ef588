import { withoutTokens } from "./hcl";

/** A construct id from a kind and the literal text of some names. Stored in addresses: never change it. */
export function idFrom(kind: string, ...names: (string | undefined)[]): string {
  return [kind, ...names.flatMap((name) => (name ? withoutTokens(String(name), "TOKEN") : []))]
    .join("_")
    .replace(/\//g, "--");
}
