/** What fails a review. */
import { CredentialReport, Report } from "./report";
import { blockOf } from "../../model/graph";

export interface Policy {
  readonly allowStale?: boolean;
  /** Addresses of resources or modules, construct paths, or `all`. */
  readonly allowDestroy?: string[];
  /** The name of the stack, if it is known. */
  readonly stack?: string;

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

/** Whether a name in `allowDestroy` covers a credential. */
export function covers(name: string, { address, construct }: CredentialReport, stack?: string): boolean {
  if (
    name === "all" ||
    [address, blockOf(address)].some((own) => [".", "["].some((next) => `${own}.`.startsWith(name + next)))
  ) {
    return true;
  }
  const [first, ...rest] = name.replace(/\/$/, "").split("/");
  const ids = rest.length > 0 && first === (stack ?? first) ? rest : [first, ...rest];
  if (construct !== undefined) {
    return [name, `${construct.split("/")[0]}/${name}`].some((path) =>
      `${construct}/`.startsWith(path.replace(/\/?$/, "/")),
    );
  }
  // A construct that was removed has no path any more. But cdktf starts the names of its resources with its ids.
  const stem = ids.map((id) => id.replace(/[^\w-]/g, "")).join("_");
  return /^[\w-]+\.[\w-]+_[\dA-F]{8}$/.test(blockOf(address)) && address.split(".")[1].startsWith(`${stem}_`);
}

/** The credentials that the plan ends for good, and that the policy does not let it. */
export function lostIn(
  { credentials }: Pick<Report, "credentials">,
  { allowDestroy = [], stack }: Policy,
): CredentialReport[] {
  return credentials.filter(
    (row) =>
      ["destroyed", "replaced", "disabled"].includes(row.action) &&
      !allowDestroy.some((name) => covers(name, row, stack)),
  );
}

export function failuresOf({ credentials, schedules }: Report, policy: Policy): Failure[] {
  const consumers = (status: string): number =>
    new Set(credentials.flatMap((row) => row.consumers.filter((c) => c.status === status).map((c) => c.address))).size;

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
      count: lostIn({ credentials }, policy).length,
      message: "credentials destroyed, disabled, or replaced other than by a rotation",
      allowedBy: "--allow-destroy NAME",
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
