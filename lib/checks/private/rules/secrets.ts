/** Rules on where secrets go. */
import { Rule } from "./rule";
import { isWriteOnly, SECRET_NAME, secretsOf, TRIGGER_ARGUMENTS, versionArguments } from "../../../catalog";
import { Block, Configuration, Expression, reads, Reference } from "../../../model/configuration";
import { closure } from "../../../model/graph";
import { within } from "../../../terraform/private/paths";
import { FindingLevel } from "../../finding";
import { follows, secretArguments } from "../wiring";

/** Functions whose result does not give their argument away. */
export const ONE_WAY = /^((base64)?sha\d+|md5|bcrypt|length|keys|can)$/;

const isTrue = (value: unknown): boolean => String(value) === "true";

/** All that can replace a resource or stop its plan: triggers and conditions, and the markers behind them. */
function watchersOf(config: Configuration, block: Block): unknown[] {
  const conditionsOf = (other: Block): unknown[] =>
    ["precondition.condition", "postcondition.condition"].flatMap((name) => config.lifecycle(other, name));
  const isMarker = ({ facts }: Block): boolean => facts.role === "marker";
  const targets = (value: unknown): Block[] => config.referencesIn(value).map(({ target }) => target);
  const waitedFor = [block.body.depends_on].flat().flatMap((address) => config.blocks.get(String(address)) ?? []);
  const neighbours = [...config.readsOf(block).map(({ reader }) => reader), ...targets(block.body), ...waitedFor];
  const guards = neighbours.filter((other) => isMarker(other) && conditionsOf(other).length > 0);

  const conditions = [block, ...guards].flatMap(conditionsOf);
  const triggers = config.replaceTriggers(block).map(({ target }) => target);
  const markers = closure([...triggers, ...guards, ...targets(conditions)].filter(isMarker), (marker) =>
    targets(marker.arguments).filter(isMarker),
  );
  const replacing = (block.facts.replacedBy ?? []).filter((path) => !config.ignores(block, path));
  return [
    conditions,
    replacing.map((path) => config.valuesAt(block, path)),
    [...markers].map((marker) => marker.arguments),
  ];
}

export function isNoticed(config: Configuration, block: Block, value: unknown): boolean {
  const sources = config.referencesIn(value).map(({ target }) => target);
  // A generated secret changes when its keepers do.
  const keepers = sources.map(({ body }) => TRIGGER_ARGUMENTS.map((name) => body[name]));
  return (
    config.replaceTriggers(block).some(({ target }) => sources.includes(target)) ||
    follows(config, watchersOf(config, block), [value, keepers])
  );
}

export const ignoredSecret: Rule = {
  id: "ignored-secret",
  level: FindingLevel.WARNING,
  *check(config) {
    for (const block of config.all("resource")) {
      const paths = secretArguments(block).flatMap((path) => (isWriteOnly(path) ? versionArguments(path) : [path]));
      for (const path of paths.filter((candidate) => config.ignores(block, candidate))) {
        if (config.valuesAt(block, path).some((value) => !isNoticed(config, block, value))) {
          yield {
            block,
            problem: `ignore_changes covers ${path} and nothing watches its value, so a new secret is never sent`,
            fix: "add a ReplaceOnChange whose trigger is a digest of the secret, or stop ignoring it",
          };
        }
      }
    }
  },
};

export const sharedEphemeral: Rule = {
  id: "shared-ephemeral",
  level: FindingLevel.ERROR,
  *check(config) {
    const isRepeated = ({ body }: Block): boolean => (body.for_each ?? body.count) !== undefined;
    for (const block of config.all("ephemeral").filter(({ facts }) => facts.role === "generator")) {
      const readers = new Set(config.readsOf(block).map(({ reader }) => reader));
      const holders = [...readers].filter(({ kind }) => kind === "resource" || kind === "module");
      const [first] = holders;
      const mayRepeat =
        first && isRepeated(first) && !isRepeated(block) && !/\? 1 : 0|^[01]$/.test(`${first.body.count}`);
      if (holders.length > 1 || mayRepeat) {
        const names =
          holders.length > 1 ? holders.map(({ address }) => address).join(" and ") : `each ${first.address}`;
        yield {
          block,
          problem: `it differs in every run and goes to ${names}, so writing one without the other splits the password`,
          fix: "give it to one store and have the others read it back from there, as a passwordStore does",
          unsure: holders.length === 1,
        };
      }
    }
  },
};

/** The name of the secret that a reference gives away, if any. */
export function secretIn(reference: Reference, expression: Expression): string | undefined {
  const { target, path, calls } = reference;
  if (calls.some((call) => ONE_WAY.test(call))) {
    return undefined;
  }
  if (target.kind === "variable") {
    return isTrue(target.body.sensitive) ? target.address : undefined;
  }
  const known = secretsOf(target.facts);
  const isWhole = (secret: string): boolean => within(secret, path) && expression.picked.length === 0;
  const secret =
    known.length > 0
      ? known.find((candidate) => reads({ reference, expression }, candidate) || isWhole(candidate))
      : [path].find((name) => SECRET_NAME.test(name) && target.kind !== "module");
  // A plain SSM parameter is configuration.
  return secret && !/^String(List)?$/.test(`${target.body.type}`) ? `${secret} of ${target.address}` : undefined;
}

function* secretsInOutputs(config: Configuration): Iterable<{ output: Block; source: Block; secret: string }> {
  for (const output of config.all("output")) {
    for (const expression of config.expressionsIn(output.body.value)) {
      for (const reference of expression.references) {
        const secret = secretIn(reference, expression);
        if (secret) {
          yield { output, source: reference.target, secret };
        }
      }
    }
  }
}

export const secretInOutput: Rule = {
  id: "secret-in-output",
  level: FindingLevel.ERROR,
  *check(config) {
    for (const { output, source, secret } of secretsInOutputs(config)) {
      if (!isTrue(output.body.sensitive)) {
        yield {
          block: output,
          other: source,
          problem: `it holds ${secret} and is not sensitive, so Terraform prints the secret or refuses the plan`,
          fix: "set sensitive: true, or output where the secret is stored",
          // Known only by its name.
          unsure: source.kind !== "variable" && secretsOf(source.facts).length === 0,
        };
      }
    }
  },
};

export const secretExported: Rule = {
  id: "secret-exported",
  level: FindingLevel.WARNING,
  *check(config) {
    for (const { output, source, secret } of secretsInOutputs(config)) {
      if (output.address.startsWith("output.cross-stack-output-")) {
        yield {
          block: source,
          other: output,
          problem: `another stack reads ${secret} through remote state, and keeps the old value until it is applied too`,
          fix: "deliver the secret to a secret store, and pass the other stack its name",
        };
      }
    }
  },
};
