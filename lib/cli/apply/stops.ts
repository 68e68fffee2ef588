/**
 * Why a plan failed, from the errors of `terraform plan -json`.
 *
 * No remedy is taken from an error's message, since that may hold any text of a user's. Terraform says which condition failed,
 * and the remedy is the one that stands in that condition's block.
 */
import { STACK_FILE, Configuration } from "../../model/configuration";
import { resourceOf } from "../../model/graph";
import { moduleOf } from "../../model/place";
import { RemedyData } from "../../terraform/private/remedy-format";

export interface Diagnostic {
  readonly severity: string;
  readonly summary: string;
  readonly detail?: string;
  readonly address?: string;
  readonly range?: { readonly filename: string; readonly start?: { readonly line: number } };
  /** In a JSON file, `context` is the traversal to the block. */
  readonly snippet?: { readonly context?: string | null };
}

/** A condition that has stopped the plan. */
export interface Stop {
  /** The construct path, or else the address, of the resource that has the condition. */
  readonly where: string;
  /** Undefined if only its message says what to do. */
  readonly remedy?: RemedyData;
  readonly error: Diagnostic;
}

export const CONDITION_FAILED = /^Resource (pre|post)condition failed$/;

const CONTEXT = /^resource\.([^.]+\.[^.]+)\.lifecycle\.((?:pre|post)condition)\[(\d+)\]$/;

/** Whether an error is about a condition in a module that this library has synthesized. */
export function isOfModule({ range, snippet }: Diagnostic): boolean {
  return CONTEXT.test(snippet?.context ?? "") && /[\\/]cdk\.tf\.json$/.test(range?.filename ?? "");
}

/** The results of a plan's conditions, for each block that has some. */
type Checks = { instances?: { address: { to_display: string }; problems?: { message: string }[] }[] }[];

/** The same errors, with one for each instance of a module in which its condition has failed. */
export function withInstances(errors: Diagnostic[], checks: Checks = []): Diagnostic[] {
  const failed = checks.flatMap(({ instances = [] }) => instances);
  return errors.flatMap((error) => {
    const [, block] = (isOfModule(error) && CONTEXT.exec(error.snippet?.context ?? "")) || [];
    const addresses = failed
      .filter(
        ({ address, problems = [] }) =>
          resourceOf(address.to_display).endsWith(`.${block}`) &&
          problems.some(({ message }) => message === error.detail),
      )
      .map(({ address }) => address.to_display);
    return block && addresses.length > 0 ? addresses.map((address) => ({ ...error, address })) : [error];
  });
}

/** Which condition of a stack's or a module's JSON an error is about. Undefined for any other error. */
export function conditionOf(error: Diagnostic): { block: string; kind: string; index: number } | undefined {
  const [, block, kind, index] = CONTEXT.exec(error.snippet?.context ?? "") ?? [];
  const module = moduleOf(error.address ?? "");
  const isOurs = module ? isOfModule(error) : error.range?.filename === STACK_FILE;
  return block && isOurs ? { block: module + block, kind, index: Number(index) } : undefined;
}

export function stopsIn(errors: Diagnostic[], stack: Configuration): Stop[] {
  return errors
    .filter(({ summary }) => CONDITION_FAILED.test(summary))
    .map((error): Stop => {
      const { block, kind = "", index = 0 } = conditionOf(error) ?? {};
      return block
        ? { where: stack.pathOf(block) ?? block, remedy: stack.remedyOf(block, kind, index), error }
        : { where: error.snippet?.context || "a condition", error };
    });
}

/** The moved resources that a plan with `-target` has to include, by Terraform's error. */
export function movesIn(errors: Diagnostic[]): string[] {
  return errors
    .filter(({ summary }) => summary === "Moved resource instances excluded by targeting")
    .flatMap(({ detail = "" }) => [...detail.matchAll(/^ *-target=(".*")$/gm)].map(([, quoted]) => JSON.parse(quoted)));
}

/**
 * Those of some markers whose destruction is part of a dependency cycle.
 *
 * The old credential of an overlap is destroyed last, and a marker that it depends on must outlive it. But a marker
 * without `create_before_destroy` is destroyed before its successor is created, which the new credential needs.
 */
export function inCycle(errors: Diagnostic[], markers: string[]): string[] {
  // Terraform 1.16 puts each node on a line of its own.
  const texts = errors.map(({ summary, detail = "" }) => /^Cycle\b:?([^]*)/.exec(`${summary}\n${detail}`)?.[1] ?? "");
  const nodes = new Set(texts.flatMap((text) => text.split(/[,\n]/).map((node) => node.trim())));
  return markers.filter((block) => ["", "[0]", "[1]"].some((key) => nodes.has(`${block}${key} (destroy)`)));
}
