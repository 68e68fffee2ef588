import { Construct } from "constructs";
import { Props } from "../../props";
import { Marker } from "../../terraform";
import type { Rotation } from "../rotation";

interface Setting {
  /** The construct id of the marker that holds the value in state from 1.1.0. */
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
    const fix = "change it while the strategy is overlap, or set revoke in the same edit";
    const message = Props.message(scope, setting.prop, setting.problem, fix);
    generations._requireAsAtIssue(
      `on_${setting.trigger}`,
      now,
      message,
      new Marker(scope, setting.id, { record: now }),
    );
  }
}
