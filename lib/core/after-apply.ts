import { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { amend } from "./private/amend";
import { hcl } from "./private/hcl";
import { requireSingleResource } from "./private/input";
import { Stamp } from "./private/stamp";
import { SecretValue } from "./secret-value";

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
    requireSingleResource(this, "resource", props.resource);
    const gate = new Stamp(this, "Resource", {
      resource: props.identity ?? props.resource.getStringAttribute("id"),
      values: props.triggers ?? {},
    });
    if (props.identity !== undefined) {
      amend(gate, { dependsOn: [props.resource] });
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
    // Not a conditional: when the stale value is null both arms are, and Terraform knows the result at plan.
    return hcl`element([${value}], length(${this.version}))`;
  }

  /** The same secret, read after the resource was applied. */
  public readSecret(secret: SecretValue): SecretValue {
    return secret._map((value) => this.read(value));
  }
}
