/** Runs a recorded program within a parent, as if all of it had been moved there. */
import { TerraformOutput, TerraformProvider, TerraformStack, TerraformVariable } from "cdktf";
import { Construct } from "constructs";
import { Program } from "./programs";
import { Site } from "./programs/program";
import * as lib from "../../lib";

/**
 * @param parents The ids that the parent has had, the present one last.
 * @param declared Whether `Moved` is told.
 */
export function buildMoved(program: Program, stack: TerraformStack, site: Site, parents: string[], declared = true) {
  const parent = new Construct(stack, parents.at(-1)!);
  // Variables and outputs are known by their names outside the stack, so they stay as they were.
  const { getLogicalId } = stack;
  stack.getLogicalId = (element) =>
    element instanceof TerraformVariable || element instanceof TerraformOutput
      ? element.node.id
      : getLogicalId.call(stack, element);
  program.build(lib, parent as TerraformStack, site);
  if (declared) {
    parent.node.children
      .filter((child) => !TerraformProvider.isTerraformProvider(child))
      .forEach((child) => lib.Moved.from(child, child.node.id));
    parents.slice(0, -1).forEach((id) => lib.Moved.from(parent, id));
  }
}
