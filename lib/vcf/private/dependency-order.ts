import { TerraformElement, TerraformResource, TerraformStack } from "cdktf";
import { peek } from "../../core/private/synth";

/** The name in a reference such as `local.name`, `module.name` or `data.some_type.name`. */
const NAME = /(?<![\w.-])(?:(?:data|ephemeral)\.)?[\w-]+\.([\w-]+)/g;

/** The resources in the order given, except that each follows those of them that it depends on, however indirectly. */
export function inDependencyOrder(stack: TerraformStack, resources: TerraformResource[]): TerraformResource[] {
  const named = new Map<string, TerraformElement[]>();
  for (const element of stack.node.findAll().filter(TerraformElement.isTerraformElement)) {
    named.set(element.friendlyUniqueId, [...(named.get(element.friendlyUniqueId) ?? []), element]);
  }
  const defaults = new Map(stack.allProviders().flatMap((p) => (p.alias ? [] : [[p.terraformResourceType, p]])));

  const seen = new Set<TerraformElement>();
  const finished: TerraformElement[] = [];
  const visit = (element: TerraformElement | undefined): void => {
    if (!element || seen.has(element)) {
      return;
    }
    seen.add(element);
    const json = JSON.stringify(peek(element, element.toTerraform()), (key, value) =>
      key === "error_message" || key === "//" ? undefined : value,
    );
    [...json.matchAll(NAME)].forEach(([, name]) => named.get(name)?.forEach(visit));
    const { provider, terraformResourceType } = element as Partial<TerraformResource>;
    visit(provider ?? defaults.get(terraformResourceType?.split("_")[0] ?? ""));
    finished.push(element);
  };
  resources.forEach(visit);

  const wanted = new Set<TerraformElement>(resources);
  return finished.filter((element): element is TerraformResource => wanted.has(element));
}
