/**
 * Tells the stored format what the wiring of `revoke` means.
 *
 * With that prop, a rotation's or a schedule's marker has `count = 1`, and another marker replaces it. Compared as text,
 * removing the prop would look like a change. So all of that is listed as one trigger, which may go away.
 */
import { CheckedStack } from "./checked-stack";
import { Block } from "../../model/configuration";

/** The name of that trigger. */
export const REVOKE = "revoke";

export function isRevocation(config: CheckedStack, { address }: Block): boolean {
  return config.layout.roleOf(address) === "revocation";
}

/** The value of `revoke` that replaces a block, if there is one. */
export function revokeOf(config: CheckedStack, block: Block): unknown {
  const marker = config.replaceTriggers(block).find(({ target }) => isRevocation(config, target));
  return marker && config.valuesAt(marker.target, "triggers_replace.revoke")[0];
}

/** An expression as it would be without the prop. */
export function withoutRevoke(config: CheckedStack, text: string): string {
  return text.replace(/(terraform_data\.[\w-]+)\[0\]/g, (indexed, address) =>
    /^(rotation|schedule)$/.test(`${config.layout.roleOf(address)}`) ? address : indexed,
  );
}
