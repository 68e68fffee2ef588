import { ITerraformDependable, TerraformProvider } from "cdktf";

/** The Terraform meta-arguments that every construct passes on to its resource. */
export interface ResourceOptions {
  /**
   * The provider configuration to use, such as an alias. Changing it issues no new credential.
   *
   * @default - the stack's default configuration of that provider
   */
  readonly provider?: TerraformProvider;

  /**
   * What must be applied first. Changing it issues no new credential.
   *
   * @default - only what the other props refer to
   */
  readonly dependsOn?: ITerraformDependable[];
}

/** Where to find a live resource that a construct takes over. Give one of the two. */
export interface Adoption {
  /**
   * The resource's address in this stack's state, such as `postgresql_role.app`. Remove its old definition.
   *
   * @default - the resource is not in this state; give `importId`
   */
  readonly address?: string;

  /**
   * The id that `terraform import` takes for the resource. A token needs Terraform 1.6.
   *
   * @default - the resource is in this state; give `address`
   */
  readonly importId?: string;
}
