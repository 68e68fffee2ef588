import { TerraformProvider } from "cdktf";
import { Construct } from "constructs";
import { Hcl } from "./hcl";
import { inputError } from "./private/errors";
import { escaped } from "./private/expression";

/** The props of `RawProvider`. */
export interface RawProviderProps {
  /** The provider's local name, which starts its resource types, such as `ovh`. */
  readonly name: string;

  /** Its source address, such as `ovh/ovh`. */
  readonly source: string;

  /** The version constraint. */
  readonly version: string;

  /**
   * The name of this configuration, when the stack has several.
   *
   * @default - this is the default configuration
   */
  readonly alias?: string;

  /** The provider block's arguments by their Terraform names. Text is escaped. */
  readonly settings: Record<string, unknown>;
}

/** A provider that has no bindings. */
export class RawProvider extends TerraformProvider {
  private readonly settings: Record<string, unknown>;
  private aliasName?: string;

  constructor(scope: Construct, id: string, props: RawProviderProps) {
    super(scope, id, {
      terraformResourceType: props.name,
      terraformProviderSource: props.source,
      terraformGeneratorMetadata: { providerName: props.name, providerVersionConstraint: props.version },
    });
    for (const prop of ["version", "alias"] as const) {
      if (Hcl.isToken(props[prop])) {
        throw inputError(this, prop, "is a token, but Terraform needs it written out", "use plain text");
      }
    }
    this.settings = props.settings;
    this.aliasName = props.alias;
  }

  /** The name of this configuration, when the stack has several. */
  get alias(): string | undefined {
    return this.aliasName;
  }

  set alias(name: string | undefined) {
    this.aliasName = name;
  }

  protected synthesizeAttributes(): Record<string, unknown> {
    return escaped(this.settings);
  }
}
