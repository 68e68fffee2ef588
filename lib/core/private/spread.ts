/** Finds the resources onto which Terraform forces `create_before_destroy`: all that its owner depends on. */
import { Annotations, TerraformElement, TerraformProvider, TerraformResource } from "cdktf";
import { IConstruct } from "constructs";
import { address, Body, createsBeforeDestroy } from "./amend";
import { beforeSynth, peek, perStack } from "./synth";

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

const graphOf = perStack((stack) => {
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
});

/** Warns of each resource or module that `resource` depends on, but for those within the `own` constructs. */
export function warnOfSpread(scope: IConstruct, resource: TerraformResource, own: IConstruct[]): void {
  beforeSynth(scope, () => {
    const dependenciesOf = graphOf(scope);
    const reached = new Set<TerraformElement>([resource]);
    reached.forEach((element) => dependenciesOf(element).forEach((dependency) => reached.add(dependency)));
    const names = [...reached]
      .filter((element) => !element.node.scopes.some((parent) => own.includes(parent)))
      .flatMap((element) => {
        if (TerraformResource.isTerraformResource(element)) {
          return createsBeforeDestroy(element) ? [] : [`${element.node.path} (${address(element)})`];
        }
        return element.toTerraform().module ? [`the resources of the module ${element.node.path}`] : [];
      });
    if (names.length > 0) {
      Annotations.of(scope).addWarning(
        `overlap needs create_before_destroy, which Terraform extends to ${names.join(", ")}. ` +
          "Replacing one of these then creates the new one first, which fails if its name is fixed. " +
          "Move it to another stack, or set lifecycle.createBeforeDestroy on it to accept this.",
      );
    }
  });
}
