/** The blocks of a configuration, and what a plan or a state has of each. `PlanGraph` and `State` load one. */
import { Layout } from "./layout";
import { append, stepsOf } from "../terraform/private/paths";

/** The nodes that a reference may mean. */
export interface Match<Node> {
  readonly instances: Node[];
  /** False if nothing shows which of them it is. */
  readonly isSure: boolean;
}

/** The address of a block in the configuration, which has no keys. */
export function blockOf(address: string): string {
  return address.includes("[")
    ? stepsOf(address)
        .filter((step) => !step.startsWith("["))
        .join(".")
    : address;
}

/** The address of an instance's resource, with the keys of its modules. */
export function resourceOf(address: string): string {
  return address.replace(/\[(\d+|"(?:[^"\\]|\\.)*")\]$/, "");
}

/** The resource type of a block. */
export function typeOf(block = ""): string {
  const steps = block.split(".");
  return /^(data|ephemeral)$/.test(`${steps.at(-3)}`) && steps.at(-4) !== "module"
    ? steps.slice(-3, -1).join(".")
    : `${steps.at(-2)}`;
}

/** The given items, and all that `next` leads to from them. */
export function closure<T>(items: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const reached = new Set(items);
  for (const item of reached) {
    for (const other of next(item)) {
      reached.add(other);
    }
  }
  return reached;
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

export class Graph<Node extends { readonly address: string }> {
  private readonly byBlock = new Map<string, Node[]>();
  /** By block, by the keys of some outer modules, and optionally by all further keys. */
  private readonly byKeys = new Map<string, Node[]>();

  constructor(readonly layout: Layout) {}

  instancesOf(block: string): Node[] {
    return this.byBlock.get(block) ?? [];
  }

  /** The nodes of a block that are in the same instance as the reader of each module that both are in. */
  near(reader: Node, block: string): Node[] {
    const all = this.instancesOf(block);
    return all.length === 0 || all[0].address === block
      ? all
      : (this.byKeys.get(groupOf(reader.address, block).group) ?? []);
  }

  /**
   * Those of them that a reader means: the ones with the key that is written out, or else with the reader's own key,
   * since a computed one is not shown.
   */
  match(reader: Node, { block, keys = "" }: { block: string; keys?: string }): Match<Node> {
    const all = this.instancesOf(block);
    if (all.length <= 1) {
      return { instances: all, isSure: true };
    }
    const { group, further } = groupOf(reader.address, block);
    const near = this.byKeys.get(group) ?? [];
    const keyed = this.byKeys.get(`${group} ${keys || further}`);
    return { instances: keyed ?? near, isSure: near.length === 1 || (keyed !== undefined && keys !== "") };
  }

  protected insert(node: Node): void {
    const block = blockOf(node.address);
    append(this.byBlock, block, node);
    const levels = node.address === block ? [] : levelsOf(node.address);
    levels.forEach((_, depth) => {
      const group = `${block} ${depth} ${keysOf(levels.slice(0, depth))}`;
      append(this.byKeys, group, node);
      append(this.byKeys, `${group} ${keysOf(levels.slice(depth))}`, node);
    });
  }
}

/** Names the nodes of a block that share their modules with a reader, and gives the reader's further keys. */
function groupOf(reader: string, block: string): { group: string; further: string } {
  const [own, other] = [levelsOf(reader), levelsOf(block)];
  let depth = 0;
  while (depth < Math.min(own.length, other.length) - 1 && own[depth].name === other[depth].name) {
    depth++;
  }
  return { group: `${block} ${depth} ${keysOf(own.slice(0, depth))}`, further: keysOf(own.slice(depth)) };
}
