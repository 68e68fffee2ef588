/** How long a service credential lives, and when the service renews it. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Ids } from "../../../kit";
import { ConfirmedUpdate, Duration, Hcl, Props, Remedy, Resources } from "../../../public";

const TTL = { min: Duration.days(1), max: Duration.days(90), step: "minutes" } as const;
const INTERVAL = { min: Duration.days(1), max: Duration.days(3650), step: "days" } as const;
const TOO_LATE = "so the credential would expire before it is renewed";
const SHORTEN = "shorten it, or lengthen ttl";

export class Lifetime {
  /** The resource's `ttl` and `rotation`. */
  readonly arguments: Record<string, unknown>;
  private readonly update: ConfirmedUpdate;

  constructor(
    private readonly scope: Construct,
    private readonly ttl?: Duration,
    private readonly every?: Duration,
  ) {
    if (ttl !== undefined) {
      Props.requireDuration(scope, "ttl", ttl, TTL);
    }
    if (every !== undefined) {
      Props.requireDuration(scope, "rotateEvery", every, INTERVAL);
    }
    if (ttl && every && !ttl.isUnresolved && !every.isUnresolved && every.toSeconds() >= ttl.toSeconds()) {
      const problem = `${every} is not shorter than the ttl of ${ttl}, ${TOO_LATE}`;
      throw Props.error(scope, "rotateEvery", problem, SHORTEN);
    }

    // The provider never reads the ttl back, so after a failed update it sees nothing to send. The service takes
    // seconds or minutes. A retry switches from one unit to the other, which makes the provider send the same ttl
    // again.
    const seconds = ttl ? Hcl.of`tostring(${ttl.toSeconds()})` : "";
    this.update = new ConfirmedUpdate(scope, Ids.ttl, { values: { ttl: seconds } });
    this.arguments = {
      ttl: ttl && Hcl.of`(${this.update.flipped} ? ${`${ttl.toMinutes()}m`} : ${seconds})`,
      rotation: every && { auto_rotate: true, interval: every.toDays(), unit: "day" },
    };
  }

  /** Adds the checks that only Terraform can make. */
  guard(resource: TerraformResource, adopted: boolean): void {
    const { ttl, every } = this;
    const { path } = this.scope.node;
    this.update.track(resource, "the configured ttl", adopted);
    Resources.amend(resource, {
      postcondition: {
        condition: Hcl.of`try(timecmp(self.expiration_date, plantimestamp()) > 0, true)`,
        message: `${path}: the credential has expired, and the service has revoked it. Set rotateEvery to prevent this.`,
        remedy: Remedy.replace(resource).withRisk(
          "destroys the secret with its versions, and its successor has another id",
        ),
      },
    });
    if (ttl && every && (ttl.isUnresolved || every.isUnresolved)) {
      const valid = Hcl.of`(${every.toSeconds()} < ${ttl.toSeconds()})`;
      const problem = `is not shorter than the ttl, ${TOO_LATE}`;
      Resources.amend(resource, { precondition: Props.condition(this.scope, "rotateEvery", valid, problem, SHORTEN) });
    }
  }
}
