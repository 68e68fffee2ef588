/** Rules on secrets in places that cannot keep them. */
import { leavesOf, Rule } from "./rule";
import { secretIn } from "./secrets";
import { isWriteOnly } from "../../../catalog";
import { Block } from "../../../model/configuration";
import { blockAddress, isObject, stepsOf, within } from "../../../terraform/private/paths";
import { isLiteral } from "../../../terraform/private/scan";
import { FindingLevel } from "../../finding";
import { secretArguments } from "../wiring";

export const secretInImport: Rule = {
  id: "secret-in-import",
  level: FindingLevel.WARNING,
  *check(config) {
    for (const { to, id } of [config.json.import].flat().filter(isObject)) {
      const block = config.blocks.get(blockAddress(stepsOf(String(to).replace(/^\$\{|\}$/g, ""))));
      if (!block || typeof id !== "string") {
        continue;
      }
      const readsSecret = config
        .expressionsIn(id)
        .some((expression) => expression.references.some((reference) => secretIn(reference, expression)));
      const isOwnSecret = secretArguments(block)
        .flatMap((path) => config.valuesAt(block, path))
        .some(
          (value) =>
            typeof value === "string" &&
            isLiteral(value) &&
            id
              .split(/[:/,|]/)
              .concat(id)
              .includes(value),
        );
      if (block.facts.role === "generator" || readsSecret || isOwnSecret) {
        yield {
          block,
          problem: "the id of its import block is a secret, and Terraform prints that id in the plan, or rejects it",
          fix: "give the live secret as currentValue or adopt.currentPassword, or rotate it after the import",
        };
      }
    }
  },
};

/** Terraform lets these hold an ephemeral value too. */
const UNSAVED = ["provisioner", "connection"];

const isEphemeral = ({ kind, body }: Block): boolean =>
  kind === "ephemeral" || (kind === "variable" && String(body.ephemeral) === "true");

export const ephemeralInState: Rule = {
  id: "ephemeral-in-state",
  level: FindingLevel.ERROR,
  *check(config) {
    const sources = [...config.blocks.values()].filter(isEphemeral);
    const readers = new Set(sources.flatMap((source) => config.readsOf(source).map(({ reader }) => reader)));
    for (const block of [...readers].filter(
      ({ kind }) => kind === "resource" || kind === "data" || kind === "output",
    )) {
      for (const [path, text] of leavesOf(block.arguments)) {
        const steps = path.split(".");
        const isSaved = !steps.some(isWriteOnly) && !UNSAVED.includes(steps[0]) && !block.body.ephemeral;
        for (const { references, picked } of isSaved ? config.expressionsIn(text) : []) {
          const read = references.find(
            ({ target, calls }) => isEphemeral(target) && !calls.includes("ephemeralasnull"),
          );
          const given = block.facts.given ?? [];
          if (read) {
            yield {
              block,
              other: read.target,
              problem: `${steps[0]} reads ${read.target.address}, and Terraform rejects an ephemeral value where state would keep it`,
              fix: given.includes(`${steps[0]}_wo`)
                ? `use ${steps[0]}_wo and its version`
                : "give it to a write-only argument, or use a secret that may be in state",
              // A write-only argument need not end in _wo, and a part of an object may be no secret.
              unsure: !given.some((secret) => within(path, secret)) || picked.some(Boolean),
            };
          }
        }
      }
    }
  },
};
