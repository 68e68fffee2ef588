/** Expressions on times. All are RFC 3339 in UTC, so they sort as text. */
import { Hcl } from "../hcl";

/** The time at which this run's plan was made. */
export const NOW = Hcl.of`plantimestamp()`;

/** A time before all others, for something that has not happened. */
export const NEVER = "1970-01-01T00:00:00Z";

export const notBefore = (time: string, other: string): string => Hcl.of`(timecmp(${time}, ${other}) >= 0)`;

export const latest = (times: string | string[]): string => Hcl.of`reverse(sort(${times}))[0]`;
