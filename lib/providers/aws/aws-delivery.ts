import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { restartService } from "./private/ecs-restart";
import { IRole } from "./types";
import { whenDelivered } from "../../kit";
import {
  DeliveryBase,
  DeliveryBaseOptions,
  DeliveryConfig,
  DeliveryKind,
  Duration,
  IDelivery,
  IWorkload,
  Payload,
  Props,
} from "../../public";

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

/** What a delivery to AWS restarts. */
export interface AwsRestartOptions {
  /**
   * ECS services of this stack, each as `Workload.fromResource(service)`, to redeploy after each change of the copy.
   *
   * Adding one restarts it once, and issues no new credential.
   *
   * @default - none; tasks that read the copy into their environment keep the old credential
   */
  readonly restart?: IWorkload[];

  /**
   * How long the apply waits for a restarted service's new tasks, if the old credential lives until then: up to 12 hours.
   *
   * @default Duration.minutes(10)
   */
  readonly rolloutTimeout?: Duration;
}

export interface BoundAwsDelivery extends DeliveryConfig {
  readonly arn: string;
  readonly grantRead: (role: IRole) => TerraformResource;
}

export abstract class AwsDelivery extends DeliveryBase implements IAwsDelivery {
  private readonly workloads: IWorkload[];
  private readonly rolloutTimeout?: Duration;
  private bound?: BoundAwsDelivery;

  constructor(kind: DeliveryKind, options: DeliveryBaseOptions & AwsRestartOptions) {
    super(kind, options);
    this.workloads = options.restart ?? [];
    this.rolloutTimeout = options.rolloutTimeout;
  }

  public get arn(): string {
    return whenDelivered(this.bound, this, "arn").arn;
  }

  public grantRead(role: IRole): TerraformResource {
    return whenDelivered(this.bound, this, "grantRead").grantRead(role);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    if (this.bound) {
      const problem = `this delivery already writes ${this.bound.resource.node.path}`;
      throw Props.error(scope, "deliverTo", problem, "create a delivery for each credential");
    }
    this.bound = this.create(scope, payload);
    const { resource, followedBy = [] } = this.bound;
    const after = [payload.writtenTo(resource), ...followedBy];
    Props.requireWrittenOut(scope, { restart: this.workloads });
    const restarts = this.workloads.map((workload) =>
      restartService(scope, workload, { payload, after, timeout: this.rolloutTimeout }),
    );
    return { ...this.bound, followedBy: [...followedBy, ...restarts] };
  }

  protected abstract create(scope: Construct, payload: Payload): BoundAwsDelivery;
}
