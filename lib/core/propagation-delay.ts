import type { SleepConfig } from "@cdktf/provider-time/lib/sleep";
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Rotation } from "./rotation";
import { Duration, Props } from "../props";
import { flatResource, useProvider } from "../terraform/bindings";

/** For a service that takes a while to accept a credential that it has just issued. */
export class PropagationDelay {
  /**
   * The wait after each new credential, for its `readyAfter`. Empty if the delay is missing or 0.
   *
   * @param scope Gets the child `Propagation`.
   * @param keyId A value that is new with each credential, and known once that exists.
   * @param delay Whole seconds, up to 10 minutes. Messages call this prop `propagationDelay`.
   */
  public static of(scope: Construct, rotation: Rotation, keyId: string, delay?: Duration): TerraformResource[] {
    if (!delay || delay.toSeconds?.() === 0) {
      return [];
    }
    useProvider(scope, "time");
    const limits = { min: Duration.seconds(0), max: Duration.minutes(10), step: "seconds" };
    Props.requireDuration(scope, "propagationDelay", delay, limits);
    const wait = flatResource<SleepConfig>(scope, "Propagation", "time_sleep", {
      createDuration: `${delay.toSeconds()}s`,
      triggers: { key: keyId },
    });
    rotation.generations?.repeat(wait);
    return [wait];
  }

  private constructor() {}
}
