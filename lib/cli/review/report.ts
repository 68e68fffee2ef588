/** The review's result, which is also its JSON output. It holds names and dates, and no other value. */

import { CredentialAction } from "../../model/plan/outcomes";
import { Reason } from "../../model/plan/reasons";
import { WaitCause } from "../../model/waits";

export interface Consumer {
  readonly address: string;
  readonly argument: string;
  readonly status: "follows" | "stale" | "unknown";
  /** Why it is stale, or why the plan cannot tell. */
  readonly detail?: string;
}

export interface CredentialReport {
  readonly address: string;
  /** The path of the construct of this library that it belongs to. */
  readonly construct?: string;
  /** For such a construct, the name of its account, unless that is sensitive. */
  readonly account?: string;
  readonly action: CredentialAction;
  readonly reasons: Reason[];
  /** For a new secret, whether the old one stops working before consumers can have it. */
  readonly loginsFail?: boolean;
  readonly consumers: Consumer[];
}

/** A copy of a credential that goes, or that is written again because somebody deleted it. */
export interface DeliveryReport {
  readonly address: string;
  readonly construct?: string;
  /** The name of the copy, such as a Secret's namespace and name. */
  readonly place?: string;
  readonly action: "deleted" | "restored";
  readonly reasons: Reason[];
}

export interface ScheduleReport {
  readonly address: string;
  /**
   * - `due`: has expired, and this plan rotates.
   * - `waiting`: has expired, and its window, a freeze or a hold keeps it from firing.
   * - `pending`: this plan gives it a period that is already over, so the next plan rotates.
   * - `overdue`: has expired, and this plan does not rotate, or not everything.
   * - `always`: has a fixed date that has passed, or is a certificate that is due once it is issued. Every apply rotates.
   */
  readonly status: "scheduled" | "new" | "never" | "due" | "waiting" | "pending" | "overdue" | "always";
  /** When it expired, if that is known. */
  readonly dueSince?: string;
  /** For a clock that this plan starts, as if it were applied now. */
  readonly nextDue?: string;
  /** The credentials that hang on it and that this plan leaves as they are. */
  readonly stays?: string[];
}

/** A due rotation that the plan leaves for later. */
export interface WaitReport {
  /** The path of a schedule, or of one credential. */
  readonly construct: string;
  readonly cause: WaitCause;
  readonly dueSince?: string;
  /** The first apply after this time rotates. Left out under a hold. */
  readonly until?: string;
  /** Whether a whole window has passed in which it could have been made. */
  readonly missedWindow: boolean;
}

export interface Report {
  readonly credentials: CredentialReport[];
  /** Left out if there are none. */
  readonly deliveries?: DeliveryReport[];
  readonly schedules: ScheduleReport[];
  /** Left out if there are none. */
  readonly waiting?: WaitReport[];
  /** What the review could not see. */
  readonly notes: string[];
}
