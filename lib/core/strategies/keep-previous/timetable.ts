/**
 * Decides by the clock which generation is the current one, and which older ones still live.
 *
 * A generation goes through two steps. Once `activateAfter` has passed, it becomes current. When `duration` has passed
 * after that, the generations before it end. Each step is stored in a latch (see `memory.ts`), so that making a wait
 * longer never undoes a step that was taken.
 *
 * A generation is given here by its time, as in `History`.
 */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { History } from "./history";
import { EACH, latches, Markers, markersFor, named, START } from "./memory";
import { Duration } from "../../../props";
import { Hcl, Resources, RunMarker } from "../../../terraform";
import { Fragment } from "../../../terraform/private/fragment";
import { Ids } from "../../../terraform/private/ids";
import { latest, notBefore, NOW } from "../../../terraform/private/times";
import type { KeepPreviousOptions } from "../../rotation-strategy";
import { StrategyContext } from "../wiring";

/** The end of a wait that starts at `time`. */
export const after = (time: string, wait: Duration): string =>
  Hcl.of`timeadd(${time}, format("%ds", ${wait.toSeconds()}))`;

export class Timetable {
  /** The generation that consumers are given. */
  readonly current: string;

  /** The oldest generation that lives. */
  readonly oldest: string;

  /** The list of the generations that live. */
  readonly alive: string;

  /** The newest generation to which no wait applies: the first one, or the one that a revocation issued. */
  readonly exempt: string;

  /** For each generation, when it or a newer one became current. */
  readonly activated: Markers;

  /** Whether it is time to end whatever is older than the last three generations. */
  readonly hasRoom: string;

  /** Replacing it starts every running wait again. */
  readonly restart: RunMarker;

  private previousLocal?: string;

  /** @param capacity An expression for how many generations can live at once: 2 or 3. */
  constructor(
    private readonly context: StrategyContext,
    history: History,
    options: KeepPreviousOptions,
    capacity: string,
  ) {
    const { rotation, allowed } = context;
    const { duration, activateAfter } = options;
    const { list: times } = history;
    const [newest, before, third] = history.times;
    this.restart = new RunMarker(rotation, Ids.restart);
    this.exempt = Hcl.of`(${rotation.isRevocation} ? ${newest} : ${exemptOf(rotation, history, rotation.revokedAt)})`;
    const isExempt = (time: string): string => notBefore(this.exempt, time);
    const otherwise = this.seed(rotation, history, options);
    const hasPassed = (start: string, from: string, wait: Duration, now: string): string => {
      // A wait never starts before its plan was made, even if the machine that applied it had a slow clock.
      const end = after(latest([from, Hcl.of`${start}.planned`, this.restart.recorded]), wait);
      // In the run that starts a wait, `applied` is unknown. With && the result would be too, so use a conditional.
      return Hcl.of`(${start}.planned == ${NOW} ? false : ${notBefore(now, end)})`;
    };

    const onlyIf = (isPassed: string, may?: string): string => (may ? Hcl.of`(${may} && ${isPassed})` : isPassed);
    const isDue = (time: string, by: string, wait: Duration, may?: string): string => {
      const issued = history.issued.recorded(time);
      return Hcl.of`(${isExempt(time)} || ${onlyIf(hasPassed(issued, Hcl.of`${issued}.applied`, wait, by), may)})`;
    };
    const step = activateAfter
      ? Hcl.of`(${isDue(newest, NOW, activateAfter, allowed)} ? ${newest} : ${otherwise})`
      : newest;
    const active = Hcl.of`one(${latches(rotation, Ids.active, 1, step)})`;
    if (activateAfter) {
      // If a newer generation was issued while one still waited, that one never becomes current. So for the generation
      // before the newest, the wait must have been over by the time of the newest rotation.
      const late = Hcl.of`(${notBefore(active, before)} ? ${active} : ${isDue(before, newest, activateAfter)} ? ${before} : null)`;
      const overtaken = Hcl.of`one(${latches(rotation, Ids.overtaken, 1, late)})`;
      this.current = named(rotation, "Current", latest([active, overtaken]));
      const [from, to] = [Ids.active, Ids.overtaken].map((id) =>
        Resources.address(rotation.node.findChild(id) as TerraformResource),
      );
      // In state from 1.1.0, the two latches are one resource.
      new Fragment(rotation, "ActiveMoves", { moved: [{ from: `${from}[1]`, to: `${to}[0]` }] });
    } else {
      this.current = named(rotation, "Current", active);
    }
    this.activated = markersFor(rotation, Ids.activated, times, START, notBefore(this.current, EACH));

    // `duration` normally counts from the apply. But if the next rotation needs the older generation's place, it counts
    // from the plan. The plan was made before the schedule's clock started, so even a `duration` of the whole period is
    // over when that rotation is due.
    const isOver = (time: string, place: unknown): string => {
      const start = this.activated.recorded(time);
      const isInTheWay = Hcl.of`${place} >= ${capacity} - 1`;
      const from = Hcl.of`${start}[${isInTheWay} ? "planned" : "applied"]`;
      // A trigger never waits for a window, so neither does the end of a generation whose place it needs.
      const may = allowed && Hcl.of`(${allowed} || ${isInTheWay} && ${newest} == ${NOW})`;
      return Hcl.of`(${isExempt(time)} || ${notBefore(this.current, time)} && ${onlyIf(hasPassed(start, from, duration, NOW), may)})`;
    };
    const time = Hcl.of`${times}[count.index]`;
    const ended = latches(
      rotation,
      "Oldest",
      2,
      Hcl.of`(${isOver(time, Hcl.code("count.index"))} ? ${time} : ${otherwise})`,
    );
    // The step to the third generation needs no latch, since `Stops` lets no rotation pass without it.
    this.oldest = named(rotation, "OldestAlive", latest(Hcl.of`concat(${ended}, [${third}])`));
    this.hasRoom = Hcl.of`(${notBefore(latest(ended), third)} || ${isOver(third, 2)})`;

    const each = Hcl.of`time`;
    this.alive = named(
      rotation,
      "Alive",
      Hcl.of`[for time in distinct(${times}) : time if ${notBefore(each, this.oldest)}]`,
    );
  }

  /** The generation that was current before, while it lives; otherwise the current one. */
  get previous(): string {
    const each = Hcl.of`time`;
    const planned = (of: string): string => Hcl.of`try(${this.activated.recorded(of)}.planned, "")`;
    const wasCurrent = Hcl.of`(!${notBefore(each, this.current)} && ${planned(each)} != ${planned(this.current)})`;
    const earlier = Hcl.of`[for time in ${this.alive} : time if ${wasCurrent}]`;
    // Made when it is first read, since Terraform evaluates even a local that nothing uses.
    return (this.previousLocal ??= named(
      this.context.rotation,
      "Previous",
      latest(Hcl.of`concat([${this.oldest}], ${earlier})`),
    ));
  }

  /**
   * The input for a latch whose step is not due. That is null, so that it keeps what it has.
   *
   * But after a switch of strategy the latches are new, and have nothing to keep. They are then given the time of the
   * first generation, until the next rotation. An edit of a wait ends that sooner, or it could undo a step.
   */
  private seed(scope: Construct, history: History, { duration, activateAfter }: KeepPreviousOptions): string {
    const waits = {
      duration: duration.toSeconds(),
      activateAfter: activateAfter?.toSeconds(),
      restart: this.restart.id,
    };
    // It also shows in a plan that a wait was edited, which `--rotations-only` refuses.
    const edited = new RunMarker(scope, "Waits", waits);
    Resources.amend(history.issued.resource, { dependsOn: [edited] });
    const switchedAt = Hcl.of`${history.issued.recorded(history.times[0])}.planned`;
    const hasSwitched = Hcl.of`(${history.isNew} && ${history.firstIsInherited})`;
    return Hcl.of`(${hasSwitched} && ${notBefore(switchedAt, edited.recorded)} ? ${history.first} : null)`;
  }
}

function exemptOf(scope: Construct, { first, times }: History, revokedAt?: string): string {
  if (revokedAt === undefined) {
    return first;
  }
  // Finds the first generation that was issued at or after the revocation. Usually one run does both, but after an
  // interruption the generation comes in a later run.
  const [newest, before, third] = times;
  const isRevoked = (time: string): string => Hcl.of`(!${notBefore(time, revokedAt)})`;
  const survivor = Hcl.of`(${isRevoked(before)} ? ${newest} : ${isRevoked(third)} ? ${before} : ${third} == ${revokedAt} ? ${third} : ${first})`;
  return named(scope, "Exempt", survivor);
}
