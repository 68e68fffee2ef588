import { TerraformStack } from "cdktf";
import { IConstruct } from "constructs";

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
