/** What each resource's arguments read, followed through module variables and outputs. A plan shows no locals. */
import { ConfigBlock, ConfigModule } from "./format";
import { DESCRIPTION_VARIABLE, parseDescription } from "../../terraform/private/description-format";
import { blockSteps, isObject, pathOf, stepsOf } from "../../terraform/private/paths";
import { blockOf } from "../graph";

export interface Source {
  /** A resource's block. */
  readonly block: string;
  /** The attribute; empty if the whole resource is read, or if the plan does not show which. */
  readonly path: string;
  /** The keys of modules and of the resource that are written out, such as `["a"]`. */
  readonly keys: string;
}

export interface Argument {
  readonly name: string;
  readonly sources: Source[];
  /** Whether it also reads a local. */
  readonly isHidden: boolean;
  /** Whether it is written out, and is not null. */
  readonly isConstant: boolean;
}

interface Scope {
  readonly prefix: string;
  readonly module: ConfigModule;
  readonly parent?: Scope;
  readonly call?: ConfigBlock;
  readonly children: Map<string, Scope>;
  readonly resolved: Map<string, Resolved>;
}

const NONE: Source[] = [];

/** `undefined` stands for a local. */
type Resolved = (Source | undefined)[];

/** Terraform lists each reference and then its prefixes, which say nothing more. */
function referencesIn(expression: unknown): string[] {
  if (isObject(expression) && Array.isArray(expression.references) && typeof expression.references[0] === "string") {
    const all: string[] = expression.references;
    const isPrefix = (name: string, previous = ""): boolean =>
      previous.startsWith(`${name}.`) || previous.startsWith(`${name}[`);
    return all.filter((name, i) => !isPrefix(name, all[i - 1]));
  }
  const isBlock = Array.isArray(expression) || (isObject(expression) && !("constant_value" in expression));
  return isBlock ? Object.values(expression).flatMap(referencesIn) : [];
}

function resolveAll(scope: Scope, expression: unknown, owner: ConfigBlock = {}): Resolved {
  return referencesIn(expression).flatMap((reference) => {
    if (reference.startsWith("each.value")) {
      return further(resolveAll(scope, owner.for_each_expression), stepsOf(reference).slice(2));
    }
    if (!scope.resolved.has(reference)) {
      scope.resolved.set(reference, []);
      const distinct = resolve(scope, stepsOf(reference)).map((source) => [JSON.stringify(source), source] as const);
      scope.resolved.set(reference, [...new Map(distinct).values()]);
    }
    return scope.resolved.get(reference) ?? [];
  });
}

/** Takes an attribute from those sources that are whole resources. */
function further(sources: Resolved, steps: string[]): Resolved {
  return sources.map((source) => (source?.path === "" ? { ...source, path: pathOf(steps) } : source));
}

function resolve(scope: Scope, steps: string[]): Resolved {
  const [root, name] = steps;
  const length = blockSteps(steps);
  const key = steps[length]?.startsWith("[") ? steps[length] : "";
  const rest = steps.slice(key ? length + 1 : length);
  switch (root) {
    case "local":
      return [undefined];
    case "var":
      return scope.parent ? further(resolveAll(scope.parent, scope.call?.expressions?.[name], scope.call), rest) : [];
    case "module": {
      const child = scope.children.get(name);
      const outputs = child?.module.outputs ?? {};
      const read = rest.length > 0 ? [outputs[rest[0]]] : Object.values(outputs);
      // Where the plan does not show the output, the attribute is not sure either.
      return read
        .flatMap((output) => (child ? further(resolveAll(child, output?.expression), rest.slice(1)) : []))
        .map((source) => source && { ...source, keys: key + source.keys, path: read.length > 1 ? "" : source.path });
    }
    case "count":
    case "each":
    case "path":
    case "self":
    case "terraform":
      return [];
    default:
      return [{ block: scope.prefix + steps.slice(0, length).join("."), path: pathOf(rest), keys: key }];
  }
}

function scopesOf(module: ConfigModule, prefix = "", parent?: Scope, call?: ConfigBlock): Scope[] {
  const scope: Scope = { prefix, module, parent, call, children: new Map(), resolved: new Map() };
  // These locals only pick a generation, so nothing hides behind them.
  const { generations = [] } = parseDescription(module.variables?.[DESCRIPTION_VARIABLE]?.default) ?? {};
  generations.flatMap(({ keys }) => keys).forEach((local) => scope.resolved.set(local, []));
  const nested = Object.entries(module.module_calls ?? {}).flatMap(([name, inner]) => {
    const scopes = scopesOf(inner.module ?? {}, `${prefix}module.${name}.`, scope, inner);
    scope.children.set(name, scopes[0]);
    return scopes;
  });
  return [scope, ...nested];
}

/** The configured arguments of each resource block, and the `value` of each root output. */
export function argumentsByBlock(root: ConfigModule = {}): Map<string, Argument[]> {
  const blocks = new Map<string, Argument[]>();
  for (const scope of scopesOf(root)) {
    const outputs = Object.entries(scope.parent ? {} : (root.outputs ?? {})).map(([name, { expression }]) => ({
      address: `output.${name}`,
      expressions: { value: expression },
    }));
    for (const resource of [...(scope.module.resources ?? []), ...outputs]) {
      const all = Object.entries(resource.expressions ?? {}).map(([name, expression]) => {
        // In the JSON syntax, an expression also has its source text as a constant value.
        if (isObject(expression) && "constant_value" in expression && !expression.references) {
          const { constant_value: value } = expression;
          const isConstant = value !== null && !(typeof value === "string" && value.includes("${"));
          return { name, sources: NONE, isHidden: false, isConstant };
        }
        const resolved = resolveAll(scope, expression, resource);
        return {
          name,
          sources: resolved.filter((source) => source !== undefined),
          isHidden: resolved.includes(undefined),
          isConstant: false,
        };
      });
      blocks.set(scope.prefix + resource.address, all);
    }
  }
  return blocks;
}

/** For each resource block, what its own `depends_on` and those of the modules around it name. */
export function waitsByBlock(module: ConfigModule = {}, prefix = "", outer: string[] = []): Map<string, string[]> {
  const waits = ({ depends_on = [] }: ConfigBlock): string[] => [
    ...outer,
    ...depends_on.map((name) => prefix + blockOf(name)),
  ];
  const called = Object.entries(module.module_calls ?? {}).flatMap(([name, call]) => [
    ...waitsByBlock(call.module, `${prefix}module.${name}.`, waits(call)),
  ]);
  return new Map([...(module.resources ?? []).map((item) => [prefix + item.address, waits(item)] as const), ...called]);
}
