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
