import { TerraformResource, TerraformStack, Testing } from "cdktf";

/** Synthesizes a scope as users' tests do, and gives access to the JSON. */
export function synth<T>(build: (stack: TerraformStack) => T) {
  let built!: T;
  const source = Testing.synthScope((scope) => {
    built = build(scope as TerraformStack);
  });
  const json = JSON.parse(source);
  /** The bodies of the resources of one type. */
  const all = (type: string) => Object.values(json.resource?.[type] ?? {}) as (typeof json)[];
  return {
    built,
    source,
    json,
    all,
    /** The body of the one resource of a type. */
    only(type: string) {
      expect(all(type)).toHaveLength(1);
      return all(type)[0];
    },
    bodyOf: (resource: TerraformResource) => json.resource[resource.terraformResourceType][resource.friendlyUniqueId],
  };
}
