/**
 * The constructs of a stack and of the modules that it calls, as their descriptions give them.
 *
 * The checks, the review, `status` and `apply` all ask this which construct a block belongs to, and what it is for.
 */
import { pathIn, pathsAround } from "./place";
import {
  DescribedConstruct,
  DescribedCredential,
  DescribedRotation,
  DescribedSchedule,
  Description,
  GenerationBlocks,
  MarkerKind,
  MarkerRole,
} from "../terraform/private/description-format";
import { append } from "../terraform/private/paths";

export interface DescribedModule {
  /** What the addresses within it start with: with the keys of one instance, or with none. Empty for the root module. */
  readonly prefix: string;
  readonly description?: Description;
}

/** All addresses in a construct start with the prefix of its module. */
export interface Construct extends DescribedConstruct {
  readonly prefix: string;
}

export type Schedule = Construct & DescribedSchedule;
export type Rotation = Construct & Omit<DescribedRotation, "schedule"> & { readonly schedule?: Schedule };
export type Credential = Construct & Omit<DescribedCredential, "rotation"> & { readonly rotation?: Rotation };

/** The keys of a description that hold a construct path, and those that hold neither that nor an address. */
const PATHS = ["path", "schedule", "rotation"];
const OTHERS = ["strategy", "kind", "role", "causes", "keys"];

/** A part of a module's description, with the addresses and paths that it has outside the module. */
function prefixed<T>(value: T, prefix: string, key = ""): T {
  if (prefix === "" || OTHERS.includes(key)) {
    return value;
  }
  if (typeof value !== "object") {
    return (typeof value !== "string" ? value : PATHS.includes(key) ? pathIn(prefix, value) : prefix + value) as T;
  }
  const entries = Object.entries(value as object).map(([name, item]) => [name, prefixed(item, prefix, name)]);
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
}

export class Layout {
  readonly credentials: Credential[] = [];
  readonly rotations: Rotation[] = [];
  readonly schedules: Schedule[] = [];
  /** This library's markers that have a role, by block. */
  readonly markers = new Map<string, MarkerKind>();
  /** By each block that has an instance for each generation, all such blocks of its credential. */
  readonly generations = new Map<string, GenerationBlocks>();
  /** By each account that holds the secrets of all generations, the blocks that make them up. */
  readonly sharedAccounts = new Map<string, GenerationBlocks>();
  /** By block, the path of a construct that looks after its secret without being a credential. */
  readonly ownerPaths = new Map<string, string>();

  /** The blocks that may be older than their constructs. */
  readonly adopted: string[] = [];
  /** For each module, the block of its signal to pause. */
  readonly pauses: string[] = [];

  /** By block, the constructs that it lies within, outermost first. */
  private readonly around = new Map<string, Construct[]>();
  private readonly within = new Map<Construct, string[]>();
  private readonly yielding: Set<Construct>;

  constructor(modules: DescribedModule[]) {
    modules.forEach(({ prefix, description }) => description && this.add(prefix, description));
    this.yielding = new Set(this.credentials);
  }

  roleOf(block: string): MarkerRole | undefined {
    return this.markers.get(block)?.role;
  }

  /** The blocks of the markers that have one of these roles. */
  markersWith(...roles: MarkerRole[]): string[] {
    return [...this.markers].flatMap(([block, { role }]) => (roles.includes(role) ? [block] : []));
  }

  /** The constructs that a block belongs to, outermost first. Empty for a block of the user's own. */
  constructsOf(block: string): readonly Construct[] {
    return this.around.get(block) ?? [];
  }

  /** The credentials among those. */
  credentialsOf(block: string): Credential[] {
    return this.constructsOf(block).filter((construct): construct is Credential => this.yielding.has(construct));
  }

  /** All blocks that belong to a construct. */
  blocksOf(construct: Construct): readonly string[] {
    return this.within.get(construct) ?? [];
  }

  private add(prefix: string, description: Description): void {
    const located = <T>(items: T[] = []): (T & { prefix: string })[] =>
      items.map((item) => ({ ...prefixed(item, prefix), prefix }));
    const byPath = <T extends Construct>(items: T[]): Map<string | undefined, T> =>
      new Map(items.map((item) => [item.path, item]));
    const schedules = byPath(located(description.schedules));
    const rotations = byPath(
      located(description.rotations).map((one) => ({ ...one, schedule: schedules.get(one.schedule) })),
    );
    const credentials = located(description.credentials).map((one) => ({
      ...one,
      rotation: rotations.get(one.rotation),
    }));
    this.schedules.push(...schedules.values());
    this.rotations.push(...rotations.values());
    this.credentials.push(...credentials);

    for (const { addresses, ...kind } of prefixed(description.markers, prefix)) {
      addresses.forEach((block) => this.markers.set(block, kind));
    }
    for (const all of prefixed(description.generations, prefix)) {
      all.blocks.forEach((block) => this.generations.set(block, all));
      if (all.account) {
        this.sharedAccounts.set(all.account, all);
      }
    }
    Object.entries(description.owners ?? {}).forEach(([block, path]) =>
      this.ownerPaths.set(prefix + block, pathIn(prefix, path)),
    );
    this.adopted.push(...prefixed(description.adopted ?? [], prefix));
    this.pauses.push(...(description.pause ? [prefix + description.pause] : []));

    const all = byPath<Construct>([...schedules.values(), ...rotations.values(), ...credentials]);
    const chainOf = ({ path }: Construct): Construct[] =>
      [...pathsAround({ path, name: "" }), path].flatMap((outer) => all.get(outer) ?? []);
    const place = (block: string, chain: Construct[]): void => {
      this.around.set(block, chain);
      chain.forEach((construct) => append(this.within, construct, block));
    };
    for (const construct of all.values()) {
      const chain = chainOf(construct);
      construct.members?.forEach((block) => place(block, chain));
    }
    // The resource that a `Credential` wraps may stand outside it.
    for (const credential of credentials.filter(({ members }) => members)) {
      const outside = [credential.resource, ...(credential.parts ?? [])].filter((block) => !this.around.has(block));
      outside.forEach((block) => place(block, chainOf(credential)));
    }
  }
}
