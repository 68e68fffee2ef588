import { Token } from "cdktf";
import { Expiry, RotationProps } from "../core";
import { Duration } from "../props";
import { Hcl } from "../terraform";

/**
 * A validity that ends soon after the credential was replaced: the time in use and half as much again, with at least
 * 7 days to spare. It is whole hours, and at most `longest`, which is also the result if there is no period.
 */
export function shortValidity(props: RotationProps, longest: Duration): Duration {
  if (!props.schedule?.every) {
    return longest;
  }
  const [inUse, spare, limit] = [Expiry.secondsInUse(props), Duration.days(7).toSeconds(), longest.toHours()];
  return Duration.hours(
    Hcl.isToken(inUse)
      ? Token.asNumber(Hcl.of`min(${limit}, ceil((${inUse} + max(${inUse} / 2, ${spare})) / 3600))`)
      : Math.min(limit, Math.ceil((inUse + Math.max(inUse / 2, spare)) / 3600)),
  );
}
