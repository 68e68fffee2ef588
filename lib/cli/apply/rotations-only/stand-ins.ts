/**
 * Values for the instances that the configuration reads and that state lacks.
 *
 * That is so after a rotation that failed halfway, and when `revoke` is set or removed, which moves a marker. An
 * expression that reads such an instance could otherwise not be evaluated.
 */
import { Owners } from "./owners";
import { childOf, contains, keysOf } from "./values";
import { Configuration } from "../../../model/configuration";
import { issuedAt } from "../../../model/plan/generations";
import { Instance, REVOKE_WAS_SET } from "../../../model/plan/instances";
import { PlanGraph } from "../../../model/plan/plan-graph";
import { quote } from "../../../terraform/private/literal";
import { append, isObject, stepsOf } from "../../../terraform/private/paths";

/** Stands for any text. */
export const PLACEHOLDER = "CredentialLifecyclePlaceholder";

const keyOf = ({ address, block }: Instance): string => address.slice(block.length).slice(1, -1);

/** An expression for a marker's value, which is never a secret. What is unknown becomes the placeholder. */
function literal(value: unknown, unknown?: unknown): string {
  if (isObject(value) || (isObject(unknown) && contains(unknown, true))) {
    const entries = keysOf(value, unknown).map(
      (key) => `"${quote(key)}" = ${literal(childOf(value, key), childOf(unknown, key))}`,
    );
    return `{${entries.join(", ")}}`;
  }
  return typeof value === "string" && unknown !== true ? `"${quote(value)}"` : `"${PLACEHOLDER}"`;
}

/** By block, an expression to read in its place. */
export function standInsOf(graph: PlanGraph, stack: Configuration, owners: Owners): Map<string, string> {
  const isMoved = (one: Instance): boolean =>
    graph.layout.markers.has(one.block) && (one.reason === REVOKE_WAS_SET || one.movedFrom !== undefined);
  const isMissing = (one: Instance): boolean =>
    one.action === "create" && !one.drifted && !/\d\]$/.test(one.address) && owners.isOurs(one.block);
  const byBlock = new Map<string, Instance[]>();
  graph.instances.filter((one) => isMoved(one) || isMissing(one)).forEach((one) => append(byBlock, one.block, one));

  const valueOf = (one: Instance): string => {
    const { block, facts, before, after, unknown } = one;
    if (facts.role === "marker") {
      return isMoved(one) ? literal({ id: before.id, input: before.input }) : literal({ input: after.input }, unknown);
    }
    // Consumers still hold the newest generation that state has.
    const [held] = graph
      .instancesOf(block)
      .filter(({ action }) => action !== "create")
      .sort((a, b) => (issuedAt(a) < issuedAt(b) ? 1 : -1));
    return held?.address ?? literal(Object.fromEntries(keysOf(after, unknown).map((name) => [name, null])));
  };
  // The console takes a block with no instance for unknown.
  const empty = graph.blocks
    .filter((block) => graph.instancesOf(block).every(({ action, drifted }) => action === "create" && !drifted))
    .flatMap((block): [string, string][] => {
      const { count, for_each } = stack.body(block) ?? {};
      return count !== undefined ? [[block, "[]"]] : for_each !== undefined ? [[block, "{}"]] : [];
    });
  const standIns = new Map(empty);
  for (const [block, all] of byBlock) {
    const last = `${stepsOf(all[0].address).at(-1)}`;
    const items = (): string => all.map((one) => `${keyOf(one)} = ${valueOf(one)}`).join(", ");
    const keyed = (): string => `merge(${standIns.get(block) ?? block}, {${items()}})`;
    standIns.set(
      block,
      last.startsWith('["') ? keyed() : last.startsWith("[") ? `[${valueOf(all[0])}]` : valueOf(all[0]),
    );
  }
  return standIns;
}
