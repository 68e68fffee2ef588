import { TerraformResource } from "cdktf";
import { Hcl } from "./hcl";
import type { ChangeMarker } from "./marker";
import { withoutStringTokens } from "./private/expression";
import { bodyIn, editRendering, refuseHcl } from "./private/framework";
import { Json } from "./private/paths";
import { COMMENT_KEY, ConditionComment } from "./private/remedy-format";
import { Remedy } from "./remedy";

/** Something that must hold, and what to tell the user if it does not. */
export interface LifecycleCondition {
  /** An expression from `Hcl.of`. */
  readonly condition: string;

  /** Plain text, which may hold tokens. Never a secret. */
  readonly message: string;

  /**
   * What lifts the condition. Its command is added to the message.
   *
   * @default - the message says what to do, and a person does it
   */
  readonly remedy?: Remedy;
}

/** What `Resources.amend` adds to a resource. */
export interface Amendment {
  /**
   * Whether to set `create_before_destroy`.
   *
   * @default - left as it is
   */
  readonly createBeforeDestroy?: boolean;

  /**
   * Attribute paths for `ignore_changes`.
   *
   * @default - none
   */
  readonly ignoreChanges?: string[];

  /**
   * Resources for `replace_triggered_by`. Give a `ChangeMarker`: on OpenTofu 1.12, creating any other fires it too.
   *
   * @default - none
   */
  readonly replaceTriggeredBy?: TerraformResource[];

  /**
   * Resources for `depends_on`.
   *
   * @default - none
   */
  readonly dependsOn?: TerraformResource[];

  /**
   * A condition that is checked before the resource is planned.
   *
   * @default - none
   */
  readonly precondition?: LifecycleCondition;

  /**
   * A condition that is checked afterwards, and may refer to `self`.
   *
   * @default - none
   */
  readonly postcondition?: LifecycleCondition;
}

/** Changes JSON in place. */
export interface IJsonEditor {
  /** Sets or removes the keys of `json`. A nested value may be shared: put a changed copy in its place. */
  edit(json: Record<string, unknown>): void;
}

/** Reads a resource's body. */
export interface IBodyReader {
  /** The body in Terraform's JSON syntax, as it stands now. Tokens are not resolved. */
  read(): Record<string, unknown>;
}

/** Reads and changes any resource, without overwriting what its author set. */
export class Resources {
  /** A resource's bare address. cdktf wraps `fqn` in `${}`, which `replace_triggered_by` rejects. */
  public static address(resource: TerraformResource): string {
    return `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
  }

  /** A resource's body in Terraform's JSON syntax as it stands now, with its overrides. Tokens are not resolved. */
  public static body(resource: TerraformResource): Record<string, unknown> {
    return bodyIn(resource.toTerraform(), resource) ?? {};
  }

  /**
   * Changes a resource's body each time that it is rendered, after every setter and override.
   *
   * @returns a reader of the body without this edit and all later ones
   */
  public static edit(resource: TerraformResource, editor: IJsonEditor): IBodyReader {
    refuseHcl(resource);
    const before = editRendering(resource, (json) => {
      const body = bodyIn(json, resource);
      if (body) {
        editor.edit(body);
      }
    });
    return { read: () => bodyIn(before(), resource) ?? {} };
  }

  /** Adds to a resource's `lifecycle` block and to its `depends_on`. */
  public static amend(resource: TerraformResource, amendment: Amendment): void {
    const lists = Object.entries({
      ignore_changes: amendment.ignoreChanges,
      replace_triggered_by: amendment.replaceTriggeredBy?.map(
        (trigger) => (trigger as ChangeMarker)._entry ?? Resources.address(trigger),
      ),
      precondition: amendment.precondition && [conditionBlock(amendment.precondition)],
      postcondition: amendment.postcondition && [conditionBlock(amendment.postcondition)],
    }).filter(([, items]) => items?.length);

    const edit = (body: Json): void => {
      if (amendment.dependsOn?.length) {
        body.depends_on = union(body.depends_on, amendment.dependsOn.map(Resources.address));
      }
      if (lists.length || amendment.createBeforeDestroy) {
        const lifecycle = { ...(body.lifecycle as Json | undefined) };
        for (const [name, items] of lists) {
          lifecycle[name] = lifecycle[name] === "all" ? "all" : union(lifecycle[name], items);
        }
        body.lifecycle = amendment.createBeforeDestroy ? { ...lifecycle, create_before_destroy: true } : lifecycle;
      }
    };
    Resources.edit(resource, { edit });
  }

  /** Whether a resource's own configuration asks for `create_before_destroy`. */
  public static createsBeforeDestroy(resource: TerraformResource): boolean {
    return String((Resources.body(resource).lifecycle as Json | undefined)?.create_before_destroy) === "true";
  }

  /** Whether a resource's `ignore_changes` covers a top-level argument. */
  public static ignores(resource: TerraformResource, argument: string): boolean {
    const ignored = (Resources.body(resource).lifecycle as Json | undefined)?.ignore_changes;
    return [ignored].flat().some((path) => path === argument || path === "all");
  }

  /** A construct id from a kind and some names, such as `Secret_shop_db`. A string token in a name becomes `TOKEN`. */
  public static constructId(kind: string, ...names: string[]): string {
    // Users' addresses hold these ids. That is why a number token stays as the framework encodes it.
    return [kind, ...names.flatMap((name) => (name ? withoutStringTokens(String(name), "TOKEN") : []))]
      .join("_")
      .replace(/\//g, "--");
  }

  private constructor() {}
}

function conditionBlock({ condition, message, remedy }: LifecycleCondition): Json {
  if (!remedy) {
    return { condition, error_message: Hcl.text(message) };
  }
  const comment: ConditionComment = { remedy: remedy._data };
  const text = `${message}${message.endsWith("\n") ? "" : " "}Run: ${remedy.command}`;
  return { [COMMENT_KEY]: comment, condition, error_message: Hcl.text(text) };
}

function union(existing: unknown, added: unknown[] = []): unknown[] {
  return [...new Set([existing ?? [], added].flat())];
}
