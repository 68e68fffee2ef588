/** The course of `apply`: plan, add the remedies of what stopped the plan, review, apply, and plan again. */
import { adviceOn, survivorsOf } from "./aftermath";
import { Ending, EXIT } from "./ending";
import { isNamed, Options } from "./options";
import { otherChanges } from "./rotations-only";
import { CONDITION_FAILED, inCycle, Stop, stopsIn } from "./stops";
import { Terraform } from "./terraform";
import { Configuration } from "../../model/configuration";
import { Plan } from "../../model/plan/format";
import { FORMATS } from "../review/render";
import { Report } from "../review/report";
import { review } from "../review/review";
import { exitCodeOf, failuresOf, Policy } from "../review/verdict";

/** A round is one plan. One stop can hide another behind it, so a repair may take several. */
export const MAX_ROUNDS = 10;

export interface Dialogue {
  /** Prints a finished text. */
  show(text: string): void;
  /** Prints a message of the command's: a line, and its details. */
  say(lines: string[]): void;
  approves(): Promise<boolean>;
}

export class Rounds {
  /** The addresses for the next plan to replace: those that the user gave, and those of remedies. */
  private replacing: string[];
  /** The markers that the next plan gives `create_before_destroy`. */
  private creatingFirst: string[] = [];
  /** No remedy and no `-target` step is tried twice. */
  private readonly tried = new Set<string>();
  /** The remedies that the next plan holds, and those that were applied, in words. */
  private pending: string[] = [];
  private readonly done: string[] = [];
  private applies = 0;
  /** How the last apply ended, unless something since then has given a reason for another. */
  private last?: "applied" | "stopped";

  constructor(
    private readonly terraform: Terraform,
    private readonly stack: Configuration,
    private readonly options: Options,
    private readonly dialogue: Dialogue,
  ) {
    const given = options.passed.filter((option) => isNamed(option, "replace"));
    this.replacing = given.map((option) => option.slice("-replace=".length));
  }

  /** Returns what it did, in words. Throws an `Ending` if it could not finish. */
  async run(): Promise<string[]> {
    const [narrowing] = this.options.passed.filter((option) =>
      /^-((target|exclude)(-file)?=|refresh=false$)/.test(option),
    );
    if (this.options.rotationsOnly && narrowing) {
      const problem =
        "can leave out a rotation or its deliveries, so --rotations-only refuses it. Remove one of the two.";
      throw this.ending(EXIT.notRotation, `${narrowing.split("=")[0]} ${problem}`);
    }
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const replacing = this.replacing.map((address) => `-replace=${address}`);
      this.terraform.createFirst(this.creatingFirst);
      const { code } = await this.terraform.plan(replacing);
      if (code === 0) {
        return this.finish();
      }
      if (code === 2) {
        await this.applyWhole(await this.terraform.show());
      } else {
        await this.repair(replacing);
      }
    }
    throw this.ending(EXIT.needsPerson, `the stack has not settled after ${MAX_ROUNDS} plans. Read the errors above.`);
  }

  private async finish(): Promise<string[]> {
    if (this.applies > 0) {
      return ["applied, and the next plan is empty.", ...this.done];
    }
    this.review(review(await this.terraform.show(), Date.now()), this.options.policy);
    return ["nothing to apply."];
  }

  private async applyWhole(plan: Plan): Promise<void> {
    if (this.last === "applied") {
      throw this.ending(
        EXIT.notEmpty,
        "applied, but the next plan, shown above, is not empty. Find the argument that changes in every run.",
      );
    }
    if (this.last === "stopped") {
      throw this.ending(EXIT.needsPerson, "a condition stopped the apply. Its error above says what to do.");
    }
    const report = review(plan, Date.now());
    const { policy } = this.options;
    // A replacement that the user or a remedy names was asked for.
    await this.apply(plan, report, { ...policy, allowDestroy: [...(policy.allowDestroy ?? []), ...this.replacing] });
    this.done.push(...this.pending);
    [this.replacing, this.creatingFirst, this.pending] = [[], [], []];
    if (this.last && report.schedules.some(({ status }) => status === "pending")) {
      this.dialogue.say(["with its shorter period a schedule is now due, so the next plan rotates."]);
      this.last = undefined;
    }
  }

  private async apply(plan: Plan, report: Report, policy: Policy): Promise<void> {
    const others = this.options.rotationsOnly ? await this.others(plan) : [];
    if (others.length > 0) {
      const advice = "Apply them without --rotations-only, or undo the edits.";
      throw this.ending(
        EXIT.notRotation,
        `these changes are not shown to follow from a rotation, so none was applied. ${advice}`,
        others,
      );
    }
    this.review(report, policy);
    if (!(await this.dialogue.approves())) {
      throw this.ending(EXIT.failed, "the plan was not approved. With nobody to ask, pass --auto-approve.");
    }
    const { code, stderr } = await this.terraform.apply();
    this.applies++;
    this.last = code === 0 ? "applied" : "stopped";
    // A condition that could be judged only now stops the next plan too, which then has its remedy.
    const errors = [...stderr.matchAll(/^(?:│ )?Error: (.*)$/gm)].map(([, summary]) => summary.trim());
    if (code !== 0 && (errors.length === 0 || !errors.every((summary) => CONDITION_FAILED.test(summary)))) {
      const problem = "the apply failed. Mend the cause above; the next run then repairs what is left.";
      throw this.ending(EXIT.failed, problem, adviceOn(stderr, plan));
    }
    const survivors = code === 0 ? await survivorsOf(plan, this.stack, this.terraform) : [];
    if (survivors.length > 0) {
      const problem =
        "applied, but these old credentials are not known to be gone, and state no longer has them. " +
        "Delete them by hand, and give Terraform the right to delete.";
      throw this.ending(EXIT.needsPerson, problem, survivors);
    }
  }

  private review(report: Report, policy: Policy): void {
    const failures = failuresOf(report, policy);
    this.dialogue.show(FORMATS.get("text")!(report, failures));
    if (failures.length > 0) {
      throw this.ending(exitCodeOf(failures), "the review failed, so this plan was not applied.");
    }
  }

  private others(plan: Plan): Promise<string[]> {
    return otherChanges(plan, this.stack, this.terraform);
  }

  /** After a failed plan, prepares a next one that can pass. */
  private async repair(replacing: string[]): Promise<void> {
    const errors = await this.terraform.errors(replacing);
    const stops = stopsIn(errors, this.stack);
    // Only an edit makes a cycle.
    const cycle = this.options.rotationsOnly ? [] : errors;
    const schedules = inCycle(cycle, this.stack.markers("schedule"));
    const rotations = inCycle(cycle, this.stack.markers("rotation", "trigger", "gate", "receipt"));
    if (stops.length > 0) {
      await this.addRemedies(stops);
    } else if (schedules.length > 0) {
      // On a schedule's marker, create_before_destroy would spread to the resource that fires it.
      await this.applyFirst(schedules, "open the dependency cycle");
    } else if (rotations.length > 0) {
      // What is destroyed last had spread that flag to these markers, and to all that they depend on.
      const how = `create_before_destroy on ${rotations.join(", ")}`;
      this.dialogue.say([`the plan has a dependency cycle. Planning again with ${how}.`]);
      this.pending.push(`Opened a dependency cycle with ${how}`);
      this.creatingFirst.push(...rotations);
    } else {
      throw this.ending(EXIT.failed, "the plan failed. Read the errors above.");
    }
    this.last = undefined;
  }

  private async addRemedies(stops: Stop[]): Promise<void> {
    const isSafe = ({ remedy }: Stop): boolean => remedy !== undefined && remedy.risk === undefined;
    const remedies = new Map(
      stops.flatMap(({ where, remedy }) => (remedy ? [[remedy.replace, { where, remedy }]] : [])),
    );
    // Terraform takes no -replace in these modes.
    const isExcluded = this.options.passed.some((option) => /^-(destroy|refresh-only)(=true)?$/.test(option));
    if (!stops.every(isSafe) || isExcluded || [...remedies.keys()].some((address) => this.tried.has(address))) {
      const lines = new Set(stops.map((stop) => this.advice(stop)));
      throw this.ending(EXIT.needsPerson, "the plan stopped, and a person must decide what to do.", [...lines]);
    }
    const added = [...remedies].map(([address, { where }]) => `-replace=${address}, for ${where}`);
    this.dialogue.say(["the plan stopped on an unfinished run. Planning again with these remedies:", ...added]);
    this.pending.push(...added.map((remedy) => `Ran the remedy ${remedy}`));
    this.replacing.push(...remedies.keys());
    remedies.forEach((_, address) => this.tried.add(address));

    const crowded = [...remedies.values()].filter(({ remedy }) => remedy.finishWith);
    const deposed = crowded.length > 0 ? await this.terraform.deposed() : [];
    const targets = crowded.flatMap(({ remedy }) => (deposed.includes(remedy.replace) && remedy.finishWith) || []);
    if (targets.length > 0) {
      await this.applyFirst(targets, "finish the earlier rotation");
    }
  }

  private advice({ where, remedy }: Stop): string {
    if (!remedy) {
      return `${where}: its error above says what to do.`;
    }
    const option = `-replace=${remedy.replace}`;
    if (remedy.risk !== undefined) {
      return `${where}: the remedy ${remedy.risk}. If its error above leaves you wanting that, pass ${option}`;
    }
    return `${where}: the remedy is ${option}${this.tried.has(remedy.replace) ? ", which was tried" : ""}`;
  }

  /** Applies some resources ahead of the others. The whole plan that follows is reviewed as any other. */
  private async applyFirst(addresses: string[], purpose: string): Promise<void> {
    const targets = addresses.map((address) => `-target=${address}`);
    const step = `${targets.join(" ")}, to ${purpose}`;
    // A user's own -target would add to these, and not narrow them.
    if (this.tried.has(step) || this.options.passed.some((option) => /^-(target|exclude)/.test(option))) {
      throw this.ending(EXIT.needsPerson, `the plan failed. A person must first apply with ${step}.`);
    }
    this.tried.add(step);
    this.dialogue.say([`first applying ${step}.`]);
    if (![0, 2].includes((await this.terraform.plan(targets)).code)) {
      throw this.ending(EXIT.needsPerson, "that plan failed too. Undo the last edit, apply, and make it again.");
    }
    const plan = await this.terraform.show();
    await this.apply(plan, review(plan, Date.now()), { ...this.options.policy, allowOverdue: true });
    this.done.push(`First applied ${step}`);
  }

  private ending(code: number, problem: string, details: string[] = []): Ending {
    return new Ending(code, [problem, ...details, ...this.done]);
  }
}
