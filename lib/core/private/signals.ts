/**
 * How one run is told something, with no edit of the program.
 *
 * A stack takes that in a variable. The command line cannot set a module's variables, but `-replace` reaches any
 * instance of any module. So there a signal is a marker, and replacing it gives the signal.
 */
import { TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { Hcl, Resources, RunMarker } from "../../terraform";
import { describeMarker, describePause, describeRecords } from "../../terraform/private/description";
import { POSTPONE_VARIABLE, REVOKE_VARIABLE } from "../../terraform/private/description-format";
import { perStack } from "../../terraform/private/per-stack";
import { notBefore, NOW } from "../../terraform/private/times";

/** The stacks that synthesize as modules. */
export const MODULES = new WeakSet<TerraformStack>();

export const isInModule = (scope: IConstruct): boolean => MODULES.has(TerraformStack.of(scope));

export class Signal extends RunMarker {
  /** Tells the run that created the marker from one that has replaced it. */
  private readonly since: RunMarker;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.since = new RunMarker(this, "Since");
    Resources.amend(this.since, { dependsOn: [this] });
    describeRecords(this, this.since);
  }

  /** An expression that is true if the signal was last given in the run of this time. */
  wasGivenAt(time: string): string {
    return Hcl.of`(${this.recorded} == ${time} && !${notBefore(this.since.recorded, this.recorded)})`;
  }
}

const postponement = perStack((stack) => new Signal(stack, "postpone"));

const pause = perStack((stack) => {
  const signal = new Signal(stack, "pause");
  describePause(signal);
  return signal;
});

/** An expression that is true in a run that leaves due rotations for later. */
export function isPostponing(scope: IConstruct): string {
  return isInModule(scope) ? postponement(scope).wasGivenAt(NOW) : Hcl.of`${Hcl.code(`var.${POSTPONE_VARIABLE}`)}`;
}

/** The option of `terraform apply` that makes it such a run. */
export function postponingOption(scope: IConstruct): string {
  return isInModule(scope) ? `-replace=${Resources.address(postponement(scope))}` : `-var=${POSTPONE_VARIABLE}=true`;
}

/**
 * In a module, an expression that is false in a plan in which time must change nothing. `--rotations-only` makes one to
 * tell edits from the steps of a rotation, since it cannot evaluate a module's expressions.
 */
export function isUnpaused(scope: IConstruct): string | undefined {
  return isInModule(scope) ? Hcl.of`!${pause(scope).wasGivenAt(NOW)}` : undefined;
}

/** In a module, the signal by which `credential-lifecycle revoke` makes a rotation a revocation. */
export function revocationSignal(rotation: Construct): Signal | undefined {
  if (!isInModule(rotation)) {
    return undefined;
  }
  const signal = new Signal(rotation, "RevokeCommand");
  describeMarker(signal, { role: "revocation" });
  return signal;
}

/** The same in a stack, as an expression. */
export function isListedAsRevocation(startMarker: string): string {
  return Hcl.of`contains(${Hcl.code(`var.${REVOKE_VARIABLE}`)}, ${startMarker})`;
}
