/** The provider's nested objects are attributes, not blocks: in JSON each is a list whose objects carry every key. */
import { Hcl } from "../../../public";

/** A list of one object. Null stands for the provider's default. */
export function managedObject(fields: Record<string, unknown>): Record<string, unknown>[] {
  const given = Object.entries(fields).map(([key, value]) => [key, value ?? null]);
  return [{ additional_properties: null, class_id: null, object_type: null, ...Object.fromEntries(given) }];
}

export function organization(moid: string): Record<string, unknown>[] {
  return managedObject({ object_type: "organization.Organization", moid: Hcl.text(moid), selector: null });
}

/** The keys of every release up to 1.0.77. Terraform drops those that the installed one lacks. */
const UNSET_TAG = {
  additional_properties: null,
  ancestor_definitions: null,
  definition: null,
  propagated: null,
  sys_tag: null,
  type: null,
};

/** Sorted by key, as Terraform sorts a map, so that the order in which they are written changes nothing. */
export function tags(map: Record<string, string>): unknown {
  if (Hcl.isToken(map)) {
    return knownTogether(Hcl.of`[for k, v in merge({}, ${map}) : merge(${UNSET_TAG}, {key = k, value = v})]`, map);
  }
  const list = Object.keys(map)
    .sort()
    .map((key) => ({ ...UNSET_TAG, key, value: map[key] }));
  const tokens = Object.entries(map).flat().filter(Hcl.isToken);
  return tokens.length > 0 ? knownTogether(list, tokens) : list;
}

/**
 * The same list, but unknown as a whole while any of the inputs is.
 *
 * The provider rewrites a known list of tags at plan, and turns an unknown key or value in it into `""`. Terraform then
 * rejects the real one at apply as an inconsistent final plan.
 */
function knownTogether(list: unknown, inputs: unknown): string {
  return Hcl.of`element([${list}], length(nonsensitive(sensitive(jsonencode(${inputs})))))`;
}
