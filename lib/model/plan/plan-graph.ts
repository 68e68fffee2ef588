/** Joins the configuration, which knows blocks, to the changes, which know instances. */
import { ConfigModule, Plan } from "./format";
import { Instance, instancesOf, joinRevocations, secretsOfDataSources } from "./instances";
import { Argument, argumentsByBlock, waitsByBlock } from "./references";
import { timeOf } from "../../catalog";
import { DESCRIPTION_VARIABLE, parseDescription, REVOKE_VARIABLE } from "../../terraform/private/description-format";
import { append, stringsIn, within } from "../../terraform/private/paths";
import { blockOf, Graph } from "../graph";
import { DescribedModule, Layout } from "../layout";

/** A module of a plan's configuration, and all that it calls. */
export function describedModules(module: ConfigModule = {}, prefix = ""): DescribedModule[] {
  const description = parseDescription(module.variables?.[DESCRIPTION_VARIABLE]?.default);
  const called = Object.entries(module.module_calls ?? {}).flatMap(([name, call]) =>
    describedModules(call.module, `${prefix}module.${name}.`),
  );
  return [{ prefix, description }, ...called];
}

export class PlanGraph extends Graph<Instance> {
  readonly instances: Instance[];
  /** The secrets that data sources have read. */
  readonly lookedUp: string[];
  /** When the plan was made, in milliseconds. NaN before Terraform 1.5. */
  readonly plannedAt: number;
  /** The blocks of the start markers that `credential-lifecycle revoke` replaces in this plan. */
  readonly revoked: string[];
  private waits?: Map<string, string[]>;
  private readonly sources = new Map<string, string[]>();
  private readonly arguments: Map<string, Argument[]>;
  private readonly readers = new Map<string, string[]>();
  constructor(private readonly plan: Plan) {
    super(new Layout(describedModules(plan.configuration?.root_module)));
    this.plannedAt = timeOf(plan.timestamp);
    this.lookedUp = secretsOfDataSources(plan);
    this.revoked = stringsIn(plan.variables?.[REVOKE_VARIABLE]);
    this.instances = joinRevocations(instancesOf(plan), this.layout.markers);
    this.arguments = argumentsByBlock(plan.configuration?.root_module);
    for (const [block, all] of this.arguments) {
      const sources = new Set(all.flatMap((argument) => argument.sources.map((source) => source.block)));
      sources.forEach((source) => append(this.readers, source, block));
      if (sources.size > 0) {
        this.sources.set(block, [...sources]);
      }
    }
    this.instances.filter(({ isDeposed }) => !isDeposed).forEach((instance) => this.insert(instance));
  }

  /** Every block of the configuration. */
  get blocks(): string[] {
    return [...this.arguments.keys()];
  }

  argumentsOf(block: string): Argument[] {
    return this.arguments.get(block) ?? [];
  }

  isConfigured(block: string, path: string): boolean {
    return this.argumentsOf(block).some(({ name }) => within(path, name));
  }

  /** Whether `-target` has left some instance of an address's block in the plan. */
  covers(address: string): boolean {
    return this.instancesOf(blockOf(address)).some(({ isLeftOut }) => !isLeftOut);
  }

  /** The blocks that an argument of this one reads. */
  sourcesOf(block: string): string[] {
    return this.sources.get(block) ?? [];
  }

  /** The blocks and modules that a `depends_on` makes this one wait for. */
  waitsOf(block: string): string[] {
    this.waits ??= waitsByBlock(this.plan.configuration?.root_module);
    return this.waits.get(block) ?? [];
  }

  /** State lists every dependency, however far. This tells one that an instance does not inherit from another. */
  isDirect({ dependsOn }: Instance, block: string): boolean {
    const leadsTo = (other: string): boolean =>
      this.sourcesOf(other).includes(block) || this.instancesOf(other)[0]?.dependsOn.includes(block);
    return !dependsOn.some(leadsTo);
  }

  /** The blocks with an argument that reads this one. */
  readersOf(block: string): string[] {
    return this.readers.get(block) ?? [];
  }
}
