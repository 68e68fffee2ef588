/**
 * The fault matrix: after any fault, one run of `credential-lifecycle apply` leaves every consumer with the live
 * credential and an empty plan. Each case has a copy of its construct, and the copies share their runs.
 */
import { TerraformResource, TerraformStack, Testing } from "cdktf";
import { Construct } from "constructs";
import { Coverage, ONCE_IN_GRID, scenario, Workspace } from "../../lab";

/** One copy of a subject. */
export interface Copy {
  readonly ws: Workspace;
  /** Unique on every server. */
  readonly name: string;
  /** Raised to rotate. */
  generation: number;
  deliveries: boolean;
}

/** Makes one write fail. May return a function that ends the fault. */
export type Fault = (copy: Copy) => Promise<void | (() => Promise<unknown>)> | void;

export interface Subject {
  name: string;
  /** Whether the program gives the credential, so that removing and adding the construct brings the same one back. */
  given?: boolean;
  /** Whether it is renewed by an edit that replaces it, which the review allows only when asked. */
  replaced?: boolean;
  /** Each write of a rotation. */
  writes: Record<string, Fault>;
  /** Each way to delete a delivery behind Terraform's back. */
  deletions: Record<string, (copy: Copy) => Promise<unknown>>;
  /** Creates what the construct needs but does not manage. */
  seed?(copy: Copy): Promise<unknown> | void;
  build(scope: Construct, copy: Copy): void;
  /** Frees the names that the removed construct still blocks, as a store does while it can be recovered. */
  purge?(copy: Copy): Promise<unknown>;
  /** Holds one write of a rotation until `released`, and resolves when that write has arrived. */
  hold(copy: Copy, released: Promise<unknown>): Promise<unknown>;
  /** Requires that every consumer holds the live credential, and returns it. */
  live(copy: Copy): Promise<string>;
  /** Requires that a destroy removed all that it should, and nothing else. `last` is the credential before it. */
  gone(copy: Copy, last: string): Promise<void>;
}

export interface Group {
  subjects: Subject[];
  /** Whether each subject has one copy, which takes the failed writes in turn. */
  serialWrites?: boolean;
  /** The same for the -target cases. */
  serialTargets?: boolean;
  /** Where the failed writes and the other faults run. */
  coverage?: Coverage;
  /**
   * The subjects whose -target cases include the markers that all credentials share, and where those run. One subject
   * for each strategy is enough. The others target only what is their own, once in the full grid.
   */
  targetCoverage?: Record<string, Coverage>;
  /** Whether to rotate once before the first case, so that there is an older credential to remove. */
  rotatesFirst?: boolean;
  providers?(stack: TerraformStack): void;
  /** Runs before each rotation. */
  betweenRounds?(ws: Workspace): void;
}

interface Lane extends Copy {
  readonly id: string;
  readonly subject: Subject;
  present: boolean;
  /** The credential before the current case. */
  credential?: string;
}

/** The time that -target takes grows much faster than the stack. */
const MAX_COPIES = 5;

/** The paths of the schedule, the rotation, a Kubernetes delivery and the kept settings. */
const SHARED = /^Schedule\/|^It\/(Rotation|Secret_[^/]*)\/|\/Kept\//;

/** Markers that no rotation changes, and the later pauses of a rollout, which are like the first. */
const IDLE = /\/(Kept\/\w+|Switch|InPlace|Since|Content|Updates|FirstIdentity|Pause[2-6])$/;

class Matrix {
  /** For each subject and case: `repaired` by the plan itself, by a `remedy` that the command ran, or by a `person`. */
  readonly outcomes: Record<string, Record<string, string>> = {};
  readonly lanes: Lane[] = [];

  constructor(
    private readonly ws: Workspace,
    readonly group: Group,
  ) {}

  async start(copies: (subject: Subject) => number): Promise<void> {
    for (const subject of this.group.subjects) {
      for (let i = 0; i < copies(subject); i++) {
        const id = `c${this.lanes.length}x`;
        const lane = {
          ws: this.ws,
          id,
          name: `${this.ws.id}${id}`,
          subject,
          generation: 0,
          deliveries: true,
          present: true,
        };
        await subject.seed?.(lane);
        this.lanes.push(lane);
      }
    }
    this.synth();
    await this.ws.apply();
    if (this.group.rotatesFirst) {
      this.rotate(this.everyLane());
      await this.ws.apply();
    }
    for (const lane of this.lanes) {
      lane.credential = await lane.subject.live(lane);
    }
  }

  synth(): TerraformStack {
    return this.ws.synth((stack) => {
      this.group.providers?.(stack);
      this.lanes
        .filter((lane) => lane.present)
        .forEach((lane) => lane.subject.build(new Construct(stack, lane.id), lane));
      return stack;
    });
  }

  /** Hands out the cases of each subject to its copies, in as many rounds as that takes. */
  *rounds(cases: (subject: Subject) => string[]): Generator<[Lane, string][]> {
    const waiting = new Map(this.group.subjects.map((subject) => [subject, cases(subject)]));
    while ([...waiting.values()].some((names) => names.length > 0)) {
      yield this.lanes.flatMap((lane) =>
        waiting
          .get(lane.subject)!
          .splice(0, 1)
          .map((name) => [lane, name] as [Lane, string]),
      );
    }
  }

  /** One run of the command, and another if it leaves a remedy to a person. Returns what a copy needed. */
  async repair(...args: string[]): Promise<(lane: Lane) => string> {
    const addresses = this.lanes.flatMap((lane) => (lane.subject.replaced ? this.addressesOf(lane) : []));
    const allowed = addresses.map((address) => `--allow-destroy=${address}`);
    const apply = (...more: string[]) =>
      this.ws.cli("apply", "--auto-approve", "-no-color", ...allowed, ...args, ...more);
    const first = await apply();
    const asked = first.code === 32 ? (first.output.match(/(?<=wanting that, pass )-replace=\S+/g) ?? []) : [];
    const { ok, output } = asked.length > 0 ? await apply(...new Set(asked)) : first;
    if (!ok) {
      throw new Error(`credential-lifecycle apply failed:\n${output.slice(-8000)}`);
    }
    const ran = output.match(/(?<=Ran the remedy )\S+/g) ?? [];
    const isFor = (lane: Lane) => (fix: string) => fix.includes(`.${lane.id}_`);
    return (lane) => (asked.some(isFor(lane)) ? "person" : ran.some(isFor(lane)) ? "remedy" : "repaired");
  }

  private addressesOf({ id }: Lane): string[] {
    const blocks = Object.entries<object>(this.ws.config().resource ?? {});
    const all = blocks.flatMap(([type, named]) => Object.keys(named).map((name) => `${type}.${name}`));
    return all.filter((address) => address.includes(`.${id}_`));
  }

  /** Repairs, and judges by the servers. `rotates` says whether a subject's credential must be new, or the same. */
  async recover(round: [Lane, string][], kind: string, rotates: (subject: Subject) => boolean): Promise<void> {
    const outcome = await this.repair();
    for (const [lane, name] of round) {
      const label = `${kind} ${name}`.trim();
      const credential = await lane.subject.live(lane).catch((error) => {
        throw new Error(`${lane.subject.name}, ${label}: ${error.message}`);
      });
      const rotated = credential !== lane.credential;
      expect([lane.subject.name, label, rotated]).toEqual([lane.subject.name, label, rotates(lane.subject)]);
      lane.credential = credential;
      if (!lane.subject.replaced) {
        expect([lane.subject.name, label, outcome(lane)]).not.toContain("person");
      }
      // What an interrupt cuts off is a race, and so is whether it needs a remedy.
      if (kind !== "interrupt") {
        this.record(lane, label, outcome(lane));
      }
    }
  }

  record({ subject }: Lane, label: string, outcome: string): void {
    (this.outcomes[subject.name] ??= {})[label] = outcome;
  }

  rotate(round: [Lane, string][]): TerraformStack {
    this.group.betweenRounds?.(this.ws);
    round.forEach(([lane]) => lane.generation++);
    return this.synth();
  }

  everyLane(): [Lane, string][] {
    return this.lanes.map((lane) => [lane, ""]);
  }
}

/** The resources below a construct, by their path from there. */
function resourcesOf(scope: Construct): Map<string, string> {
  const resources = scope.node.findAll().filter(TerraformResource.isTerraformResource);
  const pathOf = ({ node }: Construct) =>
    node.path.slice(scope.node.path.length + 1).replace(/t[\da-f]{8}_?(c\d+x)?|c\d+x_?|_[\dA-F]{8}\b/g, "");
  return new Map(resources.map((r) => [pathOf(r), `${r.terraformResourceType}.${r.friendlyUniqueId}`]));
}

async function failEachWrite(ws: Workspace, matrix: Matrix) {
  const cases = (subject: Subject) => Object.keys(subject.writes);
  await matrix.start((subject) => (matrix.group.serialWrites ? 1 : cases(subject).length));
  for (const round of matrix.rounds(cases)) {
    matrix.rotate(round);
    const endings = [];
    for (const [lane, name] of round) {
      endings.push(await lane.subject.writes[name](lane));
    }
    const { output } = await ws.tryApply();
    await Promise.all(endings.map((end) => end?.()));
    // Each fault must have struck.
    const missed = [...ws.aws.heal(), ...ws.kubernetes.heal(), ...ws.cloud.heal()];
    expect(missed.map((fault) => `${fault} was not met in:\n${output.slice(output.indexOf("Error: "))}`)).toEqual([]);
    expect(output.match(/\bError: (?!Resource postcondition).*/g)).toHaveLength(round.length);
    await matrix.recover(round, "fail", () => true);
  }
}

async function targetEachResource(ws: Workspace, matrix: Matrix) {
  const cases = (subject: Subject) => {
    const scope = new Construct(new TerraformStack(Testing.app(), "Stack"), "c0x");
    subject.build(scope, { ws, name: `${ws.id}c0x`, generation: 0, deliveries: true });
    const hasAll = subject.name in (matrix.group.targetCoverage ?? {});
    const isShared = ([path, address]: string[]) => SHARED.test(path) && /^(terraform_data|time_\w+)\./.test(address);
    return [...resourcesOf(scope)]
      .filter((entry) => !IDLE.test(entry[0]) && (hasAll || !isShared(entry)))
      .map(([path]) => path);
  };
  await matrix.start((subject) => Math.min(cases(subject).length, matrix.group.serialTargets ? 1 : MAX_COPIES));
  for (const round of matrix.rounds(cases)) {
    const stack = matrix.rotate(round);
    await ws.apply(...round.map(([lane, name]) => `-target=${resourcesOf(stack.node.findChild(lane.id)).get(name)}`));
    await matrix.recover(round, "target", () => true);
  }
}

async function interruptDeleteAndRemove(ws: Workspace, matrix: Matrix) {
  await matrix.start(() => 1);
  const all = matrix.everyLane();

  matrix.rotate(all);
  let release!: (value?: unknown) => void;
  const released = new Promise((resolve) => (release = resolve));
  const held = Promise.all(matrix.lanes.map((lane) => lane.subject.hold(lane, released)));
  const run = ws.tryApply("-parallelism=30");
  await Promise.race([held, run]);
  ws.interrupt();
  setTimeout(release, 500);
  expect((await run).output).toContain("Interrupt received");
  await matrix.recover(all, "interrupt", () => true);

  for (const round of matrix.rounds((subject) => Object.keys(subject.deletions))) {
    await Promise.all(round.map(([lane, name]) => lane.subject.deletions[name](lane)));
    await matrix.recover(round, "delete", () => false);
  }

  const delivering = all.filter(([lane]) => Object.keys(lane.subject.deletions).length > 0);
  for (const [part, round] of [
    ["deliveries", delivering],
    ["present", all],
  ] as const) {
    for (const value of round.length > 0 ? [false, true] : []) {
      round.forEach(([lane]) => (lane[part] = value));
      matrix.synth();
      const kind = `remove and add ${part === "present" ? "the construct" : "the deliveries"}`;
      await (value ? matrix.recover(round, kind, ({ given }) => part === "present" && !given) : ws.apply());
      if (part === "present" && !value) {
        await Promise.all(round.map(([lane]) => lane.subject.purge?.(lane)));
      }
    }
  }

  const outcome = await matrix.repair("-destroy", "--allow-destroy=all");
  expect(ws.addresses()).toEqual([]);
  for (const lane of matrix.lanes) {
    await lane.subject.gone(lane, lane.credential!);
    matrix.record(lane, "destroy", outcome(lane));
  }
}

/** Declares the scenarios of a group. Their outcomes on Terraform are a committed snapshot. */
export function faultMatrix(name: string, group: Group): void {
  const declare = (title: string, run: typeof failEachWrite, subjects: Subject[], coverage = group.coverage) =>
    scenario(
      title,
      async (ws) => {
        const matrix = new Matrix(ws, { ...group, subjects });
        await run(ws, matrix);
        if (ws.platform === "terraform") {
          expect(matrix.outcomes).toMatchSnapshot();
        }
      },
      coverage,
    );
  declare(`${name}: each failed write`, failEachWrite, group.subjects);
  declare(`${name}: interrupt, delete, remove, destroy`, interruptDeleteAndRemove, group.subjects);
  group.subjects.forEach((subject) =>
    declare(
      `${subject.name}: -target on each resource`,
      targetEachResource,
      [subject],
      group.targetCoverage?.[subject.name] ?? ONCE_IN_GRID,
    ),
  );
}
