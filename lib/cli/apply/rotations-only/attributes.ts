/**
 * Tells an attribute that follows a rotation from one that was edited.
 *
 * A plan alone cannot: an argument that holds a new password is unknown as a whole, whatever else was edited in it. So
 * its expression is evaluated on the state before the rotation. If that gives the live value, nobody has edited it.
 */
import { canBeEvaluated, namesIn } from "./expressions";
import { isSame, Leaves, leavesOf } from "./leaves";
import { Owners } from "./owners";
import { isWriteOnly, TRIGGER_ARGUMENTS } from "../../../catalog";
import { Json, pathOf, stepsOf, stringsIn, within } from "../../../terraform/private/paths";
import { isLiteral } from "../../../terraform/private/scan";
import { Credential } from "../../review/credentials";
import { Graph } from "../../review/graph";
import { Instance, secretsIn } from "../../review/instances";
import { SecretFinder } from "../../review/secret-finder";
import { StackFile } from "../stack-file";

/** What is not a secret, and is new with each rotation of a credential, a marker or a clock. */
const VERSIONS = ["id", "name", "rfc3339", "rotation_rfc3339"];

const argumentOf = (path: string): string => path.split(".", 1)[0];
const overlap = (one: string, other: string): boolean => within(one, other) || within(other, one);

export class Attributes {
  /** These find the values that rotations have brought. */
  private readonly secrets: SecretFinder;
  private readonly versions: SecretFinder;

  constructor(
    private readonly graph: Graph,
    private readonly stack: StackFile,
    private readonly owners: Owners,
    credentials: Credential[],
  ) {
    const secrets = credentials.flatMap(({ instance, issued, given }) =>
      secretsIn([instance.before, instance.after], [...issued, ...given]),
    );
    const versions = graph.instances
      .filter(({ block, facts }) => facts.role === "clock" || graph.markers.has(block) || owners.isIssuer(block))
      .flatMap(({ before, drifted }) => secretsIn([before, drifted], VERSIONS));
    this.secrets = new SecretFinder([...secrets, ...graph.lookedUp]);
    this.versions = new SecretFinder(versions);
  }

  /** The expressions whose values `edited` needs. */
  expressionsOf(instance: Instance): string[] {
    const { known, unknown } = this.differences(instance);
    return [...this.configured(instance)]
      .filter(([path]) => [...known, ...unknown].some((changed) => overlap(path, changed)))
      .flatMap(([, values]) => stringsIn(values))
      .filter((template) => !isLiteral(template) && canBeEvaluated(namesIn(template, this.stack)));
  }

  /** The arguments that change for another reason than a rotation. A key within one may be a secret, so is not given. */
  edited(instance: Instance, values: Map<string, unknown>): string[] {
    const { before, after, known, unknown } = this.differences(instance);
    const { leaves: present, open } = this.onState(instance, values);
    const isOpen = (path: string): boolean => open.some((other) => overlap(path, other));

    // A consumer that has missed a rotation takes the secret, and with it whatever else it reads of the credential.
    const lacks = (path: string): boolean =>
      [after, present].some((leaves) => this.catchesUp(before.get(path), leaves.get(path)));
    const isBehind = [...before.keys()].some(lacks);
    const catchesUp = (path: string): boolean =>
      lacks(path) ||
      (isBehind && before.has(path) && this.namesAt(instance, path).some((name) => this.owners.isIssuer(name)));
    const isUnedited = (path: string): boolean => !isOpen(path) && isSame(before.get(path), present.get(path));

    const edits = known.filter((path) => !(isUnedited(path) && this.readsChange(instance, path)) && !catchesUp(path));
    const isWritten = this.stack.body(instance.block) !== undefined;
    for (const outer of unknown) {
      if ((!isWritten || isOpen(outer)) && !this.readsChange(instance, outer)) {
        edits.push(outer);
      }
      const inner = isWritten ? [...before.keys(), ...present.keys()].filter((path) => within(path, outer)) : [];
      edits.push(...inner.filter((path) => !isOpen(path) && !isUnedited(path) && !catchesUp(path)));
    }
    return [...new Set(edits.filter((path) => !this.isWiring(instance, path)).map(argumentOf))];
  }

  /** The paths at which the plan shows another value, and the configured ones whose value it does not know. */
  private differences(instance: Instance): { before: Leaves; after: Leaves; known: string[]; unknown: string[] } {
    const { action, block, facts } = instance;
    // An expired clock is planned as a create, and is compared with what it was.
    const former = action === "create" ? instance.drifted : instance.before;
    const [before, after] = [former, instance.after].map((values) => leavesOf(values));
    if (former === undefined || action === "delete" || action === "forget") {
      return { before, after, known: [], unknown: [] };
    }
    const configured = [...this.configured(instance).keys()];
    const names = new Set(this.graph.argumentsOf(block).map(({ name }) => name));
    const isSet = (path: string): boolean =>
      this.stack.body(block) ? configured.some((other) => overlap(path, other)) : names.has(argumentOf(path));
    const open = [...leavesOf(instance.unknown).keys()];
    // The time provider plans what it computes.
    const isComputed = (path: string): boolean =>
      open.some((outer) => within(path, outer)) ||
      (/marker|clock/.test(`${facts.role}`) && action !== "update" && !names.has(argumentOf(path)));
    const known = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => !isComputed(path) && !isSame(before.get(path), after.get(path)),
    );
    return { before, after, known, unknown: open.filter(isSet) };
  }

  /** The block's arguments as they are written, but for those that state never holds. */
  private configured({ block }: Instance): Leaves {
    const body = this.stack.body(block) ?? {};
    const names = this.graph.argumentsOf(block).map(({ name }) => name);
    return leavesOf(Object.fromEntries(names.filter((name) => !isWriteOnly(name)).map((name) => [name, body[name]])));
  }

  /** What those arguments give on the state as it is, and the paths at which that is not known. */
  private onState(instance: Instance, values: Map<string, unknown>): { leaves: Leaves; open: string[] } {
    const leaves: Leaves = new Map();
    const open: string[] = [];
    for (const [path, written] of this.configured(instance)) {
      for (const item of written) {
        if (isLiteral(item)) {
          leavesOf(typeof item === "string" ? item.replace(/([$%])\1\{/g, "$1{") : item, path, leaves);
        } else if (values.has(item as string)) {
          leavesOf(values.get(item as string), path, leaves);
        } else {
          open.push(path);
        }
      }
    }
    return { leaves, open };
  }

  /** The blocks and functions that an attribute's expression uses, as closely as that is known. */
  private namesAt(instance: Instance, path: string): string[] {
    if (this.stack.body(instance.block)) {
      return [...namesIn(this.written(instance, path), this.stack)];
    }
    const argument = this.graph.argumentsOf(instance.block).find(({ name }) => name === argumentOf(path));
    return [...(argument?.sources.map(({ block }) => block) ?? []), ...(argument?.isHidden ? instance.dependsOn : [])];
  }

  /** Whether an attribute reads a resource that this plan changes, and that is judged in its turn. */
  private readsChange(instance: Instance, path: string): boolean {
    const isChanging = (block: string): boolean =>
      this.graph.instancesOf(block).some(({ action }) => action !== "no-op");
    const names = this.namesAt(instance, path);
    // What a data source or a module passes on shows only in the resource's dependencies.
    const isIndirect = names.some((name) => /^(data|module)\./.test(name));
    return names.some(isChanging) || (isIndirect && instance.dependsOn.some(isChanging));
  }

  /** Whether a value gets something that it lacks from a rotation in an earlier run, or outside Terraform. */
  private catchesUp(before: unknown[] | undefined, after: unknown[] | undefined): boolean {
    const held = [...this.secrets.in(before), ...this.versions.in(before)];
    // A value that is up to date, and gains a name or an id, was edited.
    const gained = [...this.secrets.in(after), ...(held.length === 0 ? this.versions.in(after) : [])];
    return before !== undefined && gained.some((value) => !held.includes(value));
  }

  /** Whether an attribute is part of what starts a rotation, or of what sees it through. */
  private isWiring(instance: Instance, path: string): boolean {
    const { block, facts } = instance;
    const role = this.graph.markers.get(block)?.role;
    if (role === "gate" || role === "receipt" || role === "revocation" || role === "record") {
      return true;
    }
    if (/credential|generator/.test(`${facts.role}`) && TRIGGER_ARGUMENTS.includes(argumentOf(path))) {
      return !this.owners.isOurs(block) || this.readsRotation(instance, path);
    }
    if (/^triggers(_replace)?\.manual$/.test(path) && (role !== undefined || facts.role === "clock")) {
      // A write-only delivery has the digest of its content here, which an edit changes too.
      const gates = this.namesAt(instance, path).filter((name) => this.graph.markers.get(name)?.role === "gate");
      const isNewer = ({ before }: { before: Json }): boolean => `${before.input}` > `${instance.before.input}`;
      return gates.length === 0 || gates.flatMap((gate) => this.graph.instancesOf(gate)).some(isNewer);
    }
    if (!this.owners.isOurs(block) || path.startsWith("triggers_replace.on_")) {
      return false;
    }
    const isMarker = facts.role === "marker";
    const isReplaced = instance.action === "replace";
    return (
      this.readsRotation(instance, path) ||
      // The timetable of keepPrevious, and what records the time of a run.
      (isMarker && isReplaced && this.owners.isGeneration(instance)) ||
      ((isMarker || isReplaced) && this.namesAt(instance, path).includes("plantimestamp")) ||
      // The marker by which a stored credential follows its source.
      (isMarker && this.owners.isIssuer(block)) ||
      // No apply but a rotation can change an argument that is ignored.
      (isReplaced && this.ignored(block).some((outer) => within(path, outer)))
    );
  }

  private ignored(block: string): string[] {
    return stringsIn(this.stack.at(`resource.${block}.lifecycle.ignore_changes`)).map((path) => pathOf(stepsOf(path)));
  }

  /** Whether an attribute takes a rotation's version itself. Through a local, any delivery may read it. */
  private readsRotation(instance: Instance, path: string): boolean {
    const isRotation = (name: string): boolean => /rotation|schedule/.test(`${this.graph.markers.get(name)?.role}`);
    return [...namesIn(this.written(instance, path))].some(isRotation);
  }

  private written(instance: Instance, path: string): unknown[] {
    return [...this.configured(instance)].flatMap(([other, values]) => (overlap(path, other) ? values : []));
  }
}
