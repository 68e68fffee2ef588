/** Keeps the old credential until a restarted workload has replaced all its pods. */
import { TerraformProvider, TerraformResource } from "cdktf";
import { Duration, Hcl, IRolloutProbe, Resources, Rollout } from "../../../public";

export interface Place {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  readonly provider?: TerraformProvider;
}

/** By kind, the counts in `status` that must all be the wanted number of pods. */
const COUNTS: Record<string, string[]> = {
  Deployment: ["replicas", "updatedReplicas", "availableReplicas"],
  StatefulSet: ["replicas", "updatedReplicas", "readyReplicas"],
  DaemonSet: ["updatedNumberScheduled", "numberAvailable"],
};

/** The provider's only data source for a workload. It needs the right to list the cluster's CRDs. */
export function probeOf({ kind, name, namespace, provider }: Place): IRolloutProbe {
  const body = { api_version: "apps/v1", kind, metadata: { name, namespace } };
  return {
    lookup: { type: "kubernetes_resource", body, provider },
    isDone(found) {
      // The API leaves out a count that is 0.
      const number = (path: string): string => Hcl.of`try(${found}.object.${Hcl.code(path)} + 0, 0)`;
      const wanted = number(kind === "DaemonSet" ? "status.desiredNumberScheduled" : "spec.replicas");
      const isSeen = Hcl.of`${number("status.observedGeneration")} >= ${found}.object.metadata.generation`;
      const counts = COUNTS[kind].map((count) => number(`status.${count}`));
      return Hcl.of`(${isSeen} && alltrue([for pods in ${counts} : pods == ${wanted}]))`;
    },
  };
}

/**
 * For a workload of this stack. The provider's own wait needs no right outside the namespace, so it is used unless the
 * workload has none. It has none for a DaemonSet, where it returns as soon as the pods are scheduled.
 *
 * Call it when the construct tree is complete.
 */
export function awaitResource(
  rollout: Rollout,
  workload: TerraformResource,
  options: { kind: string; after: TerraformResource; timeout?: Duration; annotation: string },
): TerraformResource {
  const { kind, annotation } = options;
  if (kind === "DaemonSet" || String(Resources.body(workload).wait_for_rollout ?? true) !== "true") {
    const [name, namespace] = ["name", "namespace"].map((key) => workload.getStringAttribute(`metadata[0].${key}`));
    return rollout.poll(workload, probeOf({ kind, name, namespace, provider: workload.provider }), options.timeout);
  }

  // The provider waits only in an update. An annotation outside the pod template makes one, and restarts nothing.
  annotate(workload, ["metadata"], { [annotation]: rollout.attempt });
  if (rollout.followsRevocation) {
    // Terraform removes the old credential only after the workload's update, and so after that wait.
    const edit = (body: Record<string, unknown>): void => {
      body.wait_for_rollout = Hcl.of`(!${rollout.followsRevocation} && ${body.wait_for_rollout ?? true})`;
    };
    Resources.edit(workload, { edit });
  }
  return rollout.confirm(workload, options.after);
}

/** Adds to the annotations in a `metadata` block, at a path of blocks within a resource. */
export function annotate(resource: TerraformResource, blocks: string[], added: Record<string, string>): void {
  const within = (block: unknown, [step, ...rest]: string[]): unknown => {
    if (step === undefined) {
      return Hcl.isToken(block) ? Hcl.of`merge(${block}, ${added})` : { ...(block as object | undefined), ...added };
    }
    const body = ([block].flat()[0] ?? {}) as Record<string, unknown>;
    return { ...body, [step]: within(body[step], rest) };
  };
  Resources.edit(resource, { edit: (body) => Object.assign(body, within(body, [...blocks, "annotations"])) });
}
