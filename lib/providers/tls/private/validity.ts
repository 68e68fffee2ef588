/** Makes sure that a certificate is valid for as long as it is in use. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Duration, Hcl, Props, Resources } from "../../../public";
import { RotatingCertificateProps } from "../certificate-props";

/** The validity, checked. It is a rotation trigger, so the defaults depend on no other time and must never change. */
export function validityOf(scope: Construct, props: RotatingCertificateProps): Duration {
  const { validity = Duration.days(props.isCa ? 3650 : 398) } = props;
  Props.requireDuration(scope, "validity", validity, {
    min: Duration.hours(1),
    max: Duration.days(36500),
    step: "hours",
  });
  return validity;
}

/** For how long after the next rotation a certificate is still in use, by the name of each part. */
function afterRotation({ strategy }: RotatingCertificateProps): [string, Duration][] {
  const parts = { activateAfter: strategy?.activateAfter, "the overlap": strategy?.grace };
  return Object.entries(parts).filter((part): part is [string, Duration] => part[1] !== undefined);
}

const secondsOf = (parts: [string, Duration][]): string =>
  Hcl.of`sum(${[0, ...parts.map(([, part]) => part.toSeconds())]})`;

/** Refuses a validity that is too short: now, or where a length is a token, in the plan of `resource`. */
export function requireLongEnough(
  scope: Construct,
  props: RotatingCertificateProps,
  validity: Duration,
  resource: TerraformResource,
): void {
  const every = props.schedule?.every;
  if (!every) {
    const problem = `has no period, so nothing renews the certificate before it expires after ${validity}`;
    Props.warn(scope, "schedule", problem, "give it a RotationSchedule with every");
  }
  const parts: [string, Duration][] = [
    ...(every ? [["the period", every] as [string, Duration]] : []),
    ...afterRotation(props),
  ];
  const inUse = parts.map(([name, part]) => (part.isUnresolved ? name : `${name} (${part})`)).join(" plus ");
  const problem = `a certificate would expire while it is in use, which is for ${inUse}`;
  const fix = "make validity longer than that, with room for a late apply, or rotate more often";
  if ([validity, ...parts.map(([, part]) => part)].some(({ isUnresolved }) => isUnresolved)) {
    const valid = Hcl.of`(${validity.toSeconds()} > ${secondsOf(parts)})`;
    Resources.amend(resource, { precondition: Props.condition(scope, "validity", valid, problem, fix) });
  } else if (validity.toSeconds() <= parts.reduce((sum, [, part]) => sum + part.toSeconds(), 0)) {
    throw Props.error(scope, "validity", `with ${validity}, ${problem}`, fix);
  }
}

/** An adopted certificate has a validity of its own, which only Terraform can read. */
export function warnOfEarlyExpiry(scope: Construct, props: RotatingCertificateProps, expiresAt: string): void {
  const due = props.schedule?.nextRotation;
  if (due !== undefined) {
    const needed = Hcl.of`timeadd(${due}, format("%ds", ${secondsOf(afterRotation(props))}))`;
    const problem = "the adopted certificate expires before its schedule has replaced it";
    Props.warnAtPlan(scope, "Expiry", {
      condition: Hcl.of`(timecmp(${expiresAt}, ${needed}) > 0)`,
      message: Props.message(scope, "adopt", problem, "change trigger to rotate it before then"),
    });
  }
}
