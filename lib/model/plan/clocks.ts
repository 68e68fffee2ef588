/** Whether a `time_rotating` in a plan has expired. */
import { Instance } from "./instances";
import { PlanGraph } from "./plan-graph";
import { timeOf } from "../../catalog";
import { stringsIn } from "../../terraform/private/paths";

/** Whether a resource still holds a time that it read from a clock. */
export function hasOldReader(graph: PlanGraph, clock: string, among: (reader: string) => Instance[]): boolean {
  return graph.readersOf(clock).some((reader) =>
    graph
      .argumentsOf(reader)
      .filter(({ sources }) => sources.some(({ block }) => block === clock))
      .some(({ name }) => among(reader).some(({ before }) => stringsIn(before[name]).some((text) => timeOf(text) > 0))),
  );
}

/**
 * An expired clock drops out of state and is planned as a create. The refresh shows that, unless an earlier
 * `-refresh-only` saved it; then a reader that still holds the old time does.
 */
export function hasExpired(graph: PlanGraph, clock: Instance): boolean {
  const beside = (block: string): Instance[] => graph.match(clock, { block }).instances;
  return clock.action === "create" && (clock.drifted !== undefined || hasOldReader(graph, clock.block, beside));
}
