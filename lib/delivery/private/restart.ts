/** Restarts workloads through an annotation on their pod template that holds the credential's version. */
import { TerraformProvider, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { address, amend, Body, bodyOf, editBody } from "../../core/private/amend";
import { hcl, isToken, text } from "../../core/private/hcl";
import { idFrom } from "../../core/private/id";
import { inputError, requireSameStack, shown, warn } from "../../core/private/input";
import { requireObjectName } from "../../core/private/kubernetes";
import { binding } from "../../core/private/providers";
import { beforeSynth, peek, perStack } from "../../core/private/synth";
import { Workload } from "../workload";

type AnnotationsModule = typeof import("@cdktf/provider-kubernetes/lib/annotations");

const KINDS: Record<string, string | undefined> = {
  kubernetes_deployment: "Deployment",
  kubernetes_deployment_v1: "Deployment",
  kubernetes_stateful_set: "StatefulSet",
  kubernetes_stateful_set_v1: "StatefulSet",
  kubernetes_daemonset: "DaemonSet",
  kubernetes_daemon_set_v1: "DaemonSet",
};

export interface Restart {
  readonly annotation: string;
  readonly version: string;
  readonly namespace: string;
  readonly provider?: TerraformProvider;
  /** What must be written before a pod starts. */
  readonly after: TerraformResource;
}

/** Returns the resource whose apply restarts the workload. */
export function restart(scope: Construct, workload: Workload, options: Restart): TerraformResource {
  const { kind, name, resource } = workload._target;
  return resource ? annotateResource(scope, resource, options) : annotateByName(scope, kind, name, options);
}

function annotateResource(scope: Construct, workload: TerraformResource, options: Restart): TerraformResource {
  requireSameStack(scope, "restart", workload);
  if (!KINDS[workload.terraformResourceType]) {
    const problem = `${shown(workload.terraformResourceType)} is not a Deployment, StatefulSet or DaemonSet`;
    throw inputError(scope, "restart", problem, "name the workload instead, as in Workload.deployment(name)");
  }
  const added = { [options.annotation]: options.version };
  const annotate = (block: unknown, path: string[]): unknown => {
    if (path.length === 0) {
      return isToken(block) ? hcl`merge(${block}, ${added})` : { ...(block as Body | undefined), ...added };
    }
    const body = ((Array.isArray(block) ? block[0] : block) ?? {}) as Body;
    return { ...body, [path[0]]: annotate(body[path[0]], path.slice(1)) };
  };
  editBody(workload, (body) => {
    body.spec = annotate(body.spec, ["template", "metadata", "annotations"]);
  });
  amend(workload, { dependsOn: [options.after] });
  beforeSynth(scope, () => {
    warnIfPodsStay(scope, workload);
    if (KINDS[workload.terraformResourceType] === "DaemonSet" && bodyOf(workload).wait_for_rollout !== false) {
      const problem = `the provider does not wait until the pods of the DaemonSet ${workload.node.path} have restarted`;
      warn(
        scope,
        "restart",
        problem,
        "let a grace period cover its rollout, and set waitForRollout: false to accept this",
      );
    }
  });
  return workload;
}

function annotateByName(scope: Construct, kind: string, name: string, options: Restart): TerraformResource {
  const { Annotations } = binding<AnnotationsModule>(scope, "kubernetes", "annotations");
  requireObjectName(scope, "restart", name);
  const id = idFrom(`Restart${kind}`, name);
  if (scope.node.tryFindChild(id)) {
    const fix = "list each workload once, and pass those of this stack through Workload.fromResource";
    throw inputError(scope, "restart", `the ${kind} ${shown(name)} is listed twice`, fix);
  }
  const annotation = new Annotations(scope, id, {
    provider: options.provider,
    dependsOn: [options.after],
    apiVersion: "apps/v1",
    kind,
    metadata: { name: text(name), namespace: text(options.namespace) },
    templateAnnotations: { [options.annotation]: options.version },
    // Server-side apply drops whatever else its manager owns, so each annotation has a manager of its own.
    fieldManager: options.annotation,
    force: true,
  });

  // If this stack manages the workload too, it would remove the annotation in every apply.
  beforeSynth(annotation, () => {
    const [wanted, namespace] = peek(scope, [name, options.namespace]);
    for (const managed of managedWorkloads(scope).get(`${kind} ${wanted}`) ?? []) {
      if (managed.namespace === namespace || `${managed.namespace}${namespace}`.includes("${")) {
        amend(managed.resource, {
          ignoreChanges: [`spec[0].template[0].metadata[0].annotations["${options.annotation}"]`],
        });
        amend(annotation, { dependsOn: [managed.resource] });
        warnIfPodsStay(scope, managed.resource);
      }
    }
  });
  return annotation;
}

/** Warns of a workload whose pods do not all follow a change of their template. */
function warnIfPodsStay(scope: Construct, workload: TerraformResource): void {
  const block = (value: unknown): Body => ([value].flat()[0] ?? {}) as Body;
  const spec = block(peek(scope, bodyOf(workload).spec));
  const strategy = block(spec.update_strategy ?? spec.strategy);
  const reasons = {
    "is paused": String(spec.paused) === "true",
    "has the update strategy OnDelete": strategy.type === "OnDelete",
    "has a partition": Number(block(strategy.rolling_update).partition) > 0,
  };
  for (const reason of Object.entries(reasons).flatMap(([name, holds]) => (holds ? name : []))) {
    const problem = `${workload.node.path} ${reason}, so pods keep the old credential after a rotation`;
    warn(scope, "restart", problem, "let it roll out all its pods, or delete them yourself after each rotation");
  }
}

/** The stack's workloads by kind and name; a name is listed both as written and as a reference to the resource. */
const managedWorkloads = perStack((stack) => {
  const found = new Map<string, { resource: TerraformResource; namespace: string }[]>();
  for (const resource of stack.node.findAll().filter(TerraformResource.isTerraformResource)) {
    const type = resource.terraformResourceType;
    const body = KINDS[type] && bodyOf(resource);
    if (body) {
      const [{ name, namespace = "default" } = {} as Record<string, string>] = [
        peek(stack, body.metadata as Record<string, string>),
      ].flat();
      for (const key of [name, `\${${address(resource)}.metadata[0].name}`].map((n) => `${KINDS[type]} ${n}`)) {
        found.set(key, [...(found.get(key) ?? []), { resource, namespace }]);
      }
    }
  }
  return found;
});
