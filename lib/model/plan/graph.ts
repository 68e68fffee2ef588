/** Joins the configuration, which knows blocks, to the changes, which know instances. */
import { Plan } from "./format";
import { Instance, instancesOf, joinRevocations, secretsOfDataSources } from "./instances";
import { describedCredentials, describedModules, describedOwners, generationBlocks, markerKinds } from "./markers";
import { Argument, argumentsByBlock, Source, waitsByBlock } from "./references";
import { timeOf } from "../../catalog";
import { DescribedCredential, GenerationBlocks, MarkerKind } from "../../terraform/private/description-format";
import { append, stepsOf, within } from "../../terraform/private/paths";

/** The instances that a reference may mean. */
export interface Match {
  readonly instances: Instance[];
  /** False if the plan does not show which of them it is. */
  readonly isSure: boolean;
}

/** One module call or the resource itself, with its key if it has one. */
interface Level {
  readonly name: string;
  key: string;
}

function levelsOf(address: string): Level[] {
  const levels: Level[] = [];
  let name: string | undefined;
  for (const step of stepsOf(address)) {
    if (step.startsWith("[")) {
      levels[levels.length - 1].key = step;
    } else if (name === undefined) {
      name = step;
    } else {
      levels.push({ name: `${name}.${step}`, key: "" });
      name = undefined;
    }
  }
  return levels;
}

const keysOf = (levels: Level[]): string => levels.map(({ key }) => key).join("");

export class Graph {
  readonly instances: Instance[];
  /** The secrets that data sources have read. */
  readonly lookedUp: string[];
  /** This library's markers, by block. */
  readonly markers: Map<string, MarkerKind>;
  /** The blocks that have an instance for each generation of a credential. */
  readonly generations: Map<string, GenerationBlocks>;
  /** The constructs that yield a credential, by the block of their gate. */
  readonly described: Map<string, DescribedCredential>;
  /** By block, the path of a construct that looks after its secret without being a credential. */
  readonly ownerPaths: Map<string, string>;
  /** When the plan was made, in milliseconds. NaN before Terraform 1.5. */
  readonly plannedAt: number;
  private waits?: Map<string, string[]>;
  private readonly sources = new Map<string, string[]>();
  private readonly arguments: Map<string, Argument[]>;
  private readonly readers = new Map<string, string[]>();
  private readonly byBlock = new Map<string, Instance[]>();
  /** By block, by the keys of some outer modules, and optionally by all further keys. */
  private readonly byKeys = new Map<string, Instance[]>();

  constructor(private readonly plan: Plan) {
    this.plannedAt = timeOf(plan.timestamp);
    const modules = describedModules(plan.configuration?.root_module);
    this.described = describedCredentials(modules);
    this.ownerPaths = describedOwners(modules);
    this.lookedUp = secretsOfDataSources(plan);
    this.markers = markerKinds(modules);
    this.generations = generationBlocks(modules);
    this.instances = joinRevocations(instancesOf(plan), this.markers);
    this.arguments = argumentsByBlock(plan.configuration?.root_module);
    for (const [block, all] of this.arguments) {
      const sources = new Set(all.flatMap((argument) => argument.sources.map((source) => source.block)));
      sources.forEach((source) => append(this.readers, source, block));
      if (sources.size > 0) {
        this.sources.set(block, [...sources]);
      }
    }
    for (const instance of this.instances.filter(({ isDeposed }) => !isDeposed)) {
      append(this.byBlock, instance.block, instance);
      const levels = instance.address === instance.block ? [] : levelsOf(instance.address);
      levels.forEach((_, depth) => {
        const group = `${instance.block} ${depth} ${keysOf(levels.slice(0, depth))}`;
        append(this.byKeys, group, instance);
        append(this.byKeys, `${group} ${keysOf(levels.slice(depth))}`, instance);
      });
    }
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

  instancesOf(block: string): Instance[] {
    return this.byBlock.get(block) ?? [];
  }

  /**
   * The instances of a block that a reader means: those in its own module instance, with the key that is written
   * out, or else with the reader's own key, since a plan does not show a computed one.
   */
  match(reader: Instance, { block, keys = "" }: Pick<Source, "block"> & Partial<Source>): Match {
    const all = this.instancesOf(block);
    if (all.length <= 1) {
      return { instances: all, isSure: true };
    }
    const [own, other] = [levelsOf(reader.address), levelsOf(block)];
    let depth = 0;
    while (depth < Math.min(own.length, other.length) - 1 && own[depth].name === other[depth].name) {
      depth++;
    }
    const group = `${block} ${depth} ${keysOf(own.slice(0, depth))}`;
    const near = this.byKeys.get(group) ?? [];
    const keyed = this.byKeys.get(`${group} ${keys || keysOf(own.slice(depth))}`);
    return { instances: keyed ?? near, isSure: near.length === 1 || (keyed !== undefined && keys !== "") };
  }
}
