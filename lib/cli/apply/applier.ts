/** Takes one saved plan from the review to the journal: shows it, asks, applies it, and checks what Terraform cannot. */
import { adviceOn, survivorsOf } from "./aftermath";
import { changesIn } from "./changes";
import { Ending, EXIT } from "./ending";
import { Session } from "./session";
import { CONDITION_FAILED } from "./stops";
import { Plan } from "../../model/plan/format";
import { PlanGraph } from "../../model/plan/plan-graph";
import { Event, eventsIn } from "../journal/events";
import { brief, FORMATS } from "../review/render";
import { Report } from "../review/report";
import { exitCodeOf, failuresOf, Policy } from "../review/verdict";

/** A plan, and what was worked out from it. */
export interface Reviewed {
  readonly plan: Plan;
  readonly graph: PlanGraph;
  readonly report: Report;
}

export class Applier {
  /** Each plan whose apply was started, with the steps that succeeded. See `Log.completed`. */
  readonly applied: (Reviewed & { readonly completed: Set<string> })[] = [];
  /** What those have done to credentials, or failed to do. */
  readonly events: Event[] = [];

  constructor(private readonly session: Session) {}

  /** Prints the review, and throws if it fails. */
  review({ report }: Reviewed, policy: Policy): void {
    const { terraform, dialogue, options } = this.session;
    const failures = failuresOf(report, policy);
    // `revoke` writes the copies in a run of their own, and says at its end which are left.
    const credentials = report.credentials.map((row) =>
      options.command === "revoke" ? { ...row, consumers: [] } : row,
    );
    const isWhole = failures.length > 0 || terraform.isVerbose;
    dialogue.show(isWhole ? FORMATS.get("text")!(report, failures) : brief({ ...report, credentials }));
    if (failures.length > 0) {
      throw new Ending(exitCodeOf(failures), ["the review failed, so this plan was not applied."]);
    }
  }

  /** Prints the changes, unless Terraform has. */
  async list({ graph, report }: Reviewed, hasEdits: boolean): Promise<void> {
    const { terraform, dialogue } = this.session;
    if (!terraform.isVerbose) {
      const lines = await changesIn(graph, report, terraform, hasEdits);
      dialogue.show(
        `${lines.length > 0 ? ["Changes:", ...lines].join("\n") : "Only this library's markers change."}\n`,
      );
    }
  }

  /**
   * Returns false if a condition has stopped the apply, and throws for any other failure.
   *
   * @param remedies The addresses that the plan replaces to repair an earlier run.
   */
  async apply(reviewed: Reviewed, remedies: string[]): Promise<boolean> {
    const { terraform, dialogue, config, journal } = this.session;
    if (!(await dialogue.approves())) {
      throw new Ending(EXIT.failed, ["the plan was not approved. With nobody to ask, pass --auto-approve."]);
    }
    const events = eventsIn(reviewed, remedies, this.session);
    journal?.write(events);
    if (!terraform.isVerbose) {
      dialogue.show("Applying.");
    }
    const { code, stderr, log } = await terraform.apply();
    this.applied.push({ ...reviewed, completed: log.completed });
    const survivors = code === 0 ? await survivorsOf(reviewed.plan, config, terraform) : [];
    const settled = events.map((event) => event.settled(code === 0, log.completed, survivors));
    this.events.push(...settled);
    journal?.write(settled);
    terraform.stopIfInterrupted();

    // A condition that could be judged only now stops the next plan too, which then has its remedy.
    const errors = [...stderr.matchAll(/^(?:│ )?Error: (.*)$/gm)].map(([, summary]) => summary.trim());
    if (code !== 0 && (errors.length === 0 || !errors.every((summary) => CONDITION_FAILED.test(summary)))) {
      const problem = "the apply failed. Mend the cause above; the next run then repairs what is left.";
      throw new Ending(EXIT.failed, [problem, ...adviceOn(stderr, reviewed.plan)]);
    }
    if (survivors.length > 0) {
      const problem =
        "applied, but these old credentials are not known to be gone, and state no longer has them. " +
        "Delete them by hand, and give Terraform the right to delete.";
      throw new Ending(EXIT.needsPerson, [problem, ...survivors]);
    }
    return code === 0;
  }

  /** One line for each kind of thing that was done, with the credentials that it was done to. */
  summary(): string[] {
    const namesOf = (isMeant: (event: Event) => boolean): string[] => [
      ...new Set(this.events.filter(isMeant).map(({ line }) => line.credential)),
    ];
    const issued = namesOf(({ line }) => line.event === "issue" && line.outcome === "done");
    const groups = {
      Issued: issued,
      Ended: namesOf(
        ({ line }) => line.event === "end" && line.outcome === "done" && !issued.includes(line.credential),
      ),
      Failed: namesOf(
        ({ line }) =>
          line.outcome === "failed" &&
          !this.events.some(
            (later) =>
              later.line.credential === line.credential &&
              later.line.event === line.event &&
              later.line.outcome === "done",
          ),
      ),
    };
    return Object.entries(groups).flatMap(([label, names]) =>
      names.length > 0 ? `${label}: ${names.join(", ")}` : [],
    );
  }
}
