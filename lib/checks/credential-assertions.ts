import { TerraformStack, Testing } from "cdktf";
import { IConstruct } from "constructs";
import { Finding } from "./finding";
import { Block } from "../model/configuration";
import { Duration, Props } from "../props";
import { Resources } from "../terraform";
import { CheckedStack } from "./private/checked-stack";
import { describe, judge } from "./private/judge";
import { requireMaxAge, rotatesTooRarely } from "./private/rules/max-age";
import { Policy } from "./private/rules/rule";
import { differences, resourceOf, storedFormat } from "./private/stored-format";
import { driversOf } from "./private/wiring";
import { closure } from "../model/graph";
import { LifecycleError } from "../terraform/private/errors";

/** A resource as Terraform's state depends on it. */
export interface StoredResource {
  /** The resource's address. */
  readonly address: string;

  /** Whether it is a credential, or something whose renewal renews one. */
  readonly credential: boolean;

  /** The values whose change rotates or replaces it, by path. One that may hold a secret is given as a digest. */
  readonly triggers: Record<string, string>;
}

/** Assertions for unit tests. Each throws an `Error` that says what is wrong, so they suit any test runner. */
export class CredentialAssertions {
  /** What `CredentialChecks` finds in an App, a stack or a smaller scope, less what is waived. */
  public static findings(scope: IConstruct): Finding[] {
    return findingsIn(scope, {});
  }

  /** Throws if a scope has a finding of any level that is not waived. */
  public static noFindings(scope: IConstruct): void {
    const lines = CredentialAssertions.findings(scope).map((found) => `${found.path} ${describe(found)}`);
    failIfAny(`Expected no credential findings in ${scope.node.path || "the App"}, but found ${lines.length}:`, lines);
  }

  /**
   * Throws unless the expiry of a schedule renews a resource.
   *
   * @param resource A credential, or a raw resource.
   * @param schedule A `RotationSchedule`, or a raw `time_rotating`.
   */
  public static rotatesWith(resource: IConstruct, schedule: IConstruct): void {
    Props.requireSameStack(resource, "schedule", schedule);
    const config = emitted(TerraformStack.of(resource));
    const [start, clock] = [blockOf(config, "resource", resource), blockOf(config, "schedule", schedule)];
    if (clock.facts.role !== "clock") {
      throw Props.error(schedule, "schedule", "is not a schedule", "pass a RotationSchedule or a time_rotating");
    }
    const drivers = closure([start], (block) => driversOf(config, block));
    if (!drivers.has(clock)) {
      const others = [...drivers]
        .filter(({ facts }) => facts.role === "clock")
        .map((block) => config.constructOf(block).node.path);
      failIfAny(`Expected ${resource.node.path} to rotate with ${schedule.node.path}, but:`, [
        others.length > 0
          ? `it rotates with ${others.join(" and ")}`
          : `no schedule reaches ${start.address}; pass the schedule as a prop, put its version in an argument such ` +
            "as keepers, or call its replaceOnRotation()",
      ]);
    }
  }

  /**
   * Throws unless every credential in a scope rotates at least this often. A waiver of `rotates-too-rarely` exempts one.
   *
   * @param scope An App, a stack, a credential, or any other construct.
   * @param maxAge The longest period that is allowed.
   */
  public static rotatesAtLeastEvery(scope: IConstruct, maxAge: Duration): void {
    requireMaxAge(scope, "maxAge", maxAge);
    const lines = findingsIn(scope, { maxAge })
      .filter(({ rule }) => rule === rotatesTooRarely.id)
      .map((found) => `${found.path} ${describe(found)}`);
    const where = scope.node.path || "the App";
    failIfAny(`Expected every credential in ${where} to rotate at least every ${maxAge}, but:`, lines);
  }

  /**
   * The addresses of a scope's resources, with the values whose change rotates or replaces each, sorted by address.
   *
   * The list is the same in every run and is plain JSON, so it can be committed.
   */
  public static storedFormat(scope: IConstruct): StoredResource[] {
    prepare(scope);
    return storedFormat(emitted(TerraformStack.of(scope)), scope);
  }

  /**
   * Throws if going from one version of a stack to another would rotate, replace or destroy a credential.
   *
   * @param before The `storedFormat` of the old version, or of one credential in it.
   * @param after The new version.
   */
  public static keepsCredentials(before: StoredResource[], after: IConstruct): void {
    if (!Array.isArray(before) || !before.some(({ credential }) => credential)) {
      throw Props.error(after, "before", "lists no credential", "pass the storedFormat() of a scope that has one");
    }
    prepare(after);
    const lines = differences(before, emitted(TerraformStack.of(after)));
    failIfAny(`Expected ${after.node.path} to keep its credentials, but:`, lines);
  }

  private constructor() {}
}

function findingsIn(scope: IConstruct, policy: Policy): Finding[] {
  const around = scope.node.scopes.filter(TerraformStack.isStack).slice(-1);
  const stacks = new Set([...around, ...scope.node.findAll().filter(TerraformStack.isStack)]);
  if (stacks.size === 0) {
    throw Props.error(scope, "scope", "has no stack to check", "create the stacks first");
  }
  prepare(scope);
  return [...stacks].flatMap((stack) => judge(emitted(stack), new Set([scope]), policy).map(({ finding }) => finding));
}

/** Has cdktf create the outputs that other stacks read. That adds a backend too, so a lone stack is left as it is. */
function prepare(scope: IConstruct): void {
  const stacks = scope.node.root.node.findAll().filter(TerraformStack.isStack);
  if (stacks.length > 1) {
    stacks.forEach((stack) => stack.prepareStack());
  }
}

function emitted(stack: TerraformStack): CheckedStack {
  return new CheckedStack(stack, JSON.parse(Testing.synth(stack)));
}

function blockOf(config: CheckedStack, prop: string, construct: IConstruct): Block {
  const resource = resourceOf(construct);
  const block = resource && config.blocks.get(Resources.address(resource));
  if (!block) {
    throw Props.error(construct, prop, "is not a resource and exposes none", "pass one of the resources within it");
  }
  return block;
}

function failIfAny(heading: string, lines: string[]): void {
  if (lines.length > 0) {
    throw new LifecycleError(
      "assertion-failed",
      [heading, ...lines.map((line) => `  - ${line.replace(/\n/g, "\n    ")}`)].join("\n"),
    );
  }
}
