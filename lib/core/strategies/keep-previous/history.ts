/**
 * Remembers when the last three rotations were planned. Each of those times is the name of a generation.
 *
 * The newest time is in the rotation's start marker. Each generation has a marker in `issued`, which records the
 * generation that it follows. `last-rotation.ts` finds that time when the marker is created.
 */
import { TerraformResource } from "cdktf";
import { lastRotation } from "./last-rotation";
import { EACH, Markers, markersFor, named, START } from "./memory";
import { Hcl, Marker, Resources } from "../../../terraform";
import { lateString } from "../../../terraform/private/expression";
import { Fragment } from "../../../terraform/private/fragment";
import { Ids } from "../../../terraform/private/ids";
import { notBefore } from "../../../terraform/private/times";
import { addressBeside } from "../../private/former-addresses";
import { StrategyContext } from "../wiring";

export class History {
  /** The newest generation, the one before it and the one before that. With fewer, the oldest is repeated. */
  readonly times: [string, string, string];

  /** The same times as one list. */
  readonly list: string;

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

  /** The generation whose marker `issued` has beside the newest's. See `lastRotation`. */
  readonly last: string;

  /** Whether an adopted account counts as a generation of its own, one second older than the first rotation. */
  adopts = false;

  /** Whether the newest rotation is the first under this strategy. */
  readonly isNew: string;

  /** What each marker in `issued` records. Read at synth, so it can still grow. */
  private readonly notes: Record<string, string>;

  constructor({ rotation }: StrategyContext, startId: string) {
    const { isRevocation } = rotation;
    const newest = named(rotation, "Newest", rotation.startedAt);
    const since = new Marker(rotation, "Since", { record: newest });
    const record = lateString(() => (this.adopts ? Hcl.of`timeadd(${newest}, "-1s")` : newest));
    const origin = new Marker(rotation, Ids.origin, { record });
    inheritStartMarker(origin);
    this.first = origin.recorded;
    this.salt = origin.id;
    this.formerTriggers = origin.getStringAttribute("triggers_replace");
    this.firstIsInherited = Hcl.of`(${this.first} != ${since.recorded})`;
    this.isNew = Hcl.of`(${newest} == ${since.recorded})`;

    const last = (this.last = lastRotation(rotation, { newest, isRevocation, since, origin }));
    this.notes = { ...START, follows: Hcl.of`(${EACH} == ${newest} ? ${last} : ${EACH})`, by: startId };
    this.issued = markersFor(
      rotation,
      Ids.issued,
      [newest, last],
      lateString(() => Hcl.of`${this.notes}`),
    );
    // `last` is too early if an interrupted run has removed a link and its rotation was then called off.
    const before = Hcl.of`${this.issued.recorded(newest)}.follows`;
    const third = Hcl.of`(${before} == ${last} ? ${this.issued.recorded(last)}.follows : ${before})`;
    this.list = named(rotation, "Times", Hcl.of`${[newest, before, third]}`);
    this.times = [newest, Hcl.of`${this.list}[1]`, Hcl.of`${this.list}[2]`];

    const problem = `${rotation.node.path}: this rotation was not planned later than the last one`;
    Resources.amend(this.issued.resource, {
      precondition: {
        condition: notBefore(newest, last),
        message: `${problem}, so the clock of one machine is wrong. Correct it if it is this one. Otherwise wait until after ${last}, and apply again.`,
      },
      postcondition: {
        condition: Hcl.of`(${EACH} != ${newest} || self.input.by == ${startId})`,
        message: `${problem}: both were planned within one second.`,
        remedy: rotation.remedy,
      },
    });
  }

  /** Has each new marker in `issued` record the value that a trigger of the rotation had for its generation. */
  noteTrigger(key: string, now: string): void {
    const isFormer = Hcl.of`(${EACH} == ${this.first} && can(${this.formerTriggers}.manual))`;
    this.notes[key] = Hcl.of`(${isFormer} ? try(${this.formerTriggers}[${key}], "") : ${now})`;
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
    ...[Ids.started, Ids.startedWithOverlap].map((id) => addressBeside(origin, id)).flatMap((at) => [`${at}[0]`, at]),
    Resources.address(origin),
  ];
  new Fragment(origin, "Moves", { moved: chain.slice(1).map((to, i) => ({ from: chain[i], to })) });
  Resources.amend(origin, { ignoreChanges: ["triggers_replace"] });
}
