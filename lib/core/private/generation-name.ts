import { Hcl } from "../../terraform";

const SUFFIX_LENGTH = 8;

/** See `Rotation.generationName`. */
export function generationName(base: string, version: string, maxBytes: number): string {
  const room = maxBytes - SUFFIX_LENGTH - 1;
  const suffix = Hcl.of`substr(sha256(${version}), 0, ${SUFFIX_LENGTH})`;
  if (Hcl.isToken(base)) {
    return `${Hcl.of`substr(${base}, 0, ${room})`}_${suffix}`;
  }
  const { read } = new TextEncoder().encodeInto(base, new Uint8Array(room));
  return `${base.slice(0, read)}_${suffix}`;
}
