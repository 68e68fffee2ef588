/** Loads a provider's bindings on first use, and declares the providers that need no configuration. */
import { TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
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
      throw new Error(`${scope.node.path}: needs the ${provider} provider's bindings; run: npm install ${name}`, {
        cause,
      });
    }
  }
  return loaded.get(path) as T;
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
