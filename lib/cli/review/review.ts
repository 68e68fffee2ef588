/** From a plan to its report. */
import { Consumers } from "./consumers";
import { deliveriesOf } from "./deliveries";
import { partsOf } from "./folding";
import { causesOfStaleAttribute, readersOfStaleAttribute } from "./late-readers";
import { loginsFail } from "./logins";
import { Names } from "./names";
import { Consumer, CredentialReport, Report } from "./report";
import { schedulesOf } from "./schedules";
import { waitingIn } from "./waiting";
import { factsOf } from "../../catalog";
import { typeOf } from "../../model/graph";
import { pathIn } from "../../model/place";
import { Constructs } from "../../model/plan/constructs";
import { Credential, credentialsOf } from "../../model/plan/credentials";
import { Plan } from "../../model/plan/format";
import { Instance } from "../../model/plan/instances";
import { CredentialAction } from "../../model/plan/outcomes";
import { PlanGraph } from "../../model/plan/plan-graph";

function notesOf(plan: Plan, { behindLocals }: Consumers): string[] {
  const deferred = (plan.deferred_changes ?? []).map(({ resource_change }) => factsOf(`${resource_change?.type}`).role);
  const secret = deferred.filter((role) => role && role !== "marker");
  const locals =
    `Resources that depend on these credentials and read locals: ${behindLocals}. A plan does not show ` +
    "locals, so a copy in one of them that is transformed and not sensitive would be missed.";
  const later =
    `Changes that this plan defers: ${deferred.length}; to a credential, a copy or a schedule: ${secret.length}. ` +
    "They are not reviewed, so review the next plan too.";
  return [...(behindLocals > 0 ? [locals] : []), ...(deferred.length > 0 ? [later] : [])];
}

/** Each object that the plan destroys at one address, with the instance that imports it at another. */
function importedAndDestroyed({ instances }: PlanGraph): [Instance, Instance][] {
  // A type may have several names, such as `kubernetes_secret` and `kubernetes_secret_v1`.
  const objectOf = ({ block, before }: Instance): string => `${typeOf(block).replace(/_v\d+$/, "")} ${before.id}`;
  const imported = new Map(
    instances.filter(({ isImported, before }) => isImported && before.id).map((one) => [objectOf(one), one]),
  );
  return instances.flatMap((old): [Instance, Instance][] => {
    const twin = old.action === "delete" && imported.get(objectOf(old));
    return twin ? [[old, twin]] : [];
  });
}

export function review(plan: Plan, now: number, graph = new PlanGraph(plan)): Report {
  const constructs = new Constructs(graph);
  const all = credentialsOf(graph, constructs);
  const consumers = new Consumers(graph, all);
  const names = new Names(consumers.finder);
  const changing = all.filter(({ action }) => action);
  const parts = partsOf(graph, changing, consumers);
  const folded = new Set([...parts.values()].flat());
  const shown = (consumer: Consumer): Consumer => ({ ...consumer, address: names.address(consumer.address) });

  const row = (credential: Credential): CredentialReport => {
    const { instance, action, reasons, owner } = credential;
    const guard = graph.layout.ownerPaths.get(instance.block);
    const merged = new Map<Instance, Consumer>();
    for (const source of [credential, ...(parts.get(credential) ?? [])]) {
      for (const [holder, consumer] of consumers.of(source)) {
        const earlier = merged.get(holder);
        if (holder !== instance && (!earlier || earlier.status === "unknown" || consumer.status === "stale")) {
          merged.set(holder, shown(consumer));
        }
      }
    }
    return {
      address: names.address(instance.address),
      construct: names.text(owner?.path ?? (guard && pathIn(instance.address, guard))),
      // A stored secret's row is its store, whose name is not an account's.
      account: owner && instance.facts.role !== "holder" ? names.of(instance) : undefined,
      action: action as CredentialAction,
      reasons: reasons.map(({ cause, address }) => ({ cause, address: address && names.address(address) })),
      loginsFail: loginsFail(graph, credential),
      consumers: [...merged.values()],
    };
  };

  // A secret from outside the plan, such as a variable, shows only in its holder. That gets a row if it has late readers.
  const outsider = (holder: Instance): CredentialReport[] => {
    const late = readersOfStaleAttribute(graph, holder).map(([, consumer]) => shown(consumer));
    const reasons = causesOfStaleAttribute(holder).map((argument) => ({ cause: `${argument} changed` }));
    return late.length > 0
      ? [{ address: names.address(holder.address), action: "rotated", reasons, consumers: late }]
      : [];
  };
  const waiting = waitingIn(graph, now);
  const deliveries = deliveriesOf(graph, constructs, all, consumers.finder, names);
  return {
    credentials: [
      ...changing.filter((credential) => !folded.has(credential)).map(row),
      ...importedAndDestroyed(graph)
        .filter(([old]) => !all.some(({ instance, action }) => instance === old && action === "destroyed"))
        .map(([old, imported]): CredentialReport => {
          const cause = "this plan also imports it, so first run terraform state rm on this address. It is imported as";
          const reasons = [{ cause, address: names.address(imported.address) }];
          return { address: names.address(old.address), action: "destroyed", reasons, consumers: [] };
        }),
      ...graph.instances.filter((holder) => holder.facts.stale && !consumers.covers(holder)).flatMap(outsider),
    ],
    deliveries: deliveries.length > 0 ? deliveries : undefined,
    schedules: schedulesOf(plan, graph, all, new Set(waiting.map(({ instance }) => instance)), now).map(
      ({ address, stays, ...schedule }) => ({
        address: names.address(address),
        ...schedule,
        stays: stays?.map((name) => names.address(name)),
      }),
    ),
    waiting:
      waiting.length > 0
        ? waiting.map(({ instance, ...wait }) => ({
            ...wait,
            construct: names.address(pathIn(instance.address, wait.construct)),
          }))
        : undefined,
    notes: notesOf(plan, consumers),
  };
}
