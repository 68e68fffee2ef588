import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { IRole } from "./types";
import { DeliveryBase, DeliveryConfig, IDelivery, Payload, Props } from "../../public";

/** A delivery to AWS. Its ARN and its grants are available once it was passed to `deliverTo`. */
export interface IAwsDelivery extends IDelivery {
  /** The ARN of the secret or parameter. */
  readonly arn: string;

  /**
   * Lets a role read this copy, and use its KMS key for that alone.
   *
   * @returns the role's new inline policy
   */
  grantRead(role: IRole): TerraformResource;
}

export interface BoundAwsDelivery extends DeliveryConfig {
  readonly arn: string;
  readonly grantRead: (role: IRole) => TerraformResource;
}

export abstract class AwsDelivery extends DeliveryBase implements IAwsDelivery {
  private bound?: BoundAwsDelivery;

  public get arn(): string {
    return this.delivered("arn").arn;
  }

  public grantRead(role: IRole): TerraformResource {
    return this.delivered("grantRead").grantRead(role);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    if (this.bound) {
      const problem = `this delivery already writes ${this.bound.resource.node.path}`;
      throw Props.error(scope, "deliverTo", problem, "create a delivery for each credential");
    }
    this.bound = this.create(scope, payload);
    return this.bound;
  }

  protected abstract create(scope: Construct, payload: Payload): BoundAwsDelivery;

  private delivered(member: string): BoundAwsDelivery {
    if (!this.bound) {
      throw new Error(`${this.id}: ${member}: the delivery has no credential yet; pass it to deliverTo first`);
    }
    return this.bound;
  }
}
