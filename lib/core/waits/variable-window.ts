/** A window that a module's caller gives in a variable. */
import { TerraformLocal, TerraformVariable } from "cdktf";
import { Construct } from "constructs";
import { isWithin, weekdayOf } from "./allowed";
import { WEEKDAYS } from "../../calendar/calendar";
import { ZONE_RULES } from "../../calendar/zone-rules";
import { Hcl } from "../../terraform";
import { notBefore, NOW } from "../../terraform/private/times";
import { RotationWindow, Weekday } from "../change-policy";

const TIME = "^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$";

export class VariableWindow implements RotationWindow {
  readonly days: Weekday[] = [];
  /** An expression for the window as `calendar.ts` has it, or null. */
  readonly value: string;
  /** An expression that is true if there is no window, or it is open. */
  readonly isOpen: string;
  /** An expression for the most seconds that it can stay closed. */
  readonly closure: string;

  constructor(scope: Construct) {
    const variable = new TerraformVariable(scope, "window", {
      description:
        "When time may change the credential. A due rotation, and the end of a previous credential, wait for the first " +
        "apply within it. A `to` before `from` is on the next day. Null allows any time.",
      type: 'object({ days = list(string), from = optional(string, "00:00"), to = optional(string, "24:00"), time_zone = optional(string, "UTC") })',
    });
    variable.addOverride("default", null);
    const given = Hcl.code("var.window");
    const [from, to] = ["from", "to"].map((key) => Hcl.of`format("%05s", ${given}[${key}])`);
    const days = Hcl.of`[for day in ${WEEKDAYS} : day if contains([for one in ${given}.days : upper(one)], day)]`;
    const zones = ZONE_RULES.flatMap(({ names }) => names).sort();
    const rules = {
      "window.days must list at least one day, such as TUESDAY.": Hcl.of`length(${given}.days) > 0 && alltrue([for day in ${given}.days : contains(${WEEKDAYS}, upper(day))])`,
      "window.from and window.to must be two different times, such as 09:00 and 15:00.": Hcl.of`alltrue([for time in [${from}, ${to}] : can(regex(${TIME}, time))]) && ${from} != ${to} && ${from} != "24:00"`,
      [`window.time_zone must be one of these, so choose one whose clocks agree with yours: ${zones.join(", ")}.`]: Hcl.of`contains(${zones}, ${given}.time_zone)`,
    };
    for (const [errorMessage, holds] of Object.entries(rules)) {
      variable.addValidation({ errorMessage, condition: Hcl.of`(${given} == null ? true : try(${holds}, false))` });
    }

    const spelled = Hcl.of`(${given} == null ? null : ${{ days, from, to, timeZone: Hcl.of`${given}.time_zone` }})`;
    const window = (this.value = new TerraformLocal(scope, "CredentialLifecycle-window", spelled).asString);
    const minutes = (key: string): string =>
      Hcl.of`(substr(${window}[${key}], 0, 2) * 60 + substr(${window}[${key}], 3, 2))`;
    const length = Hcl.of`(${minutes("to")} - ${minutes("from")} + (${minutes("to")} < ${minutes("from")} ? 1440 : 0))`;
    const spans = Hcl.of`[for day in ${window}.days : [index(${WEEKDAYS}, day) * 1440 + ${minutes("from")}, ${length}]]`;
    this.isOpen = Hcl.of`(${window} == null ? true : ${isWithin(spans, offsetIn(Hcl.of`${window}.timeZone`))})`;
    this.closure = Hcl.of`(${window} == null ? 0 : ${7 * 86400 + 3600})`;
  }
}

/** An expression for the present offset of a zone, as a duration. */
function offsetIn(zone: string): string {
  const day = Hcl.of`format("%s-%sT00:00:00Z", formatdate("YYYY", ${NOW}), change[0])`;
  const moment = Hcl.of`timeadd(${day}, format("%dm", (7 - ${weekdayOf(day)}) % 7 * 1440 + change[1]))`;
  const passed = Hcl.of`length([for change in rule.summer : change if ${notBefore(NOW, moment)}])`;
  // In the south, the year starts in summer time.
  const startsInSummer = Hcl.of`try(substr(rule.summer[0][0], 0, 2) > substr(rule.summer[1][0], 0, 2), false)`;
  const offset = Hcl.of`rule.offset + (${passed} + (${startsInSummer} ? 1 : 0)) % 2 * 60`;
  return Hcl.of`format("%dm", one([for rule in ${ZONE_RULES} : ${offset} if contains(rule.names, ${zone})]))`;
}
