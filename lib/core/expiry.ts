import { TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import { Rotation } from "./rotation";
import { RotationProps } from "./rotation-options";
import { Duration, Props } from "../props";
import { upgradeError } from "../props/private/upgrade";
import { Hcl, Resources } from "../terraform";
import { latest, NOW } from "../terraform/private/times";

/** The props of a credential that expires. */
export interface ExpiryOptions {
  /**
   * Allows a credential with no period, which then expires unless you change its `trigger` in time. Plans warn of
   * that in its last 30 days.
   *
   * @default - synthesis requires a schedule with a period
   */
  readonly acceptExpiry?: boolean;
}

/** The options of `Expiry.watch`. */
export interface ExpiryWatch extends ExpiryOptions {
  /** What expires, for messages, such as `certificate`. */
  readonly noun: string;

  /** When the credential expires, in RFC 3339. Any other text means never. */
  readonly expiresAt: string;

  /** The rotation that replaces it. */
  readonly rotation: Rotation;

  /** The resource that consumers read it through. */
  readonly gate: TerraformResource;

  /**
   * For how long a new credential is valid.
   *
   * @default - longer than 90 days
   */
  readonly validity?: Duration;
}

/** The options of `Expiry.requireLongEnough`. */
export interface ValidityCheck extends ExpiryOptions {
  /** What expires, for messages, such as `certificate`. */
  readonly noun: string;

  /** For how long a new credential is valid. Messages call this prop `validity`. */
  readonly validity: Duration;

  /** The resource whose plan makes the check if a length is a token. */
  readonly resource: TerraformResource;
}

type Part = [name: string, length: Duration];

/** For a credential that expires: makes sure that it is valid for as long as it is in use. */
export class Expiry {
  /**
   * Refuses a validity that does not outlast the period, the schedule's longest wait, `activateAfter` and the overlap
   * together. Refuses a credential with no period too, unless the user has accepted that.
   */
  public static requireLongEnough(scope: Construct, props: RotationProps, check: ValidityCheck): void {
    const { noun, validity, resource } = check;
    const every = props.schedule?.every;
    Props.requireWrittenOut(scope, { acceptExpiry: check.acceptExpiry });
    if (!every && !check.acceptExpiry) {
      const problem = `has no period, so nothing renews the ${noun} before it expires after ${validity}`;
      const fix = "give it a RotationSchedule with every, or set acceptExpiry to true and renew it by hand";
      throw upgradeError(scope, "schedule", problem, fix, "period");
    }
    const parts = partsInUse(props);
    const inUse = parts.map(([name, part]) => (part.isUnresolved ? name : `${name} (${part})`)).join(" plus ");
    const problem = `a ${noun} would expire while it is in use, which is for ${inUse}`;
    const fix = "make validity longer than that, with room for a late apply, or rotate more often";
    const seconds = Expiry.secondsInUse(props);
    if (validity.isUnresolved || Hcl.isToken(seconds)) {
      const valid = Hcl.of`(${validity.toSeconds()} > ${seconds})`;
      Resources.amend(resource, { precondition: Props.condition(scope, "validity", valid, problem, fix) });
    } else if (validity.toSeconds() <= seconds) {
      throw Props.error(scope, "validity", `with ${validity}, ${problem}`, fix);
    }
  }

  /**
   * An expression for the time until which the newest credential is in use, if its rotation is applied in time.
   * Undefined without a period.
   */
  public static neededUntil(props: RotationProps): string | undefined {
    const due = props.schedule?.nextRotation;
    return due && Hcl.of`timeadd(${due}, format("%ds", ${secondsOf(afterRotation(props))}))`;
  }

  /**
   * For a live credential that ends before its successor is due, as an adopted one may, or one whose period was made
   * longer. Plans warn of that, and in its last week they stop, unless the user has accepted the expiry.
   */
  public static watch(scope: Construct, props: RotationProps, watched: ExpiryWatch): void {
    const { noun, rotation, gate, validity = Duration.days(90) } = watched;
    // The newest, or with activateAfter the rotation that replaces an expired credential would not lift the stop.
    const end = rotation.generations?.next(watched.expiresAt) ?? watched.expiresAt;
    const outlasts = (time: string): string => Hcl.of`try(timecmp(${end}, ${time}) > 0, true)`;
    const inDays = (days: number): string =>
      Hcl.of`timeadd(${NOW}, format("%ds", min(${days * 86400}, floor(${validity.toSeconds()} / 3))))`;
    // A plan that rotates does not know yet when the next rotation is due.
    const unlessRotating = (holds: string): string => Hcl.of`(${rotation.startedAt} == ${NOW} ? true : ${holds})`;

    const needed = neededBy(rotation, props, inDays(30));
    const problem = `the ${noun} expires at ${end}, before a rotation is due to replace it`;
    const message = Props.message(
      scope,
      "schedule",
      problem,
      `change trigger to rotate it, or ${rotation._held ? "remove hold" : "shorten the period"}`,
    );
    Props.warnAtPlan(scope, "Expiry", { condition: unlessRotating(outlasts(needed ?? inDays(30))), message });
    if (!watched.acceptExpiry) {
      const condition = unlessRotating(Hcl.of`(${outlasts(inDays(7))} || ${needed ? outlasts(needed) : false})`);
      const remedy = rotation.remedy.withRisk(`issues a ${noun} that no schedule or trigger asked for`);
      Resources.amend(gate, { postcondition: { condition, message: `${message}.`, remedy } });
    }
  }

  /** The period, the longest wait, `activateAfter` and the overlap together, in seconds. It is a token if one of them is. */
  public static secondsInUse(props: RotationProps): number {
    const parts = partsInUse(props);
    return parts.some(([, part]) => part.isUnresolved)
      ? Token.asNumber(secondsOf(parts))
      : parts.reduce((sum, [, part]) => sum + part.toSeconds(), 0);
  }

  private constructor() {}
}

/** Until when one credential is in use. Under a hold nobody knows, so `whenHeld` stands for that. */
function neededBy(rotation: Rotation, props: RotationProps, whenHeld: string): string | undefined {
  // The clock's next date is a period too late while a due rotation waits, so this counts from the last rotation.
  const fromLast = Hcl.of`timeadd(${rotation.startedAt}, format("%ds", ${secondsOf(partsInUse(props))}))`;
  const needed =
    props.schedule?.every && (props.schedule.longestWait ? latest([NOW, fromLast]) : Expiry.neededUntil(props));
  return needed && rotation._held ? Hcl.of`(${rotation._held} ? ${whenHeld} : ${needed})` : needed;
}

function partsInUse(props: RotationProps): Part[] {
  const every = props.schedule?.every;
  return [...(every ? [["the period", every] as Part] : []), ...afterRotation(props)];
}

/** For how long a credential is still in use once its rotation is due. */
function afterRotation({ schedule, strategy }: RotationProps): Part[] {
  const parts = {
    "the longest wait": schedule?.longestWait,
    activateAfter: strategy?.activateAfter,
    "the overlap": strategy?.grace,
  };
  return Object.entries(parts).filter((part): part is Part => part[1] !== undefined);
}

function secondsOf(parts: Part[]): string {
  return Hcl.of`sum(${[0, ...parts.map(([, part]) => part.toSeconds())]})`;
}
