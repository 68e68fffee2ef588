import { TerraformResource } from "cdktf";
import { IWorkload } from "../../public";

/** The options of a workload that is given by name. */
export interface WorkloadOptions {
  /**
   * With false, the old credential may end before the workload has rolled out, under pods that still use it.
   *
   * To read a workload's status, the provider needs the right to list the cluster's CRDs. Set this only if Terraform's
   * token cannot be given that right. Changing it restarts nothing.
   *
   * @default true
   */
  readonly waitForRollout?: boolean;
}

/** What a delivery restarts when a credential changes. In Kubernetes, it must be in the Secret's namespace. */
export class Workload implements IWorkload {
  /** A Deployment that already exists, by name. */
  public static deployment(name: string, options: WorkloadOptions = {}): Workload {
    return new Workload("Deployment", name, options);
  }

  /** A StatefulSet that already exists, by name. */
  public static statefulSet(name: string, options: WorkloadOptions = {}): Workload {
    return new Workload("StatefulSet", name, options);
  }

  /** A DaemonSet that already exists, by name. */
  public static daemonSet(name: string, options: WorkloadOptions = {}): Workload {
    return new Workload("DaemonSet", name, options);
  }

  /**
   * A Deployment, StatefulSet or DaemonSet of this stack; for a delivery to AWS, an ECS service of this stack.
   *
   * The change goes into the resource itself.
   */
  public static fromResource(resource: TerraformResource): Workload {
    return new Workload(undefined, undefined, {}, resource);
  }

  /** `Deployment`, `StatefulSet` or `DaemonSet`, for a workload that is given by name. */
  public readonly kind?: string;

  /** Its name, if it is given by name. */
  public readonly name?: string;

  /** Its resource, if it is given as one. */
  public readonly resource?: TerraformResource;

  /** Whether the old credential waits for its rollout. */
  public readonly waitForRollout: boolean;

  private constructor(kind?: string, name?: string, options: WorkloadOptions = {}, resource?: TerraformResource) {
    this.waitForRollout = options.waitForRollout ?? true;
    this.kind = kind;
    this.name = name;
    this.resource = resource;
  }
}
