import { TerraformStack, TerraformVariable, Token } from "cdktf";
import { Construct } from "constructs";
import { asModule } from "./private/module-json";
import { MODULES } from "./private/signals";
import { RotationSchedule } from "./rotation-schedule";
import { Duration } from "../props";
import { Hcl, Synthesis } from "../terraform";
import { VariableWindow } from "./waits/variable-window";

/**
 * A stack that synthesizes as an ordinary Terraform module, for callers that write HCL.
 *
 * Its `TerraformVariable`s are the module's inputs, and its `TerraformOutput`s are its outputs. Declare each provider
 * with no settings: the module then requires it, and its caller configures it.
 */
export class CredentialModule extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    MODULES.add(this);
    Synthesis.editStack(this, { edit: (json) => asModule(this, json) });
  }

  /**
   * Adds a schedule that the caller sets, through the variables `rotation_days`, `trigger`, `revoke`, `window` and
   * `hold`. Call it once.
   */
  public addSchedule(): RotationSchedule {
    const days = new TerraformVariable(this, "rotation_days", {
      type: "number",
      description:
        "How many days the credential lives. The first apply after that rotates it. Null means no rotation by age.",
    });
    days.addOverride("default", null);
    days.addValidation({
      condition: Hcl.of`(${days.numberValue} == null ? true : ${days.numberValue} >= 1 && ${days.numberValue} <= 36500 && ${days.numberValue} % 1 == 0)`,
      errorMessage: "rotation_days must be a whole number from 1 to 36500, or null.",
    });
    const text = (name: string, description: string): string =>
      new TerraformVariable(this, name, { type: "string", default: "", nullable: false, description }).stringValue;
    const hold = new TerraformVariable(this, "hold", {
      type: "bool",
      default: false,
      nullable: false,
      description: "Whether time changes nothing. What has fallen due happens once this is false again.",
    });

    const schedule = new RotationSchedule(this, "Schedule", {
      every: Duration.days(Token.asNumber(Hcl.of`coalesce(${days.numberValue}, 36500)`)),
      trigger: text("trigger", "Any text. Setting, changing or removing it rotates the credential now."),
      revoke: text(
        "revoke",
        "Any text, such as an incident's name. Each new text issues a credential and ends all older ones at once.",
      ),
      window: new VariableWindow(this),
      hold: hold.booleanValue,
    });
    // The same clock as that of a schedule with no period, which the commands know as such.
    schedule.resource.addOverride(
      "rotation_minutes",
      Hcl.of`(${days.numberValue} == null ? null : ${days.numberValue} * 1440)`,
    );
    schedule.resource.addOverride("rotation_years", Hcl.of`(${days.numberValue} == null ? 1000 : null)`);
    return schedule;
  }
}
