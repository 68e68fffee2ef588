/**
 * Restarts an ECS service through its `triggers`, which start a deployment if `force_new_deployment` is set.
 *
 * The provider drops a change of `triggers` from the plan if a value in it is unknown, as a credential's version is
 * (https://github.com/hashicorp/terraform-provider-aws/issues/29241). So a marker is replaced with each new version,
 * and the trigger is the time of the plan that replaced it, which is known.
 */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { nameAfter, Ids } from "../../../kit";
import {
  AfterApply,
  Duration,
  Hcl,
  IRolloutProbe,
  IWorkload,
  Payload,
  Props,
  Remedy,
  Resources,
  RunMarker,
  Synthesis,
} from "../../../public";

/** The key in the service's `triggers`. All deliveries share it, so that it holds no name that a move would change. */
const TRIGGER = "credential-lifecycle";

export interface Restart {
  readonly payload: Payload;
  readonly timeout?: Duration;
  /** What must be written before a task starts. */
  readonly after: TerraformResource[];
}

/** By service, when each of its deliveries last asked for a restart. */
const requests = new WeakMap<TerraformResource, string[]>();

/** Returns the resource that is applied once ECS has accepted the deployment, or finished it if an old credential waits. */
export function restartService(delivery: Construct, workload: IWorkload, restart: Restart): TerraformResource {
  const service = serviceOf(delivery, workload);
  const scope = nameAfter(service, "Restart", (id) => {
    if (delivery.node.tryFindChild(id)) {
      throw Props.error(delivery, "restart", `${service.node.path} is listed twice`, "list each service once");
    }
    return new Construct(delivery, id);
  });
  const started = new RunMarker(scope, Ids.started, { version: restart.payload.contentVersion });
  // The restart counts as started only once the copy is written. Otherwise a delivery that fails would look like a
  // failed restart too.
  Resources.amend(started, { dependsOn: restart.after });
  if (!requests.has(service)) {
    requests.set(service, []);
    Synthesis.whenComplete(scope, { run: () => addTrigger(delivery, service) });
  }
  requests.get(service)?.push(started.recorded);

  // The provider saves `triggers` even if the update fails, and ECS has nothing to read them back from.
  const created = new RunMarker(scope, Ids.born, { resource: service.getStringAttribute("id") });
  const applied = new AfterApply(scope, Ids.applied, { resource: service, triggers: { restart: started.id } });
  applied.confirmWrite({
    startedAt: started.recorded,
    createdAt: created.recorded,
    adopted: true,
    message:
      `The last restart of ${service.node.path} failed or did not finish, so its tasks may not hold what ` +
      `${delivery.node.path} delivered. This restarts them again, and issues no new credential.`,
    remedy: Remedy.replace(started),
  });
  const rollout = nameAfter(service, "Rollout", (id) =>
    restart.payload.rollout(id, `the ECS service ${service.node.path}`),
  );
  return rollout?.poll(applied.resource, probeOf(service, started.recorded), restart.timeout) ?? applied.resource;
}

/**
 * ECS lists the former deployment until its last task has stopped. After a rollback that is the only one left, so the
 * deployment must also be a new one. The five minutes allow for clocks that differ.
 */
function probeOf(service: TerraformResource, restartedAt: string): IRolloutProbe {
  const attribute = (name: string): string => service.getStringAttribute(name);
  const body = { cluster_arn: attribute("cluster"), service_name: attribute("name"), region: attribute("region") };
  return {
    lookup: { type: "aws_ecs_service", body, provider: service.provider },
    isDone(found) {
      const only = Hcl.of`one(${found}.deployments)`;
      const isNew = Hcl.of`timecmp(${only}.created_at, timeadd(${restartedAt}, "-5m")) >= 0`;
      return Hcl.of`(${isNew} && ${only}.running_count >= ${only}.desired_count)`;
    },
  };
}

function serviceOf(delivery: Construct, workload: IWorkload): TerraformResource {
  const service = workload?.resource;
  if (service?.terraformResourceType !== "aws_ecs_service") {
    const problem = "this delivery can restart only an aws_ecs_service that the stack manages";
    throw Props.error(delivery, "restart", problem, "pass Workload.fromResource(service)");
  }
  Props.requireSingleResource(delivery, "restart", service);
  return service;
}

function addTrigger(delivery: Construct, service: TerraformResource): void {
  requireRestartable(delivery, service);
  const value = Hcl.of`join(" ", sort(${requests.get(service)}))`;
  const added = { [TRIGGER]: value };
  Resources.edit(service, {
    edit: (body) => {
      const own = body.triggers as Record<string, string> | undefined;
      body.triggers = Hcl.isToken(own) ? Hcl.of`merge(${own}, ${added})` : { ...own, ...added };
      body.force_new_deployment = true;
    },
  });
  const problem = `the provider would not restart ${service.node.path}, since it has dropped the change of its triggers`;
  const fix =
    "give the service's own triggers values that are known at plan, such as plantimestamp() and not timestamp(), " +
    "and keep triggers and force_new_deployment out of its ignoreChanges";
  Resources.amend(service, {
    postcondition: {
      condition: Hcl.of`try(self.force_new_deployment && self.triggers[${TRIGGER}] == ${value}, false)`,
      message: Props.message(delivery, "restart", problem, fix),
    },
  });
}

function requireRestartable(delivery: Construct, service: TerraformResource): void {
  const body = Synthesis.peek(service, Resources.body(service)) as Record<string, unknown>;
  const [controller] = [body.deployment_controller].flat() as ({ type?: string } | undefined)[];
  if (controller?.type === "CODE_DEPLOY" || controller?.type === "EXTERNAL") {
    const problem = `${service.node.path} has the deployment controller ${controller.type}, so ECS cannot redeploy it`;
    throw Props.error(
      delivery,
      "restart",
      problem,
      "remove it, and deploy through that controller after each rotation",
    );
  }
  if (String(body.force_new_deployment) === "false") {
    const problem = `${service.node.path} sets forceNewDeployment to false, and a restart needs it`;
    throw Props.error(delivery, "restart", problem, "remove that setting");
  }
}
