/** What `terraform providers schema -json` says of the attributes of a resource type. */
import { isObject, Json } from "../../../terraform/private/paths";

export interface Shape {
  /** The paths of the lists that have no order. */
  readonly sets: Set<string>;
  /** The paths of the nested blocks, and of the attributes that are declared like one. */
  readonly blocks: Set<string>;
  /** The paths that no configuration can set. */
  readonly computed: Set<string>;
}

export class Schemas {
  private readonly shapes = new Map<string, Shape>();

  /** @param json Left out, no type has a set, a block or a computed attribute. */
  constructor(private readonly json: Json = {}) {}

  of(type: string): Shape {
    let shape = this.shapes.get(type);
    if (!shape) {
      this.shapes.set(type, (shape = { sets: new Set(), blocks: new Set(), computed: new Set() }));
      for (const provider of Object.values(this.json.provider_schemas ?? {})) {
        addBlock(shape, provider.resource_schemas?.[type]?.block ?? {}, "");
      }
    }
    return shape;
  }
}

function addBlock(shape: Shape, { attributes = {}, block_types = {} }: Json, prefix: string): void {
  for (const [name, member] of Object.entries<Json>({ ...(attributes as object), ...(block_types as object) })) {
    const path = prefix + name;
    const nested = (member.nested_type ?? (member.block && member)) as Json | undefined;
    if (member.computed && !member.optional) {
      shape.computed.add(path);
    }
    if (nested) {
      shape.blocks.add(path);
      addBlock(shape, (nested.block ?? nested) as Json, `${path}.`);
    }
    addType(shape, nested ? [nested.nesting_mode] : member.type, path);
  }
}

/** A type is a name, or a list such as `["set", "string"]`. */
function addType(shape: Shape, type: unknown, path: string): void {
  const [kind, inner] = Array.isArray(type) ? type : [];
  if (kind === "set") {
    shape.sets.add(path);
  }
  if (kind === "object" && isObject(inner)) {
    Object.entries(inner).forEach(([name, member]) => addType(shape, member, `${path}.${name}`));
  } else if (kind === "set" || kind === "list") {
    addType(shape, inner, path);
  }
}
