/** Which of a stack's elements refer to which. */
import { TerraformElement, TerraformProvider, TerraformResource, TerraformStack } from "cdktf";
import { Body } from "./amend";
import { peek, perStack } from "./synth";

const REFERENCE = /(?<![\w.-])(?:(?:data|ephemeral)\.)?[\w-]+\.[\w-]+/g;

/** The names under which a fragment of JSON can be referred to. Providers go by `provider.<fqn>`. */
function namesOf(element: TerraformElement, json: Record<string, Record<string, Body> | undefined>): string[] {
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
export function dependencyGraph(stack: TerraformStack): (element: TerraformElement) => TerraformElement[] {
  const elements = new Map<string, TerraformElement>();
  for (const element of stack.node.findAll().filter(TerraformElement.isTerraformElement)) {
    namesOf(element, element.toTerraform()).forEach((name) => elements.set(name, element));
  }
  const edges = new Map<TerraformElement, TerraformElement[]>();
  return (element: TerraformElement): TerraformElement[] => {
    if (!edges.has(element)) {
      // An error message may name an address, but is no dependency.
      const json = JSON.stringify(peek(element, element.toTerraform()), (key, value) =>
        key === "error_message" || key === "//" ? undefined : value,
      );
      const { provider, terraformResourceType } = element as Partial<TerraformResource>;
      const names = [
        ...(json.match(REFERENCE) ?? []),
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

/** An element and all that it depends on, nearest first. Call it only once the construct tree is complete. */
export function* dependenciesOf(element: TerraformElement): Generator<TerraformElement> {
  const reached = new Set([element]);
  for (const next of reached) {
    yield next;
    graphOf(element)(next).forEach((dependency) => reached.add(dependency));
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
