/**
 * Finds this library's markers in state, and the resource that each group of them watches.
 *
 * They are told by their construct ids and not by the description, which is that of the next apply. The ids are part of
 * the stored format, so they are the same in every release.
 */
import { childOf, idOf, parentOf, Place } from "../place";
import { Block, Instance, soleOf, State } from "./state";
import { Ids } from "../../terraform/private/ids";
import { append } from "../../terraform/private/paths";

const STARTS = [Ids.started, Ids.startedWithOverlap, Ids.startedKeepingPrevious];
const GATES = [Ids.applied, `${Ids.applied}WithOverlap`, Ids.switched, Ids.sent];

/** The markers within one construct, such as a `Rotation`, that see the writes to a resource through. */
export interface Writes {
  readonly scope: Place;
  /** Replaced when a rotation starts. */
  readonly start?: Instance;
  /** Created after a good write. A write that fails leaves none, or the one before. */
  readonly gate?: Instance;
}

/** The two markers of a `ReplaceOnChange`. */
export interface Replacement {
  readonly trigger?: Instance;
  /** Whether the trigger has changed since the resource was created. */
  readonly isLost: boolean;
}

export class Wiring {
  private readonly writes = new Map<Block, Writes[]>();
  private readonly replacements = new Map<Block, Replacement[]>();

  constructor(private readonly state: State) {
    const seen = new Set<string>();
    for (const block of state.blocks.filter(({ type }) => type === "terraform_data")) {
      const [id, scope] = [idOf(block.place), parentOf(block.place)];
      const key = scope.path ?? scope.name;
      if (id === Ids.receipt) {
        this.addReplacement(block, scope);
      } else if ((GATES.includes(id) || id === Ids.born || id === Ids.resend) && !seen.has(key)) {
        seen.add(key);
        const writes = this.writesIn(scope);
        const resource = this.resourceOf(writes);
        if (resource) {
          append(this.writes, resource, writes);
        }
      }
    }
  }

  /** The resources that some markers watch. */
  get watched(): Block[] {
    return [...this.writes.keys()];
  }

  writesTo(resource: Block): readonly Writes[] {
    return this.writes.get(resource) ?? [];
  }

  replacementsOf(resource: Block): readonly Replacement[] {
    return this.replacements.get(resource) ?? [];
  }

  writesIn(scope: Place): Writes {
    // A run that fails while the strategy changes can leave the markers of both.
    const newest = (ids: string[]): Instance | undefined =>
      ids
        .flatMap((id) => soleOf(this.state.marker(scope, id)) ?? [])
        .filter((marker) => marker.time("input"))
        .sort((a, b) => b.time("input") - a.time("input"))[0];
    return { scope, start: newest(STARTS), gate: newest(GATES) };
  }

  /** Whether the configuration has a gate within a construct. */
  expectsGateIn(scope: Place): boolean {
    return GATES.some((id) => this.state.config.hasPath(`${childOf(scope, id).path}`));
  }

  private addReplacement(block: Block, scope: Place): void {
    const receipt = soleOf(block);
    const resource = receipt && this.watchedBy(receipt);
    // Up to 1.1.0 the trigger was the second of these. A receipt records it until the resource is next replaced.
    const triggers = [Ids.change, Ids.trigger].flatMap((id) => soleOf(this.state.marker(scope, id)) ?? []);
    const isLost = !triggers.some((trigger) => trigger.read("id") === receipt?.read("input"));
    if (resource) {
      append(this.replacements, resource, { trigger: triggers[0], isLost });
    }
  }

  private resourceOf({ scope, start, gate }: Writes): Block | undefined {
    if (gate) {
      return this.watchedBy(gate);
    }
    // `Born` outlives a failed write. But it may watch the account, whose logins are another resource.
    const born = soleOf(this.state.marker(scope, Ids.born));
    if (!born) {
      const resend = this.state.marker(scope, Ids.resend);
      const followers = resend ? this.state.dependentsOf(resend) : [];
      return this.state.nearestFirst(followers.filter(({ facts }) => facts.role !== "marker")).at(-1);
    }
    const account = this.watchedBy(born);
    const isLogin = (block: Block): boolean =>
      block.type === account?.type && this.state.dependenciesOf(block).has(account);
    const isRotated = account && start && this.state.dependenciesOf(account).has(start.block);
    return (
      (start && !isRotated && this.state.nearestFirst(this.state.dependentsOf(start.block).filter(isLogin)).at(-1)) ||
      account
    );
  }

  /** A marker's trigger `resource` is the id of the resource that it watches, or another value that stands for it. */
  private watchedBy(marker: Instance): Block | undefined {
    const identity = marker.read("triggers_replace.resource");
    if (!Object.hasOwn(marker.attributes.triggers_replace ?? {}, "resource")) {
      return undefined;
    }
    const all = this.state.nearestFirst([...this.state.dependenciesOf(marker.block)].filter(({ isData }) => !isData));
    const real = all.filter(({ facts }) => facts.role !== "marker" && facts.role !== "clock");
    const holding = (blocks: Block[], values: (instance: Instance) => unknown[]): Block | undefined =>
      blocks.find(({ instances }) =>
        instances.some((instance) => identity !== undefined && values(instance).includes(identity)),
      );
    const known = real.filter(({ facts }) => facts.role === "credential");
    const watched =
      holding(all, ({ attributes }) => [attributes.id]) ??
      holding([...known, ...real], ({ attributes }) => Object.values(attributes)) ??
      (real[0]?.facts.role ? real[0] : (known[0] ?? real[0]));
    // The gate of a construct that gathers others watches one of theirs.
    return watched && isGate(watched) ? undefined : watched;
  }
}

/** Whether a block is a marker that consumers read a resource through. */
export function isGate({ type, place }: Block): boolean {
  return type === "terraform_data" && GATES.includes(idOf(place));
}
