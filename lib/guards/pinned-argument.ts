import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Props } from "../props";
import { AttributePath } from "./private/attribute-path";
import { canonicalScalar } from "./private/canonical";
import { pin } from "./private/pin";

/** The props of `PinnedArgument`. */
export interface PinnedArgumentProps {
  /** The resource to guard. Adding or removing the guard changes nothing. */
  readonly resource: TerraformResource;

  /** The argument, as in `ignore_changes`. The provider must read it back. */
  readonly path: string;

  /**
   * For a single value: the one that means the same as leaving the argument out.
   *
   * @default - the two values are compared as they are
   */
  readonly defaultValue?: string;

  /**
   * How to keep the resource, for the message of a stopped plan.
   *
   * @default "configure the live value"
   */
  readonly advice?: string;
}

/**
 * Stops the plan when an argument of a live resource changes, for a change that the provider would make badly.
 *
 * A run that replaces the resource goes through, and brings in the new value.
 */
export class PinnedArgument extends Construct {
  constructor(scope: Construct, id: string, props: PinnedArgumentProps) {
    super(scope, id);
    const { resource, defaultValue, advice } = props;
    Props.requireSingleResource(this, "resource", resource);
    const canonical = (value: string): string =>
      defaultValue === undefined ? value : canonicalScalar(value, defaultValue);
    pin(resource, new AttributePath(this, "path", resource, props.path), canonical, advice);
  }
}
