/** Reads the timetable of a credential that keeps its previous one. lib/core/strategies/keep-previous writes it. */
import { Place } from "../place";
import { Block, Instance, State } from "./state";
import { timeOf } from "../../catalog";
import { Ids } from "../../terraform/private/ids";

export interface Generation {
  readonly instance: Instance;
  /** When the plan was made that issued it. */
  readonly issuedAt: number;
}

export interface Timetable {
  readonly current?: Generation;
  readonly previous: (Generation & { readonly until: number })[];
  readonly next?: Generation & { readonly from: number };
  /** Whether the last rotation has created its generation, and the current one has reached every delivery. */
  readonly isComplete: boolean;
}

export function timetableOf(state: State, rotation: Place, block: Block): Timetable {
  const instancesOf = (id: string): Instance[] => state.marker(rotation, id)?.instances ?? [];
  const markerFor = (id: string, time: number): Instance | undefined =>
    instancesOf(id).find(({ key }) => timeOf(key) === time);
  const waitEnds = (id: string, time: number, seconds = NaN): number => {
    const starts = ["input.planned", "input.applied"].map((path) => markerFor(id, time)?.time(path) ?? NaN);
    return Math.max(...starts, state.recorded(rotation, Ids.restart)) + seconds * 1000;
  };
  const { duration, activateAfter } = state.generations.get(`${rotation.path}`) ?? {};

  // If one account holds all secrets, the generations are the instances of its generator.
  const generator = state.layout.sharedAccounts
    .get(block.destination)
    ?.blocks.map((address) => state.at(address))
    .find((one) => one?.facts.role === "generator");
  const live = (generator ?? block).instances
    .filter(({ isTainted, isDeposed }) => !isTainted && !isDeposed)
    .map((instance) => ({
      instance: generator ? block.instances[0] : instance,
      issuedAt: timeOf(instance.key) || state.recorded(rotation, Ids.origin),
    }))
    .sort((a, b) => b.issuedAt - a.issuedAt);
  const active = Math.max(
    ...[Ids.active, Ids.overtaken].flatMap(instancesOf).map((latch) => latch.time("base_rfc3339")),
  );
  const at = live.findIndex(({ issuedAt }) => issuedAt <= active);
  const position = at < 0 ? live.length - 1 : at;
  const current: Generation | undefined = live[position];

  return {
    current,
    // A generation ends `duration` after the one that follows it became current.
    previous: live
      .slice(position + 1)
      .map((old, i) => ({ ...old, until: waitEnds(Ids.activated, live[position + i].issuedAt, duration) })),
    next: position > 0 ? { ...live[0], from: waitEnds(Ids.issued, live[0].issuedAt, activateAfter) } : undefined,
    isComplete:
      live[0]?.issuedAt === state.recorded(rotation, Ids.startedKeepingPrevious) &&
      live.every(({ issuedAt }) => markerFor(Ids.delivered, issuedAt)) &&
      current?.issuedAt === active,
  };
}
