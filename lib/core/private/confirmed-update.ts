import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AfterApply } from "../after-apply";
import { address, amend, Body } from "./amend";
import { hcl } from "./hcl";
import { createdInSameRun, Stamp } from "./stamp";

/**
 * Notices a failed update of values that the provider never reads back, and lets the user send them again in place.
 *
 * It notices as `Rotation.track` does. But a rotation's remedy makes up a new value, whereas here the value is given,
 * and state already holds it: the provider sends it again only if the configuration says it differently. So two stamps
 * form a switch. The remedy replaces the older one, which flips the switch however often the update fails.
 */
export class ConfirmedUpdate extends Construct {
  /** An expression that is false after each change of the values, and that each remedy inverts. */
  readonly flipped: string;

  /** An expression that is true only in the run of a remedy. */
  readonly resending: string;

  private readonly on: Stamp;
  private readonly off: Stamp;
  private readonly latest: string;

  /** @param values What must arrive. Give a digest of a secret. */
  constructor(scope: Construct, id: string, values: Body) {
    super(scope, id);
    const on = (this.on = new Stamp(this, "Resend", values));
    const off = (this.off = new Stamp(this, "ResendAgain", values));
    this.flipped = hcl`(timecmp(${on.memo}, ${off.memo}) > 0)`;
    this.latest = hcl`(${this.flipped} ? ${on.memo} : ${off.memo})`;
    this.resending = hcl`(${on.memo} != ${off.memo} && ${this.latest} == plantimestamp())`;
  }

  /**
   * Stops the plan unless the resource was written in the run that last changed or resent the values.
   *
   * @param adopted Whether the resource may be older than this construct, so that its first write is an update.
   */
  track(resource: TerraformResource, what: string, adopted: boolean): AfterApply {
    const { on, off, flipped } = this;
    amend(resource, { dependsOn: [on, off] });
    const born = new Stamp(this, "Born", { resource: resource.getStringAttribute("id") });
    const applied = new AfterApply(this, "Applied", { resource, triggers: { on: on.id, off: off.id } });
    const created = createdInSameRun(this, born, adopted);
    for (const older of [on, off]) {
      amend(applied.resource, {
        postcondition: {
          condition: hcl`(self.input == ${this.latest} || ${created} || ${flipped} == ${older === on})`,
          message:
            `The last write to ${resource.node.path} failed or did not finish, so the service may not hold ${what}. ` +
            `This sends it again, in place. Run: terraform apply -replace=${address(older)}`,
        },
      });
    }
    return applied;
  }
}
