import { Fault } from "../../../catalog";
import { Block } from "../../../model/configuration";
import { Duration } from "../../../props";
import { olderThan } from "../../../terraform/private/versions";
import { FindingLevel } from "../../finding";
import { CheckedStack } from "../checked-stack";

export interface Violation {
  readonly block: Block;
  /** Another block that takes part. A waiver on either one counts. */
  readonly other?: Block;
  readonly problem: string;
  readonly fix: string;
  /** Set if the rule cannot be sure, which makes the finding a warning. */
  readonly unsure?: boolean;
}

/** What the user demands beyond sound wiring. */
export interface Policy {
  /** The longest period at which a credential may rotate. */
  readonly maxAge?: Duration;
}

export interface Rule {
  /** Users' waivers name it: never change it. */
  readonly id: string;
  readonly level: FindingLevel;
  /** Set for a rule that runs only if the policy has this setting. */
  readonly needs?: keyof Policy;
  check(config: CheckedStack, policy: Policy): Iterable<Violation>;
}

/** A violation that holds only on the releases with a fault: none if the constraint rules those out. */
export function onAffectedRelease(config: CheckedStack, of: Block, fault: Fault, violation: Violation): Violation[] {
  const { fixedIn } = fault;
  if (fixedIn === undefined) {
    return [violation];
  }
  const affected = olderThan(fixedIn, config.constraintOn(of));
  if (affected === "none") {
    return [];
  }
  const doubt = `, if the provider is older than ${fixedIn}, which its version constraint does not rule out`;
  return [
    {
      ...violation,
      problem: violation.problem + (affected === "some" ? doubt : ""),
      fix: `require the provider at ">= ${fixedIn}", or ${violation.fix}`,
      unsure: affected === "some" || violation.unsure,
    },
  ];
}

/** Each string within a block's arguments, with its path. */
export function* leavesOf(value: unknown, path = ""): Iterable<[string, string]> {
  if (typeof value === "string") {
    yield [path, value];
  } else if (typeof value === "object" && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      yield* leavesOf(item, Array.isArray(value) ? path : `${path}${path && "."}${key}`);
    }
  }
}

/** The fix that names the type's own construct, if it has one, before a general remedy. */
export function cureOr(block: Block, remedy: string): string {
  return block.facts.cure ? `use ${block.facts.cure}, or ${remedy}` : remedy;
}
