import { TerraformElement, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { Props } from "../props";
import { Synthesis } from "../terraform";
import { formerPathsIn } from "./private/former-paths";
import { addMovedBlocks } from "./private/moved-blocks";
import { LifecycleError } from "../terraform/private/errors";

/** A place that a construct has, or once had. */
export interface Placement {
  /** The construct's path within its stack, such as `Shop/App`. */
  readonly path: string;

  /**
   * Its name in Terraform at that path.
   *
   * @default - it has none, since it is no resource or other Terraform element
   */
  readonly logicalId?: string;
}

/** Lets constructs be renamed and moved within their stack, with no change to what they manage. */
export class Moved {
  /**
   * Says where a construct used to be. Every resource and module within it then keeps its state: the plan only moves
   * them, and issues no credential.
   *
   * After a further move, keep the call and add another below it, so that a construct's calls go from oldest to newest.
   *
   * @param construct A credential, a schedule, a resource, or any construct that holds some.
   * @param oldPath The ids from the stack down to the construct, without the stack's own: `App`, or `Shop/App`.
   */
  public static from(construct: IConstruct, oldPath: string): void {
    const stack = stackAround(construct, "Moved.from");
    const path = checkedPath(construct, stack, oldPath);
    const paths = formerPathsIn(stack);
    if (paths.given.size === 0) {
      Synthesis.editStack(stack, { edit: (json) => addMovedBlocks(stack, json) });
    }
    paths.add(construct, path);
  }

  /**
   * Says that a construct had another id within the same parent, wherever that parent is or was.
   *
   * Unlike `from`, it suits a reusable construct, which does not know its path. The present id changes nothing.
   */
  public static fromId(construct: IConstruct, oldId: string): void {
    const stack = stackAround(construct, "Moved.fromId");
    Props.requireWrittenOut(construct, { "Moved.fromId": oldId });
    Props.requireMatch(construct, "Moved.fromId", oldId, /^[^/]+$/, "one id, or Moved.from for a path");
    if (oldId !== construct.node.id) {
      Moved.from(
        construct,
        `./${formerPathsIn(stack)
          .current(construct)
          .replace(/[^/]*$/, "")}${oldId}`,
      );
    }
  }

  /**
   * The places that a construct may have had, and the one that it has. The first is the oldest.
   *
   * It is for a construct of your own that puts a path or a logical id into an argument or into another id. Ask only
   * when the tree is complete, as in `Synthesis.whenComplete`, since `from` may be called at any time before.
   */
  public static history(construct: IConstruct): Placement[] {
    const paths = formerPathsIn(stackAround(construct, "Moved.history"));
    return paths.of(construct).map((path) => ({
      path,
      logicalId: TerraformElement.isTerraformElement(construct) ? paths.logicalId(construct, path) : undefined,
    }));
  }

  private constructor() {}
}

function stackAround(construct: IConstruct, method: string): TerraformStack {
  if (!Construct.isConstruct(construct)) {
    throw new LifecycleError(
      "invalid-prop",
      `${method}: construct: is not a construct; pass a credential, a schedule, a resource or a parent`,
    );
  }
  if (TerraformStack.isStack(construct) || !construct.node.scopes.some(TerraformStack.isStack)) {
    const fix = "pass a construct within a stack; no address holds the id of the stack, or of what is around it";
    throw Props.error(construct, method, "the construct is not within a stack", fix);
  }
  return TerraformStack.of(construct);
}

function checkedPath(construct: IConstruct, stack: TerraformStack, given: string): string {
  const prop = "Moved.from";
  Props.requireWrittenOut(construct, { [prop]: given });
  const ids = typeof given === "string" ? given.split("/").filter((id) => id !== "") : [];
  const path = ids.slice(ids[0] === "." ? 1 : 0).join("/");
  if (path === "" || ids.includes("..")) {
    const fix = 'give the ids from the stack down to the construct, such as "App" or "Shop/App"';
    throw Props.error(construct, prop, `${Props.shown(given)} is not a path within the stack`, fix);
  }
  const start = [stack.node.path, stack.node.id].find((name) => ids[0] !== "." && path.startsWith(`${name}/`));
  if (start !== undefined) {
    const fix =
      `write ${Props.shown(path.slice(start.length + 1))}, or ${Props.shown(`./${path}`)} ` +
      "if a construct within the stack had that id too";
    throw Props.error(construct, prop, `${Props.shown(given)} starts with the id of the stack`, fix);
  }
  return path;
}
