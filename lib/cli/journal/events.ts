/** What a plan does to credentials, as lines for the journal. */
import { randomUUID } from "crypto";
import * as os from "os";
import { Line } from "./journal";
import { factsOf } from "../../catalog";
import { blockOf, typeOf } from "../../model/graph";
import { moduleOf, pathIn } from "../../model/place";
import { ACTIVATED } from "../../model/plan/generations";
import { Instance, isSupplied } from "../../model/plan/instances";
import { OUTSIDE } from "../../model/plan/outcomes";
import { REVOKED, UNFINISHED } from "../../model/plan/reasons";
import type { Reviewed } from "../apply/applier";
import type { Session } from "../apply/session";
import { CredentialReport } from "../review/report";
import { timeText } from "../text";

/** The first of these that is set names who runs the command. */
const ACTORS = ["CREDENTIAL_LIFECYCLE_ACTOR", "GITHUB_ACTOR", "GITLAB_USER_LOGIN", "USER", "USERNAME"];

const ISSUING = ["created", "rotated", "replaced"];
const ENDING = ["retired", "destroyed", "disabled"];

export class Event {
  /** @param needs For each resource that must be written, the steps of which one shows that. See `Log.completed`. */
  constructor(
    readonly line: Line,
    private readonly needs: string[][],
    readonly address?: string,
  ) {}

  /** The same event after the apply. `survivors` are the credentials that a provider has only claimed to delete. */
  settled(hasSucceeded: boolean, completed: Set<string>, survivors: string[]): Event {
    const isDone =
      hasSucceeded || (this.needs.length > 0 && this.needs.every((steps) => steps.some((step) => completed.has(step))));
    const isEnd = this.line.event === "end" || this.line.event === "revocation";
    const isInDoubt =
      isEnd &&
      factsOf(typeOf(blockOf(this.address ?? ""))).unconfirmedDeletion &&
      (survivors.length > 0 || !hasSucceeded);
    const outcome = !isDone ? "failed" : isInDoubt ? "unknown" : "done";
    return new Event({ ...this.line, time: `${timeText(Date.now())}`, outcome }, this.needs, this.address);
  }
}

/** @param remedies The addresses that the plan replaces to repair an earlier run. */
export function eventsIn({ graph, report }: Reviewed, remedies: string[], { stack, options }: Session): Event[] {
  const actor = ACTORS.map((name) => process.env[name]).find(Boolean);
  const common = { time: `${timeText(Date.now())}`, planned: `${timeText(graph.plannedAt)}`, stack };
  const who = `${actor ?? "unknown"} on ${os.hostname()}`;
  const event = (
    kind: Line["event"],
    credential: string,
    why: string,
    needs: string[][],
    row?: CredentialReport,
  ): Event =>
    new Event(
      {
        id: randomUUID(),
        ...common,
        credential,
        account: row?.account ?? null,
        event: kind,
        why,
        who,
        outcome: "started",
      },
      needs,
      row?.address,
    );
  const nameOf = (row: CredentialReport): string => row.construct ?? row.address;
  const has = (row: CredentialReport, wanted: string): boolean => row.reasons.some(({ cause }) => cause === wanted);
  const whyOf = (row: CredentialReport): string =>
    [...new Set(row.reasons.map(({ cause }) => cause)), ...(options.reason ? [options.reason] : [])].join("; ");
  const written = ({ address }: CredentialReport): string[] => [`Creation ${address}`, `Modifications ${address}`];
  const ended = (row: CredentialReport): string[] => {
    const block = blockOf(row.address);
    // A password ends when the account that held it was updated, and not when its generator is gone.
    const account = graph.layout.generations.get(block)?.account;
    if (account) {
      const address = moduleOf(row.address) + account.slice(moduleOf(account).length);
      return [`Destruction ${address}`, `Modifications ${address}`];
    }
    return factsOf(typeOf(block)).isOperation
      ? written(row)
      : [`Destruction ${row.address}`, `Modifications ${row.address}`];
  };

  const rows = report.credentials.filter((row) => !has(row, OUTSIDE));
  // A new generation leaves the old one alive, and so does a supplied value.
  const overwrites = (instance: Instance): boolean =>
    instance.action === "replace"
      ? !isSupplied(instance)
      : instance.action === "update" && !graph.layout.sharedAccounts.has(instance.block);
  const ends = (row: CredentialReport): boolean =>
    ENDING.includes(row.action) ||
    (/rotated|replaced/.test(row.action) &&
      graph.instancesOf(blockOf(row.address)).some((one) => one.address === row.address && overwrites(one)) &&
      !has(row, ACTIVATED));
  const steps = rows.flatMap((row) => [
    ...(ISSUING.includes(row.action)
      ? [
          has(row, ACTIVATED)
            ? event("activation", nameOf(row), whyOf(row), [], row)
            : event("issue", nameOf(row), whyOf(row), [written(row)], row),
        ]
      : []),
    ...(ends(row) ? [event("end", nameOf(row), whyOf(row), [ended(row)], row)] : []),
  ]);
  const revoked = new Map(rows.filter((row) => has(row, REVOKED)).map((row) => [nameOf(row), row]));
  const revocations = [...revoked].map(([name, row]) =>
    event(
      "revocation",
      name,
      options.reason ?? "the prop revoke",
      rows.filter((one) => nameOf(one) === name && ends(one)).map(ended),
      row,
    ),
  );
  const ownerOf = (address: string): string => {
    const owner = graph.layout.credentialsOf(blockOf(address)).at(-1);
    return owner ? pathIn(address, owner.path) : address;
  };
  const repairs = new Map([
    ...rows.filter((row) => has(row, UNFINISHED)).map((row) => [nameOf(row), UNFINISHED] as const),
    ...remedies
      .filter((address) => graph.covers(address))
      .map((address) => [ownerOf(address), `the remedy -replace=${address}`] as const),
  ]);
  return [...[...repairs].map(([name, why]) => event("repair", name, why, [])), ...revocations, ...steps];
}
