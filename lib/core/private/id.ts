/**
 * A construct id from a kind and the literal text of some names. Stored in addresses: never change it.
 *
 * That is why a number token stays in it as cdktf encodes it.
 */
export function idFrom(kind: string, ...names: (string | undefined)[]): string {
  return [kind, ...names.flatMap((name) => (name ? String(name).replace(/\$\{TfToken\[[^\]]+\]\}/g, "TOKEN") : []))]
    .join("_")
    .replace(/\//g, "--");
}
