/** Whether the old secret stops working before its consumers can have the new one. */
import { Credential } from "../../model/plan/credentials";
import { OUTSIDE } from "../../model/plan/outcomes";
import { PlanGraph } from "../../model/plan/plan-graph";
import { REVOKED } from "../../model/plan/reasons";

/** Undefined if the step issues no new secret, or if the plan does not show who checks it. */
export function loginsFail(graph: PlanGraph, credential: Credential): boolean | undefined {
  const { instance, action, reasons, owner, isGenerator } = credential;
  const causes = reasons.map(({ cause }) => cause);
  if ((action !== "rotated" && action !== "replaced") || causes.includes(OUTSIDE) || (isGenerator && !owner)) {
    return undefined;
  }
  if (instance.facts.certificate) {
    // The old one stays valid, unless its issuer revokes it, which the plan does not show.
    return undefined;
  }
  if (causes.includes(REVOKED) || owner?.strategy === "inPlace" || instance.facts.isOperation) {
    return true;
  }
  if (graph.layout.generations.has(instance.block)) {
    return instance.action === "replace";
  }
  // A switch that moves to another resource deletes the old one without a wait.
  return !(
    instance.createsFirst ||
    (owner?.strategy === "overlap" && !owner.isSwitching && instance.action !== "update")
  );
}
