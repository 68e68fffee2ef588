/** Which attributes are part of what starts a rotation, or of what sees it through. */

import { Owners } from "./owners";
import { TRIGGER_ARGUMENTS } from "../../../catalog";
import { Block, Configuration } from "../../../model/configuration";
import { Instance } from "../../../model/plan/instances";
import { PlanGraph } from "../../../model/plan/plan-graph";
import { blockAddress, stringsIn } from "../../../terraform/private/paths";
import { scan } from "../../../terraform/private/scan";

export const argumentOf = (path: string): string => path.split(".", 1)[0];

/** The blocks that a value names itself, and not through a local. */
const namesIn = (value: unknown): string[] =>
  stringsIn(value).flatMap((text) => scan(text).traversals.map(({ steps }) => blockAddress(steps)));

export class Wiring {
  constructor(
    private readonly graph: PlanGraph,
    private readonly stack: Configuration,
    private readonly owners: Owners,
  ) {}

  /** @param written The attribute as the stack's JSON has it. */
  includes(instance: Instance, path: string, written: unknown): boolean {
    const { graph, owners, stack } = this;
    const { block, facts } = instance;
    const roleOf = (name: string): string => `${graph.layout.roleOf(name)}`;
    // Only if it takes the version itself. Through a local, any delivery may read it.
    const readsRotation = (): boolean => namesIn(written).some((name) => /rotation|schedule/.test(roleOf(name)));
    if (/gate|receipt|revocation|record|wait/.test(roleOf(block)) || owners.keepsTime(instance)) {
      return true;
    }
    if (/credential|generator/.test(`${facts.role}`) && TRIGGER_ARGUMENTS.includes(argumentOf(path))) {
      return !owners.isOurs(block) || readsRotation();
    }
    if (/^triggers(_replace)?\.manual$/.test(path) && (graph.layout.markers.has(block) || facts.role === "clock")) {
      // A write-only delivery has the digest of its content here, which an edit changes too.
      const gates = stack
        .referencesIn(written)
        .map(({ target }) => target.address)
        .filter((name) => roleOf(name) === "gate");
      const isNewer = ({ before }: Instance): boolean => `${before.input}` > `${instance.before.input}`;
      return gates.length === 0 || gates.flatMap((gate) => graph.instancesOf(gate)).some(isNewer);
    }
    if (!owners.isOurs(block) || path.startsWith("triggers_replace.on_")) {
      return false;
    }
    const isMarker = facts.role === "marker";
    const isReplaced = instance.action === "replace";
    return (
      readsRotation() ||
      // The timetable of keepPrevious, and what records the time of a run.
      (isMarker && isReplaced && owners.isGeneration(instance)) ||
      ((isMarker || isReplaced) && stack.expressionsIn(written).some(({ calls }) => calls.includes("plantimestamp"))) ||
      // The marker by which a stored credential follows its source.
      (isMarker && owners.isIssuer(block)) ||
      // No apply but a rotation can change an argument that is ignored.
      (isReplaced && stack.blocks.has(block) && stack.ignores(stack.blocks.get(block) as Block, path))
    );
  }

  /** Whether it is the annotation that restarts pods. An edit that changes it shows in the copy that they read. */
  restarts(path: string, written: unknown): boolean {
    const readsRecord = namesIn(written).some((name) => this.graph.layout.roleOf(name) === "record");
    return typeof written === "string" && /annotations\./.test(path) && readsRecord;
  }
}
