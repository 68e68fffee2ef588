import { Construct } from "constructs";
import { Props } from "../../props";
import { Hcl, Marker, Resources } from "../../terraform";
import type { Rotation } from "../rotation";

interface Setting {
  /** The construct id of the marker that remembers the value for each generation. */
  readonly id: string;
  /** The name that was given to `Rotation.addTrigger`. */
  readonly trigger: string;
  readonly value?: string;
  readonly prop: string;
  readonly problem: string;
}

/** Under `keepPrevious`, stops the plan while a generation lives that was issued with another value of a trigger. */
export function requireAsAtIssue(scope: Construct, { generations }: Rotation, setting: Setting): void {
  if (generations) {
    const now = setting.value ?? "";
    const marker = new Marker(scope, setting.id, { record: generations._triggerAtIssue(`on_${setting.trigger}`, now) });
    generations.repeat(marker);
    const fix = "change it while the strategy is overlap, or set revoke in the same edit";
    const message = Props.message(scope, setting.prop, setting.problem, fix);
    Resources.amend(marker, { postcondition: { condition: Hcl.of`(self.input == ${now})`, message } });
  }
}
