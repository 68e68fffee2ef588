import { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Props, SecretValue } from "../props";
import { Hcl, Marker, Remedy, Resources, RunMarker } from "../terraform";
import { describeMarker } from "../terraform/private/description";
import { Ids } from "../terraform/private/ids";

/** The props of `AfterApply`. */
export interface AfterApplyProps {
  /** The resource whose attributes are stale or missing at plan. */
  readonly resource: TerraformResource;

  /**
   * Named values that change in the runs in which those attributes do, such as the resource's `password_reset`.
   *
   * Each must keep its planned value during the apply. Providers turn null into `""` or `false`, so compare an optional
   * argument with a constant instead of passing it as it is.
   *
   * @default - the attributes change only when the resource is created
   */
  readonly triggers?: Record<string, string>;

  /**
   * A value that is unknown at plan when the resource will be created, and that an update does not change unannounced.
   *
   * @default - the resource's `id`
   */
  readonly identity?: string;
}

/** What `AfterApply.confirmWrite` compares. Each time is the `recorded` value of a `RunMarker`. */
export interface WriteCheck {
  /** The run in which the write had to happen. */
  readonly startedAt: string;

  /**
   * The run that created the resource, which is a good write too.
   *
   * @default - only a write in the run of `startedAt` counts
   */
  readonly createdAt?: string;

  /**
   * Whether the resource may be older than the marker of `createdAt`, whose first run was then an update.
   *
   * @default false
   */
  readonly adopted?: boolean;

  /**
   * An expression for another case in which all is well. In it, `self.input` is the run of the last good write.
   *
   * @default - there is none
   */
  readonly unless?: string;

  /** What the stopped plan says. */
  readonly message: string;

  /**
   * What writes again.
   *
   * @default - the message says what to do, and a person does it
   */
  readonly remedy?: Remedy;
}

/**
 * Reads a resource's attributes only after that resource was applied.
 *
 * Some providers plan an attribute as unchanged and then change it, so that its consumers are one apply late
 * (https://github.com/ovh/terraform-provider-ovh/issues/559). A value from `read` is unknown at plan in exactly the
 * runs in which a trigger changes, so consumers are planned as changing and get the new value in the same apply.
 */
export class AfterApply extends Construct implements ITerraformDependable {
  /** The `terraform_data` that is replaced after the resource whenever a trigger changes. */
  public readonly resource: TerraformResource;

  /** A value that is not secret and that changes whenever a trigger does, or the resource is created again. */
  public readonly version: string;

  constructor(scope: Construct, id: string, props: AfterApplyProps) {
    super(scope, id);
    Props.requireSingleResource(this, "resource", props.resource);
    const gate = new RunMarker(this, "Resource", {
      resource: props.identity ?? props.resource.getStringAttribute("id"),
      values: props.triggers ?? {},
    });
    describeMarker(gate, { role: "gate" });
    if (props.identity !== undefined) {
      Resources.amend(gate, { dependsOn: [props.resource] });
    }
    this.resource = gate;
    this.version = gate.id;
  }

  /** Lets `dependsOn` wait for the resource and for the conditions on it. */
  public get fqn(): string {
    return this.resource.fqn;
  }

  /** The same value, read after the resource was applied. */
  public read(value: string): string {
    return Hcl.after(value, this.version);
  }

  /** The same secret, read after the resource was applied. */
  public readSecret(secret: SecretValue): SecretValue {
    return secret.derive({ from: (value) => this.read(value) });
  }

  /**
   * Stops every plan after an update of the resource that failed.
   *
   * Many providers save the planned arguments even when an update fails. The next plan is then empty, although the
   * service never got them. No resource can depend on its own success, so the update cannot be retried, but the failure
   * can be noticed.
   *
   * This construct's marker is created only after the resource was applied without an error, and it records that run.
   * If that is later than the run that started the write, the write failed, and the later run merely found nothing left
   * to do.
   */
  public confirmWrite(check: WriteCheck): void {
    const { startedAt, createdAt, adopted, unless, message, remedy } = check;
    const cases = [Hcl.of`(self.input == ${startedAt})`];
    if (createdAt !== undefined) {
      const created = Hcl.of`(self.input == ${createdAt})`;
      cases.push(adopted ? Hcl.of`(${created} && self.input != ${this.firstSeen(createdAt)})` : created);
    }
    if (unless !== undefined) {
      cases.push(unless);
    }
    const condition = cases.reduce((one, other) => Hcl.of`(${one} || ${other})`);
    Resources.amend(this.resource, { postcondition: { condition, message, remedy } });
  }

  /**
   * The first value that `createdAt` ever had. Its marker is a sibling of this construct, since users' state has it
   * there.
   */
  private firstSeen(createdAt: string): string {
    const scope = this.node.scope as Construct;
    const marker = scope.node.tryFindChild(Ids.firstSeen) as Marker | undefined;
    return (marker ?? new Marker(scope, Ids.firstSeen, { record: createdAt })).recorded;
  }
}
