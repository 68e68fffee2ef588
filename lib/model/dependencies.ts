/** Which block Terraform applies before which, from all that a configuration, a plan and a state show of that. */
import { Configuration } from "./configuration";
import { blockOf, closure } from "./graph";
import { PlanGraph } from "./plan/plan-graph";
import { StoredState } from "./state/state";
import { append } from "../terraform/private/paths";

export class Dependencies {
  private readonly before = new Map<string, string[]>();
  private readonly after = new Map<string, string[]>();

  constructor(config: Configuration) {
    for (const block of config.blocks.values()) {
      // A plan and a state show which of a module's resources is meant.
      this.add(
        block.address,
        config.prerequisitesOf(block).filter((other) => !/^(module|var)\./.test(other)),
      );
    }
  }

  withPlan(graph: PlanGraph): this {
    const blocksIn = (name: string): string[] =>
      graph.instancesOf(name).length > 0 ? [name] : graph.blocks.filter((block) => `${block}.`.startsWith(`${name}.`));
    graph.blocks.forEach((block) =>
      this.add(block, [...graph.sourcesOf(block), ...graph.waitsOf(block).flatMap(blocksIn)]),
    );
    graph.instances.forEach(({ block, dependsOn }) => this.add(block, dependsOn));
    return this;
  }

  withState({ resources = [] }: StoredState): this {
    for (const resource of resources) {
      this.add(
        blockOf(addressOf(resource)),
        resource.instances.flatMap(({ dependencies = [] }) => dependencies),
      );
    }
    return this;
  }

  /** These blocks, and all that a `-target` on them applies too. */
  upstream(blocks: Iterable<string>): Set<string> {
    return closure(blocks, (block) => this.before.get(block) ?? []);
  }

  /** These blocks, and all that read them or wait for them. */
  downstream(blocks: Iterable<string>): Set<string> {
    return closure(blocks, (block) => this.after.get(block) ?? []);
  }

  private add(block: string, prerequisites: string[]): void {
    for (const other of new Set(prerequisites)) {
      append(this.before, block, other);
      append(this.after, other, block);
    }
  }
}

/** The address of a resource in state, with the keys of its modules. */
export function addressOf({ module, mode, type, name }: NonNullable<StoredState["resources"]>[number]): string {
  return `${module ? `${module}.` : ""}${mode === "managed" ? "" : `${mode}.`}${type}.${name}`;
}
