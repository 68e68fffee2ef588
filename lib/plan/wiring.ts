/** Recognises this library's markers by their names, which end in the construct's id and a hash. */
import { Graph } from "./graph";
import { changes, Instance } from "./instances";
import { isObject } from "../catalog";

export function isOurs(
  block: string,
  id: "Applied" | "Receipt" | "Trigger" | "Fingerprint" | "Started" | "Epoch",
): boolean {
  return (
    /(?:^|\.)terraform_data\.(?:[\w-]+_)?([A-Za-z]+?)(?:WithOverlap|-[\da-f]{8})?_[0-9A-F]{8}$/.exec(block)?.[1] === id
  );
}

/** The markers of one kind that read a resource. */
export function markersOn(graph: Graph, instance: Instance, id: "Applied" | "Receipt"): Instance[] {
  return graph
    .readersOf(instance.block)
    .filter((block) => isOurs(block, id))
    .flatMap((block) => graph.match(instance, { block }).instances);
}

/**
 * The markers by which this library replaces a resource. A plan does not show `replace_triggered_by`, but the receipt
 * of a `ReplaceOnChange` reads its trigger, and state lists the fingerprint of a `StableArgument`.
 */
export function replaceTriggersOf(graph: Graph, instance: Instance): Instance[] {
  const triggers = markersOn(graph, instance, "Receipt")
    .flatMap((receipt) => graph.argumentsOf(receipt.block))
    .flatMap(({ sources }) => sources.map(({ block }) => block))
    .filter((block) => isOurs(block, "Trigger"));
  const fingerprints = instance.dependsOn.filter((block) => isOurs(block, "Fingerprint"));
  return [...triggers, ...fingerprints].flatMap((block) => graph.match(instance, { block }).instances);
}

/** The names of a marker's triggers that change. */
export function changedTriggers(marker: Instance): string[] {
  const unknown = isObject(marker.unknown) ? marker.unknown : {};
  const names = [marker.before, marker.after, unknown].flatMap(({ triggers_replace: triggers }) =>
    isObject(triggers) ? Object.keys(triggers) : [],
  );
  return [...new Set(names)].filter((name) => changes(marker, `triggers_replace.${name}`));
}
