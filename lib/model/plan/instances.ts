/** Each resource instance and root output in a plan, with what will happen to it. */
import { isDeepStrictEqual } from "util";
import { Plan, ResourceChange, StateModule, StateResource } from "./format";
import { factsOf, isWriteOnly, TypeFacts, versionArguments } from "../../catalog";
import { MarkerKind, SUPPLIED_DIGEST } from "../../terraform/private/description-format";
import { isObject, Json, pathOf, stringsIn, valuesAt } from "../../terraform/private/paths";
import { blockOf, typeOf } from "../graph";
import { generatorsByUse } from "../inference";

export type Action = "no-op" | "create" | "update" | "replace" | "delete" | "forget";

export interface Instance {
  readonly address: string;
  /** The address of its block in the configuration: without any key. */
  readonly block: string;
  readonly facts: TypeFacts;
  readonly action: Action;
  /** Terraform's `action_reason`. */
  readonly reason?: string;
  readonly isDeposed: boolean;
  readonly isImported: boolean;
  /** Whether the plan does not list it, as with `-target`. */
  readonly isLeftOut: boolean;
  /** Whether it is replaced with `create_before_destroy`. */
  readonly createsFirst: boolean;
  /** Whether it is replaced, and the old object is left alive. */
  readonly forgetsOld: boolean;
  /** The address that it has in state, if it moves. */
  readonly movedFrom?: string;
  readonly before: Json;
  readonly after: Json;
  readonly unknown: unknown;
  readonly sensitive: unknown[];
  readonly replacePaths: string[];
  /** The blocks that it depends on. Empty unless it exists already. */
  readonly dependsOn: string[];
  /** What state held before the refresh, if that found a change or found it gone. */
  readonly drifted?: Json;
}

export function secretsIn(values: unknown, paths: readonly string[]): string[] {
  return stringsIn(paths.map((path) => valuesAt(values, path)));
}

export function resourcesOf(module: StateModule = {}): StateResource[] {
  return [...(module.resources ?? []), ...(module.child_modules ?? []).flatMap(resourcesOf)];
}

export function secretsOfDataSources(plan: Plan): string[] {
  return resourcesOf(plan.prior_state?.values?.root_module)
    .filter(({ mode }) => mode === "data")
    .flatMap(({ type, values }) => secretsIn(values, factsOf(`data.${type}`).issued ?? []));
}

function actionOf(actions: string[]): Action {
  return actions.length > 1 ? "replace" : (actions[0] as Action);
}

export function instancesOf(plan: Plan): Instance[] {
  const isManaged = ({ mode }: { mode: string }): boolean => mode === "managed";
  const state = resourcesOf(plan.prior_state?.values?.root_module).filter(
    (item) => isManaged(item) && !item.deposed_key,
  );
  const stored = new Map(state.map((resource) => [resource.address, resource]));
  const drift = new Map(plan.resource_drift?.filter((item) => !item.deposed).map((item) => [item.address, item]));
  const listed = (plan.resource_changes ?? []).filter(isManaged);

  // What -target leaves out is in the state alone, and stays as it is.
  const planned = new Set(listed.filter(({ deposed }) => !deposed).map(({ address }) => address));
  const untouched = state
    .filter(({ address }) => !planned.has(address))
    .map(({ address, mode, type, values, sensitive_values }): ResourceChange => {
      const change = { actions: ["no-op"], before: values, after: values, before_sensitive: sensitive_values };
      return { address, mode, type, change };
    });

  // An output holds a copy as a resource does, and is not evaluated again if the plan shows it as unchanged.
  const outputs = Object.entries(plan.output_changes ?? {}).map(([name, output]): ResourceChange => {
    const [before, after, after_unknown, after_sensitive] = [
      output.before,
      output.after,
      output.after_unknown,
      output.after_sensitive,
    ].map((value) => ({ value }));
    const change = { actions: output.actions, before, after, after_unknown, after_sensitive };
    return { address: `output.${name}`, mode: "output", type: "output", change };
  });

  const all = [...listed, ...untouched, ...outputs];
  const generators = generatorsByUse(
    all.map(({ address, type, change }) => ({
      block: blockOf(address),
      type,
      values: [change.before, change.after],
      dependsOn: stored.get(address)?.depends_on,
    })),
  );
  const instances = all.map(({ address, type, deposed, action_reason, previous_address, change }, i): Instance => ({
    address,
    block: blockOf(address),
    facts: (generators.size > 0 && generators.get(blockOf(address))) || factsOf(type),
    action: actionOf(change.actions),
    reason: action_reason,
    isDeposed: Boolean(deposed),
    isImported: Boolean(change.importing),
    isLeftOut: i >= listed.length && type !== "output",
    createsFirst: change.actions.length > 1 && change.actions[0] === "create",
    forgetsOld: change.actions.length > 1 && change.actions.includes("forget"),
    movedFrom: previous_address,
    before: change.before ?? {},
    after: change.after ?? {},
    unknown: change.after_unknown,
    sensitive: [change.before_sensitive, change.after_sensitive],
    replacePaths: (change.replace_paths ?? []).map((steps) => pathOf(steps.map(String))),
    dependsOn: stored.get(address)?.depends_on ?? [],
    drifted: (!deposed && drift.get(address)?.change.before) || undefined,
  }));
  return joinOperations(instances);
}

/** An operation that is deleted at one address and created at another, on the same account, is run again. */
function joinOperations(instances: Instance[]): Instance[] {
  const accountOf = ({ facts }: Instance, values: Json): string =>
    JSON.stringify([facts.issued, facts.replacedBy?.map((path) => valuesAt(values, path))]);
  const deleted = instances.filter(({ facts, action }) => facts.isOperation && action === "delete");
  const predecessors = new Map(deleted.map((instance) => [accountOf(instance, instance.before), instance]));
  const joined = new Set<Instance>();
  const all = instances.map((instance): Instance => {
    const isCandidate = instance.facts.isOperation && instance.action === "create";
    const predecessor = isCandidate && predecessors.get(accountOf(instance, instance.after));
    if (!predecessor) {
      return instance;
    }
    joined.add(predecessor);
    const { before, dependsOn } = predecessor;
    return { ...instance, action: "replace", reason: "replace_by_triggers", before, dependsOn };
  });
  return all.filter((instance) => !joined.has(instance));
}

/** The reason that `joinRevocations` gives. */
export const REVOKE_WAS_SET = "revoke_was_set";

/** Setting `revoke` deletes a rotation's or a schedule's marker at the index 1 and creates it at 0: a replacement. */
export function joinRevocations(instances: Instance[], markers: Map<string, MarkerKind>): Instance[] {
  const isDiscarded = ({ address, block, action }: Instance): boolean =>
    action === "delete" && address.endsWith("[1]") && /^(rotation|schedule)$/.test(`${markers.get(block)?.role}`);
  const discarded = new Map(instances.filter(isDiscarded).map((old) => [old.address.replace(/1\]$/, "0]"), old]));
  return instances
    .filter((instance) => !isDiscarded(instance))
    .map((instance): Instance => {
      const old = instance.action === "create" && discarded.get(instance.address);
      const replaced = { action: "replace" as const, reason: REVOKE_WAS_SET, replacePaths: ["triggers_replace"] };
      return old ? { ...instance, ...replaced, before: old.before, dependsOn: old.dependsOn } : instance;
    });
}

/** Whether a tree of flags marks anything at, above or below a path. */
function isMarked(flags: unknown, path: string): boolean {
  if (typeof flags !== "object") {
    return flags === true;
  }
  if (Array.isArray(flags) || (isObject(flags) && path === "")) {
    return Object.values(flags).some((item) => isMarked(item, path));
  }
  const head = path.includes(".") ? path.slice(0, path.indexOf(".")) : path;
  return isObject(flags) && isMarked(flags[head], path.slice(head.length + 1));
}

export function isUnknown(instance: Instance, path: string): boolean {
  return isMarked(instance.unknown, path);
}

export function isSensitive(instance: Instance, path: string): boolean {
  return isWriteOnly(path) || isMarked(instance.sensitive, path);
}

/** Whether the apply writes a new value to an attribute. Providers do not tell null from `false` or `""`. */
export function changes(instance: Instance, path: string): boolean {
  if (instance.action === "no-op") {
    return false;
  }
  if (isWriteOnly(path)) {
    return instance.action !== "update" || versionArguments(path).some((version) => changes(instance, version));
  }
  // Most of the arguments that may rotate a credential are not of its type.
  if (!path.includes(".") && instance.before[path] === undefined && instance.after[path] === undefined) {
    return isUnknown(instance, path);
  }
  const at = (values: Json): unknown[] => valuesAt(values, path).filter((value) => value !== false);
  return isUnknown(instance, path) || !isDeepStrictEqual(at(instance.before), at(instance.after));
}

/** Whether the instance will be there after the apply. */
export function remains({ action }: Instance): boolean {
  return action !== "delete" && action !== "forget";
}

/** Whether it is the marker of a `SuppliedSecret`, which stands for the secret. */
export function isSupplied({ block, before, after, unknown }: Instance): boolean {
  return typeOf(block) === "terraform_data" && valuesAt([before, after, unknown], SUPPLIED_DIGEST).length > 0;
}
