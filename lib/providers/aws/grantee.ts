import { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { requireRole } from "./private/names";
import { IRole } from "./types";
import { Props, ResourceOptions } from "../../public";

/** The props of `Grantee`. Changing them issues no new credential. */
export interface GranteeProps extends ResourceOptions {
  /** The role that gets the policies: a construct of this stack, or `{ name }`. */
  readonly role: IRole;
}

/**
 * A role whose read policies are created here, and not beside the secret. Pass it to `grantRead` in another stack.
 *
 * This stack then reads the secret's ARN from the other one, and so is deployed after it, as a consumer should be.
 */
export class Grantee extends Construct implements IRole {
  /** The role's name. */
  public readonly name: string;

  /** The `provider` and `dependsOn` of its policies. */
  public readonly metaArguments: ResourceOptions;

  constructor(scope: Construct, id: string, props: GranteeProps) {
    super(scope, id);
    const { role } = props;
    requireRole(this, role);
    if (Construct.isConstruct(role) && TerraformStack.of(role) !== TerraformStack.of(this)) {
      const fix = `create the Grantee in the stack ${TerraformStack.of(role).node.path}`;
      throw Props.error(this, "role", `${role.node.path} is in another stack`, fix);
    }
    this.name = role.name;
    this.metaArguments = Props.metaArguments(this, props);
  }
}
