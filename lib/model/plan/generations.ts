/**
 * What a plan does to a credential that keeps its previous generation.
 *
 * Its blocks have one instance for each generation. So a create is a rotation, a delete is the end of an older
 * generation, and when a generation becomes the current one, only the marker that consumers read through changes.
 */
import { changes, Instance, isUnknown, remains } from "./instances";
import { CredentialAction } from "./outcomes";
import { PlanGraph } from "./plan-graph";
import { Reason, Reasons, REVOKED, SWITCHED, UNFINISHED } from "./reasons";
import { GenerationBlocks } from "../../terraform/private/description-format";
import { valuesAt } from "../../terraform/private/paths";
import { moduleOf } from "../place";

export const ACTIVATED = "the next generation becomes the current one";

const GENERATION = "triggers_replace.values.generation";

/** A step in the life of one generation. */
export interface Step {
  /** Undefined if the step needs no row. */
  readonly action?: CredentialAction;
  readonly reasons: Reason[];
  /** Whether consumers are to get this generation in place of the one that they hold. */
  readonly renews: boolean;
}

/** When an instance's generation was issued. Empty for the first one, whose key is no time. */
export function issuedAt({ address }: Instance): string {
  return /\["(\d[^"]*)"\]$/.exec(address)?.[1] ?? "";
}

/** The instances of a block that are in the same module instance as `instance`, newest first. */
function beside(graph: PlanGraph, instance: Instance, block: string): Instance[] {
  return graph
    .instancesOf(block)
    .filter((other) => moduleOf(other.address) === moduleOf(instance.address))
    .sort((a, b) => (issuedAt(a) < issuedAt(b) ? 1 : -1));
}

/** The marker that is replaced whenever another generation becomes the current one. */
function gateOf(graph: PlanGraph, instance: Instance, { blocks }: GenerationBlocks): Instance | undefined {
  return blocks
    .flatMap((block) => graph.readersOf(block))
    .filter((block) => graph.layout.roleOf(block) === "gate")
    .flatMap((block) => beside(graph, instance, block))
    .find((gate) => valuesAt(gate.after, GENERATION).length > 0 || isUnknown(gate, GENERATION));
}

/** Why a generation is issued. */
function causesOf(graph: PlanGraph, why: Reasons, instance: Instance, generations: GenerationBlocks): Reason[] {
  const start = beside(graph, instance, generations.by).find(remains);
  if (start?.action === "replace") {
    return why.behind(start);
  }
  const hadGenerations = valuesAt(gateOf(graph, instance, generations)?.before, GENERATION).length > 0;
  const isSwitch = start?.action === "create" && !hadGenerations;
  return [isSwitch ? { cause: SWITCHED, address: start.address } : { cause: UNFINISHED }];
}

/** An account that holds the secrets of all generations takes the step of its generator, if that has one. */
function sharedStepOf(graph: PlanGraph, why: Reasons, account: Instance): Step | undefined {
  const blocks = (account.action === "update" && graph.layout.sharedAccounts.get(account.block)?.blocks) || [];
  const steps = blocks
    .flatMap((block) => beside(graph, account, block))
    .flatMap((generation) => (generation.facts.role === "generator" && stepOf(graph, why, generation)) || []);
  return steps.find(({ action }) => action === "rotated") ?? steps.find(({ action }) => action === "retired");
}

/** Undefined if the instance is no generation, or if the plan treats it as it would any other resource. */
export function stepOf(graph: PlanGraph, why: Reasons, instance: Instance): Step | undefined {
  const generations = graph.layout.generations.get(instance.block);
  if (!generations) {
    return sharedStepOf(graph, why, instance);
  }
  if (instance.reason === "delete_because_each_key") {
    const revoked = causesOf(graph, why, instance, generations).filter(({ cause }) => cause === REVOKED);
    const reasons = revoked.length > 0 ? revoked : [{ cause: "an older generation, which is no longer kept" }];
    return { action: "retired", reasons, renews: false };
  }

  const living = beside(graph, instance, instance.block).filter(remains);
  const gate = gateOf(graph, instance, generations);
  const takesNewOne = gate !== undefined && isUnknown(gate, "triggers_replace.resource");
  const isFirst = issuedAt(instance) === "";
  if (instance.action === "create" && !instance.drifted) {
    if (isFirst) {
      // On a change of strategy, the credential in use may get an instance, beside that of the new one.
      return living.length > 1 && living[0].action === "create" ? { reasons: [], renews: false } : undefined;
    }
    return { action: "rotated", reasons: causesOf(graph, why, instance, generations), renews: takesNewOne };
  }
  const isActivated =
    !isFirst &&
    !takesNewOne &&
    gate !== undefined &&
    changes(gate, GENERATION) &&
    instance === living.find(({ action }) => action !== "create");
  return isActivated ? { action: "rotated", reasons: [{ cause: ACTIVATED }], renews: true } : undefined;
}

/** For a part of a generation, such as its password, that generation's instance of the credential's main resource. */
export function mainOf(graph: PlanGraph, part: Instance): Instance | undefined {
  const generations = graph.layout.generations.get(part.block);
  const gate = generations && gateOf(graph, part, generations);
  const main = graph
    .argumentsOf(gate?.block ?? "")
    .flatMap(({ sources }) => sources)
    .find(({ block }) => generations?.blocks.includes(block));
  return main && beside(graph, part, main.block).find((other) => other !== part && issuedAt(other) === issuedAt(part));
}

/**
 * Whether a resource belongs to the same credential as a generation, and so is no consumer of it.
 *
 * That includes the account that the generations act as. Its state keeps the password that it had in place.
 */
export function belongsTo(graph: PlanGraph, generation: Instance, { block, facts }: Instance): boolean {
  const { blocks = [] } = graph.layout.generations.get(generation.block) ?? {};
  const isAccount = (): boolean => graph.readersOf(block).some((reader) => blocks.includes(reader));
  return blocks.includes(block) || (blocks.length > 0 && facts.role === "credential" && isAccount());
}

/** Whether a newer generation takes its place. It then stays as it was issued, even if its issuer has a new key. */
export function isSuperseded(graph: PlanGraph, instance: Instance): boolean {
  return (
    graph.layout.generations.has(instance.block) && beside(graph, instance, instance.block).find(remains) !== instance
  );
}
