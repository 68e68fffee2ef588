/**
 * Gets the checks run wherever they were added.
 *
 * cdktf and cdktn start aspects at each stack, so one on the App never runs; nor does one that was added through
 * another loaded copy of the framework. An aspect cannot see the tree until it is visited. But every copy shares
 * `constructs`, and asks each construct for a custom synthesis step: after aspects and validations, and before it
 * collects annotations. Stacks inherit such a step from here.
 */
import { IAspect, TerraformStack } from "cdktf";
import { IConstruct } from "constructs";

const CUSTOM_SYNTHESIS = Symbol.for("cdktf/customSynthesis");

const hooked = new WeakSet<object>();

/** Runs `step` in the synthesis of each stack that shares its base class with `prototype`. The first call counts. */
export function onEverySynthesis(prototype: object, step: (stack: TerraformStack) => void): void {
  const parent = Object.getPrototypeOf(prototype);
  if (Object.getPrototypeOf(parent) !== null) {
    onEverySynthesis(parent, step);
    return;
  }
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
