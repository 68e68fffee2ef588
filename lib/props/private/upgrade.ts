/** Tells a program that was written for 1.1.0 which step of the changelog it needs. */
import { IConstruct } from "constructs";
import { inputError, inputWarning } from "../../terraform/private/errors";

/** The numbers of the steps under 2.0.0 in CHANGELOG.md. */
const STEPS = {
  removedOption: 1,
  identityScope: 2,
  adoption: 3,
  strategy: 4,
  period: 5,
  verifyRotation: 6,
  gitHubField: 7,
  purge: 8,
  kafka: 9,
  workload: 10,
  emptyValue: 11,
  neverRotates: 12,
  overlapOptions: 13,
  superuser: 14,
  applyImmediately: 15,
  literalId: 16,
  givenSecret: 18,
};

export type UpgradeStep = keyof typeof STEPS;

/** A fix, followed by where the changelog has it. */
export function withStep(fix: string, step: UpgradeStep): string {
  return `${fix} (CHANGELOG.md, 2.0.0, step ${STEPS[step]})`;
}

/** The error for input that 1.1.0 accepted. */
export function upgradeError(scope: IConstruct, prop: string, problem: string, fix: string, step: UpgradeStep): Error {
  return inputError(scope, prop, problem, withStep(fix, step), "upgrade-step");
}

/** Warns of an option whose behaviour is now the only one. `prop` ends in the option's name. */
export function warnIfRemoved(scope: IConstruct, options: object, prop: string): void {
  if ((options as Record<string, unknown>)[prop.replace(/^.*\./, "")] !== undefined) {
    inputWarning(scope, prop, "no longer exists, since it is always on", withStep("remove it", "removedOption"));
  }
}
