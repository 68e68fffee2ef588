/** Which of a stack's elements refer to which. */
import { TerraformElement, TerraformProvider, TerraformResource, TerraformStack } from "cdktf";
import { blockAddress, isObject, Json } from "./paths";
import { perStack } from "./per-stack";
import { resolved } from "./resolve";
import { isLiteral, scan } from "./scan";

/** Arguments that list bare addresses, with no `${}` around them. */
const ADDRESS_LISTS = ["depends_on", "replace_triggered_by"];

/** The blocks that resolved JSON refers to. An error message may name one, but is no dependency. */
function namesIn(value: unknown, key = ""): string[] {
  if (key === "error_message" || key === "//") {
    return [];
  }
  if (typeof value === "string") {
    const template = ADDRESS_LISTS.includes(key) && isLiteral(value) ? `\${${value}}` : value;
    return scan(template).traversals.map(({ steps }) => blockAddress(steps));
  }
  return isObject(value)
    ? Object.entries(value).flatMap(([name, item]) => [...namesIn(name), ...namesIn(item, name)])
    : Array.isArray(value)
      ? value.flatMap((item) => namesIn(item, key))
      : [];
}

/** The names under which a fragment of JSON can be referred to. Providers go by `provider.<fqn>`. */
function namesOf(element: TerraformElement, json: Record<string, Record<string, Json> | undefined>): string[] {
  if (TerraformProvider.isTerraformProvider(element)) {
    return json.provider ? [`provider.${element.fqn}`] : [];
  }
  const typed = (kind: string, prefix: string): string[] =>
    Object.entries(json[kind] ?? {}).flatMap(([type, named]) => Object.keys(named).map((n) => `${prefix}${type}.${n}`));
  return [
    ...typed("resource", ""),
    ...typed("data", "data."),
    ...typed("ephemeral", "ephemeral."),
    ...Object.keys(json.locals ?? {}).map((name) => `local.${name}`),
    ...Object.keys(json.module ?? {}).map((name) => `module.${name}`),
  ];
}

/** Returns a function that lists what an element refers to, as the stack stands now. */
function dependencyGraph(stack: TerraformStack): (element: TerraformElement) => TerraformElement[] {
  const elements = new Map<string, TerraformElement>();
  for (const element of stack.node.findAll().filter(TerraformElement.isTerraformElement)) {
    namesOf(element, element.toTerraform()).forEach((name) => elements.set(name, element));
  }
  const edges = new Map<TerraformElement, TerraformElement[]>();
  return (element: TerraformElement): TerraformElement[] => {
    if (!edges.has(element)) {
      const { provider, terraformResourceType } = element as Partial<TerraformResource>;
      const names = [
        ...namesIn(resolved(element, element.toTerraform())),
        `provider.${provider?.fqn ?? terraformResourceType?.split("_")[0]}`,
      ];
      edges.set(
        element,
        names.flatMap((name) => elements.get(name) ?? []),
      );
    }
    return edges.get(element) ?? [];
  };
}

const graphOf = perStack(dependencyGraph);

/** What an element refers to itself. Call it only once the construct tree is complete. */
export function directDependencies(element: TerraformElement): TerraformElement[] {
  return graphOf(element)(element);
}

/** An element and all that it depends on, nearest first. Call it only once the construct tree is complete. */
export function* dependenciesOf(element: TerraformElement): Generator<TerraformElement> {
  const reached = new Set([element]);
  for (const next of reached) {
    yield next;
    directDependencies(next).forEach((dependency) => reached.add(dependency));
  }
}

/** Whether one element depends on another, directly or not. */
export function dependsOn(element: TerraformElement, other: TerraformElement): boolean {
  for (const dependency of dependenciesOf(element)) {
    if (dependency === other) {
      return true;
    }
  }
  return false;
}
