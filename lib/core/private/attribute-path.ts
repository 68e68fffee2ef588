/** Paths into a resource's arguments, as `ignore_changes` takes them. */
import { Lazy, TerraformResource, Token } from "cdktf";
import { IConstruct } from "constructs";
import { address, Body } from "./amend";
import { code, hcl, isToken } from "./hcl";
import { inputError, shown } from "./input";
import { beforeSynth } from "./synth";

export type Step = string | number;

const NAME = String.raw`[A-Za-z_][\w-]*`;
const STEP = String.raw`\.(${NAME})|\[(0|[1-9]\d*)\]|\["([^"\\$%\p{Cc}]*)"\]`;
const PATH = new RegExp(`^${NAME}(?:${STEP})*$`, "u");
const IDENTIFIER = new RegExp(`^${NAME}$`);
const META_ARGUMENTS = ["//", "count", "for_each", "depends_on", "provider", "lifecycle", "connection", "provisioner"];

/** Whether a value is a list or an object whose entries are known at synth. */
export function isStructure(value: unknown): value is Body {
  return typeof value === "object" && value !== null && !isToken(value);
}

/** The value at a path below an expression, or null if there is none. */
export function valueBelow(root: unknown, steps: Step[]): string {
  const into = (parent: unknown, step: Step): string =>
    IDENTIFIER.test(String(step)) ? hcl`${parent}.${code(String(step))}` : hcl`${parent}[${step}]`;
  return hcl`try(${steps.reduce(into, root)}, null)`;
}

/** A checked path to an argument of one resource. */
export class AttributePath {
  readonly steps: Step[];

  constructor(
    private readonly scope: IConstruct,
    private readonly prop: string,
    private readonly resource: TerraformResource,
    readonly source: string,
  ) {
    if (typeof source !== "string" || !PATH.test(source)) {
      const fix = "write it as in ignore_changes, such as source_service[0].parameters";
      throw inputError(scope, prop, `${shown(source)} is not an attribute path`, fix);
    }
    this.steps = [...`.${source}`.matchAll(new RegExp(STEP, "gu"))].map(([, name, index, key]) =>
      index === undefined ? (name ?? key) : Number(index),
    );
    // Not now: arguments can be set after the guard was created.
    beforeSynth(scope, () => this.read());
  }

  /** The value that the resource is configured with, as an expression. */
  get configured(): string {
    return hcl`${Lazy.anyValue({ produce: () => this.read() })}`;
  }

  /** The value that the provider reports, for a postcondition of the resource. */
  get live(): string {
    return valueBelow(code("self"), this.steps);
  }

  /** The configured value as it stands now, in Terraform's JSON syntax. */
  read(): unknown {
    const { resource } = this;
    let value: unknown = resource.toTerraform().resource?.[resource.terraformResourceType][resource.friendlyUniqueId];
    // A generated binding lists its unset arguments here, with the value undefined.
    let declared: unknown = (resource as unknown as { synthesizeAttributes(): Body }).synthesizeAttributes();

    for (const [depth, step] of this.steps.entries()) {
      if (isToken(value)) {
        return valueBelow(Token.asAny(value), this.steps.slice(depth));
      }
      if (value === undefined || value === null) {
        return undefined;
      }
      const names = [...new Set([value, declared].flatMap((level) => Object.keys(entriesOf(level, step))))].filter(
        (name) => depth > 0 || !META_ARGUMENTS.includes(name),
      );
      if (!names.includes(String(step))) {
        throw this.missing(step, value, names);
      }
      value = entriesOf(value, step)[step];
      declared = entriesOf(declared, step)[step];
    }
    return value;
  }

  private missing(step: Step, parent: unknown, names: string[]): Error {
    const problem = `${shown(this.source)} does not exist on ${address(this.resource)}`;
    const fix = !isStructure(parent)
      ? `end the path before ${shown(step)}, where there is a single value`
      : Array.isArray(parent)
        ? `in place of ${shown(step)} put an index into the list of ${parent.length}, such as [0]`
        : `in place of ${shown(step)} use one of ${names.join(", ")}, or set it on the resource, if only to null`;
    return inputError(this.scope, this.prop, problem, fix);
  }
}

/** JSON may give a list of one block as that block alone. */
function entriesOf(value: unknown, step: Step): Body {
  if (!isStructure(value)) {
    return {};
  }
  return typeof step === "number" && !Array.isArray(value) ? { 0: value } : value;
}
