/** When each `time_rotating` is due. */
import { ScheduleReport } from "./report";
import { stragglersOf } from "./stragglers";
import { alwaysRenews, expiryOf, factsOf, timeOf } from "../../catalog";
import { blockOf, typeOf } from "../../model/graph";
import { hasExpired, hasOldReader } from "../../model/plan/clocks";
import type { Credential } from "../../model/plan/credentials";
import { Plan } from "../../model/plan/format";
import { Instance, remains } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { getsSameSecret } from "../../model/plan/same-secret";
import { writeOnlyArguments } from "../../model/plan/stores";
import { valuesAt } from "../../terraform/private/paths";
import { timeText } from "../text";

/** The period that `RotationSchedule` gives a clock that must never expire. */
const NEVER_YEARS = 1000;

const shown = (time: number): string | undefined => timeText(time) ?? undefined;

/** A `-refresh-only` plan lists no resource. An expired clock shows only as one that the refresh found gone. */
function droppedClocks({ resource_changes = [], resource_drift = [] }: Plan, graph: PlanGraph): ScheduleReport[] {
  if (resource_changes.some(({ mode }) => mode === "managed")) {
    return [];
  }
  const clocks = new Set(graph.blocks.filter((block) => factsOf(typeOf(block)).role === "clock"));
  const gone = resource_drift.filter(({ address, change }) => !change.after && clocks.has(blockOf(address)));
  const known = new Set(gone.map(({ address }) => blockOf(address)));
  const earlier = [...clocks]
    .filter((block) => !known.has(block) && graph.instancesOf(block).length === 0)
    .filter((block) => hasOldReader(graph, block, (reader) => graph.instancesOf(reader)));
  return [
    ...gone.map(({ address, change }) => ({ address, dueSince: shown(timeOf(change.before?.rotation_rfc3339)) })),
    ...earlier.map((address) => ({ address })),
  ].map((clock) => ({ ...clock, status: "overdue" }));
}

/** The blocks of the clocks whose expiry changes something that is no credential, or is passed on to another stack. */
function servingClocks(graph: PlanGraph): Set<string> {
  const serving = new Set<string>();
  const resends = (item: Instance): boolean => writeOnlyArguments(item).length > 0 && getsSameSecret(graph, item);
  for (const { facts, block, dependsOn } of graph.instances.filter(
    (item) => item.action !== "no-op" && !resends(item),
  )) {
    if (block.startsWith("output.")) {
      const read = graph.sourcesOf(block).flatMap((source) => graph.instancesOf(source).slice(0, 1));
      // An output may only report the clock's dates. One that hands on a marker is a version.
      read.forEach((marker) => marker.facts.role === "marker" && marker.dependsOn.forEach((by) => serving.add(by)));
    } else if (!facts.role || facts.role === "holder" || graph.layout.roleOf(block) === "schedule") {
      dependsOn.forEach((other) => serving.add(other));
    }
  }
  return serving;
}

/** Whether the configuration fixes the dates, so that a new clock is expired from the start. */
function isFixed(graph: PlanGraph, clock: Instance): boolean {
  const isWrittenOut = graph.argumentsOf(clock.block).some(({ name, isConstant }) => name === "rfc3339" && isConstant);
  const hasNoPeriod = Number.isNaN(expiryOf({ ...clock.after, rotation_rfc3339: undefined }, 0));
  return clock.action === "create" || clock.action === "replace" || isWrittenOut || hasNoPeriod;
}

/** @param waiting The clocks that may not fire yet. */
export function schedulesOf(
  plan: Plan,
  graph: PlanGraph,
  credentials: Credential[],
  waiting: Set<Instance>,
  now: number,
): ScheduleReport[] {
  const clocks = graph.instances.filter((instance) => instance.facts.role === "clock" && remains(instance));
  const expired = new Set(clocks.filter((clock) => hasExpired(graph, clock)));
  const firing = new Set(credentials.flatMap(({ reasons }) => reasons.map(({ address }) => address)));
  const serving = [...expired].some(({ address }) => !firing.has(address)) ? servingClocks(graph) : new Set();
  const stragglers = stragglersOf(graph, credentials, expired);
  const listed = clocks.map((clock): ScheduleReport => {
    const { address, action, after } = clock;
    const start = timeOf(after.rfc3339) || (action === "update" ? timeOf(clock.before.rfc3339) : now);
    const next = timeOf(after.rotation_rfc3339) || expiryOf(after, start);
    const isNever = Number(after.rotation_years) >= NEVER_YEARS;
    const nextDue = isNever ? undefined : shown(next);
    if (waiting.has(clock)) {
      return { address, status: "waiting" };
    }
    if (next <= now) {
      const isEdited = action !== "no-op" || clock.isImported;
      return {
        address,
        status: !isEdited ? "overdue" : isFixed(graph, clock) ? "always" : "pending",
        dueSince: nextDue,
      };
    }
    if (expired.has(clock)) {
      const stays = stragglers.get(clock);
      const status = !stays && (firing.has(address) || serving.has(clock.block)) ? "due" : "overdue";
      return { address, status, dueSince: shown(timeOf(clock.drifted?.rotation_rfc3339)), nextDue, stays };
    }
    // The clock was renewed in an earlier run, when the schedule had to wait.
    const status = action === "create" ? "new" : firing.has(address) ? "due" : "scheduled";
    return { address, status: isNever ? "never" : status, nextDue };
  });
  const renewing = graph.instances
    .filter((one) => remains(one) && alwaysRenews(one.facts, (path) => valuesAt(one.after, path)[0]))
    .map(({ address }): ScheduleReport => ({ address, status: "always" }));
  return [...listed, ...renewing, ...droppedClocks(plan, graph)];
}
