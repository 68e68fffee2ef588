/** Follows the values in state from a credential back to what rotates it. */
import { RotatedBy } from "./report";
import { expiryOf, isVersionArgument, periodOfClock, periodOfService, timeOf, triggersOf } from "../../catalog";
import { typeOf } from "../../model/graph";
import { idOf } from "../../model/place";
import { Stack } from "../../model/state/stack";
import { Block, counterpartOf, Instance } from "../../model/state/state";
import { isStoredCopy, Subject } from "../../model/state/subjects";
import { isGate } from "../../model/state/wiring";
import { Ids } from "../../terraform/private/ids";
import { stringsIn, valuesAt } from "../../terraform/private/paths";

/** The attributes of a clock or a marker that others take as a trigger. */
const SIGNALS = ["id", "rfc3339", "rotation_rfc3339", "unix", "hex"];

const UNITS = ["years", "months", "days", "hours", "minutes"];

export interface Schedule {
  readonly rotatedBy: RotatedBy;
  /** In seconds. */
  readonly period?: number;
  /** In milliseconds, as is `startedAt`. */
  readonly due?: number;
  /** Set if it is known to be due, whatever the date. */
  readonly hasExpired?: boolean;
  /** When the clock started whose value the credential was created with. It is no older than that. */
  readonly startedAt?: number;
}

export class Schedules {
  /** For each clock or marker, its instances by the values that they pass on. */
  private readonly signals = new Map<Block, Map<string, Instance>>();
  /** By the value that names a secret, the resource that sets how often its service rotates it. */
  private readonly settings = new Map<unknown, Instance>();

  constructor(private readonly stack: Stack) {
    for (const { facts, instances } of stack.state.blocks.filter((block) => block.facts.serviceRotation?.of)) {
      instances.forEach((instance) => this.settings.set(instance.read(facts.serviceRotation?.of), instance));
    }
  }

  of(subject: Subject, instance?: Instance): Schedule {
    if (isStoredCopy(instance)) {
      return { rotatedBy: "elsewhere" };
    }
    const service = instance && this.ofService(instance);
    const start = subject.writes?.start;
    const { clocks, isInDoubt } = this.clocksBehind(
      [...(instance ? [instance] : []), ...(start ? [start] : [])],
      subject,
    );
    const { issued, renews = NaN } = instance?.dates ?? {};
    const renewal = Number.isNaN(renews) ? [] : [scheduled(Math.max(0, renews - Number(issued)) / 1000, renews)];
    const [first] = [...clocks, ...renewal, ...(service ? [service] : [])].sort(
      (a, b) => Number(b.hasExpired ?? 0) - Number(a.hasExpired ?? 0) || (a.due ?? NaN) - (b.due ?? NaN) || 0,
    );
    return first ?? { rotatedBy: instance?.block.isData ? "elsewhere" : isInDoubt ? "unknown" : "never" };
  }

  private ofService(instance: Instance): Schedule | undefined {
    const { facts } = instance.block;
    const period = periodOfService(facts, instance.read);
    if (period === Infinity) {
      return undefined;
    }
    const [setting] = stringsIn(instance.attributes).flatMap((value) => this.settings.get(value) ?? []);
    return {
      rotatedBy: "service",
      period: setting ? periodOfService(setting.block.facts, setting.read) : period,
      due: instance.time(facts.serviceRotation?.nextAt),
    };
  }

  private clocksBehind(starts: Instance[], subject: Subject): { clocks: Schedule[]; isInDoubt: boolean } {
    const { state, wiring, subjects } = this.stack;
    const clocks: Schedule[] = [];
    /** For each, whether the credential was made from its value. `replace_triggered_by` keeps a live resource. */
    const reached = new Map(starts.map((start) => [start, true]));
    let isInDoubt = false;
    for (const [instance, isByValue] of reached) {
      const { block } = instance;
      const reach = (byValue: boolean) => (next: Instance) => reached.has(next) || reached.set(next, byValue);
      if (block.facts.role === "clock") {
        const period = periodOfClock(instance.read);
        const startedAt = isByValue ? instance.time("rfc3339") : NaN;
        clocks.push(...(period === Infinity ? [] : [scheduled(period, instance.time("rotation_rfc3339"), startedAt)]));
        continue;
      }
      const generators = subjects.generatorsOf(instance);
      generators.forEach(reach(isByValue));
      if (!subject.writes && onlyResends(instance, generators.length > 0)) {
        continue;
      }
      const values = triggerValues(instance);
      this.sourcesOf(instance, values).forEach(reach(isByValue));
      wiring.replacementsOf(block).forEach(({ trigger }) => trigger && reach(false)(trigger));
      if (block.facts.role === "marker") {
        clocks.push(...this.missedBy(instance, values));
        // Its trigger comes from another stack, where it may be a schedule's.
        isInDoubt ||= values.length > 0 && [...state.dependenciesOf(block)].some(isRemoteState);
      } else if (!subject.writes?.start) {
        clocks.push(...(values.length > 0 ? this.lost(block, values) : []));
        // State does not hold `replace_triggered_by`, but a marker that nothing else explains is there for that.
        const near = state.nearDependenciesOf(block, (other) => !isSignal(other) || isGate(other));
        const markers = near.filter((other) => other.facts.role === "marker" && !isGate(other));
        markers.flatMap((marker) => counterpartOf(marker, instance) ?? []).forEach(reach(false));
        isInDoubt ||= near.some((other) => other.facts.role === "clock" && !isEndless(other));
      }
    }
    return { clocks, isInDoubt };
  }

  /** The clocks and markers whose values an instance holds as its triggers. */
  private sourcesOf(instance: Instance, values: string[]): Instance[] {
    const sources = values.length > 0 ? [...this.stack.state.dependenciesOf(instance.block)].filter(isSignal) : [];
    return sources.flatMap((source) => {
      // Clocks that start within one second have the same values.
      const alike = source.live.get(instance.key);
      return alike && signalsOf(alike).some((signal) => values.includes(signal))
        ? [alike]
        : values.flatMap((value) => this.bySignal(source).get(value) ?? []);
    });
  }

  private bySignal(block: Block): Map<string, Instance> {
    const found =
      this.signals.get(block) ??
      new Map(block.instances.flatMap((one) => signalsOf(one).map((signal) => [signal, one] as const)));
    this.signals.set(block, found);
    return found;
  }

  /** A schedule that has fired without reaching a marker: a refresh dropped its clock, or `-target` left the marker out. */
  private missedBy(marker: Instance, values: string[]): Schedule[] {
    const { state } = this.stack;
    const near = state.nearDependenciesOf(marker.block, () => true);
    const holds = (source: Block): boolean => values.some((value) => this.bySignal(source).has(value));
    const isEpoch = (block: Block): boolean => block.instances[0].read("triggers_replace.period") !== undefined;
    const isNewer = (source: Block): boolean => source.instances[0].time("rfc3339") > periodStartIn(marker);
    const wasLeftOut = near.some(
      (source) => isNewer(source) || (marker.read("triggers_replace.schedule") && isEpoch(source) && !holds(source)),
    );
    return wasLeftOut ? [{ rotatedBy: "schedule", hasExpired: true }] : this.lost(marker.block, values);
  }

  /** The expired clocks whose time a block holds. Only the configuration still has their periods. */
  private lost(block: Block, values: string[]): Schedule[] {
    const { state } = this.stack;
    const startedAt = values.map(timeOf).find((time) => !Number.isNaN(time));
    return (startedAt === undefined ? [] : state.lostClocksOf(block)).map((address) => {
      const read = (path: string): unknown => state.config.argument(address, path);
      const units = Object.fromEntries(UNITS.map((unit) => [`rotation_${unit}`, read(`rotation_${unit}`)]));
      const isStart = periodStartIn(block.instances[0]) > 0;
      const period = periodOfClock(read);
      const due = isStart && Number.isFinite(period) ? expiryOf(units, startedAt as number) : NaN;
      return { ...scheduled(period, due), hasExpired: true };
    });
  }
}

/** The clock's time in a schedule's epoch, or in the latch before that. NaN for any other marker. */
function periodStartIn(marker: Instance): number {
  return marker.time(idOf(marker.block.place) === Ids.seen ? "base_rfc3339" : "triggers_replace.period");
}

function scheduled(period: number, due: number, startedAt?: number): Schedule {
  return { rotatedBy: "schedule", period, due, startedAt };
}

/** Whether an account's own triggers only send it the same password again: a generator's, or a variable's. */
function onlyResends({ block, stored, attributes }: Instance, hasGenerator: boolean): boolean {
  const isWriteOnly = Object.keys(attributes).some((name) => isVersionArgument(name) && attributes[name]);
  const mayGetAnother = stored.dependencies?.some((address) =>
    (hasGenerator ? /^ephemeral\./ : /^(data|ephemeral)\./).test(typeOf(address)),
  );
  return block.facts.role === "credential" && !block.facts.issued && (hasGenerator || isWriteOnly) && !mayGetAnother;
}

const isSignal = ({ facts }: Block): boolean => facts.role === "clock" || facts.role === "marker";

const signalsOf = ({ read }: Instance): string[] => SIGNALS.flatMap((name) => read(name) ?? []).map(String);

const isEndless = ({ instances }: Block): boolean => periodOfClock(instances[0].read) === Infinity;

const isRemoteState = ({ type }: Block): boolean => type === "data.terraform_remote_state";

/** The values whose change renews an instance. */
function triggerValues({ block, attributes }: Instance): string[] {
  // A change to its `input` updates a `terraform_data`, which fires `replace_triggered_by` too.
  const isBare = block.type === "terraform_data" && !attributes.triggers_replace;
  const paths = [
    ...triggersOf(block.facts),
    ...Object.keys(attributes).filter(isVersionArgument),
    ...(isBare ? ["input"] : []),
  ];
  return paths
    .flatMap((path) => valuesAt(attributes, path))
    .flatMap((value) => (typeof value === "number" ? [String(value)] : stringsIn(value)))
    .filter(Boolean);
}
