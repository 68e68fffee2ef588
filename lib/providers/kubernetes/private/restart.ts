/** Restarts workloads through an annotation on their pod template that changes with the Secret. */
import { TerraformProvider, TerraformResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { annotate, awaitResource, probeOf } from "./rollout";
import { requireObjectName, nameAfter, upgradeError } from "../../../kit";
import { Duration, Hcl, Marker, Payload, Props, Resources, Synthesis } from "../../../public";
import { binding } from "../../../terraform/bindings";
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
  readonly payload: Payload;
  readonly timeout?: Duration;
}

/** Returns the resource that is applied once the workload was restarted, or has rolled out if an old credential waits. */
export function restart(scope: Construct, workload: Workload, options: Restart): TerraformResource {
  return workload.resource
    ? annotateResource(scope, workload.resource, options)
    : annotateByName(scope, workload, options);
}

function annotateResource(scope: Construct, workload: TerraformResource, options: Restart): TerraformResource {
  Props.requireSameStack(scope, "restart", workload);
  if (!KINDS[workload.terraformResourceType]) {
    const problem = `${Props.shown(workload.terraformResourceType)} is not a Deployment, StatefulSet or DaemonSet`;
    throw Props.error(scope, "restart", problem, "name the workload instead, as in Workload.deployment(name)");
  }
  annotate(workload, ["spec", "template", "metadata"], { [options.annotation]: options.version });
  Resources.amend(workload, { dependsOn: [options.after] });
  Synthesis.whenComplete(scope, { run: () => refuseIfPodsStay(scope, workload) });

  const kind = KINDS[workload.terraformResourceType] as string;
  const rollout = nameAfter(workload, "Rollout", (id) =>
    options.payload.rollout(id, `the ${kind} ${workload.node.path}`),
  );
  if (!rollout) {
    return workload;
  }
  // How to wait depends on the workload's arguments, which can still be set.
  const awaited = new Marker(rollout, "Resource");
  const run = (): void =>
    Resources.amend(awaited, { dependsOn: [awaitResource(rollout, workload, { ...options, kind })] });
  Synthesis.whenComplete(scope, { run });
  return awaited;
}

function annotateByName(scope: Construct, workload: Workload, options: Restart): TerraformResource {
  const { kind = "", name = "" } = workload;
  const { Annotations } = binding<AnnotationsModule>(scope, "kubernetes", "annotations");
  requireObjectName(scope, "restart", name);
  const id = Resources.constructId(`Restart${kind}`, name);
  if (scope.node.tryFindChild(id)) {
    const fix = "list each workload once, and pass those of this stack through Workload.fromResource";
    throw Props.error(scope, "restart", `the ${kind} ${Props.shown(name)} is listed twice`, fix);
  }
  const annotation = new Annotations(scope, id, {
    provider: options.provider,
    dependsOn: [options.after],
    apiVersion: "apps/v1",
    kind,
    metadata: { name: Hcl.text(name), namespace: Hcl.text(options.namespace) },
    templateAnnotations: { [options.annotation]: options.version },
    // A server-side apply removes every other field that the same field manager owns. So each annotation has a manager
    // of its own.
    fieldManager: options.annotation,
    force: true,
  });

  // If this stack manages the workload too, it would remove the annotation in every apply.
  Synthesis.whenComplete(annotation, {
    run: () => {
      const [wanted, namespace] = Synthesis.peek(scope, [name, options.namespace]) as string[];
      for (const managed of managedWorkloads(TerraformStack.of(scope)).get(`${kind} ${wanted}`) ?? []) {
        if (managed.namespace === namespace || `${managed.namespace}${namespace}`.includes("${")) {
          Resources.amend(managed.resource, {
            ignoreChanges: [`spec[0].template[0].metadata[0].annotations["${options.annotation}"]`],
          });
          Resources.amend(annotation, { dependsOn: [managed.resource] });
          refuseIfPodsStay(scope, managed.resource);
        }
      }
    },
  });

  const { namespace, provider, payload, timeout } = options;
  Props.requireWrittenOut(scope, { "restart: waitForRollout": workload.waitForRollout });
  const rollout = workload.waitForRollout
    ? payload.rollout(Resources.constructId(`Rollout${kind}`, name), `the ${kind} ${namespace}/${name}`)
    : undefined;
  return rollout?.poll(annotation, probeOf({ kind, name, namespace, provider }), timeout) ?? annotation;
}

/** Refuses a workload whose pods do not all follow a change of their template. */
function refuseIfPodsStay(scope: Construct, workload: TerraformResource): void {
  const block = (value: unknown): Record<string, unknown> => ([value].flat()[0] ?? {}) as Record<string, unknown>;
  const spec = block(Synthesis.peek(scope, Resources.body(workload).spec));
  const strategy = block(spec.update_strategy ?? spec.strategy);
  const reasons = {
    "is paused": String(spec.paused) === "true",
    "has the update strategy OnDelete": strategy.type === "OnDelete",
    "has a partition": Number(block(strategy.rolling_update).partition) > 0,
  };
  for (const reason of Object.entries(reasons).flatMap(([name, holds]) => (holds ? name : []))) {
    const problem = `${workload.node.path} ${reason}, so pods would keep the old credential after a rotation`;
    const fix = "let it roll out all its pods; or take it out of restart, and delete them yourself after each rotation";
    throw upgradeError(scope, "restart", problem, fix, "workload");
  }
}

type Workloads = Map<string, { resource: TerraformResource; namespace: string }[]>;

const indexed = new WeakMap<TerraformStack, Workloads>();

/** The stack's workloads by kind and name; a name is listed both as written and as a reference to the resource. */
function managedWorkloads(stack: TerraformStack): Workloads {
  if (indexed.has(stack)) {
    return indexed.get(stack) as Workloads;
  }
  const found: Workloads = new Map();
  indexed.set(stack, found);
  for (const resource of stack.node.findAll().filter(TerraformResource.isTerraformResource)) {
    const type = resource.terraformResourceType;
    const body = KINDS[type] && Resources.body(resource);
    if (body) {
      const [{ name, namespace = "default" } = {} as Record<string, string>] = [
        Synthesis.peek(stack, body.metadata) as Record<string, string>,
      ].flat();
      for (const key of [name, `\${${Resources.address(resource)}.metadata[0].name}`].map(
        (n) => `${KINDS[type]} ${n}`,
      )) {
        found.set(key, [...(found.get(key) ?? []), { resource, namespace }]);
      }
    }
  }
  return found;
}
