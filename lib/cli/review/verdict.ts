/** What fails a review. */
import { Report } from "./report";
import { blockOf } from "../../model/plan/instances";

export interface Policy {
  readonly allowStale?: boolean;
  /** Addresses of resources or modules, or `all`. */
  readonly allowDestroy?: string[];

  readonly allowOverdue?: boolean;
  readonly strict?: boolean;
}

export interface Failure {
  readonly kind: "stale" | "destroy" | "overdue" | "unknown";
  /** Its share of the exit code. */
  readonly code: number;
  readonly count: number;
  readonly message: string;
  /** The option that would let the plan pass. */
  readonly allowedBy: string;
}

export function failuresOf({ credentials, schedules }: Report, policy: Policy): Failure[] {
  const consumers = (status: string): number =>
    new Set(credentials.flatMap((row) => row.consumers.filter((c) => c.status === status).map((c) => c.address))).size;
  const isAllowed = (address: string): boolean =>
    (policy.allowDestroy ?? []).some(
      (allowed) =>
        allowed === "all" ||
        [address, blockOf(address)].some((name) => [".", "["].some((next) => `${name}.`.startsWith(allowed + next))),
    );
  const lost = credentials.filter(({ action }) => ["destroyed", "replaced", "disabled"].includes(action));
  const broken = schedules.filter(({ status }) => status === "overdue" || status === "always");

  const all: Failure[] = [
    {
      kind: "stale",
      code: 2,
      count: policy.allowStale ? 0 : consumers("stale"),
      message: "consumers left holding an old credential",
      allowedBy: "--allow-stale",
    },
    {
      kind: "destroy",
      code: 4,
      count: lost.filter(({ address }) => !isAllowed(address)).length,
      message: "credentials destroyed, disabled, or replaced other than by a rotation",
      allowedBy: "--allow-destroy ADDRESS",
    },
    {
      kind: "overdue",
      code: 8,
      count: policy.allowOverdue ? 0 : broken.length,
      message: "schedules past their due date",
      allowedBy: "--allow-overdue",
    },
    {
      kind: "unknown",
      code: 16,
      count: policy.strict ? consumers("unknown") : 0,
      message: "consumers in doubt",
      allowedBy: "leaving out --strict",
    },
  ];
  return all.filter(({ count }) => count > 0);
}

export function exitCodeOf(failures: Failure[]): number {
  return failures.reduce((sum, { code }) => sum + code, 0);
}
