/** Providers: loading their bindings on first use, and declaring those that have none or need no configuration. */
import { TerraformProvider, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { Body } from "./amend";
import { isToken, text } from "./hcl";
import { inputError } from "./input";

const loaded = new Map<string, unknown>();

/**
 * Loads one resource's module from a `@cdktf/provider-*` package; a package's root takes seconds to load.
 *
 * @example binding<typeof import("@cdktf/provider-aws/lib/ssm-parameter")>(scope, "aws", "ssm-parameter")
 */
export function binding<T>(scope: IConstruct, provider: string, module: string): T {
  const name = `@cdktf/provider-${provider}`;
  const path = `${name}/lib/${module}`;
  if (!loaded.has(path)) {
    try {
      // eslint-disable-next-line @typescript-eslint/no-require-imports
      loaded.set(path, require(path));
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") {
        throw cause;
      }
      throw new Error(`${scope.node.path}: needs the ${provider} provider's bindings; run: npm install ${name}`, {
        cause,
      });
    }
  }
  return loaded.get(path) as T;
}

export interface RawProviderConfig {
  readonly name: string;
  readonly source: string;
  readonly version: string;
  readonly alias?: string;
  /** The provider block's arguments, by Terraform name. Text is escaped. */
  readonly settings: Body;
}

/**
 * A provider that has no prebuilt binding.
 *
 * @internal
 */
export class RawProvider extends TerraformProvider {
  private readonly settings: Body;
  private aliasName?: string;

  constructor(scope: Construct, id: string, config: RawProviderConfig) {
    super(scope, id, {
      terraformResourceType: config.name,
      terraformProviderSource: config.source,
      terraformGeneratorMetadata: { providerName: config.name, providerVersionConstraint: config.version },
    });
    for (const prop of ["version", "alias"] as const) {
      if (isToken(config[prop])) {
        throw inputError(this, prop, "is a token, but Terraform needs it written out", "use plain text");
      }
    }
    this.settings = config.settings;
    this.aliasName = config.alias;
  }

  /** The name of this configuration, when the stack has several. */
  get alias(): string | undefined {
    return this.aliasName;
  }

  set alias(name: string | undefined) {
    this.aliasName = name;
  }

  protected synthesizeAttributes(): Record<string, unknown> {
    return text(this.settings);
  }
}

/** Emits nothing once the stack declares the same provider itself. */
class FallbackProvider extends RawProvider {
  toTerraform(): unknown {
    const declared = this.cdktfStack
      .allProviders()
      .some((other) => other !== this && other.terraformResourceType === this.terraformResourceType);
    return declared ? {} : super.toTerraform();
  }
}

const UTILITY_PROVIDERS = { time: ">= 0.13.1", random: ">= 3.7.2" };

/** Spares the user from declaring a provider that has nothing to configure. */
export function useProvider(scope: IConstruct, name: keyof typeof UTILITY_PROVIDERS): void {
  const stack = TerraformStack.of(scope);
  const id = `CredentialLifecycle-${name}`;
  if (!stack.node.tryFindChild(id)) {
    new FallbackProvider(stack, id, {
      name,
      source: `hashicorp/${name}`,
      version: UTILITY_PROVIDERS[name],
      settings: {},
    });
  }
}
