/** The due rotations that a plan leaves for later, because of a window, a freeze, a spread or a hold. */
import { WaitReport } from "./report";
import { blockOf } from "../../model/graph";
import { Construct, Rotation, Schedule } from "../../model/layout";
import { Instance, remains } from "../../model/plan/instances";
import { PlanGraph } from "../../model/plan/plan-graph";
import { ReadBlock, Timing } from "../../model/waits";
import { valuesAt } from "../../terraform/private/paths";
import { timeText } from "../text";

export function waitingIn(graph: PlanGraph, now: number): (WaitReport & { instance: Instance })[] {
  const { schedules, rotations, credentials } = graph.layout;
  const names = new Map<Construct | undefined, string>(credentials.map(({ rotation, path }) => [rotation, path]));
  const waitsOf = (block: string, schedule?: Schedule, rotation?: Rotation): (WaitReport & { instance: Instance })[] =>
    graph.instancesOf(blockOf(block)).flatMap((instance) => {
      const timing =
        remains(instance) && !instance.isLeftOut && Timing.of(readerBeside(graph, instance), schedule, rotation);
      if (!timing || !(rotation ? timing.isBehind : timing.isPending)) {
        return [];
      }
      // The window may have opened since the plan was made.
      const { cause, until } = timing.waitAt(now) ?? { cause: "window", until: now };
      return {
        instance,
        construct: names.get(rotation) ?? `${(rotation ?? schedule)?.path}`,
        cause,
        dueSince: timeText(Math.min(timing.due, now)) ?? undefined,
        until: timeText(until) ?? undefined,
        missedWindow: timing.hasMissedWindow(now),
      };
    });
  return [
    ...schedules.flatMap((schedule) => (schedule.policy ? waitsOf(schedule.clock, schedule) : [])),
    ...rotations.flatMap((one) => (one.turn && one.start ? waitsOf(one.start, one.schedule, one) : [])),
  ];
}

/** Reads the planned values of the blocks that go with an instance. */
function readerBeside(graph: PlanGraph, instance: Instance): ReadBlock {
  return (block, path) => {
    const other = block === undefined ? undefined : graph.near(instance, blockOf(block)).find(remains);
    return path === "expired" ? other?.drifted?.rotation_rfc3339 : valuesAt(other?.after, path)[0];
  };
}
