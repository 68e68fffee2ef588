/**
 * Remembers when the last three rotations were planned. Each of those times is the name of a generation.
 *
 * The newest time is in the rotation's start marker, and the next rotation overwrites it. No Terraform expression can
 * read a resource's old value, so that rotation cannot first copy the time elsewhere. The time must already be stored
 * in a place that the next rotation will not overwrite, whenever that comes.
 *
 * So there are 32 latches (see `memory.ts`), one for each binary digit of the time as a number. A rotation writes its
 * time into the latches whose digit is 0, and leaves the others alone. At the highest digit in which two times differ,
 * the earlier has a 0 and the later has a 1. That latch therefore keeps the earlier time. So the time of the previous
 * rotation is the latest one in any latch, apart from the newest itself.
 *
 * For example, take three digits. The time 4 (100) goes into the second and third latch. The time 6 (110) then goes
 * only into the third, and the second still holds 4.
 *
 * The third time is simpler: each generation has a marker in `issued`, which records the generation that it follows.
 */
import { TerraformResource } from "cdktf";
import { EACH, latches, Markers, markersFor, named, START } from "./memory";
import { Hcl, Marker, Resources } from "../../../terraform";
import { lateString } from "../../../terraform/private/expression";
import { Fragment } from "../../../terraform/private/fragment";
import { latest, notBefore } from "../../../terraform/private/times";
import { addressBeside } from "../../private/former-addresses";
import { StrategyContext } from "../wiring";

/** Enough for the times until the year 2103. */
const DIGITS = 32;

/** A number that grows with the time, at least once a second. Terraform has no function for Unix time. */
function ordinal(time: string): string {
  const part = (format: string): string => Hcl.of`tonumber(formatdate(${format}, ${time}))`;
  const days = Hcl.of`(((${part("YYYY")} - 1970) * 12 + ${part("M")}) * 31 + ${part("D")})`;
  return Hcl.of`(${days} * 86400 + ${part("hh")} * 3600 + ${part("mm")} * 60 + ${part("ss")})`;
}

export class History {
  /** The newest generation, the one before it and the one before that. With fewer, the oldest is repeated. */
  readonly times: [string, string, string];

  /** The time of the credential's first generation, which may be older than this strategy. */
  readonly first: string;

  /** Text that tells this credential from all others. */
  readonly salt: string;

  /** The triggers of the last rotation under another strategy. Empty if there was none. */
  readonly formerTriggers: string;

  /** Whether the first generation is older than this strategy. */
  readonly firstIsInherited: string;

  /** For the two newest generations, when each was issued. */
  readonly issued: Markers;

  /** Whether an adopted account counts as a generation of its own, one second older than the first rotation. */
  adopts = false;

  private readonly isNew: string;

  constructor({ rotation }: StrategyContext, startId: string) {
    const { startedAt: newest, revokedAt } = rotation;
    const since = new Marker(rotation, "Since", { record: newest }).recorded;
    const record = lateString(() => (this.adopts ? Hcl.of`timeadd(${newest}, "-1s")` : newest));
    const origin = new Marker(rotation, "Origin", { record });
    inheritStartMarker(origin);
    this.first = origin.recorded;
    this.salt = origin.id;
    this.formerTriggers = origin.getStringAttribute("triggers_replace");
    this.firstIsInherited = Hcl.of`(${this.first} != ${since})`;
    this.isNew = Hcl.of`(${newest} == ${since})`;

    const number = named(rotation, "Ordinal", ordinal(newest));
    const takes = Hcl.of`(floor(${number} / pow(2, count.index)) % 2 == 0 || ${newest} == ${revokedAt ?? ""})`;
    const held = latches(rotation, "History", DIGITS, this.latched(takes, newest));
    const others = Hcl.of`[for time in ${held} : time if time != ${newest}]`;
    const before = named(rotation, "Before", Hcl.of`(length(${others}) > 0 ? ${latest(others)} : ${newest})`);

    const notes = { ...START, follows: Hcl.of`(${EACH} == ${newest} ? ${before} : ${EACH})`, by: startId };
    this.issued = markersFor(rotation, "Issued", [newest, before], notes);
    this.times = [newest, before, Hcl.of`${this.issued.recorded(before)}.follows`];

    const problem = `${rotation.node.path}: this rotation was not planned later than the last one`;
    Resources.amend(this.issued.resource, {
      precondition: {
        condition: notBefore(newest, before),
        message: `${problem}, so the clock of one machine is wrong. Correct it if it is this one. Otherwise wait until after ${before}, and apply again.`,
      },
      postcondition: {
        condition: Hcl.of`(${EACH} != ${newest} || self.input.by == ${startId})`,
        message: `${problem}: both were planned within one second.`,
        remedy: rotation.remedy,
      },
    });
  }

  /**
   * The input for a latch. The latch takes `time` if `takes` is true, and otherwise keeps what it has.
   *
   * A new latch has nothing to keep. So until the first rotation under this strategy is followed by another, it is
   * given the time of the first generation instead.
   */
  latched(takes: string, time: string): string {
    return Hcl.of`(${takes} ? ${time} : ${this.isNew} ? ${this.first} : null)`;
  }
}

/**
 * After a switch from another strategy, moves that strategy's start marker to `origin`.
 *
 * That marker holds the time and the triggers of the last rotation, which issued what is now the first generation.
 */
function inheritStartMarker(origin: TerraformResource): void {
  // The marker may be at any of four addresses, since it has the index 0 while `revoke` is set. Terraform allows only
  // one move to each address, so the moves form a chain.
  const chain = [
    ...["Started", "StartedWithOverlap"].map((id) => addressBeside(origin, id)).flatMap((at) => [`${at}[0]`, at]),
    Resources.address(origin),
  ];
  new Fragment(origin, "Moves", { moved: chain.slice(1).map((to, i) => ({ from: chain[i], to })) });
  Resources.amend(origin, { ignoreChanges: ["triggers_replace"] });
}
