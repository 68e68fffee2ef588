import { hcl, isToken } from "../../core/private/hcl";

const SUFFIX_LENGTH = 8;

/** How much of a name of `maxBytes` is left for its base. */
export function roomForBase(maxBytes: number): number {
  return maxBytes - SUFFIX_LENGTH - 1;
}

/**
 * `<base>_<8 hex digits>`, with the base cut so that the whole fits the limit.
 *
 * Terraform counts characters, not bytes, so a token's value must be ASCII if it is long enough to be cut.
 */
export function generationName(base: string, generation: string, maxBytes: number): string {
  const room = roomForBase(maxBytes);
  const suffix = hcl`substr(sha256(${generation}), 0, ${SUFFIX_LENGTH})`;
  if (isToken(base)) {
    return `${hcl`substr(${base}, 0, ${room})`}_${suffix}`;
  }
  const { read } = new TextEncoder().encodeInto(base, new Uint8Array(room));
  return `${base.slice(0, read)}_${suffix}`;
}
