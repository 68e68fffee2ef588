/**
 * Gives `for_each` to blocks that were written as single ones.
 *
 * Their authors, and all who read them, refer to them with no key. So the keys are added to the stack's finished JSON:
 * `each.key` within the repeated blocks, and one chosen key everywhere else.
 */
import { IResolveContext, TerraformElement, TerraformStack, Token } from "cdktf";
import { addressPrefix } from "./framework";
import { blockAddress, isObject, Json, stringsIn } from "./paths";
import { perStack } from "./per-stack";
import { scan } from "./scan";
import { Synthesis } from "../synthesis";

/** An element's address, such as `data.a.b` or `local.c`. */
export function addressOf(element: TerraformElement): string {
  return `${addressPrefix(element)}.${element.friendlyUniqueId}`;
}

/** The blocks that a resolved value refers to. */
export function blocksIn(value: unknown): string[] {
  return stringsIn(value).flatMap((text) => scan(text).traversals.map(({ steps }) => blockAddress(steps)));
}

/** Keys whose text names whole blocks, or nothing. */
const WITHOUT_REFERENCES = ["depends_on", "replace_triggered_by", "//"];

/** A resolved value with a key after each reference that has none, if `keyOf` gives one for its block. */
function withKeys<T>(value: T, keyOf: (block: string) => string | undefined): T {
  if (typeof value === "string") {
    return scan(value).traversals.reduceRight((text: string, { steps, at }) => {
      const block = blockAddress(steps);
      const [key, end] = [keyOf(block), at + block.length];
      return key === undefined || text[end] === "[" ? text : `${text.slice(0, end)}[${key}]${text.slice(end)}`;
    }, value) as T;
  }
  if (Array.isArray(value)) {
    return value.map((item) => withKeys(item, keyOf)) as T;
  }
  if (!isObject(value)) {
    return value;
  }
  const entries = Object.entries(value).map(([name, item]) =>
    WITHOUT_REFERENCES.includes(name) ? [name, item] : [withKeys(name, keyOf), withKeys(item, keyOf)],
  );
  return Object.fromEntries(entries);
}

/** Blocks that have the same instances. */
export class Repetition {
  /** The addresses of the blocks. */
  readonly blocks = new Set<string>();

  /**
   * @param instances The address of a local that holds a map by key. It is read like a repeated block. Its value for
   * an instance must never change, and an argument that reads it is therefore set once and then ignored.
   * @param chosen The address of a local that holds the key for references from outside.
   */
  constructor(
    stack: TerraformStack,
    readonly instances: string,
    readonly chosen: string,
  ) {
    this.add(instances, stack);
  }

  add(block: string, stack: TerraformStack): void {
    this.blocks.add(block);
    repetitionsIn(stack).set(block, this);
  }

  /** The value that an expression has in another instance. `key` is the source code of an expression for its key. */
  at(key: string, value: string): string {
    const resolve = (context: IResolveContext): unknown => {
      const nested = context.suppressBraces;
      context.suppressBraces = false;
      const template = withKeys(context.resolve(value), (block) => (this.blocks.has(block) ? key : undefined));
      context.suppressBraces = nested;
      return template;
    };
    return Token.asString({ creationStack: [], resolve });
  }
}

function bodyAt(json: Json, block: string): Json | undefined {
  const steps = block.split(".");
  const path = steps.length === 2 ? ["resource", ...steps] : steps;
  return path.reduce((outer: Json | undefined, step) => outer?.[step] as Json | undefined, json);
}

function repeat(body: Json, block: string, repetition: Repetition): void {
  const { instances, blocks } = repetition;
  const isResource = block.split(".").length === 2;
  const { lifecycle, ...args } = body;
  const fixed = Object.keys(args).filter((name) => isResource && blocksIn(args[name]).includes(instances));
  const ignored = (lifecycle as Json | undefined)?.ignore_changes ?? [];
  if (fixed.length > 0 && ignored !== "all") {
    body.lifecycle = { ...(lifecycle as Json), ignore_changes: [...new Set([ignored, fixed.sort()].flat())] };
  }
  Object.assign(
    body,
    withKeys(body, (other) => (blocks.has(other) ? "each.key" : undefined)),
  );
}

/** By the address of each repeated block of a stack, its repetition. */
const repetitionsIn = perStack((stack) => {
  const all = new Map<string, Repetition>();
  const edit = (json: Json): void => {
    all.forEach((repetition, block) => {
      const body = bodyAt(json, block);
      if (body) {
        repeat(body, block, repetition);
      }
    });
    for (const kind of ["resource", "data", "ephemeral", "locals", "output", "module", "provider", "check"]) {
      json[kind] &&= withKeys(json[kind], (block) => all.get(block)?.chosen);
    }
    all.forEach(({ instances }, block) => Object.assign(bodyAt(json, block) ?? {}, { for_each: `\${${instances}}` }));
  };
  Synthesis.editStack(stack, { edit });
  return all;
});
