/**
 * Lets one credential follow its schedule later than the schedule fires: after its delay, once its hold is removed, or
 * in the next window if the run that fired has left it out.
 *
 * The credential's start marker ignores the schedule's version, and a marker `Release` replaces it instead. That one
 * follows latches, which take the time of a firing when it is the credential's turn. The replaced start marker has the
 * schedule's present version, so all of this can be added and removed with no rotation.
 */
import { createHash } from "crypto";
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { mayRotate } from "./allowed";
import { ChangeMarker, Hcl, LifecycleCondition, Remedy, Resources, RunMarker } from "../../terraform";
import { describeMarker } from "../../terraform/private/description";
import { latest, NEVER, notBefore, NOW } from "../../terraform/private/times";
import type { RotationSchedule } from "../rotation-schedule";
import { latches } from "../strategies/keep-previous/memory";

/** The part of its schedule's spread by which a credential is delayed: from 0 up to 1, and fixed by its path. */
export function shareOfSpread({ node }: Construct): number {
  return createHash("sha256").update(node.path).digest().readUInt16BE() / 2 ** 16;
}

export class Turn extends Construct {
  /** Replacing it takes the schedule's last firing, so that a rotation by command is not followed by that one. */
  readonly since: RunMarker;

  private readonly triggers: TerraformResource[];
  private readonly isKept: string;

  /**
   * @param mayChange An expression that is true if time may change the credential in this run.
   * @param policy The marker of the credential's own hold, if it has that prop.
   */
  constructor(rotation: Construct, schedule: RotationSchedule, mayChange?: string, policy?: TerraformResource) {
    super(rotation, "Turn");
    const { _waits: waits, _epoch: epoch } = schedule;
    const allowed = mayRotate(this, mayChange);
    // An epoch from 1.1.0 has recorded no time.
    const firedAt = Hcl.of`coalesce(${epoch.recorded}, ${NEVER})`;
    const isAsked = waits.isAsked(firedAt, schedule.revokedAt);
    const delay = waits.spread && Hcl.of`format("%ds", floor(${waits.spread} * ${shareOfSpread(rotation)}))`;
    const hasWaited = delay ? notBefore(NOW, Hcl.of`timeadd(${firedAt}, ${delay})`) : true;

    this.since = new RunMarker(this, "Since");
    Resources.amend(this.since, { dependsOn: policy && [policy] });
    const seed = (time: string): string => Hcl.of`(${this.since.recorded} == ${NOW} ? ${time} : null)`;
    const unlessNow = Hcl.of`(${firedAt} == ${NOW} ? ${NEVER} : ${firedAt})`;
    const newest = Hcl.of`(${isAsked} || ${allowed} && ${hasWaited} ? ${firedAt} : ${seed(unlessNow)})`;
    // If applies are rare, the schedule may fire again before one has found the delay over. The second latch then takes
    // the firing before.
    const older = delay && Hcl.of`(${allowed} ? ${waits.firedBefore(firedAt)} : ${seed(NEVER)})`;
    const taken = latest(latches(this, "Taken", 2, Hcl.of`(count.index == 0 ? ${newest} : ${older || NEVER})`));
    const release = new ChangeMarker(this, "Release", { taken });
    this.node.children
      .filter(TerraformResource.isTerraformResource)
      .forEach((marker) => describeMarker(marker, { role: "wait" }));

    // `Release` cannot fire in the run that creates it. The epoch can, for a credential that waits no longer than it.
    this.triggers = delay || policy ? [release] : [release, epoch];
    this.isKept = Hcl.of`(!(${allowed} || ${isAsked}) || self.input == ${NOW} || ${notBefore(Hcl.of`self.input`, taken)})`;
  }

  /** Has a start marker wait for its turn. */
  govern(start: TerraformResource, path: string, remedy: Remedy): void {
    const message = `${path}: its schedule has fired and it is this credential's turn, but an earlier run has missed that.`;
    const postcondition: LifecycleCondition = { condition: this.isKept, message, remedy };
    Resources.amend(start, {
      ignoreChanges: ["triggers_replace.schedule"],
      replaceTriggeredBy: this.triggers,
      postcondition,
    });
  }
}
