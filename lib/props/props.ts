import { TerraformLocal, TerraformResource, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { Duration } from "./duration";
import { requireScalar, survivesTerraform } from "./private/values";
import { SecretValue } from "./secret-value";
import { LifecycleCondition, Hcl, ResourceOptions } from "../terraform";
import { inputError, inputWarning } from "../terraform/private/errors";
import { isStructure } from "../terraform/private/expression";
import { Fragment } from "../terraform/private/fragment";
import { overridesOf } from "../terraform/private/framework";
import { Json } from "../terraform/private/paths";

/** Tells good text from bad. A `RegExp` is one. */
export interface IPattern {
  /** Whether the text is good. */
  test(text: string): boolean;
}

/** The range that `Props.requireDuration` allows. */
export interface DurationLimits {
  /** The shortest. */
  readonly min: Duration;

  /** The longest. */
  readonly max: Duration;

  /**
   * The unit that the length must be a whole number of: `seconds`, `minutes`, `hours` or `days`.
   *
   * @default - any fraction
   */
  readonly step?: string;
}

/**
 * Checks of a construct's props. Each one skips tokens, and fails as `path: prop: problem; fix`.
 *
 * Never put a secret's value in a message.
 */
export class Props {
  /** The text of the error for a bad prop, for a condition. */
  public static message(scope: IConstruct, prop: string, problem: string, fix: string): string {
    return inputError(scope, prop, problem, fix).message;
  }

  /** The error for a bad prop, to throw. */
  public static error(scope: IConstruct, prop: string, problem: string, fix: string): unknown {
    return inputError(scope, prop, problem, fix);
  }

  /** Warns of a prop that works for some users only. */
  public static warn(scope: IConstruct, prop: string, problem: string, fix: string): void {
    inputWarning(scope, prop, problem, fix);
  }

  /** A value as a message shows it. */
  public static shown(value: unknown): string {
    return JSON.stringify(typeof value === "string" ? Hcl.withoutTokens(value, "<token>") : value) ?? "undefined";
  }

  /**
   * Requires text that matches a pattern. A token within the text counts as one letter.
   *
   * @param allowed Says in words what the pattern allows, after "use".
   */
  public static requireMatch(scope: IConstruct, prop: string, value: string, pattern: IPattern, allowed: string): void {
    if (typeof value === "string" && value !== "" && Hcl.withoutTokens(value, "") === "") {
      return;
    }
    if (typeof value !== "string" || !pattern.test(Hcl.withoutTokens(value, "x"))) {
      throw inputError(scope, prop, value ? `${Props.shown(value)} is not valid` : "is empty", `use ${allowed}`);
    }
  }

  /** Requires text that is not blank. */
  public static requireText(scope: IConstruct, prop: string, value: string, what: string): void {
    Props.requireMatch(scope, prop, value, /\S/, what);
  }

  /** Requires text that reaches the provider byte for byte. Terraform holds all text in Unicode normal form C. */
  public static requireExactText(scope: IConstruct, prop: string, value: string): void {
    if (!survivesTerraform(value)) {
      const problem = "Terraform would change this text, which is not valid Unicode in normal form C";
      throw inputError(
        scope,
        prop,
        problem,
        "pass the result of .normalize(), or encode the text as base64",
        "text-not-normalized",
      );
    }
  }

  /** Requires a whole number within limits, if one is given. */
  public static requireInteger(scope: IConstruct, prop: string, value: unknown, min: number, max: number): void {
    const fits = Number.isInteger(value) && Number(value) >= min && Number(value) <= max;
    if (value !== undefined && !Hcl.isToken(value) && !fits) {
      throw inputError(scope, prop, `${String(value)} is out of range`, `use a whole number from ${min} to ${max}`);
    }
  }

  /** The allowed spelling of a value that is given in any letter case. */
  public static oneOf(scope: IConstruct, prop: string, value: string, allowed: string[]): string {
    const match = Hcl.isToken(value)
      ? value
      : allowed.find((name) => name.toLowerCase() === String(value).toLowerCase());
    if (match === undefined) {
      throw inputError(scope, prop, `${Props.shown(value)} is not known`, `use one of ${allowed.join(", ")}`);
    }
    return match;
  }

  /** Requires a `Duration` within limits. */
  public static requireDuration(scope: IConstruct, prop: string, value: Duration, limits: DurationLimits): void {
    const { min, max, step } = limits;
    if (typeof value?.toSeconds !== "function") {
      throw inputError(scope, prop, "is not a Duration", `use one such as Duration.${step ?? "seconds"}(30)`);
    }
    if (value.isUnresolved) {
      return;
    }
    const seconds = value.toSeconds();
    const isWhole = step === undefined || seconds % Duration[step as "seconds"](1).toSeconds() === 0;
    if (!(seconds >= min.toSeconds() && seconds <= max.toSeconds() && isWhole)) {
      const range = `from ${min} to ${max}`.replace(/\b1 (\w+)s\b/g, "1 $1");
      const fix = `use ${step ? `a whole number of ${step},` : "a time"} ${range}`;
      throw inputError(scope, prop, `${value} cannot be used`, fix);
    }
  }

  /** Requires a `SecretValue` that is not empty and that Terraform will not alter. */
  public static requireSecret(scope: IConstruct, prop: string, secret: SecretValue): void {
    if (typeof secret?.unsafeUnwrap !== "function") {
      throw inputError(scope, prop, "is not a SecretValue", "wrap it with SecretValue.fromToken");
    }
    const value = secret.unsafeUnmarked();
    if (typeof value !== "string" || value === "") {
      throw inputError(scope, prop, "is empty", "give the secret's value");
    }
    Props.requireExactText(scope, prop, value);
  }

  /** Requires a map whose values are text, numbers or booleans, if one is given. */
  public static requireFlatMap(scope: IConstruct, prop: string, value: unknown): void {
    if (isStructure(value) && !Array.isArray(value)) {
      Object.entries(value).forEach(([key, item]) => requireScalar(scope, `${prop}.${key}`, item));
    } else if (value !== undefined && value !== null && !Hcl.isToken(value)) {
      throw inputError(scope, prop, "is not a map", "use an object whose values are text, numbers or booleans");
    }
  }

  /** Refuses a token in props that decide what is emitted. `props` holds each value under its prop's name. */
  public static requireWrittenOut(scope: IConstruct, props: Record<string, unknown>): void {
    for (const [prop, value] of Object.entries(props)) {
      if (value !== undefined && value !== null && Hcl.isToken(value)) {
        const fix =
          typeof value === "object" ? "write it out; the values in a map or list may be tokens" : "write it out";
        throw inputError(scope, prop, "is a token, but synthesis needs its value", fix, "token-not-allowed");
      }
    }
  }

  /** Requires that those of the values that are constructs belong to the stack of `scope`. */
  public static requireSameStack(scope: IConstruct, prop: string, ...values: unknown[]): void {
    for (const value of values) {
      if (Construct.isConstruct(value) && TerraformStack.of(value) !== TerraformStack.of(scope)) {
        const problem = `${value.node.path} is in another stack, and one apply cannot order the two`;
        throw inputError(
          scope,
          prop,
          problem,
          `define it in the stack ${TerraformStack.of(scope).node.path}`,
          "other-stack",
        );
      }
    }
  }

  /** Requires a resource in the same stack with neither `count` nor `for_each`, now and at synth. */
  public static requireSingleResource(scope: IConstruct, prop: string, resource: TerraformResource): void {
    if (!TerraformResource.isTerraformResource(resource)) {
      throw inputError(
        scope,
        prop,
        "is not a Terraform resource",
        "pass the resource itself, not one of its attributes",
      );
    }
    Props.requireSameStack(scope, prop, resource);
    const problems = (): Error[] => {
      const overrides = overridesOf(resource);
      const repeated = resource.count ?? resource.forEach ?? overrides.count ?? overrides.for_each;
      const fix = "loop in TypeScript, with one resource and one construct for each instance";
      return repeated === undefined
        ? []
        : [inputError(scope, prop, `${resource.node.path} uses count or for_each`, fix, "repeated-resource")];
    };
    const [problem] = problems();
    if (problem) {
      throw problem;
    }
    scope.node.addValidation({ validate: () => problems().map((error) => error.message) });
  }

  /** The `provider` and `dependsOn` of a construct's props, checked, to spread into a resource's. */
  public static metaArguments(scope: IConstruct, options: ResourceOptions): ResourceOptions {
    Props.requireSameStack(scope, "provider", options.provider);
    Props.requireSameStack(scope, "dependsOn", ...(options.dependsOn ?? []));
    return { provider: options.provider, dependsOn: options.dependsOn };
  }

  /**
   * A check of a prop that only Terraform can make, for `Resources.amend` or `warnAtPlan`. One for each prop in a scope.
   *
   * @param valid An expression that is true for a good value.
   */
  public static condition(
    scope: Construct,
    prop: string,
    valid: string,
    problem: string,
    fix: string,
  ): LifecycleCondition {
    // Through a local: the error of a failed condition prints the variables that the condition names, and Terraform
    // rejects a condition that names none, as with a token that only calls functions.
    const { asString: condition } = new TerraformLocal(scope, `Valid-${prop}`, valid);
    return { condition, message: Props.message(scope, prop, problem, fix) };
  }

  /** Has each plan print a warning while a condition is false. It stops nothing. */
  public static warnAtPlan(scope: Construct, id: string, warning: LifecycleCondition): void {
    // With no prototype, V8 keeps it as a dictionary. Thousands of ordinary objects that each have a key of their own
    // would slow down every other object, and more than double the time of a large synthesis.
    const check: Json = Object.create(null);
    const { friendlyUniqueId } = new Fragment(scope, id, { check });
    check[friendlyUniqueId] = { assert: [{ condition: warning.condition, error_message: Hcl.text(warning.message) }] };
  }

  private constructor() {}
}
