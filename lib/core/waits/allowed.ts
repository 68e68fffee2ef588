/** Expressions that say whether time may change a credential in this run. */
import { IResolvable, Token } from "cdktf";
import { IConstruct } from "constructs";
import { Calendar, minutesOpen, WEEKDAYS, Window } from "../../calendar/calendar";
import { rfc3339, stretchesOf } from "../../calendar/zones";
import { Props } from "../../props";
import { Hcl } from "../../terraform";
import { notBefore, NOW } from "../../terraform/private/times";
import { isPostponing } from "../private/signals";

const WEEK = 7 * 1440;

/** True if all of those that are given are. Undefined if none is given. */
export function allOf(...conditions: (string | undefined)[]): string | undefined {
  const given = conditions.filter((condition) => condition !== undefined);
  return given.length > 1 ? Hcl.of`alltrue(${given})` : given[0];
}

/** An expression that is true if a due rotation may start in this run. */
export function mayRotate(scope: IConstruct, allowed?: string): string {
  return allOf(Hcl.of`!${isPostponing(scope)}`, allowed) as string;
}

/** The prop `hold` as an expression. Undefined if it is off for certain. */
export function holdOf(scope: IConstruct, hold?: boolean | IResolvable): string | undefined {
  if (hold !== undefined && hold !== null && typeof hold !== "boolean" && !Token.isUnresolved(hold)) {
    throw Props.error(scope, "hold", `${Props.shown(hold)} is not a boolean`, "write true, or leave it out");
  }
  return hold ? Hcl.of`nonsensitive(sensitive(tobool(${hold}) == true))` : undefined;
}

export function isOpen({ window, freezes = [] }: Calendar): string | undefined {
  const thawed = freezes.map(({ from, to }) => Hcl.of`(!${notBefore(NOW, from)} || ${notBefore(NOW, to)})`);
  return allOf(window && isWithin(spansOf(window), offsetOf(window)), ...thawed);
}

const spansOf = (window: Window): number[][] => minutesOpen(window).map(([start, end]) => [start, end - start]);

function offsetOf({ timeZone }: Window): string {
  const offsets = stretchesOf(timeZone).map(({ from, offset }) => `${rfc3339(from)} ${offset / 1000}s`);
  const started = Hcl.of`[for entry in ${offsets.reverse()} : split(" ", entry)[1] if timecmp(split(" ", entry)[0], ${NOW}) <= 0]`;
  return Hcl.of`concat(${started}, ["0s"])[0]`;
}

/** An expression for the day of a time, from 0 for Sunday. */
export const weekdayOf = (time: string): string => Hcl.of`index(${WEEKDAYS}, upper(formatdate("EEEE", ${time})))`;

/**
 * An expression that is true if this run is planned within one of some spans.
 *
 * @param spans Each is its first minute in the week, and its length.
 * @param offset Of the zone's clocks from UTC, as a duration.
 */
export function isWithin(spans: unknown, offset: string): string {
  const minute = Hcl.of`${weekdayOf(Hcl.of`now`)} * 1440 + formatdate("h", now) * 60 + formatdate("m", now)`;
  return Hcl.of`[for now in [timeadd(${NOW}, ${offset})] : anytrue([for span in ${spans} : (${minute} - span[0] + ${WEEK}) % ${WEEK} < span[1]])][0]`;
}
