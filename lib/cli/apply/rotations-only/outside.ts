/** Changes outside Terraform that a plan would pass on, along with a rotation or without one. */
import { Evaluator } from "./expressions";
import { Owners } from "./owners";
import { childOf, hasDrifted, OPEN } from "./values";
import { factsOf } from "../../../catalog";
import { Configuration, Reference } from "../../../model/configuration";
import { blockOf, typeOf } from "../../../model/graph";
import { Plan } from "../../../model/plan/format";
import { Instance, resourcesOf } from "../../../model/plan/instances";
import { PlanGraph } from "../../../model/plan/plan-graph";
import { append, Json } from "../../../terraform/private/paths";

export class Outside {
  /** The blocks in which the refresh has changed an attribute that a changing resource reads. */
  private readonly drifted = new Set<string>();
  /** By block, what the plan has read from each instance of a data source. */
  private readonly read = new Map<string, Json[]>();
  private readonly deferred: Set<string>;

  /** @param rotating The instances whose changes are rotations, wherever they happen. */
  constructor(
    plan: Plan,
    private readonly graph: PlanGraph,
    private readonly stack: Configuration,
    private readonly owners: Owners,
    rotating: Set<Instance>,
  ) {
    const suspects = graph.instances.filter(
      (one) => one.drifted && one.facts.role !== "clock" && !rotating.has(one) && !owners.isOurs(one.block),
    );
    const byAddress = new Map(suspects.map((instance) => [instance.address, instance]));
    for (const { resource, attribute } of plan.relevant_attributes ?? []) {
      const instance = byAddress.get(resource);
      if (
        instance &&
        hasDrifted(attribute.reduce(childOf, instance.drifted), attribute.reduce(childOf, instance.before))
      ) {
        this.drifted.add(instance.block);
      }
    }
    resourcesOf(plan.prior_state?.values?.root_module)
      .filter(({ mode }) => mode === "data")
      .forEach(({ address, values }) => append(this.read, blockOf(address), values ?? {}));
    const changes = plan.resource_changes ?? [];
    this.deferred = new Set(changes.filter(({ mode }) => mode === "data").map(({ address }) => blockOf(address)));
  }

  /** The blocks that these arguments of a resource may read, and that were changed outside Terraform. */
  driftBehind({ block, dependsOn }: Instance, names: string[]): string[] {
    return this.graph
      .argumentsOf(block)
      .filter(({ name }) => names.includes(name))
      .flatMap(({ sources, isHidden }) => {
        // A plan does not show what a local reads.
        const written =
          this.stack.body(block) && this.stack.referencesIn(names.map((name) => this.stack.body(block)?.[name]));
        const hidden = isHidden ? (written?.map(({ target }) => target.address) ?? dependsOn) : [];
        return [...sources.map((source) => source.block), ...hidden];
      })
      .filter((other) => this.drifted.has(other));
  }

  /** Whether the data sources that a part of a body reads still give what state has saved, or give a credential. */
  lookUpsHold(instance: Instance, written: unknown, evaluator: Evaluator): boolean {
    const isCredential = (block: string): boolean =>
      this.owners.isOurs(block) || (factsOf(typeOf(block)).issued ?? []).length > 0;
    const holds = ({ target: { address: block }, path }: Reference): boolean => {
      const [now, ...more] = this.read.get(block) ?? [];
      const saved = evaluator.valueOf(`\${${block}}`);
      const name = path.split(".", 1).filter(Boolean);
      const isKnown = saved !== OPEN && more.length === 0 && !this.deferred.has(block);
      return isCredential(block) || (isKnown && !hasDrifted(name.reduce(childOf, saved), name.reduce(childOf, now)));
    };
    const isInModule = (block: string): boolean => block.startsWith("module.") && typeOf(block).startsWith("data.");
    const held = this.stack
      .referencesIn(written)
      .filter(({ target }) => target.kind === "data")
      .map(holds);
    return !held.includes(false) && instance.dependsOn.filter(isInModule).every(isCredential);
  }
}
