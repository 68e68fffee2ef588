/** The ways in which a resource's configuration reads a credential. */
import { Credential } from "../../model/plan/credentials";
import { changes } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { Source } from "../../model/plan/references";
import { isEphemeral, readBack } from "../../model/plan/stores";
import { append, within } from "../../terraform/private/paths";

export interface Link {
  readonly argument: string;
  readonly source: Source;
  /**
   * - `secret`: reads the secret, or the ephemeral value that it is set from.
   * - `whole`: reads an attribute that the plan does not name.
   * - `version`: reads a marker that follows the credential.
   */
  readonly kind: "secret" | "whole" | "version";
}

/** Makes a function that lists the links of a block. */
export function linker(graph: PlanGraph, credentials: Credential[]): (block: string) => Link[] {
  const byBlock = new Map(credentials.map((credential) => [credential.instance.block, credential]));
  // No plan shows an ephemeral value, but whatever else reads it holds the same secret as the account.
  const fedBy = new Map<string, Source[]>();
  for (const [block, { given }] of byBlock) {
    for (const { sources } of graph.argumentsOf(block).filter(({ name }) => given.includes(name))) {
      sources
        .filter((source) => isEphemeral(source.block))
        .forEach((source) => append(fedBy, source.block, { block, path: "", keys: source.keys }));
    }
  }

  for (const [ephemeral, block] of readBack(graph, credentials)) {
    append(fedBy, ephemeral, { block, path: "", keys: "" });
  }

  const linksTo = (argument: string, source: Source): Link[] => {
    const credential = byBlock.get(source.block);
    if (credential) {
      const { issued, given, instance } = credential;
      const { missing, role, digests = [] } = instance.facts;
      const isSwitched = missing?.after.some((flag) => changes(instance, flag));
      const secrets = [...issued, ...given, ...digests, ...(missing && isSwitched ? [missing.attribute] : [])];
      const path = source.path === "" && role === "generator" ? issued[0] : source.path;
      const isSecret = secrets.some((secret) => within(path, secret));
      const kind = isSecret ? "secret" : secrets.some((secret) => within(secret, path)) && "whole";
      return kind ? [{ argument, source, kind }] : [];
    }
    if (graph.instancesOf(source.block)[0]?.facts.role === "marker") {
      return graph
        .argumentsOf(source.block)
        .flatMap(({ sources }) => sources.filter(({ block }) => byBlock.has(block)))
        .map((behind) => ({ argument, source: behind, kind: "version" }));
    }
    return (fedBy.get(source.block) ?? []).map((account) => ({ argument, source: account, kind: "secret" }));
  };

  const known = new Map<string, Link[]>();
  return (block) => {
    if (!known.has(block)) {
      const all = graph
        .argumentsOf(block)
        .flatMap(({ name, sources }) => sources.flatMap((from) => linksTo(name, from)));
      known.set(
        block,
        all.filter(({ source }) => source.block !== block),
      );
    }
    return known.get(block) ?? [];
  };
}
