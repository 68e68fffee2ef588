/** The policy that every credential rotates at least every so often. `status --max-age` asks the same of state. */
import { IConstruct } from "constructs";
import { Rule, Violation } from "./rule";
import { isAccount, periodInWords, periodOfClock, periodOfService, ReadValue } from "../../../catalog";
import type { Rotation, RotationSchedule, SuppliedSecret } from "../../../core";
import { Block } from "../../../model/configuration";
import { closure } from "../../../model/graph";
import { Duration, Props } from "../../../props";
import { SUPPLIED_DIGEST } from "../../../terraform/private/description-format";
import { FindingLevel } from "../../finding";
import { CheckedStack } from "../checked-stack";
import { driversOf } from "../wiring";

export function requireMaxAge(scope: IConstruct, prop: string, maxAge: Duration): void {
  Props.requireDuration(scope, prop, maxAge, { min: Duration.minutes(1), max: Duration.days(36500) });
  if (maxAge.isUnresolved) {
    throw Props.error(scope, prop, "is a token, but is compared at synth", "write it out, as in Duration.days(90)");
  }
}

export const rotatesTooRarely: Rule = {
  id: "rotates-too-rarely",
  level: FindingLevel.WARNING,
  needs: "maxAge",
  *check(config, { maxAge }) {
    const limit = (maxAge as Duration).toSeconds();
    const fix = `give it a RotationSchedule of at most ${periodInWords(limit)}`;
    const settings = settingsOf(config);
    for (const credential of credentialsOf(config)) {
      const { block } = credential;
      if (config.valuesAt(block, SUPPLIED_DIGEST).length > 0) {
        const { replaceEvery } = config.constructOf(block).node.scope as SuppliedSecret;
        if (!replaceEvery || replaceEvery.isUnresolved || replaceEvery.toSeconds() > limit) {
          const problem = `is not known to be due within ${periodInWords(limit)}`;
          yield { ...credential, problem, fix: "write out a replaceEvery of at most that" };
        }
        continue;
      }
      const drivers = [...closure([block], (next) => driversOf(config, next))];
      const byService = periodOfService(block.facts, reader(config, block));
      const isHeld = drivers.some((driver) => isOnHold(config, driver));
      const periods = [
        byService === Infinity ? byService : (settings.get(block) ?? byService),
        ...drivers.map((driver) => periodOf(config, driver)),
      ];
      const shortest = Math.min(...periods.filter((period) => !Number.isNaN(period)));
      if (isHeld) {
        const problem = "has hold, and does not rotate by age while that is on";
        yield { ...credential, problem, fix: "remove hold, or waive this and use status --max-age" };
      }
      if (shortest <= limit || isHeld) {
        continue;
      }
      const ownFix = block.facts.serviceRotation ? "have its service rotate it at least that often" : fix;
      if (periods.some(Number.isNaN)) {
        const problem = `only Terraform or another stack knows whether it rotates every ${periodInWords(limit)}`;
        yield { ...credential, problem, fix: "write the period out, or waive this and use status --max-age" };
      } else {
        const rotates = shortest === Infinity ? "never rotates by age" : `rotates every ${periodInWords(shortest)}`;
        const waits = drivers.some((driver) => scheduleOf(config, driver)?.longestWait)
          ? " with its schedule's longest wait"
          : "";
        yield { ...credential, problem: `${rotates}${waits}, and the limit is ${periodInWords(limit)}`, fix: ownFix };
      }
    }
  },
};

function reader(config: CheckedStack, block: Block): ReadValue {
  return (path) => config.valuesAt(block, path)[0];
}

/** The schedule whose clock a block is. */
function scheduleOf(config: CheckedStack, block: Block): RotationSchedule | undefined {
  const isOurs = config.layout.schedules.some(({ clock }) => clock === block.address);
  return isOurs ? (config.constructOf(block).node.scope as RotationSchedule) : undefined;
}

function isOnHold(config: CheckedStack, block: Block): boolean {
  const isStart = config.layout.roleOf(block.address) === "rotation";
  const held = isStart
    ? (config.constructOf(block).node.scope as Rotation)._held
    : scheduleOf(config, block)?._waits.held;
  return held !== undefined;
}

/** How often a block fires by itself at the least, in seconds. Another stack's output or a module's may come from a schedule. */
function periodOf(config: CheckedStack, block: Block): number {
  if (block.facts.role === "clock") {
    const wait = scheduleOf(config, block)?.longestWait;
    return periodOfClock(reader(config, block)) + (wait?.isUnresolved ? NaN : (wait?.toSeconds() ?? 0));
  }
  return block.kind === "module" || block.address.startsWith("data.terraform_remote_state.") ? NaN : Infinity;
}

/** Maps each block that its service rotates to the period that another resource sets for it. */
function settingsOf(config: CheckedStack): Map<Block, number> {
  const read = (value: unknown): Block[] => config.referencesIn(value).map(({ target }) => target);
  const settings = new Map<Block, number>();
  for (const setting of config.all("resource")) {
    const argument = setting.facts.serviceRotation?.of;
    if (argument !== undefined) {
      const isOnTheWay = ({ kind, facts }: Block): boolean => kind === "data" || facts.role === "marker";
      const named = closure(read(setting.arguments[argument]), (next) =>
        isOnTheWay(next) ? read(next.arguments) : [],
      );
      named.forEach((block) => settings.set(block, periodOfService(setting.facts, reader(config, setting))));
    }
  }
  return settings;
}

/**
 * The blocks to judge.
 *
 * For a construct, `other` is the marker that consumers read it through. That marker lies within the construct, so a
 * waiver or a scope on the construct covers the finding.
 */
function credentialsOf(config: CheckedStack): Pick<Violation, "block" | "other">[] {
  const described = config.layout.credentials;
  const constructs = new Map<Block, Block | undefined>();
  for (const { resource, gate } of described) {
    const block = config.blocks.get(resource);
    if (block && !constructs.has(block)) {
      constructs.set(block, config.blocks.get(gate));
    }
  }

  // The rest of a construct, such as its password or the role that owns its logins, is no credential of its own.
  const raw = config.all("resource").filter(({ address }) => config.layout.credentialsOf(address).length === 0);
  const accounts = raw.filter((block) => isAccount(block.facts, reader(config, block)));
  const used = closure([...constructs.keys(), ...accounts], (block) =>
    config.referencesIn(block.arguments).map(({ target }) => target),
  );
  const generators = raw.filter((block) => block.facts.role === "generator" && !used.has(block));

  // A StoredCredential is a copy. The stack that issues it is judged.
  const isCopy = (block: Block): boolean => config.valuesAt(block, "triggers_replace.stored").length > 0;
  return [
    ...[...constructs].filter(([block]) => !isCopy(block)).map(([block, other]) => ({ block, other })),
    ...[...accounts, ...generators].map((block) => ({ block })),
  ];
}
