/** Lists what users' state depends on, and compares two such lists. */
import { TerraformResource } from "cdktf";
import { IConstruct } from "constructs";
import { CheckedStack } from "./checked-stack";
import { Renames } from "./renames";
import { isRevocation, REVOKE, revokeOf, withoutRevoke } from "./revocations";
import { driversOf, renewingArguments, secretArguments, sha256 } from "./wiring";
import { isWriteOnly } from "../../catalog";
import { Block } from "../../model/configuration";
import { closure } from "../../model/graph";
import { blockAddress, pathOf, stepsOf, stringsIn } from "../../terraform/private/paths";
import { isLiteral, scan } from "../../terraform/private/scan";
import type { StoredResource } from "../credential-assertions";

const REPLACE_TRIGGER = "replace_triggered_by.";

/** The resource that a construct is, or that it exposes as its own. */
export function resourceOf(construct: IConstruct): TerraformResource | undefined {
  return [construct, (construct as { resource?: unknown }).resource].find(TerraformResource.isTerraformResource);
}

function sorted<T>(entries: Iterable<[string, T]>): [string, T][] {
  return [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
}

const digest = (text: string): string => `sha256:${sha256(text)}`;

/** An expression that reads a schedule's clock, where it reads the latch behind that. The latch only delays the value. */
function withoutWaits({ layout }: CheckedStack, text: string): string {
  const schedule =
    text.includes(".base_rfc3339") && layout.schedules.find(({ seen }) => text === `\${${seen}.base_rfc3339}`);
  return schedule ? `\${${schedule.clock}.rfc3339}` : text;
}

/** Whether a block only decides when a rotation happens. */
function isWait({ layout }: CheckedStack, { address }: Block): boolean {
  const schedule = layout.schedules.find((one) => one === layout.constructsOf(address).at(-1));
  return (
    layout.roleOf(address) === "wait" || (!!schedule && !layout.markers.has(address) && address !== schedule.clock)
  );
}

/** @param hidden What to list in place of text that may hold a secret. */
function triggersOf(config: CheckedStack, block: Block, hidden = digest): Record<string, string> {
  const triggers = new Map<string, string>();
  const add = (path: string, value: unknown, isSecret: boolean): void => {
    if (typeof value === "object" && value !== null) {
      Object.entries(value).forEach(([key, item]) => add(`${path}.${key}`, item, isSecret));
    } else if (value !== null && value !== undefined && !triggers.has(path)) {
      const text = withoutWaits(config, withoutRevoke(config, String(value)));
      const mayHoldSecret = isSecret ? isLiteral(text) || !/^\$\{[^"]*\}$/.test(text) : /sensitive\([^)]*"/.test(text);
      triggers.set(path, mayHoldSecret ? hidden(text) : text);
      for (const { steps } of scan(text).traversals.filter((traversal) => traversal.steps[0] === "local")) {
        const { value: part, rest } = config.local(steps);
        add(pathOf(steps.slice(0, steps.length - rest.length)), part, isSecret);
      }
    }
  };

  // A resource with the role `holder` only keeps a copy of a secret, so changing its content renews no credential.
  const secrets = secretArguments(block);
  const isCopy = (path: string): boolean =>
    block.facts.role === "holder" && secrets.includes(path) && !block.facts.replacedBy?.includes(path);
  const paths = renewingArguments(block).filter((path) => !isCopy(path));
  const revoke = revokeOf(config, block);
  add(REVOKE, revoke, false);
  add("for_each", config.layout.generations.has(block.address) ? "each generation" : undefined, false);
  for (const path of [...paths, ...(revoke === undefined ? ["count", "for_each"] : [])]) {
    if (!isWriteOnly(path) && !config.ignores(block, path)) {
      const values = config.valuesAt(block, path);
      add(path, values.length === 1 ? values[0] : values, secrets.includes(path));
    }
  }
  // Within an argument that counts, a part may be ignored. A start marker only puts off the part that it ignores.
  const isStart = config.layout.roleOf(block.address) === "rotation";
  [...(isStart ? [] : triggers.keys())]
    .filter((path) => config.ignores(block, path.replace(/\.\d+(?=\.|$)/g, "")))
    .forEach((path) => triggers.delete(path));
  stringsIn(isStart ? [] : config.lifecycle(block, "replace_triggered_by"))
    .filter((entry) => config.layout.roleOf(blockAddress(stepsOf(entry))) !== "revocation")
    .forEach((entry, i) => triggers.set(REPLACE_TRIGGER + i, blockAddress(stepsOf(entry))));
  return Object.fromEntries(sorted(triggers));
}

export function storedFormat(config: CheckedStack, scope: IConstruct): StoredResource[] {
  const inside = new Set(scope.node.findAll());
  const issuers = new Set<unknown>([...inside].filter((construct) => "deliverTo" in construct).map(resourceOf));
  const own = config.all("resource").filter((block) => inside.has(config.constructOf(block)));
  const credentials = closure(
    own.filter((block) => /credential|generator/.test(`${block.facts.role}`) || issuers.has(config.constructOf(block))),
    (block) => driversOf(config, block).filter(({ kind, facts }) => kind === "resource" && facts.role),
  );
  return sorted([...new Set([...own, ...credentials])].map((block) => [block.address, block])).map(
    ([address, block]) => ({
      address,
      credential: credentials.has(block) && !isRevocation(config, block) && !isWait(config, block),
      triggers: triggersOf(config, block),
    }),
  );
}

/** One line for each way in which the configuration would cost a credential of `before` its secret. */
export function differences(before: StoredResource[], config: CheckedStack): string[] {
  const known = before.flatMap(({ address, triggers }) => [address, ...Object.entries(triggers).flat()]);
  const renames = new Renames(config, known);
  const shown = (value?: string): string => (value === undefined ? "not set" : JSON.stringify(value));

  return before
    .filter(({ credential }) => credential)
    .flatMap(({ address, triggers }) => {
      const block = config.blocks.get(renames.address(address));
      if (!block) {
        return [`${address} is gone, so it would be destroyed; restore its construct id, or add Moved.from`];
      }
      // The value of a local is listed under the local's name.
      const old = Object.fromEntries(Object.entries(triggers).map(([path, text]) => [renames.text(path), text]));
      const digests = new Set(Object.values(old));
      const asBefore = (text: string): string | undefined =>
        renames
          .spellings(text)
          .map(digest)
          .find((candidate) => digests.has(candidate));
      const now = triggersOf(config, block, (text) => asBefore(text) ?? digest(text));
      return [...new Set([...Object.keys(old), ...Object.keys(now)])].flatMap((path) => {
        const was = old[path] && renames.text(old[path]);
        // A replace trigger that is new does not fire, and an ignored argument changes nothing.
        const isKept = path.startsWith(REPLACE_TRIGGER)
          ? was === undefined || Object.values(now).includes(was)
          : was === now[path] ||
            (path === REVOKE && now[path] === undefined) ||
            (config.ignores(block, path) && now[path] === undefined);
        return isKept ? [] : [`${block.address}: ${path} was ${shown(old[path])} and is ${shown(now[path])}`];
      });
    });
}
