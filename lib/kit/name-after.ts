import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Moved } from "../core";
import { Resources, Synthesis } from "../terraform";

/** Creates a construct whose id holds the path of a resource, and that follows the resource through `Moved`. */
export function nameAfter<T extends Construct | undefined>(
  resource: TerraformResource,
  kind: string,
  create: (id: string) => T,
): T {
  const idAt = (path: string): string => Resources.constructId(kind, path);
  const made = create(idAt(resource.node.path.slice(resource.cdktfStack.node.path.length + 1)));
  if (made) {
    const run = (): void => Moved.history(resource).forEach(({ path }) => Moved.fromId(made, idAt(path)));
    Synthesis.whenComplete(made, { run });
  }
  return made;
}
