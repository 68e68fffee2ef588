import { IConstruct } from "constructs";
import { Duration } from "../duration";
import { inputError } from "./input";

export interface DurationLimits {
  readonly min: Duration;
  readonly max: Duration;
  /** The unit that the length must be a whole number of, if any. */
  readonly step?: "seconds" | "minutes" | "hours" | "days";
}

/** Requires a `Duration` within limits, unless its amount is a token. */
export function requireDuration(scope: IConstruct, prop: string, value: Duration, limits: DurationLimits): void {
  if (typeof value?.toSeconds !== "function") {
    throw inputError(scope, prop, "is not a Duration", `use one such as Duration.${limits.step ?? "seconds"}(30)`);
  }
  if (value.isUnresolved) {
    return;
  }
  const { min, max, step } = limits;
  const seconds = value.toSeconds();
  const isWhole = step === undefined || seconds % Duration[step](1).toSeconds() === 0;
  if (!(seconds >= min.toSeconds() && seconds <= max.toSeconds() && isWhole)) {
    const range = `from ${min} to ${max}`.replace(/\b1 (\w+)s\b/g, "1 $1");
    throw inputError(
      scope,
      prop,
      `${value} cannot be used`,
      `use ${step ? `a whole number of ${step},` : "a time"} ${range}`,
    );
  }
}
