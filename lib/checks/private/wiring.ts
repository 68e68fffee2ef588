/** How a change travels from one block to another. */
import { createHash } from "crypto";
import { isVersionArgument, SECRET_NAME, secretsOf, triggersOf } from "../../catalog";
import { Block, Configuration } from "../../model/configuration";
import { closure } from "../../model/graph";
import { isLiteral } from "../../terraform/private/scan";

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Whether `watcher` is made from a part of `value`: it reads the same thing, or holds the same text or its digest. */
export function follows(config: Configuration, watcher: unknown, value: unknown): boolean {
  const watched = config.referencesIn(watcher);
  if (config.referencesIn(value).some((a) => watched.some((b) => a.target === b.target && a.path === b.path))) {
    return true;
  }
  const texts = config.textsIn(watcher);
  const literals = config.textsIn(value);
  return literals.some((literal) => {
    const forms = isLiteral(literal) ? [JSON.stringify(literal), sha256(literal)] : [literal.slice(2, -1)];
    return literal !== "" && texts.some((text) => text === literal || forms.some((form) => text.includes(form)));
  });
}

/** The paths of a block's secret arguments: from the catalog, or else by their names. */
export function secretArguments(block: Block): readonly string[] {
  return secretsOf(block.facts).length > 0
    ? (block.facts.given ?? [])
    : Object.keys(block.arguments).filter((name) => SECRET_NAME.test(name.replace(/_wo$/, "")));
}

/** The arguments whose change renews a block or its secret. */
export function renewingArguments(block: Block): string[] {
  const versions = Object.keys(block.arguments).filter(isVersionArgument);
  return [...triggersOf(block.facts), ...(block.facts.replacedBy ?? []), ...secretArguments(block), ...versions];
}

/** Arguments that describe a resource, and renew nothing on any type. */
const DESCRIPTIVE = ["tags", "labels", "annotations", "description"];

/** The blocks whose renewal renews this one. On a type that is not in the catalog, any argument may. */
export function driversOf(config: Configuration, block: Block): Block[] {
  const { role, issued, given = [] } = block.facts;
  const sources = config.referencesIn(given.map((path) => config.valuesAt(block, path))).map(({ target }) => target);
  const isGenerator = ({ kind, facts }: Block): boolean => kind === "resource" && facts.role === "generator";
  // Whatever else writes such an account only sends the generator's password again. That takes a write, though.
  const isWriteOnly = given.some((path) => path.endsWith("_wo") && config.valuesAt(block, path).length > 0);
  if (role === "credential" && !issued && sources.length > 0 && sources.every(isGenerator) && isWriteOnly) {
    const renewing = closure(sources, (next) => driversOf(config, next));
    return [...closure(writersOf(config, block), (next) => driversOf(config, next))].filter((one) => renewing.has(one));
  }
  return writersOf(config, block);
}

/** The blocks whose renewal makes Terraform write this one's secret. */
function writersOf(config: Configuration, block: Block): Block[] {
  const paths = block.facts.role
    ? renewingArguments(block)
    : Object.keys(block.arguments).filter((name) => !DESCRIPTIVE.includes(name));
  // The value of a write-only argument is in no diff: only its version counts.
  const live = paths.filter((path) => !path.endsWith("_wo") && !config.ignores(block, path));
  return [
    ...config.referencesIn(config.layout.generations.has(block.address) ? block.body.for_each : []),
    ...config.referencesIn(live.map((path) => config.valuesAt(block, path))),
    // An expired clock is planned as a create, which replace_triggered_by ignores.
    ...config.replaceTriggers(block).filter(({ target }) => target.facts.role !== "clock"),
  ].map(({ target }) => target);
}
