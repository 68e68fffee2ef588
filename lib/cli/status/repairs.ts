/** Tells from the markers in state what a failed run has left undone. */
import { childOf, idOf } from "../../model/place";
import { Timetable } from "../../model/state/generations";
import { Stack } from "../../model/state/stack";
import { Block, counterpartOf, Instance } from "../../model/state/state";
import { isLeftOver, strategyOf, Subject } from "../../model/state/subjects";
import { Writes } from "../../model/state/wiring";
import { Ids } from "../../terraform/private/ids";

export const UNCONFIRMED = "the last write failed or did not finish";

/** @param instances The credential's instance, and any that it has deposed. */
export function repairsOf(
  stack: Stack,
  subject: Subject,
  { instances, copies, timetable }: { instances: Instance[]; copies: Block[]; timetable?: Timetable },
): string[] {
  const { state, wiring } = stack;
  const { block, owner, writes, described } = subject;
  const current = instances.find(({ isDeposed }) => !isDeposed);
  const failedAmong = (all: readonly Writes[]): boolean => all.some((one) => isUnconfirmed(stack, one));
  const others = block ? wiring.writesTo(block) : [];
  // A password that the program gives to a database has markers of its own.
  const given = others
    .map(({ scope }) => wiring.writesIn(childOf(scope, Ids.knownPassword)))
    .filter(({ start }) => start);
  // A construct that wraps a live resource has no markers until its first apply.
  const isApplied = writes && (writes.start || (block?.place.path === owner?.path && !isMoving(block)));
  const lacksParts = described?.written !== undefined && writes?.gate && !state.at(described.gate);

  // One gate may confirm all the accounts of a construct.
  const shared = owner && writes?.start && !writes.gate ? [wiring.writesIn(owner)] : [];

  const found = {
    [UNCONFIRMED]:
      !current || current.isTainted || lacksParts || failedAmong([...(isApplied ? [writes] : []), ...shared, ...given]),
    "the last update failed or did not finish": failedAmong(
      others.filter(({ scope }) => scope.name !== writes?.scope.name),
    ),
    "the removal of its construct did not finish": block && !writes && isLeftOver(state, block),
    "the last rotation did not finish": timetable?.isComplete === false,
    "a revocation was not carried out":
      writes?.start && state.recorded(writes.scope, Ids.revoked) > writes.start.time("input"),
    "a replacement that was due did not happen": block && wiring.replacementsOf(block).some(({ isLost }) => isLost),
    "the previous credential was not removed": current && instances.length > 1,
    "the last write to a copy failed or did not finish": copies.some(
      (copy) => (current && counterpartOf(copy, current)?.isTainted) || failedAmong(wiring.writesTo(copy)),
    ),
  };
  return Object.entries(found).flatMap(([repair, isNeeded]) => (isNeeded ? [repair] : []));
}

const isMoving = (block?: Block): boolean => block?.destination !== block?.address;

/** Whether a write was started, and its gate was not created after that. */
function isUnconfirmed({ state, wiring }: Stack, writes: Writes): boolean {
  const { scope, start, gate } = writes;
  if (!gate) {
    return wiring.expectsGateIn(scope) || state.marker(scope, Ids.born) !== undefined;
  }
  // A generation that is only the next one leaves the gate as it is. A switch is no write of the secret.
  const mayBeOlder = strategyOf(writes) === "keepPrevious" || idOf(gate.block.place) === Ids.switched;
  const starts = [start?.time("input"), ...[Ids.resend, Ids.resendAgain].map((id) => state.recorded(scope, id))];
  return !mayBeOlder && starts.some((time = NaN) => time > gate.time("input"));
}
