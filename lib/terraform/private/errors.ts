import { Annotations } from "cdktf";
import { IConstruct } from "constructs";

/** The kinds of error. A program may test for one, so none is renamed. docs/reference/errors.md explains each. */
export type ErrorId =
  | "invalid-prop"
  | "token-not-allowed"
  | "text-not-normalized"
  | "other-stack"
  | "repeated-resource"
  | "secret-as-text"
  | "no-credential-yet"
  | "missing-bindings"
  | "wrong-framework"
  | "json-only"
  | "upgrade-step"
  | "assertion-failed"
  | "not-synthesized";

/** What the library throws. jsii cannot export a subclass of `Error`, so programs tell it by its `name`. */
export class LifecycleError extends Error {
  readonly name = "CredentialLifecycleError";
  /** For bad input, the construct's path and the prop. */
  path?: string;
  prop?: string;

  constructor(
    readonly code: ErrorId,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The error for bad input, in the one voice of the library: path, prop, problem, fix. */
export function inputError(
  scope: IConstruct,
  prop: string,
  problem: string,
  fix: string,
  id: ErrorId = "invalid-prop",
): Error {
  const { path } = scope.node;
  return Object.assign(new LifecycleError(id, `${path}: ${prop}: ${problem}; ${fix}`), { path, prop });
}

/** A warning in the same voice. The framework prints the path itself. */
export function inputWarning(scope: IConstruct, prop: string, problem: string, fix: string): void {
  Annotations.of(scope).addWarning(`${prop}: ${problem}; ${fix}`);
}
