/** The course of a run: plan, add the remedies of what stopped the plan, leave out what must stay, apply, and plan again. */
import { Applier, Reviewed } from "./applier";
import { Ending, EXIT } from "./ending";
import { brokenBy, obstaclesIn } from "./obstacles";
import { FirstStep, Repairs } from "./repairs";
import { MOVED, OtherChange, otherChanges } from "./rotations-only";
import { Focus, Obstacle, select, Selection, targetsWithout } from "./selection";
import { Session } from "./session";
import { Diagnostic, movesIn, stopsIn } from "./stops";
import { Plan } from "../../model/plan/format";
import { PlanGraph } from "../../model/plan/plan-graph";
import { waitText } from "../review/render";
import { WaitReport } from "../review/report";
import { review } from "../review/review";
import { exitCodeOf, failuresOf, Policy } from "../review/verdict";
import { pullState } from "../stack-state";

/** A round is one plan. One stop can hide another behind it, so a repair may take several. */
export const MAX_ROUNDS = 10;

/** What a run is to apply. With none of these, it is the whole plan. */
export interface Goal {
  /** Whether only what follows from a rotation is applied. */
  readonly rotationsOnly?: boolean;
  readonly focus?: Focus;
  /** The only resources to plan, with all that they depend on. */
  readonly targets?: string[];
  /** The addresses whose replacement starts the rotations that were asked for. */
  readonly replacing?: string[];
  /** Added to the user's own. */
  readonly policy?: Policy;
  /** Whether to end before the apply. */
  readonly isDryRun?: boolean;
  /** The control plan to judge by, in place of a new one. See `attributes.ts`. */
  readonly control?: Plan;
  /** Runs before each apply. */
  prepare?(graph: PlanGraph): Promise<void>;
  /** Gets the changes that follow from no rotation, and returns those that still stand, or nothing to plan again. */
  excuse?(others: OtherChange[], graph: PlanGraph): OtherChange[] | undefined;
}

const EDIT_ADVICE = "Apply them with a plain apply, or undo the edits.";

const targeting = (targets: string[] = []): string[] => targets.map((address) => `-target=${address}`);

export class Rounds {
  /** The last plan before any part was left out. */
  whole?: Reviewed;

  private readonly repairs: Repairs;
  private readonly policy: Policy;
  private asked: string[];
  private targets?: string[];
  private selection?: Selection;
  /** The blocks that cannot be planned, and what a person can do about them. */
  private readonly broken: Obstacle[] = [];
  private readonly advice: string[] = [];
  /** The exit code for what was left out. */
  private code?: number;
  private missed: WaitReport[] = [];
  private readonly steps = new Set<string>();
  private readonly done: string[] = [];
  private applies = 0;
  /** How the last apply ended, unless something since then has given a reason for another. */
  private last?: "applied" | "stopped";

  constructor(
    private readonly session: Session,
    private readonly goal: Goal,
    private readonly applier = new Applier(session),
  ) {
    this.repairs = new Repairs(session);
    this.policy = { ...session.options.policy, ...goal.policy, stack: session.config.stackName };
    this.asked = [...this.repairs.given, ...(goal.replacing ?? [])];
    this.targets = goal.targets;
  }

  /** Returns what it did, in words. Throws an `Ending` if it could not finish, or has left something out. */
  async run(): Promise<string[]> {
    try {
      const outcome = await this.rounds();
      if (this.code !== undefined) {
        throw new Ending(this.code, [this.leftOut()]);
      }
      if (this.missed.length > 0) {
        throw new Ending(EXIT.missedWindow, [
          "a due rotation has missed a whole window. Run this job within the window.",
        ]);
      }
      return [outcome, ...this.details()];
    } catch (error) {
      throw error instanceof Ending ? new Ending(error.exitCode, [...error.lines, ...this.details()]) : error;
    }
  }

  private async rounds(): Promise<string> {
    const { terraform, options } = this.session;
    const [narrowing] = options.passed.filter((option) => /^-((target|exclude)(-file)?=|refresh=false$)/.test(option));
    if (this.goal.rotationsOnly && narrowing) {
      const problem = "can leave out a rotation or its deliveries, so a run of rotations only refuses it. Remove it.";
      throw new Ending(EXIT.notRotation, [`${narrowing.split("=")[0]} ${problem}`]);
    }
    for (let round = 0; round < MAX_ROUNDS; round++) {
      if (this.targets?.length === 0) {
        return "nothing to apply.";
      }
      const replacing = [...new Set([...this.asked, ...this.repairs.replacing])].map(
        (address) => `-replace=${address}`,
      );
      const { code, errors } = await terraform.plan([...replacing, ...targeting(this.targets)]);
      if (code === 0 && this.applies > 0) {
        return this.targets ? "applied." : "applied, and the next plan is empty.";
      }
      if (code === 0) {
        const reviewed = await this.reviewed();
        this.note(reviewed);
        this.applier.review(reviewed, this.policy);
        return "nothing to apply.";
      }
      if (code !== 2) {
        await this.repair(errors);
      } else if (await this.take(await this.reviewed())) {
        return "nothing was applied, since this is a dry run. The nightly job would accept this rotation.";
      }
    }
    throw new Ending(EXIT.needsPerson, [`the stack has not settled after ${MAX_ROUNDS} plans. Read the errors above.`]);
  }

  private async reviewed(): Promise<Reviewed> {
    const plan = await this.session.terraform.show();
    const graph = new PlanGraph(plan);
    return { plan, graph, report: review(plan, Date.now(), graph) };
  }

  private note(reviewed: Reviewed): void {
    const isNightly = this.goal.rotationsOnly && !this.goal.focus && !this.goal.targets;
    this.whole = reviewed;
    this.missed = (reviewed.report.waiting ?? []).filter(({ missedWindow }) => missedWindow && isNightly);
  }

  /** Applies a plan, or prepares a narrower one. Returns true if a dry run has reached its end. */
  private async take(reviewed: Reviewed): Promise<boolean> {
    const { applier, goal, repairs } = this;
    if (this.last === "applied") {
      await applier.list(reviewed, true);
      const problem =
        "applied, but the next plan, shown above, is not empty. Find the argument that changes in every run.";
      throw new Ending(EXIT.notEmpty, [problem]);
    }
    if (this.last === "stopped") {
      throw new Ending(EXIT.needsPerson, ["a condition stopped the apply. Its error above says what to do."]);
    }
    // A replacement that the user or a remedy names was asked for. And a targeted plan leaves some schedules alone.
    const allowDestroy = [...(this.policy.allowDestroy ?? []), ...this.asked, ...repairs.replacing];
    const policy = {
      ...this.policy,
      allowDestroy,
      allowOverdue: this.policy.allowOverdue || this.targets !== undefined,
    };
    const others = await this.others(reviewed, this.targets);
    if (!others) {
      return false;
    }
    if (!this.selection && !goal.targets) {
      this.note(reviewed);
      if (goal.rotationsOnly && this.narrow(reviewed, others, policy)) {
        return false;
      }
    }
    this.refuse(others);
    applier.review(reviewed, policy);
    await applier.list(reviewed, !goal.rotationsOnly);
    if (goal.isDryRun) {
      return true;
    }
    await this.apply(reviewed, repairs.replacing);
    this.done.push(...repairs.applied((address) => reviewed.graph.covers(address)));
    this.asked = [];
    if (reviewed.report.schedules.some(({ status }) => status === "pending")) {
      this.session.dialogue.say(["with its shorter period a schedule is now due, so the next plan rotates."]);
      this.last = undefined;
    }
    return false;
  }

  /** Decides what to leave out of a plan. Returns false if the plan can be taken as it is. */
  private narrow({ graph, report }: Reviewed, others: OtherChange[], policy: Policy): boolean {
    const { config, dialogue } = this.session;
    const { focus } = this.goal;
    const failing = obstaclesIn(report, policy).filter(({ block }) => !others.some((other) => other.block === block));
    const obstacles = [...this.broken, ...others, ...failing];
    // Terraform takes no targeted plan that leaves out a move.
    if ((obstacles.length === 0 && !focus) || others.some(({ problem }) => problem === MOVED)) {
      return false;
    }
    const selection = select(graph, config, obstacles, focus);
    const stands = (among: Obstacle[]): boolean => among.some((one) => selection.obstacles.includes(one));
    if (
      (selection.isWhole && obstacles.length === 0) ||
      (selection.targets.length === 0 && others.length + this.broken.length === 0 && !focus)
    ) {
      return false;
    }
    const failed = exitCodeOf(failuresOf(report, policy));
    const brokenCode = this.advice.length > 0 ? EXIT.needsPerson : EXIT.failed;
    this.code = stands(this.broken)
      ? brokenCode
      : stands(others)
        ? EXIT.notRotation
        : stands(failing)
          ? failed
          : undefined;
    [this.selection, this.targets] = [selection, selection.targets];
    if (selection.targets.length > 0 && selection.obstacles.length > 0) {
      dialogue.say(["a part of the plan must stay out. Planning the rest."]);
    }
    return true;
  }

  /** The changes that follow from no rotation, if the run is for rotations only. Undefined if it must plan again. */
  private async others({ plan, graph }: Reviewed, targets?: string[]): Promise<OtherChange[] | undefined> {
    const { config, terraform } = this.session;
    const others = this.goal.rotationsOnly
      ? await otherChanges(plan, graph, config, terraform, targeting(targets), this.goal.control)
      : [];
    return this.goal.excuse ? this.goal.excuse(others, graph) : others;
  }

  private refuse(others: OtherChange[]): void {
    if (others.length > 0) {
      const problem = `these changes are not shown to follow from a rotation, so none was applied. ${EDIT_ADVICE}`;
      throw new Ending(EXIT.notRotation, [
        problem,
        ...others.map(({ block, problem: change }) => `${block}: ${change}`),
      ]);
    }
  }

  private async apply(reviewed: Reviewed, remedies: string[]): Promise<void> {
    await this.goal.prepare?.(reviewed.graph);
    this.last = (await this.applier.apply(reviewed, remedies)) ? "applied" : "stopped";
    this.applies++;
  }

  /** After a failed plan, prepares a next one that can pass. */
  private async repair(errors: Diagnostic[]): Promise<void> {
    const { repairs, goal } = this;
    const { config, terraform } = this.session;
    const stops = stopsIn(errors, config);
    const liftable = stops.filter((stop) => repairs.canLift(stop));
    const stuck = errors.filter((error) => !liftable.some((stop) => stop.error === error));
    const advice = [...new Set(stops.filter((stop) => !liftable.includes(stop)).map((stop) => repairs.advice(stop)))];
    const broken = goal.rotationsOnly && !goal.targets && !this.selection ? brokenBy(stuck) : [];
    const moves = goal.excuse && this.targets ? movesIn(errors) : [];
    let step: FirstStep | boolean | undefined;
    if (moves.length > 0) {
      this.targets = [...(this.targets ?? []), ...moves];
    } else if (broken.some(({ block }) => !this.broken.some((known) => known.block === block))) {
      this.broken.push(...broken);
      this.advice.push(...advice);
      this.code = this.advice.length > 0 ? EXIT.needsPerson : EXIT.failed;
      this.targets = targetsWithout(
        this.broken.map(({ block }) => block),
        config,
        await pullState(terraform.program),
      );
    } else if (advice.length > 0) {
      const lines = new Set(stops.map((stop) => repairs.advice(stop)));
      throw new Ending(EXIT.needsPerson, ["the plan stopped, and a person must decide what to do.", ...lines]);
    } else if (stops.length > 0) {
      step = await repairs.lift(stops);
    } else if (goal.rotationsOnly || !(step = repairs.openCycle(errors))) {
      // Only an edit makes a cycle.
      throw new Ending(EXIT.failed, ["the plan failed. Read the errors above."]);
    }
    if (typeof step === "object") {
      await this.applyFirst(step);
    }
    this.last = undefined;
  }

  /** Applies some resources ahead of the others. The whole plan that follows is reviewed as any other. */
  private async applyFirst({ targets, purpose }: FirstStep): Promise<void> {
    const { options, dialogue, terraform } = this.session;
    const step = `${targeting(targets).join(" ")}, to ${purpose}`;
    // A user's own -target would add to these, and not narrow them.
    if (
      this.steps.has(step) ||
      this.goal.isDryRun ||
      options.passed.some((option) => /^-(target|exclude)/.test(option))
    ) {
      throw new Ending(EXIT.needsPerson, [`the plan failed. A person must first apply with ${step}.`]);
    }
    this.steps.add(step);
    dialogue.say([`first applying ${step}.`]);
    if (![0, 2].includes((await terraform.plan(targeting(targets))).code)) {
      throw new Ending(EXIT.needsPerson, ["that plan failed too. Undo the last edit, apply, and make it again."]);
    }
    const reviewed = await this.reviewed();
    this.refuse((await this.others(reviewed, targets)) ?? []);
    this.applier.review(reviewed, { ...this.policy, allowOverdue: true });
    await this.applier.list(reviewed, !this.goal.rotationsOnly);
    await this.apply(reviewed, []);
    this.done.push(`First applied ${step}`);
  }

  private leftOut(): string {
    return this.code === EXIT.notRotation
      ? `these changes are not shown to follow from a rotation, so they were left out. ${EDIT_ADVICE}`
      : "a part of the stack was left out, and a person must look at it.";
  }

  /** What was left out, and what was done. */
  private details(): string[] {
    const { obstacles = this.broken, left = new Map<string, Obstacle>() } = this.selection ?? {};
    return [
      ...obstacles.map(({ block, problem }) => `${block}: ${problem}`),
      ...(obstacles.some((one) => this.broken.includes(one)) ? this.advice : []),
      ...[...left].map(([name, { block }]) => `Left alone: ${name}, because of ${block}`),
      ...this.missed.map((wait) => `Missed: ${wait.construct}, ${waitText(wait)}`),
      ...this.done,
      ...this.applier.summary(),
    ];
  }
}
