/** When a credential was issued, or what is known of that. */
import { childOf, idOf, isWithin } from "../../model/place";
import { Generation } from "../../model/state/generations";
import { Stack } from "../../model/state/stack";
import { Instance, soleOf } from "../../model/state/state";
import { isStoredCopy, Subject } from "../../model/state/subjects";
import { Writes } from "../../model/state/wiring";
import { Ids } from "../../terraform/private/ids";

/** Times in milliseconds. One that is not known is NaN or left out. */
export interface IssueDate {
  readonly at?: number;
  readonly notBefore?: number;
  readonly notAfter?: number;
  readonly adopted?: boolean;
}

/** A service's clock and that of the machine which planned may differ by this much. */
const SKEW = 5 * 60_000;

const earliest = (...times: number[]): number => Math.min(...times.filter((time) => !Number.isNaN(time)));

/** For a credential whose last write is confirmed. */
export function issueDateOf(stack: Stack, subject: Subject, instance: Instance, generation?: Generation): IssueDate {
  const { writes } = subject;
  const { block } = instance;
  const { serviceRotation } = block.facts;
  const { adopted } = stack.state;
  // A key has no date, but a certificate that was adopted with it does.
  const parts = (subject.described?.parts ?? [])
    .filter((part) => adopted.has(part))
    .flatMap((part) => stack.state.at(part)?.instances ?? []);
  const [reported = NaN] = [instance, ...parts.filter(({ key }) => key === instance.key)]
    .map((one) => one.time(one.block.facts.issuedAt))
    .filter(Boolean);
  const written = writes?.gate?.time("input") ?? NaN;
  const isAdopted = adopted.has(block.destination) || (writes && stack.state.marker(writes.scope, Ids.firstSeen));

  if (Number(instance.read(serviceRotation?.versions)) > 1) {
    // The gate was replaced in the first run that saw the service's new secret.
    return { notBefore: reported, notAfter: written };
  }
  if (!writes?.gate) {
    return { at: instance.dates.issued };
  }
  if (isStoredCopy(instance) || idOf(writes.gate.block.place) === Ids.switched) {
    return { notAfter: isStoredCopy(instance) ? written : NaN };
  }

  const { at, mayBeKept } = generation
    ? { at: generation.issuedAt, mayBeKept: generation.instance.key === "first" && !isMadeUp(stack, subject, instance) }
    : lastWrite(stack, subject, instance, writes);
  const born = soleOf(stack.state.marker(writes.scope, Ids.born));
  const adoptedAt =
    stack.state.recorded(writes.scope, Ids.adopted) ||
    (born?.read("triggers_replace.adopted") ? born.time("input") : NaN);
  const isKept = adoptedAt === (generation ? at : writes.start?.time("input"));
  const isOlder = reported < at - SKEW;
  if (isKept || (isAdopted && !adoptedAt && mayBeKept && (isOlder || Number.isNaN(reported)))) {
    return { adopted: true, notAfter: earliest(at, reported) };
  }
  return { at: isOlder || (reported && !writes.start) ? reported : at };
}

/** The run that last gave the resource a new secret, and whether that run may only have taken it over. */
function lastWrite(
  stack: Stack,
  subject: Subject,
  instance: Instance,
  { scope, start, gate }: Writes,
): { at: number; mayBeKept: boolean } {
  const { state } = stack;
  const written = (gate as Instance).time("input");
  if (start) {
    // An account that is created again gets the password that it had, if that is made up apart from it.
    return isMadeUp(stack, subject, instance)
      ? { at: start.time("input"), mayBeKept: false }
      : { at: written, mayBeKept: state.marker(scope, `${Ids.replace}/${Ids.trigger}`) !== undefined };
  }
  // Both markers are new when the values change. A retry renews one of them.
  const changed = earliest(state.recorded(scope, Ids.resend), state.recorded(scope, Ids.resendAgain));
  if (Number.isFinite(changed)) {
    const at = Math.max(changed, state.recorded(scope, Ids.born) || changed);
    return { at, mayBeKept: !(state.recorded(scope, Ids.firstSeen) < at) };
  }
  return { at: written, mayBeKept: true };
}

/** Whether the construct makes up the secret in a generator or a store of its own, and gives it to the resource. */
function isMadeUp({ state, subjects }: Stack, { owner }: Subject, instance: Instance): boolean {
  if (!owner) {
    return false;
  }
  const store = childOf(owner, Ids.store);
  return (
    subjects.generatorsOf(instance).some(({ block }) => isWithin(block.place, owner)) ||
    [...state.dependenciesOf(instance.block)].some(({ place }) => isWithin(place, store))
  );
}
