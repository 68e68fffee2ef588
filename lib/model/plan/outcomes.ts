/** What a plan does to one credential, and whether that is meant as a rotation. */
import { hasExpired } from "./clocks";
import { Constructs, Owner } from "./constructs";
import { changes, Instance, isSupplied, isUnknown, remains, secretsIn } from "./instances";
import { PlanGraph } from "./plan-graph";
import { typeOf } from "../graph";
import { Reason, Reasons, SWITCHED, UNFINISHED } from "./reasons";
import { getsSameSecret } from "./same-secret";
import { changedTriggers, hasLostRotation, isRotationTrigger, markersOn, replaceTriggersOf } from "./wiring";
import {
  datesOf,
  DISABLED_WHEN,
  isVersionArgument,
  isWriteOnly,
  timeOf,
  triggersOf,
  versionArguments,
} from "../../catalog";
import { valuesAt, within } from "../../terraform/private/paths";

export interface Subject {
  readonly instance: Instance;
  readonly issued: readonly string[];
  readonly given: readonly string[];
  /** Whether it makes up or stores a secret for other resources, and is no account itself. */
  readonly isGenerator: boolean;
  readonly owner?: Owner;
}

/** `retired` is the end of an older generation: one that was kept, or that an unfinished overlap or a former strategy left. */
export type CredentialAction =
  "created" | "adopted" | "rotated" | "replaced" | "disabled" | "destroyed" | "retired" | "forgotten";

type Outcome = [CredentialAction?, Reason[]?];

export const OUTSIDE = "rotated outside Terraform";

/** By what happens to the marker of a `SuppliedSecret`. Terraform neither issues nor ends such a secret. */
const SUPPLIED: Record<string, Outcome> = {
  create: ["adopted", [{ cause: "supplied" }]],
  replace: ["rotated", [{ cause: "a new value was supplied" }]],
  delete: ["forgotten", [{ cause: "no longer managed, and stays valid" }]],
};

/** What an import reads of a PostgreSQL password. */
const PASSWORD_HASH = /^(md5[\da-f]{32}$|SCRAM-SHA-256\$)/;

export const withVersions = (paths: readonly string[]): string[] =>
  paths.flatMap((path) => (isWriteOnly(path) ? versionArguments(path) : [path]));

const rotatingArguments = ({ instance, given }: Subject): string[] => [
  ...triggersOf(instance.facts),
  ...withVersions(given),
];

const isGivenNewSecret = ({ instance, given }: Subject): boolean =>
  withVersions(given).some((path) => changes(instance, path));

/** Whether it is the resource that its construct hands out. With a store and no account, that is the store. */
export function isMain({ instance, owner, isGenerator }: Subject): boolean {
  return instance.block === owner?.resource || (isGenerator && typeOf(owner?.resource) === "terraform_data");
}

export class Outcomes {
  constructor(
    private readonly graph: PlanGraph,
    private readonly why: Reasons,
    private readonly constructs: Constructs,
  ) {}

  of(subject: Subject): Outcome {
    const { owner } = subject;
    if (isSupplied(subject.instance)) {
      return SUPPLIED[subject.instance.action] ?? [];
    }
    const [action, reasons] = this.byAction(subject);
    // Where a construct exchanges resources, no change leads back to its marker, which knows the cause.
    const restarts =
      owner?.start?.action === "replace" || (owner?.start?.action === "create" && owner.gate.action === "replace");
    const isUntraced = action === "rotated" && restarts && !reasons?.some(({ address }) => address);
    return [action, isUntraced ? this.restartOf(owner) : reasons];
  }

  private byAction(subject: Subject): Outcome {
    const { instance, owner } = subject;
    switch (instance.facts.isOperation && instance.action === "delete" ? "forget" : instance.action) {
      case "create":
        // The gate is still there, so consumers hold a credential that another resource issued.
        return !instance.drifted && owner?.gate.action === "replace" && isMain(subject)
          ? ["rotated", this.restartOf(owner)]
          : ["created", [{ cause: instance.drifted ? "deleted outside Terraform" : "new" }]];
      case "forget":
        return ["forgotten", [{ cause: "no longer managed, and stays valid" }]];
      case "delete":
        return this.deleted(subject);
      case "replace":
        return this.replaced(subject);
      default:
        return this.kept(subject);
    }
  }

  /** Why a construct issues a new credential. */
  private restartOf({ start, gate, isSwitching }: Owner): Reason[] {
    if (start?.action === "replace") {
      return this.why.behind(start);
    }
    const cause = isSwitching ? SWITCHED : "passwordStore added or removed";
    return [
      start?.action === "create" && gate.action === "replace"
        ? { cause, address: start.address }
        : { cause: UNFINISHED },
    ];
  }

  private deleted({ instance, owner, isGenerator }: Subject): Outcome {
    if (instance.isDeposed) {
      return ["retired", [{ cause: "an older generation, left by an unfinished rotation" }]];
    }
    // A construct that goes on may issue its credential from other resources. Another kind of account is no successor.
    const goesOn = (by: Owner): boolean =>
      typeOf(instance.block) === typeOf(by.resource) || instance.reason === "delete_because_wrong_repetition";
    const hasSuccessor = (by: Owner): boolean =>
      isGenerator || (goesOn(by) && this.constructs.isOfFormerStrategy(instance, by));
    if (owner && remains(owner.gate) && hasSuccessor(owner)) {
      return ["retired", this.restartOf(owner)];
    }
    if (owner && instance.facts.role === "generator" && this.constructs.letsGo(owner)) {
      return ["forgotten", [{ cause: "its account is no longer managed, and keeps this password" }]];
    }
    if (!owner && instance.facts.role === "generator" && this.fedAdoption(instance)) {
      return ["forgotten", [{ cause: "a construct has taken over its account" }]];
    }
    return ["destroyed", instance.reason ? this.why.of(instance, []) : [{ cause: "a destroy plan" }]];
  }

  /** Whether a generator gave its password to an account that is now a construct's, and that does without it. */
  private fedAdoption({ block, before, facts }: Instance): boolean {
    const secrets = secretsIn(before, facts.issued ?? []);
    return this.graph.instances.some((account) => {
      const { role, given = [] } = account.facts;
      const wasFed = (): boolean =>
        account.dependsOn.includes(block) || secretsIn(account.before, given).some((one) => secrets.includes(one));
      // One that gets a new password shares its row with the generator.
      const keeps = (): boolean => !withVersions(given).some((path) => changes(account, path));
      return role === "credential" && remains(account) && wasFed() && keeps() && this.constructs.of(account);
    });
  }

  private replaced(subject: Subject): Outcome {
    const { instance, given, owner } = subject;
    if (instance.forgetsOld) {
      return ["forgotten", [{ cause: "a new one is created, and the old one is no longer managed and stays valid" }]];
    }
    if (instance.facts.isOperation) {
      const edited = given.filter((path) => changes(instance, path));
      return ["rotated", this.why.of(instance, edited.length > 0 ? edited : instance.replacePaths)];
    }
    const { renews } = datesOf(instance.facts, (path) => valuesAt(instance.before, path)[0]);
    if (renews <= this.graph.plannedAt && !/tainted|request/.test(`${instance.reason}`)) {
      return ["rotated", [{ cause: "its provider renews it" }]];
    }
    if (instance.facts.role === "holder" && instance.facts.certificate) {
      // A new certificate for a key costs no secret.
      return ["rotated", this.why.of(instance, instance.replacePaths)];
    }
    if (instance.reason === "replace_by_triggers" && !owner && getsSameSecret(this.graph, instance)) {
      return ["replaced", [{ cause: "replace_triggered_by fired, and it gets the password that it had" }]];
    }
    const rotating = rotatingArguments(subject);
    const isRotating = (path: string): boolean =>
      (path === nameArgumentOf(instance) && (owner?.isSwitching || this.hasGeneratedName(subject))) ||
      rotating.some((argument) => within(path, argument));
    const isOnlyRotating = subject.isGenerator || instance.replacePaths.every(isRotating);
    const repair = isOnlyRotating && this.repairOf(subject);
    if (repair) {
      return ["rotated", [{ cause: repair }]];
    }
    const action = isOnlyRotating && this.isTriggered(subject, isRotating) ? "rotated" : "replaced";
    return [action, this.why.of(instance, instance.replacePaths)];
  }

  /** With overlap, each generation takes a new name from a marker, or from the version of its password in a store. */
  private hasGeneratedName({ instance, owner }: Subject): boolean {
    const { graph } = this;
    const argument = nameArgumentOf(instance);
    // After a failed create the marker is already new, and the gate is still missing.
    const isNew = isUnknown(instance, argument) || owner?.gate.action === "create";
    // A construct's own marker may be new already because a run with -target applied it alone.
    const isOwn = (source: Instance): boolean =>
      owner?.strategy === "overlap" && this.constructs.of(source)?.gate === owner.gate;
    return graph
      .argumentsOf(instance.block)
      .flatMap(({ name, sources }) => (name === argument ? sources : []))
      .some(({ block }) => {
        const [source] = graph.instancesOf(block);
        const isMarker = /marker|clock|holder/.test(`${source?.facts.role}`);
        return graph.layout.roleOf(block) === "rotation" || (isMarker && (isNew || isOwn(source)));
      });
  }

  /** Whether something whose purpose is to rotate asks for a replacement. */
  private isTriggered(subject: Subject, isRotating: (path: string) => boolean): boolean {
    const { instance, owner, isGenerator } = subject;
    if (instance.reason === "replace_by_triggers") {
      const ours = replaceTriggersOf(this.graph, instance);
      // OpenTofu 1.12 also fires for a resource that is only created, which asks for no rotation.
      const fires = (other: Instance): boolean =>
        /update|replace/.test(other.action) || (other.facts.role === "clock" && hasExpired(this.graph, other));
      const all = ours.length > 0 ? ours : instance.dependsOn.flatMap((block) => this.graph.instancesOf(block));
      const fired = all.filter(fires);
      const isRotation =
        ours.length === 0 || isGivenNewSecret(subject) || fired.flatMap(changedTriggers).some(isRotationTrigger);
      const mayBeCreation = fired.length === 0 && this.graph.instances.some(({ action }) => action === "create");
      return !mayBeCreation && isRotation;
    }
    // Whatever replaces a construct's store, such as a new name, its consumers get the new password.
    const isStore = isGenerator && instance.facts.role !== "generator";
    const isAsked = instance.replacePaths.some(isRotating) || (isStore && isGivenNewSecret(subject));
    return (isStore && owner !== undefined) || (isAsked && !/tainted|request/.test(`${instance.reason}`));
  }

  /** Why a taint or `-replace` is the remedy for one of this library's resources. Undefined if it is not. */
  private repairOf(subject: Subject): string | undefined {
    const { instance, issued, owner } = subject;
    const { reason, before } = instance;
    if (reason !== "replace_by_request" && reason !== "replace_because_tainted") {
      return undefined;
    }
    // Without a gate, no consumer was ever given what the failed run created.
    const wasNeverDelivered = reason === "replace_because_tainted" && owner?.gate.action === "create";
    const isEmpty = owner && issued.length > 0 && secretsIn(before, issued).length === 0;
    if (wasNeverDelivered || isEmpty || hasLostRotation(this.graph, instance, isGivenNewSecret(subject))) {
      return UNFINISHED;
    }
    const isExpired = owner && timeOf(before[instance.facts.expiresAt ?? ""]) <= this.graph.plannedAt;
    return isExpired ? "it has expired" : undefined;
  }

  private kept(subject: Subject): Outcome {
    const { graph, why } = this;
    const { instance, issued, owner } = subject;
    const { action, before, after, drifted, facts } = instance;
    const disabling = Object.entries(action === "update" ? DISABLED_WHEN : {})
      .filter(([name, value]) => after[name] === value && (before[name] ?? value) !== value)
      .map(([name]) => name);
    if (disabling.length > 0) {
      // The account that generations act as had a password of its own while it was rotated in place.
      const isSuperseded = owner?.start && !isMain(subject) && owner.gate.action !== "delete";
      return isSuperseded
        ? ["retired", [{ cause: "the password that it had in place is no longer kept" }]]
        : ["disabled", disabling.map((name) => ({ cause: `${name} changed` }))];
    }

    const isTakenOver = instance.isImported || this.isFirstTracked(subject);
    const changed = rotatingArguments(subject).filter(
      (path) =>
        changes(instance, path) &&
        !(isTakenOver && isDeclared(subject, path)) &&
        !(isVersionArgument(path) && !owner && getsSameSecret(graph, instance)),
    );
    if (changed.length > 0) {
      return ["rotated", why.of(instance, changed)];
    }
    const gates = action === "update" && !facts.role ? markersOn(graph, instance, "gate") : [];
    const renewed = issued.filter((path) => changes(instance, path));
    if (renewed.length > 0 || gates.some((gate) => gate.action === "replace")) {
      const edited = graph.argumentsOf(instance.block).flatMap(({ name }) => (changes(instance, name) ? [name] : []));
      return ["rotated", why.of(instance, edited.length > 0 ? edited : renewed)];
    }
    const live = secretsIn(before, issued);
    if (secretsIn(drifted, issued).some((secret) => !live.includes(secret))) {
      return ["rotated", [{ cause: OUTSIDE }]];
    }
    return isTakenOver ? ["adopted", [{ cause: instance.isImported ? "imported" : "taken over from state" }]] : [];
  }

  /** Whether a new construct finds its resource in state. A failed rotation loses the gate too, but not its marker. */
  private isFirstTracked(subject: Subject): boolean {
    const { owner, instance } = subject;
    const isNew = owner?.start ? owner.start.action === "create" : instance.movedFrom !== undefined;
    return isNew && owner?.gate.action === "create" && !owner.gate.drifted && isMain(subject);
  }
}

/** Whether the configuration only states a password that state did not know. A generated one is unknown at plan. */
function isDeclared({ instance, given }: Subject, path: string): boolean {
  return (
    given.includes(path) &&
    !isUnknown(instance, path) &&
    secretsIn(instance.before, [path]).every((secret) => PASSWORD_HASH.test(secret))
  );
}

/** The argument that tells one generation of an account from the next. */
function nameArgumentOf({ facts }: Instance): string {
  return facts.generationName ?? "name";
}
