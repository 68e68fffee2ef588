import { IConstruct } from "constructs";
import { FRAMEWORK } from "./edition";
import { inputError } from "./errors";
import { frameworkOf } from "./framework";
import { perStack } from "./per-stack";

const frameworksOf = perStack((stack) => [stack.node.root, stack].map(({ constructor }) => frameworkOf(constructor)));

/** One framework's resources crash the other's synthesis, with a message that names neither. */
export function requireSameFramework(scope: IConstruct): void {
  const other = frameworksOf(scope).find((name) => name !== undefined && name !== FRAMEWORK);
  if (other) {
    const problem = `is from ${other}, and this package makes resources for ${FRAMEWORK}`;
    const fix = `install and import ${other}-credential-lifecycle instead (CHANGELOG.md, 2.0.0, step 17)`;
    throw inputError(scope, "the App", problem, fix, "wrong-framework");
  }
}
