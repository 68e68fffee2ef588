/** Loads a provider's bindings on first use, and declares the providers that need no configuration. */
import { TerraformMetaArguments, TerraformResource, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { FRAMEWORK, INSTALLER } from "./private/edition";
import { LifecycleError } from "./private/errors";
import { Json } from "./private/paths";
import { RawProvider } from "./raw-provider";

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
      // In Python, a package is not there for this library until the program has imported it.
      const wheel = `${FRAMEWORK.replace("tf", "tf-cdktf")}-provider-${provider}`;
      const fix =
        INSTALLER === "pip" ? `pip install ${wheel}, then import ${wheel.replace(/-/g, "_")}` : `npm install ${name}`;
      const message = `${scope.node.path}: needs the ${provider} provider's bindings; run: ${fix}`;
      throw new LifecycleError("missing-bindings", message, { cause });
    }
  }
  return loaded.get(path) as T;
}

type FlatConfig = Pick<TerraformMetaArguments, "provider" | "dependsOn">;

/** Takes the props that a generated class would, and emits the same JSON. */
class FlatResource extends TerraformResource {
  private readonly body: Json;

  constructor(scope: Construct, id: string, type: string, { provider, dependsOn, ...props }: FlatConfig) {
    const terraformGeneratorMetadata = { providerName: type.split("_")[0] };
    super(scope, id, { provider, dependsOn, terraformResourceType: type, terraformGeneratorMetadata });
    const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    this.body = Object.fromEntries(Object.entries(props).map(([name, value]) => [snakeCase(name), value]));
  }

  protected synthesizeAttributes(): Json {
    return { ...this.body };
  }
}

/**
 * A resource with no nested blocks. It needs no bindings.
 *
 * @param props As the prebuilt class takes them. Text is not escaped.
 */
export function flatResource<Props extends FlatConfig>(
  scope: Construct,
  id: string,
  type: string,
  props: Props,
): TerraformResource {
  return new FlatResource(scope, id, type, props);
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

const UTILITY_PROVIDERS = { time: ">= 0.13.1", random: ">= 3.7.2", tls: ">= 4.2.1" };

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

/**
 * Sets write-only arguments, by their Terraform names, on a resource from prebuilt bindings.
 *
 * As props, cdktn refuses them unless the project lists 1.11 in its `targetVersions`. The stack requires that release.
 */
export function setWriteOnly(resource: TerraformResource, values: Record<string, unknown>): void {
  Object.entries(values).forEach(([name, value]) => value !== undefined && resource.addOverride(name, value));
}
