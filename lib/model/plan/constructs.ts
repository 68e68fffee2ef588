/**
 * Which of this library's constructs a resource belongs to.
 *
 * The description lists a construct's blocks, but not those that this plan removes from it, nor does that of 1.1.0. Those
 * are told by their names, which all start with the construct's ids, together with a dependency on or of its markers.
 */
import { Instance, remains } from "./instances";
import { PlanGraph } from "./plan-graph";
import { blockOf, typeOf } from "../graph";
import { changedTriggers } from "./wiring";
import { factsOf } from "../../catalog";
import { StrategyName } from "../../terraform/private/description-format";
import { Ids } from "../../terraform/private/ids";
import { append, valuesAt } from "../../terraform/private/paths";
import { Credential } from "../layout";
import { pathIn } from "../place";

/** A construct, as one of its resources sees it. */
export interface Owner {
  /** Undefined for a construct that was removed. */
  readonly path?: string;
  readonly strategy?: StrategyName;
  /** The block that issues the credential. Undefined for a construct that was removed. */
  readonly resource?: string;
  /** The marker that consumers read through. */
  readonly gate: Instance;
  /** The marker that each rotation replaces. */
  readonly start?: Instance;
  /** Whether this plan gives it another strategy. */
  readonly isSwitching: boolean;
  /** What the names of its resources start with. */
  readonly stems: string[];
}

const patternOf = (ids: string): RegExp =>
  new RegExp(String.raw`^(.*\.)?terraform_data\.(.+?)_(?:${Ids.rotation}_)?(?:${ids})_[\dA-F]{8}$`);
const GATE = patternOf(`${Ids.applied}|${Ids.parts}`);
const START = patternOf(`${Ids.started}[A-Za-z]*`);

/** The module of a marker, and the part of its name that its construct gives it. */
function stemOf(block: string, pattern: RegExp): string | undefined {
  const [, module = "", stem] = pattern.exec(block) ?? [];
  return stem && module + stem;
}

/** Each stem that a generated name may have, longest first. */
function stemsOf(block: string): string[] {
  const [, module = "", name = ""] = /^(.*\.)?[\w-]+\.([\w-]+)_[\dA-F]{8}$/.exec(block) ?? [];
  const ids = name.split("_");
  return ids.map((_, i) => module + ids.slice(0, ids.length - i).join("_"));
}

export class Constructs {
  private readonly gatesByStem = new Map<string, string[]>();
  private readonly gatesByBlock = new Map<string, string>();
  private readonly described: Map<string, Credential>;
  private readonly starts = new Map<string, string>();
  private readonly owners = new Map<Instance, Owner>();

  constructor(private readonly graph: PlanGraph) {
    this.described = new Map(graph.layout.credentials.map((credential) => [credential.gate, credential]));
    for (const [gate, { resource, deliveries }] of this.described) {
      [resource, ...deliveries].forEach((block) => this.gatesByBlock.has(block) || this.gatesByBlock.set(block, gate));
    }
    for (const { block, action, movedFrom, facts, isDeposed } of graph.instances) {
      if (facts.role !== "marker" || isDeposed) {
        continue;
      }
      const role = graph.layout.roleOf(block);
      // A credential's guards have gates too, so only the description can tell which is its own.
      const isOwn = role ? role === "gate" && this.described.size === 0 : action === "delete" && GATE.test(block);
      if (isOwn || this.described.has(block)) {
        for (const address of movedFrom ? [block, blockOf(movedFrom)] : [block]) {
          append(this.gatesByStem, stemOf(address, GATE) ?? address, block);
        }
      } else if (role === "rotation") {
        this.starts.set(stemOf(block, START) ?? block, block);
      }
    }
  }

  /** Undefined for a resource of the user's own. */
  of(instance: Instance): Owner | undefined {
    const { graph } = this;
    const { block, dependsOn } = instance;
    const listed = graph.layout
      .credentialsOf(block)
      .map(({ gate }) => gate)
      .reverse();
    const named =
      listed.length > 0
        ? listed
        : stemsOf(block).flatMap((stem) =>
            (this.gatesByStem.get(stem) ?? []).filter(
              (gate) =>
                dependsOn.some((other) => other === gate || stemOf(other, START) === stem) ||
                graph.instancesOf(gate)[0].dependsOn.includes(block) ||
                this.reads(gate, block, stem),
            ),
          );
    const reading = graph.readersOf(block).filter((reader) => graph.layout.roleOf(reader) === "gate");
    const gates = [this.gatesByBlock.get(block) ?? [], named, reading]
      .flat()
      .flatMap((gate) => graph.match(instance, { block: gate }).instances);
    const gate = gates.find(remains) ?? gates[0];
    return gate && this.ownerOf(gate);
  }

  /** Whether a resource was made for a rotation marker that its construct no longer has: under another strategy. */
  isOfFormerStrategy({ dependsOn }: Instance, { stems, start }: Owner): boolean {
    return dependsOn.some((block) => block !== start?.block && stems.includes(`${stemOf(block, START)}`));
  }

  /** Whether a removed construct leaves its account alive, through a `removed` block or `terraform state rm`. */
  letsGo({ gate, stems }: Owner): boolean {
    const accounts = gate.dependsOn.filter(
      (block) => factsOf(typeOf(block)).role === "credential" && stemsOf(block).some((stem) => stems.includes(stem)),
    );
    const isLeft = (block: string): boolean => this.graph.instancesOf(block).every(({ action }) => action === "forget");
    return !remains(gate) && accounts.length > 0 && accounts.every(isLeft);
  }

  /** Whether a gate reads a block, through resources of the same construct. */
  private reads(gate: string, block: string, stem: string): boolean {
    const reached = new Set([gate]);
    for (const reader of reached) {
      for (const source of this.graph.sourcesOf(reader)) {
        if (source === block) {
          return true;
        }
        if (stemsOf(source).includes(stem)) {
          reached.add(source);
        }
      }
    }
    return false;
  }

  /** Some strategies have a rotation marker of their own, and a store can give a construct another one too. */
  private isSwitching(gate: Instance, start: Instance, stems: string[]): boolean {
    if (start.action !== "create") {
      return start.action === "replace" && changedTriggers(start).includes("overlap");
    }
    const strategyOf = ({ block }: Instance, values: unknown): string =>
      `${block.includes(`${Ids.startedKeepingPrevious}_`)} ${valuesAt(values, "triggers_replace.overlap")}`;
    const [former] = gate.dependsOn
      .filter((block) => block !== start.block && stems.includes(`${stemOf(block, START)}`))
      .flatMap((block) => this.graph.match(gate, { block }).instances);
    return (
      gate.action === "replace" && (!former || strategyOf(former, former.before) !== strategyOf(start, start.after))
    );
  }

  private ownerOf(gate: Instance): Owner {
    const { graph } = this;
    const known = this.owners.get(gate);
    if (known) {
      return known;
    }
    const sources = graph.sourcesOf(gate.block);
    const roleOf = (block: string): string | undefined => graph.instancesOf(block)[0]?.facts.role;
    // With several parts, consumers read through a second gate, and the first is the one beside the rotation.
    const stems = [gate.block, blockOf(gate.movedFrom ?? ""), ...sources].flatMap((block) => stemOf(block, GATE) ?? []);
    const start = stems
      .flatMap((stem) => this.starts.get(stem) ?? [])
      .flatMap((block) => graph.match(gate, { block }).instances)
      .find(remains);
    const described = this.described.get(gate.block);
    const owner = {
      path: described && pathIn(gate.address, described.path),
      strategy: described?.strategy,
      resource:
        described?.resource ??
        sources.find((block) => roleOf(block) === "credential") ??
        sources.find((block) => roleOf(block) !== "marker"),
      gate,
      start,
      isSwitching: start !== undefined && this.isSwitching(gate, start, stems),
      stems,
    };
    this.owners.set(gate, owner);
    return owner;
  }
}
