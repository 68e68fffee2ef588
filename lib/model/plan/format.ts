/** The parts of `terraform show -json` that the review reads. */
import { Json } from "../../terraform/private/paths";

export interface Plan {
  readonly format_version: string;
  readonly terraform_version?: string;
  readonly errored?: boolean;
  readonly timestamp?: string;
  readonly variables?: Record<string, { readonly value: unknown }>;
  readonly deferred_changes?: { readonly resource_change?: ResourceChange }[];
  readonly resource_changes?: ResourceChange[];
  readonly resource_drift?: ResourceChange[];
  /** The attributes that the changes read. */
  readonly relevant_attributes?: { readonly resource: string; readonly attribute: (string | number)[] }[];
  readonly output_changes?: Record<string, OutputChange>;
  readonly prior_state?: { readonly values?: { readonly root_module?: StateModule } };
  readonly configuration?: { readonly root_module?: ConfigModule };
}

export interface ResourceChange {
  readonly address: string;
  readonly mode: string;
  readonly type: string;
  readonly previous_address?: string;
  readonly deposed?: string;
  readonly action_reason?: string;
  readonly change: {
    readonly actions: string[];
    readonly before?: Json | null;
    readonly after?: Json | null;
    readonly after_unknown?: Json | boolean;
    readonly before_sensitive?: Json | boolean;
    readonly after_sensitive?: Json | boolean;
    readonly replace_paths?: (string | number)[][];
    readonly importing?: Json;
  };
}

export interface OutputChange {
  readonly actions: string[];
  readonly before?: unknown;
  readonly after?: unknown;
  readonly after_unknown?: unknown;
  readonly after_sensitive?: unknown;
}

export interface StateModule {
  readonly resources?: StateResource[];
  readonly child_modules?: StateModule[];
}

export interface StateResource {
  readonly address: string;
  readonly mode: string;
  readonly type: string;
  readonly deposed_key?: string;
  readonly values?: Json;
  readonly sensitive_values?: Json;
  /** Every resource that it depends on, also through locals and other resources. */
  readonly depends_on?: string[];
}

/** A resource or a module call. Each leaf of its expressions has `references` or a `constant_value`. */
export interface ConfigBlock {
  readonly expressions?: Json;
  readonly for_each_expression?: Json;
  readonly depends_on?: string[];
}

export interface ConfigModule {
  readonly resources?: (ConfigBlock & { readonly address: string })[];
  readonly module_calls?: Record<string, ConfigBlock & { readonly module?: ConfigModule }>;
  readonly variables?: Record<string, { readonly default?: unknown }>;
  readonly outputs?: Record<string, { readonly expression?: Json }>;
}
