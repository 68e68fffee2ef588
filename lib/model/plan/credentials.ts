/** Which resources are credentials, and which of their secrets the plan ends. */
import { Constructs } from "./constructs";
import { stepOf } from "./generations";
import { changes, Instance, isSensitive, isSupplied, isUnknown, secretsIn } from "./instances";
import { CredentialAction, Outcomes, OUTSIDE, Subject, withVersions } from "./outcomes";
import { PlanGraph } from "./plan-graph";
import { Reason, Reasons } from "./reasons";
import { storesOf } from "./stores";
import { markersOn } from "./wiring";
import { SECRET_NAME } from "../../catalog";
import { valuesAt } from "../../terraform/private/paths";

export interface Credential extends Subject {
  /** Undefined if the plan leaves the credential as it is. */
  readonly action?: CredentialAction;
  readonly reasons: Reason[];
  /** The secrets that are dead after the apply. */
  readonly dying: string[];
  /** Whether a secret that was in use gives way to another. */
  readonly renews: boolean;
}

type Secrets = Pick<Credential, "issued" | "given">;

/** A type that the catalog lacks is a credential if a `Credential` wraps it, or if it issues a sensitive secret. */
function secretsOf(graph: PlanGraph, instance: Instance): Secrets | undefined {
  const { facts, before, after, block } = instance;
  const { role, issued = [], given = [] } = facts;
  if (isSupplied(instance)) {
    return { issued, given };
  }
  if (role) {
    const isSet = (path: string): boolean =>
      valuesAt([before, after], path).some(Boolean) || (isUnknown(instance, path) && graph.isConfigured(block, path));
    const hasSecret = (): boolean =>
      issued.length > 0 || [...withVersions(given), ...(facts.rotatedBy ?? [])].some(isSet);
    return (role === "credential" || role === "generator") && hasSecret() ? { issued, given } : undefined;
  }
  const isWrapped = markersOn(graph, instance, "gate").length > 0;
  const marked = [...new Set(instance.sensitive.flatMap((flags) => Object.keys(flags || {})))].filter(
    (name) => (isWrapped || SECRET_NAME.test(name)) && isSensitive(instance, name),
  );
  const secrets = {
    issued: marked.filter((name) => !graph.isConfigured(block, name) && (before[name] || isUnknown(instance, name))),
    given: marked.filter((name) => graph.isConfigured(block, name)),
  };
  return isWrapped || secrets.issued.length > 0 ? secrets : undefined;
}

function dyingIn(
  { instance, issued, given }: Subject,
  action: CredentialAction,
  isOutside: boolean,
  holdsGenerations: boolean,
): string[] {
  const { before, after, drifted } = instance;
  const held = [...secretsIn(before, [...issued, ...given]), ...secretsIn(drifted, issued)];
  // An account that holds all generations goes on with the others.
  const goesOn = instance.action === "update" && holdsGenerations;
  if (action === "disabled" || (action === "retired" && !goesOn)) {
    return held;
  }
  // An issued secret that the plan shows as unchanged dies all the same: that is the stale read.
  const kept = isOutside ? secretsIn(before, issued) : secretsIn(after, given);
  return action === "forgotten" || action === "adopted" ? [] : held.filter((secret) => !kept.includes(secret));
}

export function credentialsOf(graph: PlanGraph, constructs: Constructs): Credential[] {
  const why = new Reasons(graph);
  const outcomes = new Outcomes(graph, why, constructs);
  const stores = storesOf(graph);
  return graph.instances.flatMap((instance): Credential[] => {
    const stored = stores.get(instance);
    const { role, certificate } = instance.facts;
    // A construct's certificate is a part of its key's row.
    const certified = role === "holder" &&
      certificate &&
      !constructs.of(instance) && { issued: [certificate], given: [] };
    const secrets = stored ? { issued: [], given: stored } : certified || secretsOf(graph, instance);
    if (!secrets) {
      return [];
    }
    const { issued, given } = secrets;
    const owner = constructs.of(instance);
    const isGenerator = stored !== undefined || instance.facts.role === "generator";
    const subject = { instance, issued, given, owner, isGenerator };
    const step = stepOf(graph, why, instance);
    const [action, reasons = []] = step ? [step.action, step.reasons] : outcomes.of(subject);
    const isOutside = reasons[0]?.cause === OUTSIDE;
    const isRewritten = (): boolean =>
      isGenerator || issued.length > 0 || withVersions(given).some((path) => changes(instance, path));
    const renews = step?.renews ?? ((action === "rotated" && !isOutside) || (action === "replaced" && isRewritten()));
    // A generation lives on until it is retired.
    const isShared = graph.layout.sharedAccounts.has(instance.block);
    const dying = action && (!step || action === "retired") ? dyingIn(subject, action, isOutside, isShared) : [];
    return [{ instance, issued, given, owner, isGenerator, action, reasons, dying, renews }];
  });
}
