/** `--rotations-only`: finds each change in a plan that is not shown to follow from a rotation. */
import { Attributes, Evidence } from "./attributes";
import { CatchUp } from "./catch-up";
import { Evaluator } from "./expressions";
import { Outside } from "./outside";
import { Owners } from "./owners";
import { Schemas } from "./schemas";
import { standInsOf } from "./stand-ins";
import { keysOf } from "./values";
import { Wiring } from "./wiring";
import { Configuration } from "../../../model/configuration";
import { blockOf, typeOf } from "../../../model/graph";
import { hasExpired } from "../../../model/plan/clocks";
import { Constructs } from "../../../model/plan/constructs";
import { credentialsOf } from "../../../model/plan/credentials";
import { Plan } from "../../../model/plan/format";
import { Instance, instancesOf, isSupplied } from "../../../model/plan/instances";
import { PlanGraph } from "../../../model/plan/plan-graph";
import { POSTPONE_VARIABLE } from "../../../terraform/private/description-format";
import { append } from "../../../terraform/private/paths";
import { Terraform } from "../terraform";

/** Such a change. */
export interface OtherChange {
  /** It has no key, since a key of `for_each` may be a secret. */
  readonly block: string;
  /** What happens to it, in words. They show no value. */
  readonly problem: string;
  /** The arguments that are refused, unless the resource is as a whole. */
  readonly names?: string[];
}

export const MOVED = "would be moved";
/**
 * @param targets The `-target` options that the plan was made with.
 * @param earlier A control plan from before the rotation, if an earlier run has made that.
 */
export async function otherChanges(
  plan: Plan,
  graph: PlanGraph,
  stack: Configuration,
  terraform: Pick<Terraform, "control" | "evaluate" | "schemas">,
  targets: string[],
  earlier?: Plan,
): Promise<OtherChange[]> {
  const owners = new Owners(graph);
  const credentials = credentialsOf(graph, new Constructs(graph));
  const control = earlier ?? (await terraform.control([...targets, ...stilling(graph, stack)]));
  const evidence: Evidence = {
    graph,
    stack,
    control: new Map((control ? instancesOf(control) : []).filter(isCurrent).map((one) => [one.address, one])),
    evaluator: new Evaluator(stack),
    wiring: new Wiring(graph, stack, owners),
    catchUp: new CatchUp(graph, owners, credentials),
    outside: new Outside(plan, graph, stack, owners, new Set(credentials.map(({ instance }) => instance))),
  };
  const changing = graph.instances.filter(({ action }) => action !== "no-op");
  const wholes = changing.map((instance) => otherAction(instance, graph, owners));
  const judged = changing.filter((_, i) => !wholes[i]);
  const attributesOf = (instance: Instance, schemas = new Schemas()): Attributes =>
    new Attributes(evidence, instance, schemas.of(typeOf(instance.block)));

  // This also asks the evaluator for all that the proofs need.
  const drifted = judged.flatMap((instance) => evidence.outside.driftBehind(instance, attributesOf(instance).changing));
  await evidence.evaluator.evaluate(terraform, standInsOf(graph, stack, owners));
  // The schemas take seconds to read, and can only clear a suspect.
  const suspects = judged.filter((instance) => attributesOf(instance).refusals().size > 0);
  const schemas = suspects.length > 0 ? new Schemas(await terraform.schemas()) : undefined;

  const found: [address: string, problem: string, names?: string[]][] = [
    ...movesIn(plan, graph),
    ...changing.flatMap(({ address }, i): [string, string][] => (wholes[i] ? [[address, wholes[i]]] : [])),
    ...suspects.flatMap((instance) => {
      const byProblem = new Map<string, string[]>();
      attributesOf(instance, schemas)
        .refusals()
        .forEach((problem, name) => append(byProblem, problem, name));
      return [...byProblem].map(([problem, names]): [string, string, string[]] => [
        instance.address,
        `${names.join(", ")} ${problem}`,
        names,
      ]);
    }),
    ...drifted.map((block): [string, string] => [
      block,
      "was changed outside Terraform, and other resources would follow it",
    ]),
  ];
  const changes = found.map(([address, problem, names]) => ({ block: blockOf(address), problem, names }));
  return [...new Map(changes.map((change) => [`${change.block} ${change.problem}`, change])).values()];
}

/** The options with which a plan makes no rotation that has been waiting, and in a module takes no step at all. */
export function stilling(graph: PlanGraph, stack: Configuration): string[] {
  const pauses = graph.layout.pauses.flatMap((block) => graph.instancesOf(block).filter(isCurrent));
  return [
    ...(stack.blocks.has(`var.${POSTPONE_VARIABLE}`) ? [`-var=${POSTPONE_VARIABLE}=true`] : []),
    ...pauses.map(({ address }) => `-replace=${address}`),
  ];
}

const isCurrent = ({ isDeposed, isLeftOut }: Instance): boolean => !isDeposed && !isLeftOut;

/** Setting or removing `revoke` moves a marker within its block. */
function movesIn(plan: Plan, graph: PlanGraph): [string, string][] {
  return (plan.resource_changes ?? []).flatMap(({ address, previous_address: from, change }) => {
    const block = blockOf(address);
    const isMoved = from !== undefined && !(blockOf(from) === block && graph.layout.markers.has(block));
    return isMoved || change.importing ? [[address, isMoved ? MOVED : "would be imported"]] : [];
  });
}

/** Whether it is the marker of a `revoke` that was removed. The configuration no longer describes it. */
function isFormerRevocation({ block, before }: Instance): boolean {
  return typeOf(block) === "terraform_data" && keysOf(before.triggers_replace).join() === "revoke";
}

/** What is done to the resource as a whole, if no rotation does that. */
function otherAction(instance: Instance, graph: PlanGraph, owners: Owners): string | undefined {
  const { action, block, reason, facts } = instance;
  const role = graph.layout.roleOf(block);
  const isGeneration = owners.isGeneration(instance);
  // The pauses of a wait for a rollout exist only while an old credential depends on it.
  if ((role === "record" && block.includes("time_sleep.")) || (owners.keepsTime(instance) && owners.exists(block))) {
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
      return instance.isDeposed ||
        isFormerRevocation(instance) ||
        (isGeneration && reason === "delete_because_each_key")
        ? undefined
        : "would be destroyed";
    case "forget":
      return "would no longer be managed";
    case "replace": {
      if (isSupplied(instance)) {
        // State has only a digest of the old value, so nothing can show that its readers were not edited too.
        return "has a new supplied value, which counts as an edit";
      }
      const isForced = reason === "replace_by_request" || reason === "replace_because_tainted";
      const rotates = owners.isOurs(block) || role !== undefined || facts.role === "generator";
      return isForced && !rotates ? "would be replaced" : undefined;
    }
    default:
      return undefined;
  }
}
