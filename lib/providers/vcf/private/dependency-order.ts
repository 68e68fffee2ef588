import { TerraformElement, TerraformResource } from "cdktf";
import { Synthesis } from "../../../public";

/** The resources in the order given, except that each follows those of them that it depends on, however indirectly. */
export function inDependencyOrder(resources: TerraformResource[]): TerraformResource[] {
  const seen = new Set<TerraformElement>();
  const finished: TerraformElement[] = [];
  const visit = (element: TerraformElement): void => {
    if (!seen.has(element)) {
      seen.add(element);
      Synthesis.dependencies(element).forEach(visit);
      finished.push(element);
    }
  };
  resources.forEach(visit);

  const wanted = new Set<TerraformElement>(resources);
  return finished.filter((element): element is TerraformResource => wanted.has(element));
}
