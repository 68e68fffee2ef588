/** Looking at a stack as Terraform will see it. */
import { Aspects, DefaultTokenResolver, StringConcat, TerraformStack, Tokenization } from "cdktf";
import { IConstruct } from "constructs";

const resolver = new DefaultTokenResolver(new StringConcat());

/** A value with its tokens resolved as they stand now. Registers no cross-stack reference. */
export function peek<T>(scope: IConstruct, value: T): T {
  return Tokenization.resolve(value, { scope, resolver, preparing: false });
}

/**
 * Runs `action` once, when the construct tree is complete.
 *
 * `Testing.synthScope` runs aspects but no validations; a cdktn App that loads this library through an alias runs
 * our validations but not our aspects.
 */
export function beforeSynth(construct: IConstruct, action: () => void): void {
  let pending = true;
  const run = (): string[] => {
    if (pending) {
      pending = false;
      action();
    }
    return [];
  };
  Aspects.of(construct).add({ visit: run });
  construct.node.addValidation({ validate: run });
}

/** Makes a function that returns one lazily created value for each stack. */
export function perStack<T>(create: (stack: TerraformStack) => T): (scope: IConstruct) => T {
  const values = new WeakMap<TerraformStack, T>();
  return (scope) => {
    const stack = TerraformStack.of(scope);
    if (!values.has(stack)) {
      values.set(stack, create(stack));
    }
    return values.get(stack) as T;
  };
}
