/** Rules on attributes that a plan shows wrongly. A "late" one is planned as unchanged, and changes in the apply. */
import { cureOr, onAffectedRelease, Rule } from "./rule";
import { LateAttribute, TRIGGER_ARGUMENTS } from "../../../catalog";
import { Block, Configuration, Read, reads } from "../../../model/configuration";
import { stringsIn, within } from "../../../terraform/private/paths";
import { FindingLevel } from "../../finding";
import { follows } from "../wiring";

/** Whether a marker is applied after the source, and replaced whenever the late attribute will change. */
function isGate(config: Configuration, marker: Block, source: Block, late: LateAttribute): boolean {
  const triggers = TRIGGER_ARGUMENTS.map((name) => marker.body[name]);
  const ofSource = config.referencesIn(triggers).filter(({ target }) => target === source);
  const isAfter = ofSource.length > 0 || [marker.body.depends_on].flat().includes(source.address);
  // A flag or a number that is written out leaves no trace to look for in the triggers.
  const traceable = late.after.filter((argument) =>
    stringsIn(source.body[argument]).some((text) => text !== "true" && text !== "false"),
  );
  const isWatched = (argument: string): boolean =>
    ofSource.some(({ path }) => within(path, argument)) || follows(config, triggers, source.body[argument]);
  return isAfter && (traceable.length === 0 || traceable.some(isWatched));
}

/** The reads of a late attribute that nothing puts off until the apply. */
function earlyReads(config: Configuration, source: Block, late: LateAttribute): Read[] {
  return config
    .readsOf(source)
    .filter((read) => reads(read, late.attribute) && config.layout.roleOf(read.reader.address) !== "record")
    .filter(({ expression }) =>
      expression.references.every(
        ({ target, path }) =>
          !(target.facts.role === "marker" && path === "id" && isGate(config, target, source, late)),
      ),
    );
}

export const staleRead: Rule = {
  id: "stale-read",
  level: FindingLevel.ERROR,
  *check(config) {
    for (const source of config.all("resource")) {
      const { stale } = source.facts;
      const cause = stale?.after.find((argument) => config.valuesAt(source, argument).length > 0);
      if (stale && cause) {
        for (const { reader, argument } of earlyReads(config, source, stale)) {
          yield* onAffectedRelease(config, source, stale, {
            block: reader,
            other: source,
            problem:
              `${argument} reads ${stale.attribute} of ${source.address}, which is planned as unchanged when ` +
              `${cause} changes, so it keeps the old value until a second apply`,
            fix: cureOr(source, `read it through an AfterApply that is triggered by ${cause}`),
            unsure: stale.isWarning,
          });
        }
      }
    }
  },
};

export const missingAtPlan: Rule = {
  id: "missing-at-plan",
  level: FindingLevel.WARNING,
  *check(config) {
    for (const source of config.all("resource")) {
      const { missing } = source.facts;
      if (missing) {
        for (const { reader, argument } of earlyReads(config, source, missing)) {
          yield* onAffectedRelease(config, source, missing, {
            block: reader,
            other: source,
            problem:
              `${argument} reads ${missing.attribute} of ${source.address}, which is empty in the plan that turns ` +
              `${missing.after[0]} on for a live resource, so that run fails`,
            fix: cureOr(source, `read it through an AfterApply that is triggered by ${missing.after[0]}`),
          });
        }
      }
    }
  },
};
