/** Prepares a plan that can pass, after one that has failed on what an earlier run or an edit has left. */
import { isNamed } from "./options";
import { Session } from "./session";
import { Diagnostic, inCycle, Stop } from "./stops";

/** Some resources to apply ahead of the others. */
export interface FirstStep {
  readonly targets: string[];
  readonly purpose: string;
}

export class Repairs {
  /** The addresses for the next plan to replace, as remedies. */
  replacing: string[] = [];
  /** What the next plan holds, in words, by the block that it is about. */
  private readonly pending = new Map<string, string>();
  /** The blocks that the next plan gives `create_before_destroy`. */
  private creatingFirst: string[] = [];
  /** No remedy is tried twice. */
  private readonly tried = new Set<string>();

  constructor(private readonly session: Session) {}

  /** Whether a stop has a remedy that may run with nobody watching. */
  canLift({ remedy }: Stop): boolean {
    // Terraform takes no -replace in these modes.
    const isExcluded = this.session.options.passed.some((option) => /^-(destroy|refresh-only)(=true)?$/.test(option));
    return remedy !== undefined && remedy.risk === undefined && !this.tried.has(remedy.replace) && !isExcluded;
  }

  async lift(stops: Stop[]): Promise<FirstStep | undefined> {
    const { dialogue, terraform } = this.session;
    const remedies = new Map(
      stops.flatMap(({ where, remedy }) => (remedy ? [[remedy.replace, { where, remedy }]] : [])),
    );
    const added = [...remedies].map(([address, { where }]) => `-replace=${address}, for ${where}`);
    dialogue.say(["the plan stopped on an unfinished run. Planning again with these remedies:", ...added]);
    [...remedies.keys()].forEach((address, i) => {
      this.pending.set(address, `Ran the remedy ${added[i]}`);
      this.replacing.push(address);
      this.tried.add(address);
    });

    const crowded = [...remedies.values()].filter(({ remedy }) => remedy.finishWith);
    const deposed = crowded.length > 0 ? await terraform.deposed() : [];
    const targets = crowded.flatMap(({ remedy }) => (deposed.includes(remedy.replace) && remedy.finishWith) || []);
    return targets.length > 0 ? { targets, purpose: "finish the earlier rotation" } : undefined;
  }

  /** Returns false if the errors show no dependency cycle that it can open. */
  openCycle(errors: Diagnostic[]): FirstStep | boolean {
    const { config, dialogue, terraform } = this.session;
    const schedules = inCycle(errors, config.layout.markersWith("schedule"));
    const rotations = inCycle(errors, config.layout.markersWith("rotation", "trigger", "gate", "receipt", "wait"));
    if (schedules.length > 0) {
      // On a schedule's marker, create_before_destroy would spread to the resource that fires it.
      return { targets: schedules, purpose: "open the dependency cycle" };
    }
    if (rotations.length > 0) {
      // What is destroyed last had spread that flag to these markers, and to all that they depend on.
      const how = `create_before_destroy on ${rotations.join(", ")}`;
      dialogue.say([`the plan has a dependency cycle. Planning again with ${how}.`]);
      this.pending.set(rotations[0], `Opened a dependency cycle with ${how}`);
      this.creatingFirst.push(...rotations);
      rotations.forEach((block) => terraform.overrides.set(block, { create_before_destroy: true }));
    }
    return rotations.length > 0;
  }

  /** Forgets what the applied plan held. Returns that in words, without what the plan has left out. */
  applied(isCovered: (address: string) => boolean): string[] {
    const done = [...this.pending].flatMap(([address, words]) => (isCovered(address) ? words : []));
    this.creatingFirst.forEach((block) => this.session.terraform.overrides.delete(block));
    [this.replacing, this.creatingFirst] = [[], []];
    this.pending.clear();
    return done;
  }

  /** What a person can do about a stop. */
  advice({ where, remedy }: Stop): string {
    if (!remedy) {
      return `${where}: its error above says what to do.`;
    }
    const option = `-replace=${remedy.replace}`;
    if (remedy.risk !== undefined) {
      return `${where}: the remedy ${remedy.risk}. If its error above leaves you wanting that, pass ${option}`;
    }
    return `${where}: the remedy is ${option}${this.tried.has(remedy.replace) ? ", which was tried" : ""}`;
  }

  /** The addresses that the user gave to `-replace`. */
  get given(): string[] {
    const options = this.session.options.passed.filter((option) => isNamed(option, "replace"));
    return options.map((option) => option.slice("-replace=".length));
  }
}
