/** Which resources change as a part of another credential, and so need no row of their own. */
import { Consumers } from "./consumers";
import { Owner } from "../../model/plan/constructs";
import { Credential } from "../../model/plan/credentials";
import { mainOf } from "../../model/plan/generations";
import { remains } from "../../model/plan/instances";
import { isMain } from "../../model/plan/outcomes";
import { PlanGraph } from "../../model/plan/plan-graph";
import { append } from "../../terraform/private/paths";

/** The accounts whose change a generator's is. */
function accountsOf(generator: Credential, consumers: Consumers, rows: Rows): Credential[] {
  // A generator may go because the account takes its password from elsewhere from now on.
  const action = generator.action === "destroyed" ? "rotated" : generator.action;
  return [...consumers.of(generator)].flatMap(([instance, { status }]) => {
    const account = rows.get(instance);
    const takesIt = account && account.given.length > 0 && !account.isGenerator && status === "follows";
    return takesIt && account.action === action ? [account] : [];
  });
}

/** The row of a construct in which one of its generators takes part. */
function rowOf(generator: Credential, siblings: Credential[]): Credential | undefined {
  const accounts = siblings.filter(({ isGenerator }) => !isGenerator);
  const isExchanged = generator.action === "created" || generator.action === "retired";
  const same = isMain(generator) ? undefined : accounts.find(({ action }) => action === generator.action);
  const issuing = (other: Credential): boolean => isMain(other) && /rotated|adopted/.test(`${other.action}`);
  return same ?? (isExchanged ? siblings.find(issuing) : undefined);
}

type Rows = Map<Credential["instance"], Credential>;

/** For each credential that changes, the others whose change is its own. */
export function partsOf(graph: PlanGraph, changing: Credential[], consumers: Consumers): Map<Credential, Credential[]> {
  const rows: Rows = new Map(changing.map((credential) => [credential.instance, credential]));
  const byOwner = new Map<Owner | undefined, Credential[]>();
  changing.forEach((credential) => append(byOwner, credential.owner, credential));

  const parts = new Map<Credential, Credential[]>();
  for (const part of changing) {
    const { instance, owner, isGenerator, action } = part;
    const generation = mainOf(graph, instance);
    const main = generation && rows.get(generation);
    const wholes = new Set([
      ...(isGenerator ? accountsOf(part, consumers, rows) : []),
      ...(main && main.action === action ? [main] : []),
    ]);
    const isOwn =
      wholes.size === 0 && isGenerator && owner && remains(owner.gate) && !graph.layout.generations.has(instance.block);
    // The password that an account had in place ends together with the first generation.
    const isFormer = owner && !isGenerator && !isMain(part) && action === "retired" && instance.action === "update";
    const row = isFormer
      ? byOwner.get(owner)?.find((other) => isMain(other) && other.action === "retired")
      : isOwn && rowOf(part, byOwner.get(owner) ?? []);
    (row ? [row] : wholes).forEach((whole) => append(parts, whole, part));
  }
  return parts;
}
