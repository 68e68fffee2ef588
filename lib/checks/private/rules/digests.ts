/** Rules on values that are computed from a secret. */
import { leavesOf, Rule } from "./rule";
import { isNoticed, ONE_WAY, secretIn } from "./secrets";
import { isWriteOnly, TRIGGER_ARGUMENTS } from "../../../catalog";
import { Block, Configuration } from "../../../model/configuration";
import { within } from "../../../terraform/private/paths";
import { FindingLevel } from "../../finding";
import { follows, secretArguments } from "../wiring";

const KEEP =
  "keep it in the input of a terraform_data, with ignore_changes on input and the secret's sha256 in triggers_replace";

export const unstableHash: Rule = {
  id: "unstable-hash",
  level: FindingLevel.WARNING,
  *check(config) {
    for (const block of [...config.all("resource"), ...config.all("module"), ...config.all("output")]) {
      for (const [path, text] of leavesOf(block.arguments)) {
        const isSalted = config.expressionsIn(text).some(({ calls }) => calls.includes("bcrypt"));
        if (isSalted && !path.split(".").some(isWriteOnly) && !config.ignores(block, path)) {
          yield {
            block,
            problem: `${path.split(".", 1)[0]} calls bcrypt(), which picks a new salt in every run, so no plan is empty`,
            fix: `use RotatingSecret with bcrypt: true, read bcrypt_hash of a random_password, or ${KEEP}`,
          };
        }
      }
    }
  },
};

/** Whether a trigger that is not ignored replaces a block when a value changes. */
function isTriggeredBy(config: Configuration, block: Block, value: string): boolean {
  const live = [...leavesOf(block.arguments)].filter(
    ([path]) => TRIGGER_ARGUMENTS.some((name) => within(path, name)) && !config.ignores(block, path),
  );
  const sources = config.referencesIn(value).map(({ target }) => target);
  const keepers = sources.map(({ body }) => TRIGGER_ARGUMENTS.map((name) => body[name]));
  const triggers = live.map(([, text]) => text);
  const isSameSource = config
    .referencesIn(triggers)
    .some(({ target, path }) => sources.includes(target) && path !== "id");
  return isSameSource || follows(config, triggers, [value, keepers]);
}

export const frozenDigest: Rule = {
  id: "frozen-digest",
  level: FindingLevel.WARNING,
  *check(config) {
    for (const block of config.all("resource")) {
      // The rule `ignored-secret` covers a resource's own secrets, and an older generation is meant to stay.
      const isExempt = (path: string): boolean =>
        secretArguments(block).some((secret) => within(path, secret)) ||
        config.layout.generations.has(block.address) ||
        config.layout.roleOf(block.address) !== undefined;
      const ignoring = config.lifecycle(block, "ignore_changes").length > 0;
      for (const [path, text] of ignoring ? leavesOf(block.arguments) : []) {
        const [secret] = config
          .expressionsIn(config.ignores(block, path) && !isExempt(path) ? text : [])
          .flatMap((expression) =>
            expression.references
              .filter(({ calls }) => block.facts.role === "marker" || calls.some((call) => ONE_WAY.test(call)))
              .flatMap((reference) => secretIn({ ...reference, calls: [] }, expression) ?? []),
          );
        if (secret && !isTriggeredBy(config, block, text) && !isNoticed(config, block, text)) {
          yield {
            block,
            problem:
              `ignore_changes covers ${path.split(".", 1)[0]}, which is made from ${secret}, ` +
              "and nothing renews it, so its readers keep the old value after a rotation",
            fix: "put the secret's sha256 into triggers_replace, or add a ReplaceOnChange on it",
          };
        }
      }
    }
  },
};
