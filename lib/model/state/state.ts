/** A state in Terraform's format 4, as `state pull` prints it: its blocks, and which depends on which. */
import { Dates, datesOf, factsOf, timeOf, TypeFacts } from "../../catalog";
import { GenerationBlocks } from "../../terraform/private/description-format";
import { Ids } from "../../terraform/private/ids";
import { append, Json, valuesAt } from "../../terraform/private/paths";
import { Configuration } from "../configuration";
import { Graph } from "../graph";
import { generatorsByUse } from "../inference";
import { childOf, idOf, Place, placeFor } from "../place";

export interface StoredInstance {
  readonly index_key?: string | number;
  readonly status?: string;
  readonly deposed?: string;
  readonly attributes?: Json;
  readonly sensitive_attributes?: { readonly value: unknown }[][];
  readonly dependencies?: string[];
}

export interface StoredState {
  readonly outputs?: Record<string, { readonly value: unknown; readonly sensitive?: boolean }>;
  readonly resources?: {
    readonly module?: string;
    readonly mode: string;
    readonly type: string;
    readonly name: string;
    readonly instances: StoredInstance[];
  }[];
}

/** A resource or a data source in one instance of its module. */
export interface Block {
  readonly address: string;
  /** Its address after any move that the next apply makes. */
  readonly destination: string;
  /** The address of its module's instance, with a dot after it. Empty in the root module. */
  readonly module: string;
  readonly type: string;
  readonly isData: boolean;
  readonly facts: TypeFacts;
  readonly place: Place;
  readonly instances: Instance[];
  /** Those that are not deposed, by key. */
  readonly live: Map<Instance["key"], Instance>;
}

export class Instance {
  readonly key?: string | number;
  /** Whether a replacement with `create_before_destroy` has yet to destroy it. */
  readonly isDeposed: boolean;
  /** Whether its creation failed. */
  readonly isTainted: boolean;
  readonly attributes: Json;
  private knownDates?: Dates;

  constructor(
    readonly block: Block,
    readonly stored: StoredInstance,
  ) {
    this.key = stored.index_key;
    this.isDeposed = stored.deposed !== undefined;
    this.isTainted = stored.status === "tainted";
    this.attributes = stored.attributes ?? {};
    if (block.type === "terraform_data") {
      // State holds a value of any type beside that type.
      const { id, input, triggers_replace } = this.attributes as Record<string, Json | undefined>;
      this.attributes = { id, input: input?.value, triggers_replace: triggers_replace?.value };
    }
  }

  get address(): string {
    return this.key === undefined ? this.block.address : `${this.block.address}[${JSON.stringify(this.key)}]`;
  }

  readonly read = (path?: string): unknown => (path === undefined ? undefined : valuesAt(this.attributes, path)[0]);

  get dates(): Dates {
    return (this.knownDates ??= datesOf(this.block.facts, this.read));
  }

  /** The time at a path, in milliseconds. NaN if there is none. */
  time(path?: string): number {
    return timeOf(this.read(path));
  }
}

/** The instance of a block that has only one. */
export function soleOf(block?: Block): Instance | undefined {
  return block?.live.values().next().value;
}

/** The instance of a block that goes with `other`: the one of the same key, or else the first. */
export function counterpartOf(block: Block, other: Instance): Instance | undefined {
  return block.live.get(other.key) ?? soleOf(block);
}

/** The instances of modules that a state has, each with a dot after its address. */
export function modulesIn({ resources = [] }: StoredState): string[] {
  return resources.flatMap(({ module }) => (module ? `${module}.` : []));
}

export class State extends Graph<Block> {
  readonly blocks: Block[] = [];
  readonly outputs: NonNullable<StoredState["outputs"]>;

  /** By the construct path of each rotation that keeps its previous credential. */
  readonly generations: Map<string, GenerationBlocks>;
  /** The addresses of the blocks that may be older than their constructs. */
  readonly adopted: Set<unknown>;

  private readonly generators: Map<string, TypeFacts>;
  private readonly byAddress = new Map<string, Block>();
  private readonly byDestination = new Map<string, Block>();

  private readonly markersByPath = new Map<string, Block>();
  private readonly markersByName = new Map<string, Block[]>();
  private readonly dependencies = new Map<Block, Set<Block>>();
  /** The addresses that each block depends on and that state lacks. */
  private readonly missing = new Map<Block, string[]>();
  private readonly dependents = new Map<Block, Block[]>();

  constructor(
    stored: StoredState,
    readonly config: Configuration,
  ) {
    super(config.layoutWith(modulesIn(stored)));
    this.outputs = stored.outputs ?? {};
    const { description, json } = config;
    this.generations = new Map([...this.layout.generations.values()].map((blocks) => [blocks.rotation, blocks]));
    // A stack of the first release has no description, and each of its moves is an adoption.
    this.adopted = new Set([
      ...this.layout.adopted,
      ...(description ? [] : ["moved.to", "import.to"].flatMap((path) => valuesAt(json, path))),
    ]);
    this.generators = generatorsByUse([
      ...(stored.resources ?? []).map(({ module, type, name, instances }) => ({
        block: `${module ? `${module}.` : ""}${type}.${name}`,
        type,
        values: instances.map(({ attributes }) => attributes),
        dependsOn: instances[0]?.dependencies,
      })),
      ...Object.entries(this.outputs).map(([name, output]) => ({
        block: `output.${name}`,
        type: "output",
        values: [output],
      })),
    ]);
    for (const { module, mode, type, name, instances } of stored.resources ?? []) {
      if ((mode === "managed" || mode === "data") && instances.length > 0) {
        const block = this.add(module ? `${module}.` : "", mode === "data" ? `data.${type}` : type, name);
        for (const instance of instances.map((one) => new Instance(block, one))) {
          block.instances.push(instance);
          if (!instance.isDeposed) {
            block.live.set(instance.key, instance);
          }
        }
      }
    }
    for (const block of this.blocks) {
      const found = new Set<Block>();
      for (const address of new Set(block.instances.flatMap((instance) => instance.stored.dependencies ?? []))) {
        const resolved = this.near(block, address);
        resolved.forEach((dependency) => found.add(dependency));
        if (resolved.length === 0) {
          append(this.missing, block, address);
        }
      }
      this.dependencies.set(block, found);
      found.forEach((dependency) => append(this.dependents, dependency, block));
    }
  }

  /** The block that the configuration has at this address. */
  at(address: string): Block | undefined {
    return this.byAddress.get(address) ?? this.byDestination.get(address);
  }

  /** The marker that has these ids below a construct. */
  marker(scope: Place, ids: string): Block | undefined {
    const { path, name } = childOf(scope, ids);
    return (
      (path === undefined ? undefined : this.markersByPath.get(path)) ??
      this.markersByName.get(name)?.find(({ place }) => place.path === undefined || path === undefined)
    );
  }

  /** The time that such a marker has recorded. NaN if state has no such marker. */
  recorded(scope: Place, ids: string): number {
    return soleOf(this.marker(scope, ids))?.time("input") ?? NaN;
  }

  /** All that a block depends on, directly or not. State does not tell a reference from `depends_on`. */
  dependenciesOf(block: Block): ReadonlySet<Block> {
    return this.dependencies.get(block) as Set<Block>;
  }

  dependentsOf(block: Block): readonly Block[] {
    return this.dependents.get(block) ?? [];
  }

  /** The dependencies of a block that it does not have through one that `isBarrier`. */
  nearDependenciesOf(block: Block, isBarrier: (dependency: Block) => boolean): Block[] {
    const near = new Set(this.dependenciesOf(block));
    // Farthest last, since a barrier that lies behind another hides nothing more.
    for (const barrier of this.nearestFirst([...near].filter(isBarrier))) {
      if (near.has(barrier)) {
        this.dependenciesOf(barrier).forEach((hidden) => near.delete(hidden));
      }
    }
    return [...near];
  }

  /** Sorts blocks so that each comes before those that it depends on. */
  nearestFirst(blocks: Block[]): Block[] {
    return blocks.sort((a, b) => this.dependenciesOf(b).size - this.dependenciesOf(a).size);
  }

  /** The addresses of the clocks that a block depends on and that state has lost. A refresh drops an expired one. */
  lostClocksOf(block: Block): string[] {
    return (this.missing.get(block) ?? []).filter(
      (address) => factsOf(address.split(".").at(-2) ?? "").role === "clock",
    );
  }

  private add(module: string, type: string, name: string): Block {
    const address = `${module}${type}.${name}`;
    const facts = this.generators.get(address) ?? factsOf(type);
    const placeAt = (at: string): Place => placeFor(module, name, this.config.pathOf(at));
    let destination = this.config.destinationOf(address);
    // A change of strategy moves a marker to another job, which it does not have until that is applied.
    if (
      facts.role === "marker" &&
      idOf(placeAt(address)).startsWith(Ids.started) &&
      idOf(placeAt(destination)) === Ids.origin
    ) {
      destination = address;
    }
    const place = placeAt(destination);
    const isData = type.startsWith("data.");
    const block: Block = { address, destination, module, type, isData, facts, place, instances: [], live: new Map() };

    this.blocks.push(block);
    this.byAddress.set(address, block);
    this.byDestination.set(destination, block);
    this.insert(block);
    if (facts.role === "marker") {
      append(this.markersByName, place.name, block);
      if (place.path !== undefined) {
        this.markersByPath.set(place.path, block);
      }
    }
    return block;
  }
}
