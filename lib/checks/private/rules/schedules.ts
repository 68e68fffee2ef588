/** Rules on when a rotation fires. */
import { Rule } from "./rule";
import { alwaysRenews, expiryOf, isVersionArgument, timeOf, triggersOf } from "../../../catalog";
import { Block, Reference } from "../../../model/configuration";
import { closure } from "../../../model/graph";
import { stringsIn } from "../../../terraform/private/paths";
import { isLiteral } from "../../../terraform/private/scan";
import { FindingLevel } from "../../finding";
import { CheckedStack } from "../checked-stack";
import { driversOf } from "../wiring";

const USE_SCHEDULE = "use a RotationSchedule: its version as the value, or its replaceOnRotation()";
const NEW_IN_EVERY_RUN = ["timestamp", "plantimestamp", "uuid"];

function isBareTimeStatic(config: CheckedStack, block: Block): boolean {
  return (
    block.address.startsWith("time_static.") &&
    stringsIn(block.body.triggers).length === 0 &&
    isLiteral(block.body.rfc3339) &&
    config.replaceTriggers(block).length === 0
  );
}

/** The arguments by which a resource is meant to rotate. */
function rotatingArguments({ facts, arguments: args }: Block): string[] {
  const own = facts.ineffective ? [facts.ineffective.argument, "count", "for_each"] : [];
  return [...triggersOf(facts), ...own, ...Object.keys(args).filter(isVersionArgument)];
}

export const scheduleNeverFires: Rule = {
  id: "schedule-never-fires",
  level: FindingLevel.ERROR,
  *check(config) {
    for (const block of config.all("resource")) {
      const triggers = config.replaceTriggers(block).map(({ target }) => target);
      for (const other of triggers.filter(({ facts }) => facts.role === "clock")) {
        const problem =
          `replace_triggered_by names ${other.address}, whose expiry is planned as a create, ` +
          "which triggers nothing, so it never rotates by age";
        yield { block, other, problem, fix: USE_SCHEDULE };
      }
      for (const argument of ["replace_triggered_by", ...rotatingArguments(block)]) {
        const references = config.referencesIn(block.body[argument]).map(({ target }) => target);
        const sources = argument === "replace_triggered_by" ? triggers : references;
        // A fixed time is not meant as a schedule if another source does change, or if it is a time_offset's base.
        const isAlone = sources.every((source) => source.kind !== "resource" || isBareTimeStatic(config, source));
        const other = sources.find((source) => isBareTimeStatic(config, source));
        if (other && isAlone && argument !== "base_rfc3339") {
          const problem = `${argument} depends on ${other.address}, which has no triggers and so never changes`;
          yield { block, other, problem, fix: USE_SCHEDULE };
        }
      }
    }
  },
};

export const scheduleAlwaysFires: Rule = {
  id: "schedule-always-fires",
  level: FindingLevel.ERROR,
  *check(config) {
    for (const block of config.all("resource")) {
      const { role } = block.facts;
      const argument = ["rotation_rfc3339", "rfc3339"].find((name) => config.valuesAt(block, name).length > 0);
      if (role === "clock" && argument) {
        const names = Object.keys(block.arguments);
        const clock = Object.fromEntries(names.map((name) => [name, config.valuesAt(block, name)[0]]));
        const expiry = expiryOf(clock, timeOf(clock.rfc3339));
        if (!Number.isNaN(expiry)) {
          const unsure = expiry > Date.now();
          const when = `${unsure ? "will be" : "is"} expired from ${new Date(expiry).toISOString().slice(0, 10)} on`;
          const problem = `${argument} is a fixed date, so each new clock ${when}, and fires in every apply`;
          yield { block, problem, fix: `remove ${argument} and give a period, or use a RotationSchedule`, unsure };
        }
      }
      if (block.facts.renewal && alwaysRenews(block.facts, (path) => config.valuesAt(block, path)[0])) {
        const { before, lifetime } = block.facts.renewal;
        const problem = `${before} is not less than ${lifetime}, so every apply issues another`;
        yield { block, problem, fix: `make ${before} the shorter of the two` };
      }
      // A marker that changes in every run is a common way to run a provisioner, and no schedule.
      for (const name of role && role !== "marker" ? rotatingArguments(block) : []) {
        const calls = config.expressionsIn(block.body[name]).flatMap((expression) => expression.calls);
        const call = calls.find((called) => NEW_IN_EVERY_RUN.includes(called));
        if (
          call &&
          !config.ignores(block, name) &&
          !calls.some((called) => /^(formatdate|timecmp|substr)$/.test(called))
        ) {
          yield { block, problem: `${name} calls ${call}(), so every apply rotates it`, fix: USE_SCHEDULE };
        }
      }
    }
  },
};

/** A type's attributes are known from the catalog, or from the properties of its generated class. */
function isMisspelt(config: CheckedStack, { target, path }: Reference): boolean {
  const [{ facts, arguments: args }, construct] = [target, config.constructOf(target)];
  const [name] = path.split(".", 1);
  if (name === "" || Object.hasOwn(args, name)) {
    return false;
  }
  if (facts.attributes) {
    return !facts.attributes.includes(name);
  }
  // The generator also starts a word after a digit, and adds a suffix to a name that the framework has taken.
  const property = name.replace(/(?:_|(?<=\d)(?=[a-z]))(.)/g, (_, first: string) => first.toUpperCase());
  return "tfResourceType" in construct.constructor && !(property in construct || `${property}Attribute` in construct);
}

export const invalidReplaceTrigger: Rule = {
  id: "invalid-replace-trigger",
  level: FindingLevel.ERROR,
  *check(config) {
    for (const block of config.all("resource")) {
      const entries = stringsIn(config.lifecycle(block, "replace_triggered_by"));
      if (entries.some((entry) => entry.trimStart().startsWith("${"))) {
        yield {
          block,
          problem: "cdktf wraps an entry of replaceTriggeredBy in ${}, which Terraform rejects at init",
          fix: 'use ReplaceOnChange, or give the address as plain text, as in "terraform_data.name"',
        };
      } else if (entries.some((entry) => /^(var|local|data|module|ephemeral)\./.test(entry))) {
        yield {
          block,
          problem: "an entry of replaceTriggeredBy is not a managed resource, which Terraform rejects at init",
          fix: "use ReplaceOnChange, which takes any value",
        };
      } else {
        for (const { target, path } of config.replaceTriggers(block).filter((entry) => isMisspelt(config, entry))) {
          yield {
            block,
            other: target,
            problem:
              `replaceTriggeredBy names ${path.split(".", 1)[0]}, which is no attribute of ${target.address}; ` +
              "when that changes, Terraform stops the plan and OpenTofu replaces nothing",
            fix: "correct the name, or give the address alone",
            unsure: true,
          };
        }
      }
    }
  },
};

export const rotationNotWired: Rule = {
  id: "rotation-not-wired",
  level: FindingLevel.WARNING,
  *check(config) {
    for (const { resource, by, rotation } of config.description?.driven ?? []) {
      const [block, other] = [resource, by].map((address) => config.blocks.get(address));
      if (block && other && !closure([block], (next) => driversOf(config, next)).has(other)) {
        yield {
          block,
          other,
          problem:
            `nothing that renews it takes the version of ${rotation}, ` +
            "so each rotation restarts its consumers with the same secret",
          fix: "put the version into an argument such as keepers, or pass replace: true to the Credential if a new resource has a new secret",
        };
      }
    }
  },
};
