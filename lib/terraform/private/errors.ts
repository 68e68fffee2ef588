import { Annotations } from "cdktf";
import { IConstruct } from "constructs";

/** The error for bad input, in the one voice of the library: path, prop, problem, fix. */
export function inputError(scope: IConstruct, prop: string, problem: string, fix: string): Error {
  return new Error(`${scope.node.path}: ${prop}: ${problem}; ${fix}`);
}

/** A warning in the same voice. The framework prints the path itself. */
export function inputWarning(scope: IConstruct, prop: string, problem: string, fix: string): void {
  Annotations.of(scope).addWarning(`${prop}: ${problem}; ${fix}`);
}
