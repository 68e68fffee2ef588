/** Reads text that an earlier version of a stack wrote, in which its blocks had other addresses. */
import { CheckedStack } from "./checked-stack";
import { renamedIn } from "../../core/private/moved-blocks";
import { append, isObject, valuesAt } from "../../terraform/private/paths";

const ADDRESS = /(?<![\w.-])((?:data\.|ephemeral\.)?[\w-]+\.[\w-]+)/g;

/** How many spellings of one text are tried against a digest. */
const MAX_SPELLINGS = 4096;

export class Renames {
  private readonly next = new Map<string, string>();
  private readonly former = new Map<string, string[]>();
  private readonly seen: Set<string>;

  /** @param earlier All the text that is known of the earlier version. */
  constructor(config: CheckedStack, earlier: string[]) {
    this.seen = new Set(earlier.flatMap((text) => text.match(ADDRESS) ?? []));
    // Data sources, ephemeral resources and locals get no `moved` block, so their renames are added here. A renamed
    // variable is left out, since users set a variable by its name.
    for (const { address, former } of renamedIn(config.stack)) {
      if (/^(data|ephemeral|local)\./.test(address)) {
        former.forEach((old) => this.next.set(old, address));
      }
    }
    for (const { from, to } of valuesAt(config.json, "moved").filter(isObject)) {
      // Skips the moves that revoke and keepPrevious emit. The block stays, and its triggers show the change.
      if (to !== `${from}[1]` && to !== `${from}["first"]`) {
        this.next.set(`${from}`, `${to}`);
      }
    }
    this.next.forEach((_, old) => append(this.former, this.address(old), old));
  }

  /** Where an address of the earlier version is now. */
  address(old: string): string {
    const reached = new Set([old]);
    reached.forEach((from) => reached.add(this.next.get(from) ?? from));
    return [...reached].at(-1) ?? old;
  }

  /** Earlier text, with today's addresses. */
  text(old: string): string {
    return old.replace(ADDRESS, (address) => this.address(address));
  }

  /** The ways in which the earlier version may have written today's text. For when only its digest is known. */
  spellings(text: string): string[] {
    const parts = text.split(ADDRESS);
    let choices: Record<string, string>[] = [{}];
    for (const address of new Set(parts.filter((_, i) => i % 2))) {
      const all = [...(this.former.get(address) ?? []), address];
      const seen = all.filter((name) => this.seen.has(name));
      choices = (seen.length > 0 ? seen : all)
        .flatMap((name) => choices.map((choice) => ({ ...choice, [address]: name })))
        .slice(0, MAX_SPELLINGS);
    }
    return choices.map((choice) => parts.map((part, i) => (i % 2 ? choice[part] : part)).join(""));
  }
}
