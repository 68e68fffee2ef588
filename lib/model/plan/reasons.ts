/** Why a resource changes: followed back through markers and generators to where the change starts. */
import { hasExpired } from "./clocks";
import { changes, Instance, isUnknown, remains, REVOKE_WAS_SET } from "./instances";
import { PlanGraph } from "./plan-graph";
import { changedTriggers, replaceTriggersOf } from "./wiring";
import { triggersOf } from "../../catalog";
import { within } from "../../terraform/private/paths";
import { Rotation, Schedule } from "../layout";

export interface Reason {
  readonly cause: string;
  /** The resource in which the change starts, if it is another one. */
  readonly address?: string;
}

const TERRAFORM_REASONS: Record<string, string> = {
  replace_because_tainted: "tainted",
  replace_by_request: "requested with -replace",
  delete_because_no_resource_config: "removed from the configuration",
  delete_because_no_module: "its module was removed",
  delete_because_count_index: "count no longer covers it",
  delete_because_each_key: "for_each no longer has its key",
  delete_because_wrong_repetition: "count or for_each was added or removed",
  delete_because_no_move_target: "moved to an address that is not configured",
};

const DUE = "schedule due";
export const REVOKED = "revoked";
export const SWITCHED = "strategy changed";
export const UNFINISHED = "an unfinished rotation";

function distinct(reasons: Reason[]): Reason[] {
  return [...new Map(reasons.map((reason) => [`${reason.cause} ${reason.address}`, reason])).values()];
}

export class Reasons {
  private readonly known = new Map<Instance, Reason[]>();

  constructor(private readonly graph: PlanGraph) {}

  /** Why these attributes of a resource change, or why it is replaced or deleted. */
  of(instance: Instance, paths: string[]): Reason[] {
    const { graph } = this;
    const { reason = "" } = instance;
    if (Object.hasOwn(TERRAFORM_REASONS, reason)) {
      return [{ cause: TERRAFORM_REASONS[reason] }];
    }
    const dependencies = (): Instance[] => instance.dependsOn.flatMap((block) => this.passing(instance, { block }));
    const orElse = (causes: Instance[], cause: string): Reason[] => {
      const found = causes.flatMap((other) => this.behind(other));
      return found.length > 0 ? found : [{ cause }];
    };

    const reasons = [...new Set(paths.map((path) => path.split(".", 1)[0]))].flatMap((name) => {
      // A secret that is known at plan was edited, whatever else its argument reads.
      if (instance.facts.given?.some((path) => within(path, name)) && !isUnknown(instance, name)) {
        return [{ cause: `${name} changed` }];
      }
      const argument = graph.argumentsOf(instance.block).find((candidate) => candidate.name === name);
      const read = argument?.sources.flatMap((source) => this.passing(instance, source)) ?? [];
      const isTrigger = [...triggersOf(instance.facts), ...(instance.facts.given ?? [])].includes(name);
      return orElse(read.length === 0 && argument?.isHidden && isTrigger ? dependencies() : read, `${name} changed`);
    });
    if (reason === "replace_by_triggers") {
      const ours = replaceTriggersOf(graph, instance);
      reasons.push(
        ...orElse(
          ours.length > 0 ? ours.filter(({ action }) => action !== "no-op") : dependencies(),
          "replace_triggered_by fired",
        ),
      );
    }
    return distinct(reasons);
  }

  /** The instances of a source that change and that only pass a change on. */
  private passing(reader: Instance, source: { block: string }): Instance[] {
    const role = this.graph.instancesOf(source.block)[0]?.facts.role;
    // The end of an older generation changes nothing for those who read the current one.
    const isCause = ({ action, block }: Instance): boolean =>
      action !== "no-op" && !(action === "delete" && this.graph.layout.generations.has(block));
    return role === undefined || role === "credential"
      ? []
      : this.graph.match(reader, source).instances.filter(isCause);
  }

  /** Why a marker, a clock or a generator changes. Each reason has the address at which the change starts. */
  behind(instance: Instance): Reason[] {
    if (!this.known.has(instance)) {
      this.known.set(instance, []);
      const reasons = this.start(instance).map(({ cause, address = instance.address }) => ({ cause, address }));
      this.known.set(instance, distinct(reasons));
    }
    return this.known.get(instance) ?? [];
  }

  private start(instance: Instance): Reason[] {
    const { block, action, facts } = instance;
    if (action === "create") {
      return facts.role === "clock" && hasExpired(this.graph, instance) ? [{ cause: DUE }] : [];
    }
    const configured = this.graph.argumentsOf(block).map(({ name }) => name);
    const changed = action === "replace" ? instance.replacePaths : configured.filter((name) => changes(instance, name));
    const reasons = this.of(
      instance,
      changed.length > 0 ? changed : triggersOf(facts).filter((name) => changes(instance, name)),
    );
    const { role, causes = {} } = this.graph.layout.markers.get(block) ?? {};
    if (role === "fingerprint") {
      return [{ cause: "a guarded argument changed" }];
    }
    if (role === "revocation") {
      return action === "replace" ? [{ cause: REVOKED }] : [];
    }
    if (role === "wait") {
      return this.released(instance);
    }
    if (role !== "rotation" && role !== "schedule" && role !== "trigger") {
      return reasons;
    }
    if (this.graph.revoked.includes(block)) {
      return [{ cause: REVOKED }];
    }
    if (instance.reason === "replace_by_request" && changedTriggers(instance).join() === "schedule") {
      return reasons;
    }
    const names = changedTriggers(instance);
    // A schedule's trigger restarts its clock too, which says nothing more.
    const upstream = role === "schedule" && names.includes("manual") ? [] : reasons.filter(({ address }) => address);
    // A trigger that is not described is not shown: its name may be a user's value.
    const own = names
      .filter((name) => Object.hasOwn(causes, name) && (name !== "schedule" || upstream.length === 0))
      .map((name) => ({ cause: causes[name] }));
    const all = [...this.revocationOf(instance), ...own, ...upstream];
    // The rotation's version is new to this marker, although the rotation does not start in this plan.
    return all.length > 0 ? all : names.includes("rotation") ? [{ cause: UNFINISHED }] : reasons;
  }

  /** Why a marker passes a schedule's firing on. That may be long after the clock has expired. */
  private released(marker: Instance): Reason[] {
    const { graph } = this;
    const construct = graph.layout.constructsOf(marker.block).at(-1) as Rotation | Schedule;
    const schedule = "clock" in construct ? construct : construct.schedule;
    const [[clock], [epoch]] = [schedule?.clock, schedule?.epoch].map((block = "") =>
      graph.near(marker, block).filter(remains),
    );
    if (construct !== schedule && epoch?.action === "replace") {
      return this.behind(epoch);
    }
    const isLatch = construct !== schedule || marker.block === schedule.seen;
    if (!isLatch || !clock) {
      return [];
    }
    return clock.action === "replace" ? this.behind(clock) : [{ cause: DUE, address: clock.address }];
  }

  /** Terraform gives one reason for a replacement, so a trigger that changes in the same run can hide this one. */
  private revocationOf(marker: Instance): Reason[] {
    if (marker.reason === REVOKE_WAS_SET) {
      return [{ cause: REVOKED }];
    }
    return marker.dependsOn
      .filter((block) => this.graph.layout.roleOf(block) === "revocation")
      .flatMap((block) => this.passing(marker, { block }))
      .flatMap((revocation) => this.behind(revocation));
  }
}
