/**
 * A stack's JSON as Terraform will see it: its blocks, and what each one reads.
 *
 * A folder of HCL files has no such JSON, and so has an empty configuration here.
 */
import { blockOf } from "./graph";
import { Layout } from "./layout";
import { moduleOf, pathIn } from "./place";
import { factsOf, TypeFacts } from "../catalog";
import { Description, DESCRIPTION_VARIABLE, parseDescription } from "../terraform/private/description-format";
import {
  append,
  blockSteps,
  isObject,
  Json,
  pathOf,
  stepsOf,
  stringsIn,
  valuesAt,
  within,
} from "../terraform/private/paths";
import { COMMENT_KEY, ConditionComment, RemedyData } from "../terraform/private/remedy-format";
import { scan } from "../terraform/private/scan";

export const STACK_FILE = "cdk.tf.json";

const TYPED = { resource: "", data: "data.", ephemeral: "ephemeral." };
const NAMED = { module: "module.", output: "output.", variable: "var.", provider: "provider." };
const NOT_ARGUMENTS = ["//", "lifecycle", "depends_on", "provider"];

export interface Block {
  readonly kind: keyof typeof TYPED | keyof typeof NAMED;
  readonly address: string;
  readonly body: Json;
  /** The body without its meta-arguments, but for `count` and `for_each`. */
  readonly arguments: Json;
  readonly facts: TypeFacts;
  /** The path of the construct that emits it. A construct's main resource has the path of that construct. */
  readonly path?: string;
}

export interface Reference {
  readonly target: Block;
  /** The attribute that is read; empty for the whole block. */
  readonly path: string;
  /** The functions that it is passed through. */
  readonly calls: readonly string[];
}

/** What one string reads, through any locals. If a part of a string is unknown at plan, all of it is. */
export interface Expression {
  readonly references: Reference[];
  /** Attributes that are taken from something other than a block, such as a loop's variable. */
  readonly picked: string[];
  readonly calls: string[];
}

export interface Read {
  readonly reader: Block;
  readonly argument: string;
  readonly expression: Expression;
  readonly reference: Reference;
}

/** Terraform's JSON syntax allows a list of objects wherever it allows one. */
function entries(value: unknown): [string, unknown][] {
  return [value].flat().flatMap((item) => (isObject(item) ? Object.entries(item).filter(([key]) => key !== "//") : []));
}

export class Configuration {
  readonly blocks = new Map<string, Block>();
  /** What the stack's constructs say about their wiring. */
  readonly description?: Description;
  readonly layout: Layout;
  protected readonly locals: Map<string, unknown>;
  private readonly paths = new Set<string | undefined>();
  private readonly moves: Map<unknown, unknown>;
  private readonly expressions = new Map<string, Expression>();

  private reads?: Map<Block, Read[]>;

  /** @param modules Those that it calls, however deep, and that this library has synthesized. By address, with a dot after it. */
  constructor(
    readonly json: Json = {},
    readonly modules = new Map<string, Configuration>(),
  ) {
    this.locals = new Map(entries(json.locals));
    const moves = valuesAt(json, "moved").filter(isObject);
    this.moves = new Map(moves.map(({ from, to }) => [from, to]));
    const add = (kind: Block["kind"], prefix: string, name: string, value: unknown): void => {
      const address = `${prefix}.${name}`;
      const body = kind === "provider" ? { configuration: value } : Object.fromEntries(entries(value));
      const [path] = valuesAt(value, `${COMMENT_KEY}.metadata.path`).map((text) =>
        `${text}`.replace(/\/Resource$/, ""),
      );
      this.paths.add(path);
      this.blocks.set(address, {
        kind,
        address,
        body,
        arguments: Object.fromEntries(Object.entries(body).filter(([key]) => !NOT_ARGUMENTS.includes(key))),
        facts: factsOf(prefix),
        path,
      });
    };
    for (const [kind, prefix] of Object.entries(TYPED)) {
      for (const [type, named] of entries(json[kind])) {
        entries(named).forEach(([name, body]) => add(kind as Block["kind"], prefix + type, name, body));
      }
    }
    for (const [kind, prefix] of Object.entries(NAMED)) {
      entries(json[kind]).forEach(([name, body]) => add(kind as Block["kind"], prefix.slice(0, -1), name, body));
    }
    this.description = parseDescription(this.blocks.get(`var.${DESCRIPTION_VARIABLE}`)?.body.default);
    this.layout = this.layoutWith([...modules.keys()]);
  }

  /** The layout with each of these instances of modules, which are given as `moduleOf` gives them. */
  layoutWith(instances: string[]): Layout {
    const prefixes = ["", ...new Set(instances.filter(Boolean))];
    return new Layout(prefixes.map((prefix) => ({ prefix, description: this.moduleAt(prefix)?.description })));
  }

  /** The configuration of the module that an address is in. Undefined if this library has not synthesized that. */
  moduleAt(address: string): Configuration | undefined {
    const prefix = moduleOf(address);
    return prefix ? this.modules.get(`${blockOf(prefix.slice(0, -1))}.`) : this;
  }

  get stackName(): string | undefined {
    return valuesAt(this.json, `${COMMENT_KEY}.metadata.stackName`).map(String)[0];
  }

  /** The body of a block, by its address. */
  body(address: string): Json | undefined {
    return this.blocks.get(address)?.body;
  }

  /** The first value at a path of a block, as it is written. */
  argument(address: string, path: string): unknown {
    return valuesAt(this.body(address), path)[0];
  }

  pathOf(address: string): string | undefined {
    const path = this.moduleAt(address)?.blocks.get(address.slice(moduleOf(address).length))?.path;
    return path && pathIn(address, path);
  }

  hasPath(path: string): boolean {
    const prefix = moduleOf(path.replace(/\/[^"]*$/, "."));
    const module = this.moduleAt(prefix);
    return module?.paths.has(prefix ? module.stackName + path.slice(prefix.length - 1) : path) ?? false;
  }

  /** The address that the next apply gives to a block in state. */
  destinationOf(address: string): string {
    const prefix = moduleOf(address);
    if (prefix) {
      return (
        prefix + (this.moduleAt(prefix)?.destinationOf(address.slice(prefix.length)) ?? address.slice(prefix.length))
      );
    }
    const seen = new Set([address]);
    let at = address;
    while (!this.blocks.has(at) && this.moves.has(at) && !seen.has(String(this.moves.get(at)))) {
      at = String(this.moves.get(at));
      seen.add(at);
    }
    return this.blocks.has(at) ? at : address;
  }

  /** The remedy of one of a block's conditions, if it has one. */
  remedyOf(address: string, kind: string, index: number): RemedyData | undefined {
    const prefix = moduleOf(address);
    const condition = valuesAt(this.moduleAt(prefix)?.body(address.slice(prefix.length))?.lifecycle, kind)[index];
    const remedy = isObject(condition) ? (condition[COMMENT_KEY] as ConditionComment | undefined)?.remedy : undefined;
    const finishWith = remedy?.finishWith?.map((target) => prefix + target);
    return typeof remedy?.replace === "string"
      ? { ...remedy, replace: prefix + remedy.replace, finishWith }
      : undefined;
  }

  /** The addresses of the blocks that Terraform applies before this one, without those that they wait for in turn. */
  prerequisitesOf(block: Block): string[] {
    const waits = stringsIn(block.body.depends_on).map((entry) => (entry.includes("${") ? entry : `\${${entry}}`));
    const conditions = valuesAt(block.body.lifecycle, "precondition").concat(
      valuesAt(block.body.lifecycle, "postcondition"),
    );
    const references = [...this.referencesIn([block.arguments, waits, conditions]), ...this.replaceTriggers(block)];
    return references.map(({ target }) => target.address);
  }

  all(kind: Block["kind"]): Block[] {
    return [...this.blocks.values()].filter((block) => block.kind === kind);
  }

  /** The version constraint on a resource's provider, if the stack has one. */
  constraintOn(block: Block): string | undefined {
    const [name] = typeof block.body.provider === "string" ? block.body.provider.split(".") : block.address.split("_");
    const [required] = valuesAt(this.json, `terraform.required_providers.${name}`);
    const constraint = isObject(required) ? required.version : required;
    return typeof constraint === "string" ? constraint : undefined;
  }

  /** Every place where an argument reads a block. Conditions and `depends_on` are not arguments. */
  readsOf(target: Block): Read[] {
    if (!this.reads) {
      this.reads = new Map();
      for (const reader of this.blocks.values()) {
        for (const [argument, value] of Object.entries(reader.arguments)) {
          for (const expression of this.expressionsIn(value)) {
            for (const reference of expression.references) {
              append(this.reads, reference.target, { reader, argument, expression, reference });
            }
          }
        }
      }
    }
    return this.reads.get(target) ?? [];
  }

  expressionsIn(value: unknown): Expression[] {
    return stringsIn(value)
      .filter((source) => source.includes("{"))
      .map((source) => this.expression(source));
  }

  referencesIn(value: unknown): Reference[] {
    return this.expressionsIn(value).flatMap((expression) => expression.references);
  }

  /** The strings within a value, and within the locals that it reads. */
  textsIn(value: unknown): string[] {
    const texts = new Set(stringsIn(value));
    for (const text of texts) {
      const locals = scan(text).traversals.filter(({ steps }) => steps[0] === "local");
      stringsIn(locals.map(({ steps }) => this.local(steps).value)).forEach((inner) => texts.add(inner));
    }
    return [...texts];
  }

  /** The values at a path of a block, looking into locals and dynamic blocks. */
  valuesAt(block: Block, path: string): unknown[] {
    const step = (values: unknown[], name: string): unknown[] =>
      values
        .flatMap((value) => [...valuesAt(value, name), ...valuesAt(value, `dynamic.${name}.content`)])
        .flatMap((value) => valuesAt(this.inlined(value), ""));
    return path.split(".").reduce(step, [block.arguments]);
  }

  /** The entries of a list in a block's `lifecycle`. */
  lifecycle(block: Block, name: string): unknown[] {
    return valuesAt(block.body.lifecycle, name);
  }

  /** What `replace_triggered_by` names. */
  replaceTriggers(block: Block): Reference[] {
    const entered = stringsIn(this.lifecycle(block, "replace_triggered_by"));
    return this.referencesIn(entered.map((entry) => (entry.includes("${") ? entry : `\${${entry}}`)));
  }

  ignores(block: Block, path: string): boolean {
    return stringsIn(this.lifecycle(block, "ignore_changes")).some(
      (entry) => entry === "all" || within(path, pathOf(stepsOf(entry))),
    );
  }

  /** The part of a local that steps select, and the steps that lead on into an expression. */
  local([, name, ...steps]: string[]): { value: unknown; rest: string[] } {
    let value = this.locals.get(name);
    let used = 0;
    for (; used < steps.length && typeof value === "object" && value !== null; used++) {
      const key = steps[used].replace(/^\["?|"?\]$/g, "");
      if (!Object.hasOwn(value, key)) {
        break;
      }
      value = (value as Json)[key];
    }
    return { value, rest: steps.slice(used) };
  }

  /** The value of the local that a string consists of, or else the value itself. */
  private inlined(value: unknown): unknown {
    const seen = new Set<unknown>();
    let current = value;
    while (typeof current === "string" && !seen.has(current)) {
      seen.add(current);
      const [, traversal] = /^\$\{(local\.[\w.-]+)\}$/.exec(current) ?? [];
      current = (traversal && this.local(stepsOf(traversal)).value) ?? current;
    }
    return current;
  }

  private expression(source: string): Expression {
    const known = this.expressions.get(source);
    if (known) {
      return known;
    }
    const { traversals, picked, calls } = scan(source);
    // Entered first, so that a cycle of locals ends.
    this.expressions.set(source, { references: [], picked: [], calls: [] });
    const references = new Map<string, Reference>();
    const add = (reference: Reference): unknown =>
      references.set(`${reference.target.address} ${reference.path} ${reference.calls}`, reference);
    for (const { steps, calls: around } of traversals) {
      const length = blockSteps(steps);
      const target = this.blocks.get(steps.slice(0, length).join("."));
      if (target) {
        const isKeyed = target.body.for_each !== undefined && steps[length]?.startsWith("[");
        add({ target, path: pathOf(steps.slice(isKeyed ? length + 1 : length)), calls: around });
      } else if (steps[0] === "local") {
        const { value, rest } = this.local(steps);
        picked.push(...pathOf(rest).split(".").filter(Boolean));
        for (const inner of this.expressionsIn(value)) {
          inner.references.forEach((item) => add({ ...item, calls: [...new Set([...around, ...item.calls])] }));
          picked.push(...inner.picked);
          calls.push(...inner.calls);
        }
      } else {
        picked.push(...pathOf(steps.slice(1)).split("."));
      }
    }
    const expression = {
      references: [...references.values()],
      picked: [...new Set(picked)],
      calls: [...new Set(calls)],
    };
    this.expressions.set(source, expression);
    return expression;
  }
}

/** Whether a reference reads an attribute: by name, or by reading what contains it and picking it from that. */
export function reads({ reference, expression }: Pick<Read, "reference" | "expression">, attribute: string): boolean {
  return (
    within(reference.path, attribute) ||
    (within(attribute, reference.path) && expression.picked.includes(attribute.slice(attribute.lastIndexOf(".") + 1)))
  );
}
