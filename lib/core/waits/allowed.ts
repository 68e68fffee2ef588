/** Expressions that say whether time may change a credential in this run. */
import { IResolvable, Token } from "cdktf";
import { IConstruct } from "constructs";
import { rfc3339 } from "./checked-calendar";
import { Calendar, minutesOpen, WEEKDAYS, Window } from "../../calendar/calendar";
import { stretchesOf } from "../../calendar/zones";
import { Props } from "../../props";
import { Hcl } from "../../terraform";
import { POSTPONE_VARIABLE } from "../../terraform/private/description-format";
import { notBefore, NOW } from "../../terraform/private/times";

const WEEK = 7 * 1440;

/** True if all of those that are given are. Undefined if none is given. */
export function allOf(...conditions: (string | undefined)[]): string | undefined {
  const given = conditions.filter((condition) => condition !== undefined);
  return given.length > 1 ? Hcl.of`alltrue(${given})` : given[0];
}

/** An expression that is true if a due rotation may start in this run. */
export function mayRotate(allowed?: string): string {
  return allOf(Hcl.of`!${Hcl.code(`var.${POSTPONE_VARIABLE}`)}`, allowed) as string;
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
  return allOf(window && isWithin(window), ...thawed);
}

function isWithin(window: Window): string {
  const offsets = stretchesOf(window.timeZone).map(({ from, offset }) => `${rfc3339(from)} ${offset / 1000}s`);
  const started = Hcl.of`[for entry in ${offsets.reverse()} : split(" ", entry)[1] if timecmp(split(" ", entry)[0], ${NOW}) <= 0]`;
  const clock = Hcl.of`split(" ", upper(formatdate("EEEE h m", timeadd(${NOW}, concat(${started}, ["0s"])[0]))))`;
  const minute = Hcl.of`[for part in [${clock}] : index(${WEEKDAYS}, part[0]) * 1440 + part[1] * 60 + part[2]][0]`;
  const spans = minutesOpen(window).map(([start, end]) => [start, end - start]);
  return Hcl.of`anytrue([for minute in [${minute}] : anytrue([for span in ${spans} : (minute - span[0] + ${WEEK}) % ${WEEK} < span[1]])])`;
}
