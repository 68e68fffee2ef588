/** The credentials that are meant to rotate with an expired clock, and that the plan leaves as they are. */
import { isVersionArgument, triggersOf } from "../../catalog";
import type { Credential } from "../../model/plan/credentials";
import { Instance } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { Source } from "../../model/plan/references";
import { append } from "../../terraform/private/paths";

const PERIOD = /^rotation_(years|months|days|hours|minutes)$/;

/**
 * What is meant to renew a resource. A plan does not show `replace_triggered_by`, but state lists its entries as
 * dependencies. So it is taken to be the cause of one that nothing else explains.
 */
function driversOf(graph: PlanGraph, instance: Instance): (Pick<Source, "block"> & Partial<Source>)[] {
  const { block, facts, action, dependsOn } = instance;
  const triggers = graph
    .argumentsOf(block)
    .filter(({ name }) => triggersOf(facts).includes(name) || isVersionArgument(name))
    .flatMap(({ sources }) => sources.filter(({ path }) => !PERIOD.test(path)));
  const explained = [...graph.sourcesOf(block), ...graph.waitsOf(block)];
  const isUnexplained = (other: string): boolean =>
    !explained.some((known) => `${other}.`.startsWith(`${known}.`)) && graph.isDirect(instance, other);
  return [...triggers, ...(action === "no-op" ? dependsOn.filter(isUnexplained) : []).map((by) => ({ block: by }))];
}

/** By clock, the addresses of those credentials. */
export function stragglersOf(
  graph: PlanGraph,
  credentials: Credential[],
  expired: Set<Instance>,
): Map<Instance, string[]> {
  const blocks = new Set([...expired].map(({ block }) => block));
  const found = new Map<Instance, string[]>();
  for (const { instance, action, owner } of credentials) {
    // What -target leaves out may still follow in the next plan, and a construct's rotation is wired through markers.
    if (action || instance.isLeftOut || owner?.start || !instance.dependsOn.some((block) => blocks.has(block))) {
      continue;
    }
    const reached = new Set([instance]);
    for (const driven of reached) {
      for (const source of driven === instance || driven.facts.role === "marker" ? driversOf(graph, driven) : []) {
        const { instances } = graph.match(driven, source);
        // Where the plan does not show which of several clocks is meant, all must have expired.
        const isMeant = instances.every((other) => other.facts.role === "marker" || expired.has(other));
        (isMeant ? instances : []).forEach((other) => reached.add(other));
      }
    }
    reached.forEach((clock) => expired.has(clock) && append(found, clock, instance.address));
  }
  return found;
}
