/** Follows a resource to the markers that this library puts around it. */
import { changes, Instance } from "./instances";
import { PlanGraph } from "./plan-graph";
import { MarkerRole } from "../../terraform/private/description-format";
import { isObject } from "../../terraform/private/paths";

/** The markers of one kind that read a resource. */
export function markersOn(graph: PlanGraph, instance: Instance, role: MarkerRole): Instance[] {
  return graph
    .readersOf(instance.block)
    .filter((block) => graph.layout.roleOf(block) === role)
    .flatMap((block) => graph.match(instance, { block }).instances);
}

/** The marker that the receipt of a `ReplaceOnChange` records, and the one that it recorded up to 1.1.0. */
function triggersBehind(graph: PlanGraph, receipt: Instance): Instance[] {
  return [...new Set([...graph.sourcesOf(receipt.block), ...receipt.dependsOn])]
    .filter((block) => graph.layout.roleOf(block) === "trigger" && guardOf(block) === guardOf(receipt.block))
    .flatMap((block) => graph.match(receipt, { block }).instances);
}

const guardOf = (marker: string): string => marker.replace(/_[A-Za-z]+_[\dA-F]{8}$/, "");

/** Whether a trigger of this name is there to rotate, and not to guard an argument. */
export function isRotationTrigger(name: string): boolean {
  return /^(rotation|schedule|manual)$/.test(name);
}

/**
 * Whether a rotation has asked for a replacement, in this run or an earlier one, that has not happened yet.
 *
 * @param isNewSecret Whether the resource is given another secret, which makes a rotation of any trigger.
 */
export function hasLostRotation(graph: PlanGraph, instance: Instance, isNewSecret: boolean): boolean {
  return markersOn(graph, instance, "receipt").some((receipt) => {
    const triggers = triggersBehind(graph, receipt);
    const names = triggers.flatMap(({ before }) => Object.keys(before.triggers_replace ?? {}));
    const isLost =
      receipt.before.input !== undefined && triggers.every(({ after }) => after.id !== receipt.before.input);
    return triggers.length > 0 && isLost && (isNewSecret || names.some(isRotationTrigger));
  });
}

/**
 * The markers by which this library replaces a resource. A plan does not show `replace_triggered_by`, but the receipt
 * of a `ReplaceOnChange` reads its trigger, and state lists the fingerprint of a `StableArgument`.
 */
export function replaceTriggersOf(graph: PlanGraph, instance: Instance): Instance[] {
  const triggers = markersOn(graph, instance, "receipt").flatMap((receipt) => triggersBehind(graph, receipt));
  const fingerprints = instance.dependsOn.filter((block) => graph.layout.roleOf(block) === "fingerprint");
  return [...triggers, ...fingerprints.flatMap((block) => graph.match(instance, { block }).instances)];
}

/** The names of a marker's triggers that change. */
export function changedTriggers(marker: Instance): string[] {
  const unknown = isObject(marker.unknown) ? marker.unknown : {};
  const names = [marker.before, marker.after, unknown].flatMap(({ triggers_replace: triggers }) =>
    isObject(triggers) ? Object.keys(triggers) : [],
  );
  return [...new Set(names)].filter((name) => changes(marker, `triggers_replace.${name}`));
}
