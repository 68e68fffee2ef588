/** `--rotations-only`: finds each change in a plan that a rotation does not cause. */
import { Attributes } from "./attributes";
import { evaluate } from "./expressions";
import { Owners } from "./owners";
import { Constructs } from "../../review/constructs";
import { credentialsOf } from "../../review/credentials";
import { Plan } from "../../review/format";
import { Graph } from "../../review/graph";
import { blockOf, Instance } from "../../review/instances";
import { hasExpired } from "../../review/schedules";
import { StackFile } from "../stack-file";
import { Terraform } from "../terraform";

/** One line for each such change. It names a resource and its attributes, and shows no value. */
export async function otherChanges(
  plan: Plan,
  stack: StackFile,
  terraform: Pick<Terraform, "console">,
): Promise<string[]> {
  const graph = new Graph(plan);
  const owners = new Owners(graph, stack);
  const attributes = new Attributes(graph, stack, owners, credentialsOf(graph, new Constructs(graph)));
  const changing = graph.instances.filter(({ action }) => action !== "no-op");
  const values = await evaluate(
    changing.flatMap((instance) => attributes.expressionsOf(instance)),
    terraform,
  );

  const found = changing.flatMap((instance): [string, string][] => {
    const whole = otherAction(instance, graph, owners);
    const edited = whole ? [] : attributes.edited(instance, values);
    return whole || edited.length > 0 ? [[instance.address, whole ?? `${edited.join(", ")} would change`]] : [];
  });
  // A key of for_each may be a secret.
  return [...movesIn(plan), ...found].map(([address, change]) => `${blockOf(address)}: ${change}`);
}

/** Setting `revoke` moves a marker within its block, which is part of that rotation. */
function movesIn(plan: Plan): [string, string][] {
  return (plan.resource_changes ?? []).flatMap(({ address, previous_address: from, change }) => {
    const isMoved = from !== undefined && address !== `${from}[1]`;
    return isMoved || change.importing ? [[address, `would be ${isMoved ? "moved" : "imported"}`]] : [];
  });
}

/** What is done to the resource as a whole, if no rotation does that. */
function otherAction(instance: Instance, graph: Graph, owners: Owners): string | undefined {
  const { action, block, reason, facts } = instance;
  const role = graph.markers.get(block)?.role;
  const isGeneration = owners.isGeneration(instance);
  // The pauses of a wait for a rollout exist only while an old credential depends on it.
  if (role === "record" && block.includes("time_sleep.")) {
    return undefined;
  }
  switch (action) {
    case "create": {
      if (facts.role === "clock" && hasExpired(graph, instance)) {
        return undefined;
      }
      if (instance.drifted) {
        return "was deleted outside Terraform, and would be created again";
      }
      const isStep = (isGeneration || role === "revocation") && owners.exists(block);
      return isStep || owners.awaits(instance) ? undefined : "would be created";
    }
    case "delete":
      return instance.isDeposed || (isGeneration && reason === "delete_because_each_key")
        ? undefined
        : "would be destroyed";
    case "forget":
      return "would no longer be managed";
    case "replace": {
      const isForced = reason === "replace_by_request" || reason === "replace_because_tainted";
      const rotates = owners.isOurs(block) || role !== undefined || facts.role === "generator";
      return isForced && !rotates ? "would be replaced" : undefined;
    }
    default:
      return undefined;
  }
}
