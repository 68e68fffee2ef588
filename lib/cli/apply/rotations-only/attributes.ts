/**
 * Shows that an attribute follows from a rotation, or says why that cannot be shown.
 *
 * A plan alone cannot: an argument that holds a new password is unknown as a whole, whatever else was edited in it.
 * There are three proofs that nobody has edited it:
 *
 * 1. It does not change in the control plan, which is made without a refresh. No schedule expires in that plan.
 * 2. Its expression, evaluated on the state before the rotation, gives the live value.
 * 3. It differs from the live value only by values that an earlier rotation has changed. See `catch-up.ts`.
 */
import { isDeepStrictEqual } from "util";
import { CatchUp } from "./catch-up";
import { Evaluator } from "./expressions";
import { Outside } from "./outside";
import { Shape } from "./schemas";
import { agrees, childOf, contains, hasDrifted, isEmpty, isNull, keysOf, OPEN, Saving } from "./values";
import { argumentOf, Wiring } from "./wiring";
import { isWriteOnly } from "../../../catalog";
import { Configuration } from "../../../model/configuration";
import { Instance } from "../../../model/plan/instances";
import { PlanGraph } from "../../../model/plan/plan-graph";
import { isObject, valuesAt, within } from "../../../terraform/private/paths";

export const CHANGES = "would change";
export const UNPROVEN = "may have been edited, which this plan cannot show";
export const OVERWRITES =
  "was changed outside this state, and would be overwritten. If state was restored, its secret may be dead: rotate by trigger in that apply";

/** What all instances of a plan share. */
export interface Evidence {
  readonly graph: PlanGraph;
  readonly stack: Configuration;
  /** By address, the instances of the control plan. Empty if that plan failed. */
  readonly control: Map<string, Instance>;
  readonly evaluator: Evaluator;
  readonly wiring: Wiring;
  readonly catchUp: CatchUp;
  readonly outside: Outside;
}

/** One place in an instance, as each source has it. */
interface Node {
  /** It has no list index. */
  readonly path: string;
  /** In state, before the refresh. */
  readonly saved: unknown;
  readonly live: unknown;
  readonly after: unknown;
  readonly unknown: unknown;
  /** In the stack's JSON. Within the result of an expression, that expression. */
  readonly written: unknown;
  /** What `written` gives on the state as it is. */
  readonly present: unknown;
}

export class Attributes {
  private readonly saving: Saving;
  private readonly control?: Instance;
  private readonly nodes: Node[];

  /** Asks the evaluator for the values that `refusals` needs, so it runs once before the evaluation and once after. */
  constructor(
    private readonly evidence: Evidence,
    private readonly instance: Instance,
    private readonly shape: Shape,
  ) {
    const { graph, stack, control, evaluator, outside } = evidence;
    const { action, address, block, facts, drifted, after, unknown } = instance;
    this.control = control.get(address);
    this.saving = {
      isSet: (path) => shape.sets.has(path),
      isBlock: (path) => shape.blocks.has(path),
      rewrites: (path) => facts.rewritten?.includes(path) ?? false,
    };
    // An expired clock is planned as a create, and is compared with what it was.
    const live = action === "create" ? drifted : instance.before;
    const body = stack.body(block);
    const configured = new Set([...graph.argumentsOf(block).map(({ name }) => name), ...keysOf(body?.dynamic)]);
    const names = live && /create|update|replace/.test(action) ? keysOf(live, after, unknown) : [];
    this.nodes = names.flatMap((path): Node[] => {
      const [saved, ...rest] = [drifted ?? live, live, after, unknown].map((values) => childOf(values, path));
      const node = { path, saved, live: rest[0], after: rest[1], unknown: rest[2], written: childOf(body, path) };
      if (isWriteOnly(path) || !this.differs(node)) {
        return [];
      }
      // A plan does not list a dynamic block among the arguments.
      const mayBeDynamic = !body && Array.isArray(node.live) && node.live.some(isObject);
      if (this.isQuiet(node) || node.written === undefined) {
        return [{ ...node, present: configured.has(path) || mayBeDynamic ? OPEN : undefined }];
      }
      const present = evaluator.valueOf(node.written, instance);
      return [{ ...node, present: outside.lookUpsHold(instance, node.written, evaluator) ? present : OPEN }];
    });
  }

  /** The arguments and attributes that the plan changes. */
  get changing(): string[] {
    return this.nodes.map(({ path }) => path);
  }

  /** By argument, why its change is refused. A key within one may be a secret, so is not given. */
  refusals(): Map<string, string> {
    return new Map(
      this.nodes.flatMap((node) => {
        const problems = this.isQuiet(node) ? [] : this.problemsAt(node);
        const worst = [OVERWRITES, CHANGES, UNPROVEN].find((problem) => problems.includes(problem));
        return worst ? [[node.path, worst]] : [];
      }),
    );
  }

  private differs({ live, after, unknown }: Pick<Node, "live" | "after" | "unknown">): boolean {
    return contains(unknown, true) || !isDeepStrictEqual(live ?? null, after ?? null);
  }

  /** The first proof, for a whole argument. */
  private isQuiet({ path, saved, live }: Pick<Node, "path" | "saved" | "live">): boolean {
    if (!this.control || this.control.action === "create") {
      return false;
    }
    const [before, after, unknown] = [this.control.before, this.control.after, this.control.unknown].map((values) =>
      childOf(values, path),
    );
    const stays = this.control.action === "no-op" || !this.differs({ live: before, after, unknown });
    return stays && (!hasDrifted(saved, live) || this.wasNeverWritten());
  }

  /** Whether state has an update that failed, as some providers save it. The object then has the revision that it had. */
  private wasNeverWritten(): boolean {
    const { facts, drifted, before } = this.instance;
    const [saved, live] = [drifted, before].map((values) => facts.revision && valuesAt(values, facts.revision)[0]);
    return saved !== undefined && saved === live;
  }

  private problemsAt(node: Node): string[] {
    const { path, live, after, unknown, written, present } = node;
    const isComputed = [...this.shape.computed].some((outer) => within(path, outer));
    if (!this.differs(node) || isComputed || (isNull(present) && this.isProviders(node))) {
      return [];
    }
    const isList = Array.isArray(live) && Array.isArray(after) && live.length === after.length;
    const isMap = isObject(live) && isObject(after);
    const isOrdered = isMap || (isList && !(this.saving.isSet(path) && live.length > 1));
    if (unknown === true || !isOrdered) {
      return this.evidence.wiring.includes(this.instance, path, written) ? [] : this.problemsOf(node);
    }
    return keysOf(live, after, unknown).flatMap((key) => {
      // The JSON syntax lets one nested block stand without a list.
      const step = (value: unknown): unknown => (isList && isObject(value) ? value : childOf(value, key));
      return this.problemsAt({
        path: isList ? path : `${path}.${key}`,
        saved: childOf(node.saved, key),
        live: childOf(live, key),
        after: childOf(after, key),
        unknown: childOf(unknown, key),
        written: typeof written === "string" ? written : step(written),
        present: present === OPEN ? OPEN : step(present),
      });
    });
  }

  /** For a place that the configuration leaves unset: whether the provider changes it, and not its removal. */
  private isProviders({ path, live, after, unknown, written }: Node): boolean {
    const { action, facts } = this.instance;
    if (contains(unknown, true)) {
      return isNull(written) || isEmpty(live);
    }
    const isUpdate = action === "update" || this.control?.action === "update";
    // A key of a map is missing once it was removed, and an attribute is null.
    const isReset = after !== undefined && isEmpty(after) && (isEmpty(live) || live === "{}") && !isUpdate;
    // The time provider plans what it computes.
    return isReset || (/marker|clock/.test(`${facts.role}`) && !isUpdate && !this.isConfigured(path));
  }

  /** The second and the third proof. */
  private problemsOf(node: Node): string[] {
    const { catchUp, wiring } = this.evidence;
    const { path, saved, live, after, unknown, present } = node;
    const isUnknown = contains(unknown, true);
    const isUnwritten = this.wasNeverWritten();
    const isHolder = this.instance.facts.role === "holder" || catchUp.holdsSecret([saved, after]);
    if (isHolder && !isUnwritten && hasDrifted(saved, live)) {
      return [OVERWRITES];
    }
    const former = isUnwritten ? saved : live;
    if (agrees(present, former, path, this.saving) && (unknown === true || this.keepsTheRest(node, former))) {
      return isUnknown || isUnwritten || this.readsChange(node) ? [] : [CHANGES];
    }
    const target = isUnknown ? present : after;
    if (contains(target, OPEN)) {
      return [UNPROVEN];
    }
    const targets = this.nodes.map((one) => (contains(one.unknown, true) ? [one.present, one.after] : one.after));
    const isBehind = catchUp.isBehind(
      this.instance,
      this.nodes.map((one) => one.live),
      targets,
    );
    const restarts = (place: string, written: unknown, held: unknown): boolean =>
      isObject(written)
        ? keysOf(written, held).every((key) => restarts(`${place}.${key}`, childOf(written, key), childOf(held, key)))
        : typeof held === "string" && wiring.restarts(place, written);
    const isOwed = restarts(path, node.written, live) && (isBehind || catchUp.owesRestart(this.instance));
    return isOwed || (isBehind && catchUp.fits(live, target)) ? [] : [CHANGES];
  }

  /** In a set of blocks, `agrees` passes an argument that was removed. This requires that such values stay. */
  private keepsTheRest({ path, after, unknown, present }: Node, former: unknown): boolean {
    const leaves = (value: unknown, at = ""): [string, unknown][] =>
      keysOf(value).length > 0
        ? keysOf(value).flatMap((key) => leaves(childOf(value, key), Array.isArray(value) ? at : `${at}.${key}`))
        : [[at, value]];
    const pathsIn = (value: unknown): string[] => leaves(value).flatMap(([at, leaf]) => (isEmpty(leaf) ? [] : [at]));
    const kept = [pathsIn(present), pathsIn([after, unknown])];
    const count = (paths: string[], at: string): number => paths.filter((other) => other === at).length;
    const had = pathsIn(former);
    return !this.saving.isBlock(path) || had.every((at) => kept.some((paths) => count(paths, at) >= count(had, at)));
  }

  private isConfigured(path: string): boolean {
    return this.evidence.graph.isConfigured(this.instance.block, argumentOf(path));
  }

  /** Whether an attribute reads a resource that this plan changes, and that is judged in its turn. */
  private readsChange({ written }: Node): boolean {
    const { graph, stack } = this.evidence;
    const isChanging = (block: string): boolean => graph.instancesOf(block).some(({ action }) => action !== "no-op");
    const names = stack.referencesIn(written).map(({ target }) => target.address);
    // What a module passes on shows only in the resource's dependencies.
    const isIndirect =
      names.some((name) => name.startsWith("module.")) || /\beach\./.test(JSON.stringify(written ?? ""));
    // A data source that has changed is a credential, or the value would be open.
    const looksUp = names.some((name) => name.startsWith("data."));
    return names.some(isChanging) || looksUp || (isIndirect && this.instance.dependsOn.some(isChanging));
  }
}
