/** Makes sure that a certificate is valid for as long as it is in use. */
import { Construct } from "constructs";
import { shortValidity } from "../../../kit";
import { Duration, Props } from "../../../public";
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
  return props.validity || props.isCa || !props.issuer ? longest : shortValidity(props, longest);
}
