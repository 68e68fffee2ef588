/** Checks of users' props. Each skips tokens, and fails in one voice: path, prop, problem, fix. */
import { Annotations, TerraformResource, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { isToken, withoutTokens } from "./hcl";

/** The error for a bad prop. Never put a secret's value in `problem`. */
export function inputError(scope: IConstruct, prop: string, problem: string, fix: string): Error {
  return new Error(`${scope.node.path}: ${prop}: ${problem}; ${fix}`);
}

/** A value as an error message shows it. */
export function shown(value: unknown): string {
  return JSON.stringify(typeof value === "string" ? withoutTokens(value, "<token>") : value) ?? "undefined";
}

/** Requires text that matches a pattern. A token within the text counts as one letter. */
export function requireMatch(scope: IConstruct, prop: string, value: string, pattern: RegExp, allowed: string): void {
  if (typeof value === "string" && value !== "" && withoutTokens(value, "") === "") {
    return;
  }
  if (typeof value !== "string" || !pattern.test(withoutTokens(value, "x"))) {
    throw inputError(scope, prop, value ? `${shown(value)} is not valid` : "is empty", `use ${allowed}`);
  }
}

/** Requires text that is not blank. */
export function requireText(scope: IConstruct, prop: string, value: string, what: string): void {
  requireMatch(scope, prop, value, /\S/, what);
}

/** Requires a whole number within limits, if one is given. */
export function requireInteger(
  scope: IConstruct,
  prop: string,
  value: number | undefined,
  min: number,
  max: number,
): void {
  if (value !== undefined && !isToken(value) && !(Number.isInteger(value) && value >= min && value <= max)) {
    throw inputError(scope, prop, `${String(value)} is out of range`, `use a whole number from ${min} to ${max}`);
  }
}

/** The allowed spelling of a value given in any letter case. */
export function oneOf(scope: IConstruct, prop: string, value: string, allowed: readonly string[]): string {
  const match = isToken(value) ? value : allowed.find((name) => name.toLowerCase() === String(value).toLowerCase());
  if (match === undefined) {
    throw inputError(scope, prop, `${shown(value)} is not known`, `use one of ${allowed.join(", ")}`);
  }
  return match;
}

/** Whether Terraform, which holds all text in Unicode normal form C, would keep this text as it is. */
export function survivesTerraform(value: string): boolean {
  return value === value.normalize() && !/\p{Cs}/u.test(value);
}

/** Requires text that reaches the provider byte for byte. Does not print it. */
export function requireExactText(scope: IConstruct, prop: string, value: string): void {
  if (!survivesTerraform(value)) {
    throw inputError(
      scope,
      prop,
      "Terraform would change this text, which is not valid Unicode in normal form C",
      "pass the result of .normalize(), or encode the text as base64",
    );
  }
}

/** Requires that those of the values that are constructs belong to the stack of `scope`. */
export function requireSameStack(scope: IConstruct, prop: string, ...values: unknown[]): void {
  for (const value of values) {
    if (Construct.isConstruct(value) && TerraformStack.of(value) !== TerraformStack.of(scope)) {
      throw inputError(
        scope,
        prop,
        `${value.node.path} is in another stack, and one apply cannot order the two`,
        `define it in the stack ${TerraformStack.of(scope).node.path}`,
      );
    }
  }
}

/** Requires a resource in the same stack with neither `count` nor `for_each`, now and at synth. */
export function requireSingleResource(scope: IConstruct, prop: string, resource: TerraformResource): void {
  if (!TerraformResource.isTerraformResource(resource)) {
    throw inputError(scope, prop, "is not a Terraform resource", "pass the resource itself, not one of its attributes");
  }
  requireSameStack(scope, prop, resource);
  const problems = (): Error[] => {
    const { rawOverrides } = resource as unknown as { rawOverrides: Record<string, unknown> };
    const repeated = resource.count ?? resource.forEach ?? rawOverrides.count ?? rawOverrides.for_each;
    const fix = "loop in TypeScript, with one resource and one construct for each instance";
    return repeated === undefined ? [] : [inputError(scope, prop, `${resource.node.path} uses count or for_each`, fix)];
  };
  const [problem] = problems();
  if (problem) {
    throw problem;
  }
  scope.node.addValidation({ validate: () => problems().map((error) => error.message) });
}

/** Requires props that decide what is emitted, so that synthesis must know them. */
export function requireWrittenOut(scope: IConstruct, props: Record<string, unknown>): void {
  for (const [prop, value] of Object.entries(props)) {
    if (value !== undefined && value !== null && isToken(value)) {
      const fix =
        typeof value === "object" ? "write it out; the values in a map or list may be tokens" : "write it out";
      throw inputError(scope, prop, "is a token, but synthesis needs its value", fix);
    }
  }
}

/** Warns of a prop that works for some users only, in the voice of `inputError`. */
export function warn(scope: IConstruct, prop: string, problem: string, fix: string): void {
  Annotations.of(scope).addWarning(`${prop}: ${problem}; ${fix}`);
}
