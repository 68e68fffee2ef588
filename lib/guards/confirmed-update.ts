import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AfterApply } from "./after-apply";
import { Hcl, Remedy, Resources, RunMarker } from "../terraform";
import { Ids } from "../terraform/private/ids";

/** The props of `ConfirmedUpdate`. */
export interface ConfirmedUpdateProps {
  /** The values that must reach the service, by name. Give a secret as its `Hcl.fingerprint`. */
  readonly values: Record<string, unknown>;
}

/**
 * Notices a failed update of values that the provider never reads back, and lets the user send them again in place.
 *
 * The provider sends a value only when an argument changes, and after the failure state already holds it. So a retry
 * needs an argument that can be flipped. Two markers each record when they were created, and `flipped` says which is
 * newer. Replacing the older marker flips it, and that can be repeated after every failure.
 */
export class ConfirmedUpdate extends Construct {
  /** An expression that is false after each change of the values, and that each retry inverts. */
  public readonly flipped: string;

  /** An expression that is true only in the run of a retry. */
  public readonly resending: string;

  private readonly on: RunMarker;
  private readonly off: RunMarker;
  private readonly latest: string;

  constructor(scope: Construct, id: string, props: ConfirmedUpdateProps) {
    super(scope, id);
    const on = (this.on = new RunMarker(this, Ids.resend, props.values));
    const off = (this.off = new RunMarker(this, Ids.resendAgain, props.values));
    this.flipped = Hcl.of`(timecmp(${on.recorded}, ${off.recorded}) > 0)`;
    this.latest = Hcl.of`(${this.flipped} ? ${on.recorded} : ${off.recorded})`;
    this.resending = Hcl.of`(${on.recorded} != ${off.recorded} && ${this.latest} == plantimestamp())`;
  }

  /**
   * Stops the plan unless the resource was written in the run that last changed or resent the values.
   *
   * @param what Names the values in the message, such as `the new key`.
   * @param adopted Whether the resource may be older than this construct, so that its first write is an update.
   */
  public track(resource: TerraformResource, what: string, adopted: boolean): AfterApply {
    const { on, off, flipped } = this;
    Resources.amend(resource, { dependsOn: [on, off] });
    const created = new RunMarker(this, Ids.born, { resource: resource.getStringAttribute("id") });
    const applied = new AfterApply(this, Ids.applied, { resource, triggers: { on: on.id, off: off.id } });
    // The remedy must replace the older marker, but its address is fixed at synth. So each marker has a check of its
    // own, which can fail only while that marker is the older one.
    for (const older of [on, off]) {
      applied.confirmWrite({
        startedAt: this.latest,
        createdAt: created.recorded,
        adopted,
        unless: Hcl.of`(${flipped} == ${older === on})`,
        message:
          `The last write to ${resource.node.path} failed or did not finish, so the service may not hold ${what}. ` +
          "This sends it again, in place.",
        remedy: Remedy.replace(older),
      });
    }
    return applied;
  }
}
