/**
 * Chooses the part of a plan that can be applied without shipping an edit, as a list for `-target`.
 *
 * A target applies all that it depends on, so whatever depends on an obstacle stays out. And a credential rotates only
 * together with all its readers, so one with a reader that stays out does too.
 */
import { OtherChange } from "./rotations-only";
import { Configuration } from "../../model/configuration";
import { addressOf, Dependencies } from "../../model/dependencies";
import { blockOf, closure, resourceOf } from "../../model/graph";
import { Constructs } from "../../model/plan/constructs";
import { credentialsOf } from "../../model/plan/credentials";
import { PlanGraph } from "../../model/plan/plan-graph";
import { markersOn } from "../../model/plan/wiring";
import { StoredState } from "../../model/state/state";
import { append } from "../../terraform/private/paths";

/** A block that must not be applied, and why. */
export type Obstacle = OtherChange;

/** What a run is for, if not for all that is due. */
export interface Focus {
  /** The blocks of some credentials or schedules. Their readers belong to the run too. */
  readonly blocks: readonly string[];
  /** Whether those credentials go ahead although a reader stays out. */
  readonly leavesReaders?: boolean;
}

export interface Selection {
  readonly targets: string[];
  /** Whether the targets cover every change of the plan. */
  readonly isWhole: boolean;
  /** By the name of each credential that is left alone, the obstacle that holds it up. */
  readonly left: Map<string, Obstacle>;
  /** The obstacles that keep a part of the run from being applied. */
  readonly obstacles: Obstacle[];
}

const isOutput = (block: string): boolean => block.startsWith("output.");

export function select(graph: PlanGraph, config: Configuration, obstacles: Obstacle[], focus?: Focus): Selection {
  const { layout } = graph;
  const dependencies = new Dependencies(config).withPlan(graph);
  const acting = graph.instances.filter(({ action, movedFrom }) => action !== "no-op" || movedFrom !== undefined);
  const changing = new Set(acting.map(({ block }) => block));
  // What a plan leaves out may have a change too.
  const unsettled = new Set([
    ...changing,
    ...graph.instances.filter(({ isLeftOut }) => isLeftOut).map(({ block }) => block),
    ...obstacles.map(({ block }) => block),
  ]);
  const units = unitsOf(graph, changing);

  const causes = new Map<string, Obstacle>();
  const exclude = (blocks: string[], cause: Obstacle): void =>
    dependencies
      .downstream(blocks.filter((block) => !causes.has(block)))
      .forEach((block) => causes.has(block) || causes.set(block, cause));
  obstacles.forEach((obstacle) => exclude([obstacle.block], obstacle));

  const goesAhead = new Set(focus?.leavesReaders ? focus.blocks : []);
  // A `replace_triggered_by` fires once. Without one of our receipts, a resource that misses that is never replaced.
  const fragile = acting.filter(
    (one) =>
      one.reason === "replace_by_triggers" &&
      layout.constructsOf(one.block).length === 0 &&
      markersOn(graph, one, "receipt").length === 0,
  );
  const seen = new Set<string>();
  // The loop also visits the entries that it adds.
  for (const [block, cause] of causes) {
    const isFragile = fragile.some((one) => one.block === block);
    if (unsettled.has(block) && (isFragile || !seen.has(block))) {
      for (const source of dependencies.upstream([block])) {
        seen.add(source);
        const unit = units.get(source)?.blocks ?? (isFragile && changing.has(source) ? [source] : []);
        exclude(
          unit.filter((member) => !goesAhead.has(member)),
          cause,
        );
      }
    }
  }

  const timed = new Set(acting.filter(({ facts }) => /clock|marker/.test(`${facts.role}`)).map(({ block }) => block));
  /** A clock or a marker that several credentials may share. It changes only for those that are applied. */
  const isSignal = (block: string): boolean => !units.has(block) && timed.has(block);
  const changingAmong = (blocks: Iterable<string>): string[] => [...blocks].filter((block) => changing.has(block));
  const focused = focus && dependencies.downstream(focus.blocks);
  const wanted = focused ? changingAmong(focused) : [...changing].filter((block) => !isSignal(block));
  const chosen = closure(
    wanted.filter((block) => !causes.has(block)),
    (block) => {
      const related = [...dependencies.upstream([block]), ...(isSignal(block) ? [] : dependencies.downstream([block]))];
      return changingAmong([...related, ...(units.get(block)?.blocks ?? [])]).filter((other) => !causes.has(other));
    },
  );

  // Terraform updates an output only if all that it reads is targeted. In HCL, a local can hide what that is.
  const outputs = [...chosen].filter(isOutput);
  const isBlind = outputs.some((block) => !config.blocks.has(block) && graph.argumentsOf(block)[0]?.isHidden);
  const read = dependencies.upstream(outputs);
  const targeted = graph.instances.filter(
    ({ block }) =>
      chosen.has(block) ||
      read.has(block) ||
      (isBlind &&
        !unsettled.has(block) &&
        !causes.has(block) &&
        changingAmong(dependencies.upstream([block])).every((one) => chosen.has(one))),
  );
  const missed = wanted.filter((block) => causes.has(block));
  return {
    targets: [...new Set(targeted.filter(({ block }) => !isOutput(block)).map(({ address }) => resourceOf(address)))],
    isWhole: [...changing].every((block) => chosen.has(block)),
    left: new Map(
      missed.flatMap((block) => {
        const [unit, cause] = [units.get(block), causes.get(block) as Obstacle];
        return unit?.blocks.some((member) => !obstacles.some((one) => one.block === member))
          ? [[unit.name, cause]]
          : [];
      }),
    ),
    obstacles: focused
      ? obstacles.filter((one) => missed.some((block) => causes.get(block) === one) || focused.has(one.block))
      : obstacles,
  };
}

interface Unit {
  readonly name: string;
  readonly blocks: string[];
}

/** By each changing block of a credential, all of them. They are applied together or not at all. */
function unitsOf(graph: PlanGraph, changing: Set<string>): Map<string, Unit> {
  const raw = credentialsOf(graph, new Constructs(graph)).flatMap(({ action, instance }) =>
    action ? instance.block : [],
  );
  const byName = new Map<string, string[]>();
  for (const block of changing) {
    const [outermost] = graph.layout.constructsOf(block);
    if (outermost ? !("clock" in outermost) : raw.includes(block)) {
      append(byName, outermost ? outermost.path : block, block);
    }
  }
  return new Map([...byName].flatMap(([name, blocks]) => blocks.map((block) => [block, { name, blocks }] as const)));
}

/** The targets for a plan of everything but some blocks that cannot be planned, and what depends on those. */
export function targetsWithout(broken: string[], config: Configuration, state: StoredState): string[] {
  const out = new Dependencies(config).withState(state).downstream(broken);
  const stored = (state.resources ?? []).filter(({ mode }) => mode === "managed").map(addressOf);
  const all = new Set([...config.all("resource").map(({ address }) => address), ...stored]);
  return [...all].filter((address) => !out.has(blockOf(address)));
}
