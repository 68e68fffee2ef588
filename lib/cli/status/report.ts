/** What `status` knows. The JSON output holds these objects as they are, so docs/tools/status.md lists their fields. */
import { WaitCause } from "../../model/waits";
import { StrategyName } from "../../terraform/private/description-format";

/** A time in RFC 3339, in UTC. */
export type Time = string;

/**
 * What rotates a credential.
 *
 * - `schedule`: the first apply after a clock has expired.
 * - `service`: the vendor's service, with no apply.
 * - `supplier`: a person or another system, who is to give a new value by the due date.
 * - `elsewhere`: this stack only reads the credential.
 * - `never`: nothing.
 * - `unknown`: state does not tell.
 */
export type RotatedBy = "schedule" | "service" | "supplier" | "elsewhere" | "never" | "unknown";

export interface Copy {
  readonly address: string;
  /** What the service calls the place, such as `shop/db`. */
  readonly name: string | null;
}

export interface CredentialStatus {
  readonly stack: string;
  readonly folder: string;
  /** The construct path. Null in HCL, and if the configuration no longer has the resource. */
  readonly path: string | null;
  readonly address: string;
  readonly account: string | null;
  /** The construct's class, or else the resource type. */
  readonly kind: string;
  readonly type: string;
  readonly strategy: StrategyName | null;
  readonly issuedAt: Time | null;
  readonly ageSeconds: number | null;
  /** What is known of the issue date where `issuedAt` is null. */
  readonly issuedNotBefore: Time | null;
  readonly issuedNotAfter: Time | null;
  /** Whether it was taken over, and is not known to have rotated since. */
  readonly adopted: boolean;
  readonly rotatedBy: RotatedBy;
  readonly periodSeconds: number | null;
  readonly nextDue: Time | null;
  readonly overdue: boolean;
  /** Whether it or its schedule is on hold. */
  readonly held: boolean;
  /** Set while a due rotation is not allowed. The first apply after `until` makes it. */
  readonly waits: { readonly cause: WaitCause; readonly until: Time | null } | null;
  /** How long its schedule's window, freezes and spread can delay a rotation. */
  readonly longestWaitSeconds: number;
  readonly expiresAt: Time | null;
  /** The older credentials that still work. The first apply after `validUntil` removes one. */
  readonly previous: { readonly account: string | null; readonly validUntil: Time | null }[];
  /** A newer one that is delivered, but not yet current. The first apply after `currentFrom` makes it so. */
  readonly next: { readonly account: string | null; readonly currentFrom: Time | null } | null;
  readonly copies: Copy[];
  readonly secretInState: boolean | null;
  readonly awaitsRepair: boolean;
  /** What the repair is for, in our own words. */
  readonly repairs: string[];
}

export interface StackStatus {
  readonly folder: string;
  /** Why the stack could not be read. */
  readonly error: string | null;
  readonly notes: string[];
}

export interface Report {
  readonly now: number;
  readonly stacks: StackStatus[];
  readonly credentials: CredentialStatus[];
}
