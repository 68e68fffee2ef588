/** Adds to a resource's `lifecycle` block and `depends_on` without overwriting what its author set. */
import { TerraformResource } from "cdktf";
import { text } from "./hcl";
import { inputError } from "./input";

export interface Condition {
  /** An `hcl` expression. */
  readonly condition: string;
  /** Plain text. */
  readonly message: string;
}

export interface Amendment {
  readonly createBeforeDestroy?: boolean;
  /** Attribute paths in Terraform's syntax. */
  readonly ignoreChanges?: string[];
  readonly replaceTriggeredBy?: TerraformResource[];
  readonly dependsOn?: TerraformResource[];
  readonly precondition?: Condition;
  readonly postcondition?: Condition;
}

/** A resource's body in Terraform's JSON syntax. */
export type Body = Record<string, unknown>;

/** A resource's bare address. cdktf wraps `fqn` in `${}`, which `replace_triggered_by` rejects. */
export function address(resource: TerraformResource): string {
  return `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
}

/**
 * Edits a resource's JSON each time that it is rendered.
 *
 * An override cannot do this: a later `lifecycle = ...` or `addOverride` would drop it, or be dropped by it. `body`
 * may be changed, but what it holds may be shared with the resource, and must be copied first.
 */
export function editBody(resource: TerraformResource, edit: (body: Body) => void): void {
  const render = resource.toTerraform.bind(resource);
  resource.toTerraform = (): unknown => {
    const json = render();
    const body = json.resource?.[resource.terraformResourceType][resource.friendlyUniqueId];
    if (body) {
      edit(body);
    }
    return json;
  };
  resource.toHclTerraform = () => refuseHcl(resource);
}

export function refuseHcl(resource: TerraformResource): never {
  throw inputError(resource, "--hcl", "this library's wiring is emitted as JSON only", "synthesize without --hcl");
}

/** Adds meta-arguments to a resource. */
export function amend(resource: TerraformResource, amendment: Amendment): void {
  const conditions = (added?: Condition): Body[] | undefined =>
    added && [{ condition: added.condition, error_message: text(added.message) }];
  const lists = Object.entries({
    ignore_changes: amendment.ignoreChanges,
    replace_triggered_by: amendment.replaceTriggeredBy?.map(address),
    precondition: conditions(amendment.precondition),
    postcondition: conditions(amendment.postcondition),
  }).filter(([, items]) => items?.length);

  editBody(resource, (body) => {
    if (amendment.dependsOn?.length) {
      body.depends_on = union(body.depends_on, amendment.dependsOn.map(address));
    }
    if (lists.length || amendment.createBeforeDestroy) {
      const lifecycle = { ...(body.lifecycle as Body | undefined) };
      for (const [name, items] of lists) {
        lifecycle[name] = lifecycle[name] === "all" ? "all" : union(lifecycle[name], items);
      }
      body.lifecycle = amendment.createBeforeDestroy ? { ...lifecycle, create_before_destroy: true } : lifecycle;
    }
  });
}

/** Whether a resource's own configuration asks for `create_before_destroy`. */
export function createsBeforeDestroy(resource: TerraformResource): boolean {
  return String((bodyOf(resource).lifecycle as Body | undefined)?.create_before_destroy) === "true";
}

/** A resource's JSON as it stands now, with its overrides. Tokens are not resolved. */
export function bodyOf(resource: TerraformResource): Body {
  return resource.toTerraform().resource?.[resource.terraformResourceType][resource.friendlyUniqueId] ?? {};
}

function union(existing: unknown, added: unknown[] = []): unknown[] {
  return [...new Set([existing ?? [], added].flat())];
}
