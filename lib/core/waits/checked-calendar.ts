/** Checks a schedule's `window` and `freezes`, and gives each value one spelling. */
import { IConstruct } from "constructs";
import { Calendar, longestClosure, WEEKDAYS, Window } from "../../calendar/calendar";
import { DAY, momentOf, rfc3339, stretchesOf } from "../../calendar/zones";
import { Props } from "../../props";
import { Freeze, RotationWindow } from "../change-policy";

const MAX_FREEZES = 100;

/** Undefined if a change is allowed at any time. */
export function checkedCalendar(
  scope: IConstruct,
  given?: RotationWindow,
  freezes: Freeze[] = [],
): Calendar | undefined {
  Props.requireWrittenOut(scope, { window: given, freezes });
  if (!Array.isArray(freezes) || freezes.length > MAX_FREEZES) {
    const fix = "write each as { from, to }, and remove those that are over";
    throw Props.error(scope, "freezes", `is not a list of up to ${MAX_FREEZES} freezes`, fix);
  }
  const window = given === undefined ? undefined : checkedWindow(scope, given);
  const frozen = freezes.map((freeze, i) => checkedFreeze(scope, `freezes[${i}]`, freeze, window?.timeZone ?? "UTC"));
  const calendar = { window, freezes: frozen.length > 0 ? frozen : undefined };
  if (longestClosure(calendar) === Infinity) {
    const fix = "shorten them, or set hold to stop rotations until further notice";
    throw Props.error(scope, "freezes", "keep the window from opening for more than five years", fix);
  }
  return window || calendar.freezes ? calendar : undefined;
}

function checkedWindow(scope: IConstruct, window: RotationWindow): Window {
  const { days, from = "00:00", to = "24:00", timeZone = "UTC" } = window ?? {};
  Props.requireWrittenOut(scope, { "window.days": days, "window.timeZone": timeZone });
  if (!Array.isArray(days) || days.length === 0) {
    throw Props.error(scope, "window.days", "lists no day, so the window never opens", "give a list of Weekday values");
  }
  days.forEach((day) => Props.requireWrittenOut(scope, { "window.days": day }));
  const named = days.map((day) => Props.oneOf(scope, "window.days", day, WEEKDAYS));
  const [opens, closes] = [timeOfDay(scope, "window.from", from), timeOfDay(scope, "window.to", to)];
  if (opens === closes || opens === "24:00") {
    const fix = "give two different times, with from before 24:00, or leave both out for whole days";
    throw Props.error(scope, "window", `from ${opens} to ${closes} never opens`, fix);
  }
  if (!isZone(timeZone)) {
    const fix =
      "use UTC or a name such as Europe/Berlin; an abbreviation or an offset does not say when summer time is";
    throw Props.error(scope, "window.timeZone", `${Props.shown(timeZone)} is not a time zone`, fix);
  }
  return { days: WEEKDAYS.filter((day) => named.includes(day)), from: opens, to: closes, timeZone };
}

function isZone(name: string): boolean {
  try {
    return /^utc$|\//i.test(name) && stretchesOf(name).length > 0;
  } catch {
    return false;
  }
}

function timeOfDay(scope: IConstruct, prop: string, text: string): string {
  Props.requireWrittenOut(scope, { [prop]: text });
  Props.requireMatch(scope, prop, text, /^(([01]?\d|2[0-3]):[0-5]\d|24:00)(:00)?$/, "a time from 00:00 to 24:00");
  return text.replace(/^\d:/, "0$&").slice(0, 5);
}

function checkedFreeze(scope: IConstruct, prop: string, freeze: Freeze, timeZone: string): Freeze {
  const [from, to] = (["from", "to"] as const).map((end) => {
    const text = freeze?.[end];
    Props.requireWrittenOut(scope, { [`${prop}.${end}`]: text });
    const [, day, time] =
      /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)))?$/.exec(text) ?? [];
    const moment = Date.parse(`${day}T${time ?? "00:00Z"}`);
    // Date.parse takes 30 February for a day in March.
    if (!(moment >= 0) || !new Date(`${day}T00:00Z`).toISOString().startsWith(day)) {
      const fix = "use a day such as 2027-12-18, or a moment with its offset such as 2027-12-18T17:00:00+01:00";
      throw Props.error(scope, `${prop}.${end}`, `${Props.shown(text)} is not a date`, fix);
    }
    return time ? moment : momentOf(moment + (end === "to" ? DAY : 0), timeZone);
  });
  if (from >= to) {
    throw Props.error(scope, prop, "ends before it starts", "put the earlier date in from");
  }
  return { from: rfc3339(from), to: rfc3339(to) };
}
