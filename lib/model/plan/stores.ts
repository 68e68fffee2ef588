/**
 * Resources that are the only home of a secret.
 *
 * An ephemeral generator makes up another value in every run. So whatever takes that value through a write-only
 * argument is the credential: raising its version issues a new secret, and deleting it loses the secret for good.
 */
import { Instance } from "./instances";
import { typeOf } from "../graph";
import type { Subject } from "./outcomes";
import { PlanGraph } from "./plan-graph";
import { factsOf, isVersionArgument, isWriteOnly } from "../../catalog";
import { append } from "../../terraform/private/paths";

export function isEphemeral(block: string): boolean {
  return typeOf(block).startsWith("ephemeral.");
}

function isEphemeralGenerator(block: string): boolean {
  return block.includes("ephemeral.") && factsOf(typeOf(block)).role === "generator";
}

/** The write-only arguments that are in use. Only their versions show in a plan. */
export function writeOnlyArguments({ before, after, unknown }: Instance): string[] {
  const set = [before, after, unknown].flatMap((values) => Object.entries(values ?? {}).filter(([, value]) => value));
  return [...new Set(set.flatMap(([name]) => (isVersionArgument(name) ? name.replace(/_[a-z]+$/, "") : [])))];
}

/** Whether a holder's write-only argument reads nothing but the stack's variables, which no state remembers either. */
function takesVariable(graph: PlanGraph, { block, facts }: Instance): boolean {
  return (facts.role === "holder" ? graph.argumentsOf(block) : []).some(
    ({ name, sources, isHidden, isConstant }) => isWriteOnly(name) && sources.length === 0 && !isHidden && !isConstant,
  );
}

/** For each store, its write-only arguments. If an account takes the same value, the others are only its consumers. */
export function storesOf(graph: PlanGraph): Map<Instance, string[]> {
  const takers = new Map<string, Instance[]>();
  for (const instance of graph.instances) {
    const { block, facts, dependsOn } = instance;
    if (takesVariable(graph, instance)) {
      append(takers, block, instance);
    }
    // Behind a local, or once the block is removed, only the state shows the generator.
    const near = facts.role === "marker" ? [] : [...graph.sourcesOf(block), ...dependsOn].filter(isEphemeralGenerator);
    for (const generator of near.length > 0 ? new Set(near) : near) {
      if (graph.sourcesOf(block).includes(generator) || graph.isDirect(instance, generator)) {
        append(takers, generator, instance);
      }
    }
  }
  const stores = [...takers.values()].filter((all) => all.every(({ facts }) => facts.role !== "credential")).flat();
  return new Map(
    stores.map((store) => [store, writeOnlyArguments(store)] as const).filter(([, names]) => names.length > 0),
  );
}

/**
 * By ephemeral resource, the store that it reads back. OpenTofu shows an ephemeral resource's arguments, and Terraform
 * does not. But if it is the only one that a resource depends on, and nothing else leads to the store, it reads that.
 */
export function readBack(graph: PlanGraph, credentials: Subject[]): Map<string, string> {
  const stores = new Set(
    credentials.flatMap((item) => (item.isGenerator && item.given.length > 0 ? item.instance.block : [])),
  );
  const found = new Map<string, string>();
  for (const store of stores) {
    const readers = graph.readersOf(store).filter((block) => isEphemeral(block) && !isEphemeralGenerator(block));
    readers.forEach((reader) => found.set(reader, store));
  }
  for (const instance of stores.size > 0 ? graph.instances : []) {
    const { block, dependsOn } = instance;
    const read = dependsOn.filter((other) => isEphemeral(other) && !isEphemeralGenerator(other));
    const named = read.length === 1 ? [...graph.sourcesOf(block), ...graph.waitsOf(block)] : [];
    const behind = named.includes(read[0]) ? dependsOn.filter((other) => stores.has(other)) : [];
    if (behind.length === 1 && !named.includes(behind[0]) && graph.isDirect(instance, behind[0])) {
      found.set(read[0], behind[0]);
    }
  }
  return found;
}
