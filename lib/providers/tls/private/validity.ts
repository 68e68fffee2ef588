/** Makes sure that a certificate is valid for as long as it is in use. */
import { Token } from "cdktf";
import { Construct } from "constructs";
import { Duration, Expiry, Hcl, Props } from "../../../public";
import { RotatingCertificateProps } from "../certificate-props";

/** The longest validity, checked. It is a rotation trigger, so the defaults depend on no other time and must never change. */
export function validityOf(scope: Construct, props: RotatingCertificateProps): Duration {
  const { validity = Duration.days(props.isCa ? 3650 : 398) } = props;
  Props.requireDuration(scope, "validity", validity, {
    min: Duration.hours(1),
    max: Duration.days(36500),
    step: "hours",
  });
  return validity;
}

/** The validity of the next certificate. Unless the user gives one, it is short where clients accept a revoked one. */
export function nextValidity(props: RotatingCertificateProps, longest: Duration): Duration {
  if (props.validity || props.isCa || !props.issuer || !props.schedule?.every) {
    return longest;
  }
  const [inUse, spare, limit] = [Expiry.secondsInUse(props), Duration.days(7).toSeconds(), longest.toHours()];
  return Duration.hours(
    Hcl.isToken(inUse)
      ? Token.asNumber(Hcl.of`min(${limit}, ceil((${inUse} + max(${inUse} / 2, ${spare})) / 3600))`)
      : Math.min(limit, Math.ceil((inUse + Math.max(inUse / 2, spare)) / 3600)),
  );
}
