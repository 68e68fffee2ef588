/** Runs the rules on a stack, and applies scopes and waivers. */
import { IConstruct } from "constructs";
import { CheckedStack } from "./checked-stack";
import { RULES } from "./rules";
import { Finding, FindingLevel } from "../finding";
import { Policy } from "./rules/rule";

/** The type of the metadata that holds a waiver. */
export const WAIVER = "cdktf-credential-lifecycle:waiver";

export interface Waiver {
  readonly rule: string;
  readonly reason: string;
}

export interface Judged {
  readonly construct: IConstruct;
  readonly finding: Finding;
}

function waiversOn(construct: IConstruct): Waiver[] {
  return construct.node.metadata.filter(({ type }) => type === WAIVER).map(({ data }) => data);
}

/** The findings in which a construct within one of the scopes takes part. */
export function judge(config: CheckedStack, scopes: ReadonlySet<IConstruct>, policy: Policy = {}): Judged[] {
  const idle = RULES.filter(({ needs }) => needs && policy[needs] === undefined).map(({ id }) => id);
  const judged = new Map<string, Judged>();
  const used = new Set<Waiver>();
  const report = (construct: IConstruct, finding: Omit<Finding, "path">): unknown =>
    judged.set(`${construct.node.path} ${finding.address} ${finding.problem}`, {
      construct,
      finding: { ...finding, path: construct.node.path },
    });

  for (const { id: rule, level, check } of RULES.filter(({ id }) => !idle.includes(id))) {
    for (const { block, other = block, problem, fix, unsure } of check(config, policy)) {
      const around = [block, other].flatMap((one) => config.constructOf(one).node.scopes);
      const waivers = around.flatMap(waiversOn).filter((waiver) => waiver.rule === rule);
      waivers.forEach((waiver) => used.add(waiver));
      if (waivers.length === 0 && around.some((scope) => scopes.has(scope))) {
        const { address } = block;
        report(config.constructOf(block), {
          rule,
          level: unsure ? FindingLevel.WARNING : level,
          address,
          problem,
          fix,
        });
      }
    }
  }

  for (const construct of config.stack.node.findAll()) {
    for (const { rule } of waiversOn(construct).filter((waiver) => !used.has(waiver) && !idle.includes(waiver.rule))) {
      if (construct.node.scopes.some((scope) => scopes.has(scope))) {
        report(construct, {
          rule: "unused-waiver",
          level: FindingLevel.WARNING,
          address: "",
          problem: `the waiver of ${rule} matches no finding, and would hide a future one`,
          fix: "remove it",
        });
      }
    }
  }
  return [...judged.values()];
}

/** A finding as people read it, without its path. */
export function describe({ rule, address, problem, fix }: Finding): string {
  return `[${rule}] ${address && `${address}: `}${problem}.\nFix: ${fix}.`;
}
