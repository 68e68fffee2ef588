/**
 * Stops a plan in which the timetable would take from consumers what they still need.
 *
 * The timetable goes by the clock alone. It cannot ask whether a delivery succeeded, since the deliveries depend on it
 * and that would be a cycle. So further markers depend on the deliveries, and record when consumers really got each
 * generation. Their conditions fail if the timetable takes its next step before consumers have had the full wait.
 */
import { TerraformResource } from "cdktf";
import { History } from "./history";
import { EACH, Markers, markersFor } from "./memory";
import { after, Timetable } from "./timetable";
import { Duration } from "../../../props";
import { Hcl, Remedy, Resources, RunMarker } from "../../../terraform";
import { lateString } from "../../../terraform/private/expression";
import { Ids } from "../../../terraform/private/ids";
import { notBefore, NOW } from "../../../terraform/private/times";
import { postponingOption } from "../../private/signals";
import type { KeepPreviousOptions } from "../../rotation-strategy";
import { StrategyContext } from "../wiring";

const postponing = ({ rotation }: StrategyContext): string =>
  `To postpone the rotation, undo the edit that starts it; if its schedule is due, apply with ${postponingOption(rotation)}.`;

export class Stops {
  /** Every generation's resources wait for this marker, whose condition says whether there is room for them. */
  readonly room: RunMarker;

  /**
   * The resources that must be applied before a generation counts as delivered. Read at synth, so it can still grow.
   */
  readonly consumers: TerraformResource[] = [];

  private readonly delivered: Markers;

  constructor(
    private readonly context: StrategyContext,
    private readonly history: History,
    private readonly timetable: Timetable,
    { duration, activateAfter }: KeepPreviousOptions,
  ) {
    const { rotation } = context;
    const { current, oldest, activated } = timetable;
    this.room = new RunMarker(rotation, "Retired", { oldest });
    this.delivered = markersFor(rotation, Ids.delivered, history.list, NOW, notBefore(current, EACH));
    this.requireWait(
      this.delivered,
      oldest,
      this.room.recorded,
      duration,
      (until) =>
        `this run would remove the previous credential, but a delivery of the new one failed or came late, so consumers may need it until ${until}`,
    );
    if (activateAfter) {
      const published = markersFor(rotation, "Published", history.list, NOW);
      const step = Hcl.of`try(${activated.recorded(current)}.planned, "")`;
      this.requireWait(
        published,
        current,
        step,
        activateAfter,
        (until) =>
          `this run would make the next credential the current one, but a delivery of it failed or came late, so consumers may not know it until ${until}`,
      );
    }
  }

  /** @param limit Says at synth how many generations can live at once, and why. */
  requireRoom(limit: () => { count: number; reason: string }): void {
    const { history, timetable, context } = this;
    const message =
      `${context.owner.node.path}: this rotation needs the place of an older credential that is still in use, or ` +
      `within its duration, and ${lateString(() => limit().reason)}. Shorten the strategy's duration or activateAfter, ` +
      `or wait until it is over. ${postponing(this.context)} To end all older credentials now, set revoke.`;
    // Only a run that ends a generation is checked, so that a longer `duration` does not stop the plans after it.
    const forThree = Hcl.of`(self.input != ${NOW} || ${timetable.hasRoom})`;
    const forTwo = Hcl.of`(${forThree} && ${notBefore(timetable.oldest, history.times[1])})`;
    const condition = lateString(() => (limit().count === 2 ? forTwo : forThree));
    Resources.amend(this.room, { postcondition: { condition, message } });
  }

  /**
   * Stops a rotation while a generation lives that was issued with another value of a trigger.
   *
   * Only the generation before the newest is compared. Each older one has passed the same comparison.
   *
   * @returns An expression that is true while that generation is from 1.1.0, and so has not recorded the value.
   */
  requireSame(key: string, now: string, message: string): string {
    const { history, timetable } = this;
    history.noteTrigger(key, now);
    const notes = history.issued.recorded(history.last);
    // `lookup` and `try` would be unknown in the run that records the notes.
    const isSame = Hcl.of`(merge(${{ [key]: now }}, ${notes})[${key}] == ${now})`;
    const condition = Hcl.of`(${isSame} || !${notBefore(history.last, timetable.oldest)})`;
    Resources.amend(this.room, { precondition: { condition, message } });
    return Hcl.of`(!contains(keys(${notes}), ${key}))`;
  }

  /**
   * Stops a rotation while the last one has not reached every delivery.
   *
   * It is for a credential whose `previous_` fields are delivered. Consumers still hold the generation before the
   * failed one, and after another rotation that would be neither the current nor the previous value.
   */
  requirePreviousWasDelivered(): void {
    const { previous, oldest } = this.timetable;
    const isRotating = Hcl.of`(${this.history.times[0]} == ${NOW})`;
    const condition = Hcl.of`(!${isRotating} || ${EACH} != ${previous} || ${previous} == ${oldest} || self.input != ${NOW})`;
    const message =
      `${this.context.owner.node.path}: the last rotation has not reached every delivery, so another one would take ` +
      `from them the value that they hold. Finish that one first. ${postponing(this.context)}`;
    Resources.amend(this.delivered.resource, { postcondition: { condition, message } });
  }

  /**
   * Stops a step of the timetable unless consumers have had `generation` for at least `wait`.
   *
   * `markers` record when they got each generation. `stepAt` is the time of the run that takes the step, and only that
   * run is checked.
   */
  private requireWait(
    markers: Markers,
    generation: string,
    stepAt: string,
    wait: Duration,
    problem: (until: string) => string,
  ): void {
    const { exempt, restart } = this.timetable;
    const until = after(Hcl.of`self.input`, wait);
    const takesStep = Hcl.of`(${EACH} == ${generation} && ${stepAt} == ${NOW} && !${notBefore(exempt, generation)})`;
    Resources.amend(markers.resource, {
      dependsOn: this.consumers,
      postcondition: {
        condition: Hcl.of`(!${takesStep} || ${restart.recorded} == ${NOW} || ${notBefore(NOW, until)})`,
        message: `${this.context.owner.node.path}: ${problem(until)}. This command makes the deliveries and starts the wait again.`,
        remedy: Remedy.replace(restart),
      },
    });
  }
}
