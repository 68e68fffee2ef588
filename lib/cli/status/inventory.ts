/** Lists the credentials in one state. */
import { copiesOf } from "./copies";
import { issueDateOf } from "./issue-date";
import { repairsOf, UNCONFIRMED } from "./repairs";
import { CredentialStatus } from "./report";
import { Schedule, Schedules } from "./schedules";
import { suppliedDates } from "./supplied";
import { isAccount } from "../../catalog";
import { Configuration } from "../../model/configuration";
import { resourceOf } from "../../model/graph";
import { isWithin } from "../../model/place";
import { Timetable, timetableOf } from "../../model/state/generations";
import { Stack, stackOf } from "../../model/state/stack";
import { Instance, soleOf, StoredState } from "../../model/state/state";
import { isLeftOver, strategyOf, Subject } from "../../model/state/subjects";
import { Timing } from "../../model/waits";
import { append } from "../../terraform/private/paths";
import { timeText } from "../text";

export type Row = Omit<CredentialStatus, "stack" | "folder">;

export interface Inventory {
  readonly rows: Row[];
  /** How many credentials the configuration has that state lacks. */
  readonly unapplied: number;
}

/** One credential of a subject. */
interface Entry {
  /** Its instance, and any that it has deposed. */
  readonly instances: Instance[];
  readonly timetable?: Timetable;
}

export function inventoryOf(stored: StoredState, config: Configuration, now: number): Inventory {
  const stack = stackOf(stored, config);
  const schedules = new Schedules(stack);
  const rows = stack.subjects.all.flatMap((subject) =>
    entriesOf(stack, subject).map((entry) => rowOf(stack, schedules, subject, entry, now)),
  );
  const order = ({ path, address }: Row): string => `${path ?? address} ${address}`;
  return { rows: rows.sort((a, b) => (order(a) < order(b) ? -1 : 1)), unapplied: stack.subjects.unapplied };
}

function entriesOf({ state }: Stack, { block, writes, owner }: Subject): Entry[] {
  if (!block) {
    return [{ instances: [] }];
  }
  if (writes && strategyOf(writes) === "keepPrevious") {
    const timetable = timetableOf(state, writes.scope, block);
    return [{ instances: timetable.current ? [timetable.current.instance] : [], timetable }];
  }
  const byKey = new Map<unknown, Instance[]>();
  block.instances
    .filter(
      ({ read }) =>
        owner !== undefined ||
        !(block.facts.logsInIf ?? block.facts.hasNoSecretIf) ||
        isAccount(block.facts, read) ||
        isLeftOver(state, block),
    )
    .forEach((instance) => append(byKey, instance.key, instance));
  return [...byKey.values()].map((instances) => ({ instances }));
}

function rowOf(stack: Stack, schedules: Schedules, subject: Subject, entry: Entry, now: number): Row {
  const { secrets, wiring } = stack;
  const { block, owner, writes, described } = subject;
  const { instances, timetable } = entry;
  const instance = instances.find(({ isDeposed }) => !isDeposed);
  const others = [timetable?.previous ?? [], timetable?.next ?? []].flat().map((generation) => generation.instance);
  const copies = copiesOf(stack, subject, instance, others);
  const repairs = repairsOf(stack, subject, { ...entry, copies: copies.blocks });
  const timing = timingOf(stack, subject);
  const supplied = suppliedDates(stack, subject, instance);
  const found = supplied?.schedule ?? schedules.of(subject, instance);
  const isTimed = timing !== undefined && Number.isFinite(timing.due);
  const schedule: Schedule = isTimed ? { rotatedBy: "schedule", period: timing.period, due: timing.due } : found;
  const wait = timing?.waitAt(now);
  // A step that is due happens in the first apply that is allowed.
  const allowedFrom = (time: number): string | null => {
    const allowed = timing && time ? timing.allowedFrom(Math.max(time, now)) : now;
    return timeText(allowed > now ? allowed : time);
  };

  // After a failed write state may hold a secret that the service never got, so its date says nothing.
  const isConfirmed = instance !== undefined && !repairs.includes(UNCONFIRMED);
  const issued = supplied?.issued ?? (isConfirmed ? issueDateOf(stack, subject, instance, timetable?.current) : {});
  const issuedAt = timeText(issued.at);
  const notBefore = issued.notBefore ?? (isConfirmed && !writes ? schedule.startedAt : undefined);
  const related = instance ? [instance, ...partsOf(stack, subject, instance)] : [];
  const [expiry] = related.map((one) => one.dates.expires).filter(Boolean);
  const isReplacedByRotation =
    block && wiring.replacementsOf(block).some(({ trigger }) => trigger?.read("triggers_replace.rotation"));
  const path = owner?.path ?? block?.place.path;
  const type = block?.type ?? `${described?.resource.split(".")[0]}`;

  return {
    path: path === undefined ? null : secrets.hidden(path),
    address: secrets.addressOf(
      (timetable ? block?.address : (instances[0] ?? block)?.address) ?? `${described?.resource}`,
    ),
    account: related.map((one) => secrets.nameOf(one)).find((name) => name !== null) ?? null,
    kind: subject.kind || type,
    type,
    strategy: (writes && strategyOf(writes)) ?? (isReplacedByRotation ? "inPlace" : null),
    issuedAt,
    ageSeconds: issuedAt === null ? null : Math.max(0, Math.floor((now - Date.parse(issuedAt)) / 1000)),
    issuedNotBefore: issuedAt === null ? timeText(notBefore) : null,
    issuedNotAfter: timeText(issued.notAfter),
    adopted: issued.adopted ?? false,
    rotatedBy: schedule.rotatedBy,
    periodSeconds: Number.isFinite(schedule.period) ? (schedule.period as number) : null,
    nextDue: timeText(schedule.due),
    overdue:
      (isTimed ? timing.isOverdue(now) : schedule.hasExpired === true || (schedule.due ?? NaN) < now) || expiry < now,
    held: timing?.isHeld ?? false,
    waits: wait ? { cause: wait.cause, until: timeText(wait.until) } : null,
    longestWaitSeconds: (timing?.longest ?? 0) / 1000,
    expiresAt: timeText(expiry),
    previous: [
      ...instances.filter(({ isDeposed }) => isDeposed).map((old) => ({ instance: old, until: NaN })),
      ...(timetable?.previous ?? []),
    ].map((old) => ({ account: secrets.nameOf(old.instance), validUntil: allowedFrom(old.until) })),
    next: timetable?.next
      ? { account: secrets.nameOf(timetable.next.instance), currentFrom: allowedFrom(timetable.next.from) }
      : null,
    copies: copies.listed,
    secretInState: copies.inState,
    awaitsRepair: repairs.length > 0,
    repairs,
  };
}

function timingOf({ state }: Stack, { described }: Subject): Timing | undefined {
  const read = (block: string | undefined, path: string): unknown =>
    block && soleOf(state.at(resourceOf(block)))?.read(path);
  return Timing.of(read, described?.rotation?.schedule, described?.rotation);
}

/** What else names a credential or ends it: a key's certificate, or the data source that reads a stored one. */
function partsOf({ state }: Stack, { described, owner }: Subject, { block, key }: Instance): Instance[] {
  const parts = (described?.parts ?? []).flatMap((address) => state.at(address) ?? []);
  const sources = block.facts.role === "marker" && owner ? [...state.dependenciesOf(block)] : [];
  return [
    ...parts.flatMap((part) => part.live.get(key) ?? []),
    ...sources.flatMap((source) => (source.isData && owner && isWithin(source.place, owner) && soleOf(source)) || []),
  ];
}
