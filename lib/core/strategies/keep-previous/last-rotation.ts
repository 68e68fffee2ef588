/**
 * Finds the time of the rotation before the newest one.
 *
 * The newest time is in the rotation's start marker, and the next rotation overwrites it. No Terraform expression can
 * read a resource's old value, so that rotation cannot first copy the time elsewhere. The time must already be stored
 * in a place that the next rotation will not overwrite, whenever that comes. There are three kinds of such places. The
 * answer is the latest time in any of them, apart from the newest itself.
 *
 * 1. `Recent` is two latches (see `memory.ts`). A rotation writes its time into one of them, which a hash of the time
 *    chooses. If the next rotation chooses the other, that time is still there.
 *
 * 2. The links are for rotations in a row that choose the same latch. The other latch then stays as it is, and its time
 *    is called the anchor. `Link1` records the first rotation after the anchor, `Link2` the second, and so on. A link
 *    exists only once that rotation has come, and a new anchor starts the chain again.
 *
 * 3. `History` is 32 latches that never lose the time, but make each plan slow. They exist only along with the last
 *    link, which is after one rotation in 64. Each stands for one binary digit of the time as a number, and a
 *    rotation writes into those whose digit is 0. At the highest digit in which two times differ, the earlier has a 0
 *    and the later has a 1. That latch therefore keeps the earlier time. For example, take three digits. The time 4 (100)
 *    goes into the second and third latch. The time 6 (110) then goes only into the third, and the second still holds 4.
 *
 * State from 1.1.0 has `History` alone. It keeps those latches until its next rotation, and `Recent` starts beside them.
 */

import { Construct } from "constructs";
import { latches, named, recordsOf } from "./memory";
import { keepRemovalOrder } from "./removal-order";
import { Hcl, Marker, Resources } from "../../../terraform";

const LINKS = 7;

/** Enough for the times until the year 2103. */
const DIGITS = 32;

export interface Rotations {
  /** When the newest rotation was planned. */
  readonly newest: string;
  /** An expression that is true if that one is a revocation, if it can be. */
  readonly isRevocation?: string;
  /** The marker that records the first rotation under this strategy. */
  readonly since: Marker;
  /** The marker that records the time of the credential's first generation. */
  readonly origin: Marker;
}

/** Returns the time of the rotation before the newest. If there was none, or the newest revokes, it is the newest. */
export function lastRotation(scope: Construct, { newest, isRevocation, since, origin }: Rotations): string {
  const begun = new Marker(scope, "RecentSince", { record: newest });
  // So only state from 1.1.0 can have a `Since` that is older.
  Resources.amend(since, { dependsOn: [begun] });
  const isNew = Hcl.of`(${newest} == ${since.recorded})`;
  const hasBegun = Hcl.of`(${newest} == ${begun.recorded})`;
  // A revocation overwrites every time, so that not even one from a wrong clock can stop it.
  const orRevokes = (takes: string): string => (isRevocation ? Hcl.of`(${takes} || ${isRevocation})` : takes);
  const latestOther = (times: string): string =>
    Hcl.of`concat(reverse(sort([for time in ${times} : time if time != ${newest}])), [${newest}])[0]`;

  // The credential's own id is in the hash, or all credentials of a schedule would need `History` at once.
  const hash = Hcl.of`parseint(substr(sha256(format("%s %s", ${origin.id}, ${newest})), 0, 8), 16)`;
  const isChosen = orRevokes(Hcl.of`(${isNew} ? count.index == 0 : ${hasBegun} || count.index == ${hash} % 2)`);
  const time = Hcl.of`(${isChosen} ? ${newest} : ${isNew} ? ${origin.recorded} : null)`;
  const recent = latches(scope, "Recent", 2, time);

  const chain = [named(scope, "Anchor", latestOther(recent))];
  // `terraform import` and `console` take a resource with no instance for unknown. So a link is read only in the branch
  // of a conditional in which it exists.
  const ifNoneIsNewest = (value: unknown, otherwise: (i: number) => unknown): string =>
    chain.reduceRight((rest, link, i) => Hcl.of`(${link} == ${newest} ? ${otherwise(i)} : ${rest})`, Hcl.of`${value}`);
  let isFull = "";
  for (let i = 1; i <= LINKS; i++) {
    const link = new Marker(scope, `Link${i}`, { record: newest, triggers: { after: chain[i - 1] } });
    link.addOverride(
      "count",
      ifNoneIsNewest(1, () => 0),
    );
    keepRemovalOrder(link);
    isFull = ifNoneIsNewest(true, () => false);
    chain.push(Hcl.of`one(${recordsOf(link)})`);
  }
  const linked = named(
    scope,
    "Linked",
    ifNoneIsNewest(chain[LINKS], (i) => chain[Math.max(0, i - 1)]),
  );

  const count = named(scope, "Digits", Hcl.of`(${isFull} || ${hasBegun} && !${isNew} ? ${DIGITS} : 0)`);
  const isZero = Hcl.of`(floor(${ordinal(newest)} / pow(2, count.index)) % 2 == 0)`;
  const takes = orRevokes(Hcl.of`(${isZero} || ${chain[LINKS]} == ${newest})`);
  const history = latches(scope, "History", count, Hcl.of`(${takes} ? ${newest} : null)`);
  return named(
    scope,
    "Last",
    Hcl.of`(${count} > 0 ? ${latestOther(Hcl.of`concat([${linked}], ${history})`)} : ${linked})`,
  );
}

/** A number that grows with the time, at least once a second. Terraform has no function for Unix time. */
function ordinal(time: string): string {
  const seconds = [12 * 31 * 86400, 31 * 86400, 86400, 3600, 60, 1];
  const parts = Hcl.of`split(" ", formatdate("YYYY M D hh mm ss", ${time}))`;
  return Hcl.of`(sum([for i, part in ${parts} : part * ${seconds}[i]]) - ${1970 * seconds[0]})`;
}
