/** Resources that take a credential from one of its consumers, and not from the credential itself. */
import { Consumer } from "./report";
import { TRIGGER_ARGUMENTS } from "../../catalog";
import { changes, Instance, isUnknown, remains } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { Source } from "../../model/plan/references";
import { within } from "../../terraform/private/paths";

function* readersOf(
  graph: PlanGraph,
  read: Instance,
  isMeant: (source: Source) => boolean,
): Iterable<[Instance, string]> {
  for (const block of graph.readersOf(read.block)) {
    for (const { name, sources } of graph.argumentsOf(block)) {
      const source = sources.find((from) => from.block === read.block && isMeant(from));
      for (const reader of source ? graph.match(read, { block }).instances : []) {
        if (source && remains(reader) && graph.match(reader, source).instances.includes(read)) {
          yield [reader, name];
        }
      }
    }
  }
}

/** The arguments of a holder whose change makes the plan show one of its attributes wrongly. */
export function causesOfStaleAttribute(holder: Instance): string[] {
  const { role, stale } = holder.facts;
  const isWrong = stale && holder.action === "update" && role === "holder" && !isUnknown(holder, stale.attribute);
  return isWrong ? stale.after.filter((argument) => changes(holder, argument)) : [];
}

/** What is meant to follow a holder through an attribute that is stale at plan, as a restart annotation is. */
export function readersOfStaleAttribute(graph: PlanGraph, holder: Instance): [Instance, Consumer][] {
  const attribute = graph.readersOf(holder.block).length > 0 && holder.facts.stale?.attribute;
  if (!attribute || causesOfStaleAttribute(holder).length === 0) {
    return [];
  }
  const detail = `it reads ${attribute} of a copy of the secret, which is planned as unchanged`;
  return [...readersOf(graph, holder, ({ path }) => within(path, attribute))]
    .filter(([reader, argument]) => reader.action !== "create" && !isUnknown(reader, argument))
    .filter(([reader]) => graph.layout.roleOf(reader.block) !== "record")
    .map(([reader, argument]) => [reader, { address: reader.address, argument, status: "stale", detail }]);
}

/** What reads a marker whose argument keeps the old secret or its digest, as under `ignore_changes`. */
export function readersOfStaleMarker(graph: PlanGraph, marker: Instance, kept: string): [Instance, Consumer][] {
  const attributes = ["", kept, TRIGGER_ARGUMENTS.includes(kept) ? "id" : "output"];
  const detail = "it reads a resource that keeps the old secret or its digest";
  return [...readersOf(graph, marker, ({ path }) => attributes.includes(path.split(".", 1)[0]))]
    .filter(([reader]) => !graph.layout.markers.has(reader.block))
    .map(([reader, argument]) => [reader, { address: reader.address, argument, status: "stale", detail }]);
}
