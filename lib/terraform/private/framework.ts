/**
 * Every use of what cdktf and cdktn do not promise: patched methods, private members, and how tokens are encoded.
 *
 * No other file may do this, which a lint rule checks. `test/install/apps/contract.ts` tests each function here on both
 * frameworks.
 */
import { IAspect, TerraformElement, TerraformOutput, TerraformResource, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { inputError } from "./errors";
import { Json } from "./paths";

/** How a string token is encoded, as the source of a regular expression. */
export const STRING_TOKEN = String.raw`\$\{TfToken\[[^\]]+\]\}`;

/** How a number token is encoded once it is inside a string. */
export const NUMBER_TOKEN = String.raw`-\d\.\d{10,16}e\+298`;

interface ElementInternals {
  readonly rawOverrides: Json;
  readonly _elementType?: string;
  readonly _logicalIdOverride?: string;
  synthesizeAttributes(): Json;
}

const internalsOf = (element: TerraformElement): ElementInternals => element as unknown as ElementInternals;

/** What was set on an element with `addOverride`. */
export function overridesOf(element: TerraformElement): Json {
  return internalsOf(element).rawOverrides;
}

/** A resource's arguments before overrides. A generated binding lists its unset ones too, as undefined. */
export function declaredArguments(resource: TerraformResource): Json {
  return internalsOf(resource).synthesizeAttributes();
}

/** The start of an element's address, such as `aws_iam_role`, `data.aws_iam_role`, `local` or `output`. */
export function addressPrefix(element: TerraformElement): string | undefined {
  return TerraformOutput.isTerraformOutput(element) ? "output" : internalsOf(element)._elementType;
}

/** The id that was given to `overrideLogicalId` too late: an element keeps the first id that anything has read. */
export function ignoredLogicalId(element: TerraformElement): string | undefined {
  const wanted = internalsOf(element)._logicalIdOverride;
  return wanted && wanted !== element.friendlyUniqueId ? wanted : undefined;
}

/** The name that an element would have in Terraform if it were at this path within the stack. */
export function logicalIdAt(stack: TerraformStack, path: string): string {
  const ids = path.split("/");
  const node = { id: ids.at(-1), path: `${stack.node.path}/${path}`, scopes: [] as unknown[] };
  node.scopes = [...stack.node.scopes, ...ids.map((id) => ({ node: { id } }))];
  return stack.getLogicalId({ ...node, node } as unknown as TerraformElement);
}

/** A resource's body within the JSON that it renders. */
export function bodyIn(json: Json, resource: TerraformResource): Json | undefined {
  const resources = json.resource as Record<string, Record<string, Json>> | undefined;
  return resources?.[resource.terraformResourceType][resource.friendlyUniqueId];
}

/**
 * Edits the JSON of a resource or a stack each time that it is rendered.
 *
 * An override cannot do this: a later `lifecycle = ...` or `addOverride` would drop it, or be dropped by it.
 *
 * @returns a function that renders the JSON without this edit and all later ones
 */
export function editRendering(target: TerraformResource | TerraformStack, edit: (json: Json) => void): () => Json {
  const render = target.toTerraform.bind(target);
  target.toTerraform = (): Json => {
    const json = render();
    edit(json);
    return json;
  };
  return render;
}

/** Makes `cdktf synth --hcl` fail on a resource, since that way of rendering would leave out every edit. */
export function refuseHcl(resource: TerraformResource): void {
  resource.toHclTerraform = (): never => {
    throw inputError(
      resource,
      "--hcl",
      "this library's wiring is emitted as JSON only",
      "synthesize without --hcl",
      "json-only",
    );
  };
}

const CUSTOM_SYNTHESIS = Symbol.for("cdktf/customSynthesis");

const hooked = new WeakSet<object>();

/** The last prototype of an object before `Object.prototype`. */
function basePrototype(object: object): object {
  const parent = Object.getPrototypeOf(object);
  return Object.getPrototypeOf(parent) === null ? object : basePrototype(parent);
}

/**
 * Runs `step` in the synthesis of each stack. The first call for each copy of `constructs` counts.
 *
 * This puts a getter on `Construct.prototype`, for the whole process, and only a program that uses the checks gets it.
 * `Aspects.of(app).add(new CredentialChecks())` needs it. Both frameworks start aspects at each stack, so they never
 * visit one on the App, and until it is visited an aspect cannot find the tree. But they ask each construct for a
 * custom synthesis step, after aspects and validations and before they collect annotations. Stacks inherit one here.
 *
 * @param sample A construct from the copy of `constructs` to reach. The default is the copy that this library loads.
 */
export function onEverySynthesis(step: (stack: TerraformStack) => void, sample?: IConstruct): void {
  const prototype = sample ? basePrototype(sample) : Construct.prototype;
  if (hooked.has(prototype)) {
    return;
  }
  hooked.add(prototype);
  // Another copy of this library may have come first.
  const earlier = Object.getOwnPropertyDescriptor(prototype, CUSTOM_SYNTHESIS)?.get;
  Object.defineProperty(prototype, CUSTOM_SYNTHESIS, {
    configurable: true,
    get(this: IConstruct) {
      const onSynthesize = (): void => {
        earlier?.call(this)?.onSynthesize();
        step(this as TerraformStack);
      };
      return TerraformStack.isStack(this) ? { onSynthesize } : undefined;
    },
  });
}

/** The aspects that any copy of the framework has added to a construct. Each keeps them under a symbol of its own. */
export function aspectsOn(construct: IConstruct): IAspect[] {
  return Object.getOwnPropertySymbols(construct)
    .filter((symbol) => symbol.description === "cdktf-aspects")
    .flatMap((symbol) => (construct as unknown as Record<symbol, { all: IAspect[] }>)[symbol].all);
}

/** The name of the framework that a class is from, or that it extends a class of. An npm alias does not change it. */
export function frameworkOf(type: object | null): string | undefined {
  const { fqn = "" } = (type as Record<symbol, { fqn?: string } | undefined> | null)?.[Symbol.for("jsii.rtti")] ?? {};
  return /^(cdkt[fn])\./.exec(fqn)?.[1] ?? (fqn ? frameworkOf(Object.getPrototypeOf(type)) : undefined);
}
