import { TerraformResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { Adoption } from "./adoption";
import { Generations } from "./generations";
import { requireAsAtIssue } from "./private/as-at-issue";
import { generationName } from "./private/generation-name";
import { latestOf, RevocableMarker, Revocation, revocationIn, targetsFor } from "./private/revocation";
import { isListedAsRevocation, isUnpaused, revocationSignal, Signal } from "./private/signals";
import { stopAfterInPlace, stopAfterKeepPrevious } from "./private/switch-stops";
import { RotationProps, TrackOptions } from "./rotation-options";
import { RotationSchedule } from "./rotation-schedule";
import { RotationStrategy } from "./rotation-strategy";
import { AfterApply } from "../guards";
import { Props } from "../props";
import { upgradeError } from "../props/private/upgrade";
import { LifecycleCondition, Hcl, Marker, Remedy, Resources, RunMarker, Synthesis } from "../terraform";
import { StrategyWiring } from "./strategies/wiring";
import { allOf, holdOf } from "./waits/allowed";
import { policyMarker } from "./waits/schedule-waits";
import { shareOfSpread, Turn } from "./waits/turn";
import {
  describeDriven,
  describeMarker,
  describeRecords,
  describeRotation,
  forgetMarker,
} from "../terraform/private/description";
import { StrategyName } from "../terraform/private/description-format";
import { lateString } from "../terraform/private/expression";
import { Ids } from "../terraform/private/ids";
import { Json } from "../terraform/private/paths";
import { dependsOn } from "../terraform/private/references";
import { notBefore, NOW } from "../terraform/private/times";

/**
 * The rotations of one credential: when they happen, and the resources that carry each one out.
 *
 * Create it before the credential's resource, so that the resource can take its `version`. Then give both to a
 * `Credential`. Its methods can be called in any order.
 */
export class Rotation extends Construct {
  /** Whether old and new are both valid for a while. Each generation then needs a name of its own. */
  public readonly overlaps: boolean;

  /** The generations that live side by side. Undefined unless the strategy is `keepPrevious`. */
  public readonly generations?: Generations;

  /** When the plan was made that last set or changed `revoke`, here or on the schedule. Undefined without that prop. */
  public readonly revokedAt?: string;

  /**
   * Whether the credential exists only in its copies, as a generated secret does. Destroying its resource then ends
   * nothing.
   *
   * @internal
   */
  public _livesInCopies = false;

  /**
   * Whether `revoke` is written out, here or on the schedule.
   *
   * @internal
   */
  public readonly _revokesLiterally: boolean;

  /**
   * An expression that is true while the credential or its schedule is on hold. Undefined if neither has that prop.
   *
   * @internal
   */
  public readonly _held?: string;

  /**
   * Whether time rotates it.
   *
   * @internal
   */
  public readonly _hasPeriod: boolean;

  private readonly turn?: Turn;
  private readonly revokeSignal?: Signal;
  /** An expression for whether an adoption takes place. Undefined unless a module's caller decides that. */
  private readonly adoptsIf?: string;
  private readonly revocation?: Revocation;
  private readonly owner: Construct;
  private readonly wiring: StrategyWiring;
  private readonly triggers: Json;
  private readonly causes: Record<string, string> = {
    manual: "trigger changed",
    schedule: "schedule added, swapped or removed",
    overlap: "strategy changed",
  };
  private readonly ofNewAccounts: LifecycleCondition[] = [];
  private startedId: string;
  private startMarker?: RevocableMarker;
  private created?: RunMarker;

  constructor(scope: Construct, id: string, props: RotationProps = {}) {
    super(scope, id);
    const { schedule, strategy = RotationStrategy.inPlace(), trigger = "" } = props;
    // Within a credential, errors name the construct whose props the user wrote.
    this.owner = "deliverTo" in scope ? scope : this;
    requireOwnSchedule(this.owner, schedule);
    this.overlaps = strategy.overlaps;
    this._hasPeriod = schedule?.every !== undefined;
    this.revocation = revocationIn(this, props.revoke, this.owner);
    this.revokedAt = latestOf(this.revocation?.at, schedule?.revokedAt);
    this._revokesLiterally = Boolean(this.revocation?.isLiteral || schedule?._revokesLiterally);
    const hold = holdOf(this.owner, props.hold);
    const policy = hold === undefined ? undefined : policyMarker(this, { hold });
    const allowed = allOf(schedule?._waits?.allowed, hold && Hcl.of`!${hold}`, isUnpaused(this));
    this.revokeSignal = revocationSignal(this);
    this.adoptsIf = adoptionCondition(props);
    const holds = [hold ?? [], schedule?._waits?.held ?? []].flat();
    this._held = holds.length > 0 ? Hcl.of`anytrue(${holds})` : undefined;
    this.turn = schedule?.every && (policy || schedule._waits.policy) && new Turn(this, schedule, allowed, policy);
    describeRotation(this, () => ({
      start: this.startMarker?.address,
      schedule: schedule?.node.path,
      policy: policy && Resources.address(policy),
      revoke: this.revokeSignal && Resources.address(this.revokeSignal),
      turn: this.turn && { since: Resources.address(this.turn.since), share: shareOfSpread(this) },
    }));

    this.wiring = strategy._wiring({
      rotation: this,
      owner: this.owner,
      schedule,
      allowed,
      isDefault: !props.strategy,
    });
    this.triggers = { schedule: schedule?.version, manual: trigger, ...this.wiring.triggers };
    this.startedId = this.wiring.markerId ?? Ids.started;

    this.generations = this.wiring.generations?.(this.ofStart((marker) => marker.id));
  }

  /** @internal */
  public get _strategy(): StrategyName {
    return this.wiring.name;
  }

  /**
   * See `StrategyWiring.hasPredecessor`.
   *
   * @internal
   */
  public get _hasPredecessor(): string | undefined {
    return this.wiring.hasPredecessor();
  }

  /** A UUID that is new with each rotation, for an argument such as `password_reset` or `keepers`. */
  public get version(): string {
    return this.generations?._version ?? this.ofStart((marker) => marker.id);
  }

  /** When the plan of the latest rotation was made, in RFC 3339. It equals `plantimestamp()` in the run that rotates. */
  public get startedAt(): string {
    return this.ofStart((marker) => marker.recorded);
  }

  /** An expression that is true if the latest rotation is a revocation: by the prop `revoke`, or by the command. */
  public get isRevocation(): string {
    const byCommand =
      this.revokeSignal?.wasGivenAt(this.startedAt) ?? isListedAsRevocation(this.ofStart(Resources.address));
    return this.revokedAt ? Hcl.of`(${byCommand} || ${this.revokedAt} == ${this.startedAt})` : byCommand;
  }

  /** When the plan was made that created what the resource's `identity` stands for, or that first tracked it. */
  public get createdAt(): string {
    return lateString(() => this.created?.recorded);
  }

  /**
   * An expression for whether the credential is still the adopted one.
   *
   * @internal
   */
  public get _keepsAdopted(): string {
    const first = (): Marker | undefined => this.node.tryFindChild(Ids.adopted) as Marker | undefined;
    return Hcl.of`(${lateString(() => first()?.recorded ?? "")} == ${this.startedAt})`;
  }

  /** The command that starts a rotation by hand. */
  public get command(): string {
    return this.remedy.command;
  }

  /** The remedy that starts a rotation, for a condition that finds the last one unfinished. */
  public get remedy(): Remedy {
    return Remedy._replaceAt(this.ofStart((marker) => marker.address));
  }

  /**
   * Declares that the generations of an overlap have another address than the resource that is rotated in place.
   *
   * Without it, switching overlap off ends in a dependency cycle.
   */
  public separateGenerations(): void {
    this.startAs(this.idFor(Ids.started));
  }

  /**
   * Gives the start marker the address that it has under overlap.
   *
   * Call it if a resource with `create_before_destroy` takes the version, and removing that resource causes a rotation.
   * Terraform would find a cycle if the marker were replaced in that run. At this address, the marker is removed and
   * another is created instead.
   *
   * @internal
   */
  public _separateStart(): void {
    this.startAs(Ids.startedWithOverlap);
  }

  /**
   * The construct id for a resource that each rotation replaces and that the credential depends on, such as its
   * password.
   *
   * The id differs by strategy, to avoid a cycle when overlap is switched off. In that run, Terraform still destroys
   * the last overlapping credential last. It finds a cycle if something that this credential depends on is replaced in
   * the same run. With another id, that resource is removed and a new one is created, which is no cycle.
   */
  public idFor(id: string): string {
    return id + this.wiring.idSuffix;
  }

  /**
   * The name of this rotation's generation: `<base>_<8 hex digits>`, with the base cut so that the whole fits.
   *
   * @param base If it is a token and long enough to be cut, it must be ASCII, since Terraform counts characters.
   * @param version What tells the generations apart. The default is this rotation's `version`.
   */
  public generationName(base: string, maxBytes: number, version?: string): string {
    return generationName(base, version ?? this.version, maxBytes);
  }

  /**
   * Rotates also whenever this value changes, appears or goes away.
   *
   * @param cause What the plan review prints then, such as `username changed`.
   */
  public addTrigger(name: string, value?: string, cause?: string): void {
    const key = `on_${name}`;
    this.triggers[key] = value;
    if (cause !== undefined) {
      this.causes[key] = cause;
    }
    this.started().addTrigger(key, value);
  }

  /**
   * Like `addTrigger`, for a prop that decides which resources make up the credential.
   *
   * All live generations have the same resources, so they cannot differ in such a prop. Under `keepPrevious`, a change
   * therefore stops the plan, unless `revoke` ends the older generations.
   */
  public addExclusiveTrigger(prop: string, value?: string): void {
    this.addTrigger(prop, value, `${prop} changed`);
    const problem = "cannot be changed in this way under keepPrevious, since the credential in use would be lost";
    requireAsAtIssue(this.owner, this, { id: `AtIssue-${prop}`, trigger: prop, value, prop, problem });
  }

  /**
   * Stops the plan that switches a live credential from rotation in place to overlap or `keepPrevious`, until a person
   * runs the command that it prints. Call it under every strategy. A revocation is not stopped.
   *
   * @param problem What the switch would lose, and what to check first.
   */
  public confirmSwitch(problem: string): void {
    stopAfterInPlace(this, `${this.owner.node.path}: strategy: ${problem}`, "confirms the change of strategy");
  }

  /**
   * Stops the plan that switches a live credential away from `keepPrevious`.
   *
   * @internal
   */
  public _guardGenerations(): void {
    if (!this.generations) {
      stopAfterKeepPrevious(this, this.owner.node.path);
    }
  }

  /** A value that is `current` from the first apply until the next rotation, and `next` from then on. */
  public keepUntilNextRotation(current: string, next: string): string {
    const issuedAt = this.generations?.issuedAt ?? this.startedAt;
    return Hcl.of`(${this._adoption().recorded} == ${issuedAt} ? ${current} : ${next})`;
  }

  /**
   * The marker that records in which run the credential was adopted. The first call creates it.
   *
   * @internal
   */
  public _adoption(): Marker {
    const record = this.adoptsIf ? Hcl.of`(${this.adoptsIf} ? ${this.startedAt} : "")` : this.startedAt;
    return (this.node.tryFindChild(Ids.adopted) as Marker) ?? new Marker(this, Ids.adopted, { record });
  }

  /**
   * Adds a condition for a run that both sees the account for the first time and starts a rotation.
   *
   * It is for a provider that may put an existing account in state when it was asked to create one.
   */
  public requireOfNewAccount(check: LifecycleCondition): void {
    const isFirstSight = Hcl.of`(self.input == plantimestamp() && ${this.startedAt} == plantimestamp())`;
    this.ofNewAccounts.push({ ...check, condition: Hcl.of`(!${isFirstSight} || ${check.condition})` });
    this.guardNewAccounts();
  }

  /** Applies the strategy to the resource that holds the credential. `Credential` calls this for you. */
  public track(resource: TerraformResource, options: TrackOptions = {}): AfterApply {
    Props.requireSingleResource(this.owner, "resource", resource);
    if (this.created) {
      const fix = "give each credential a Rotation of its own, and share a RotationSchedule";
      throw Props.error(this.owner, "rotation", "already rotates another resource", fix);
    }
    const { replace, triggers, adopted, createFirst, holdsGenerations } = options;
    const identity = options.identity ?? options.resourceId;
    Props.requireWrittenOut(this.owner, { replace, triggers, adopted, createFirst, holdsGenerations });
    if (holdsGenerations && this.wiring.name === "overlap") {
      const problem = "overlap would update one account twice in one apply, which Terraform cannot do";
      throw Props.error(this.owner, "strategy", problem, "use keepPrevious, where the next apply ends the old secret");
    }
    if (!replace && !this.generations) {
      this.expectVersionIn(resource);
    }
    // Kept under every strategy, so that the first update after a change of strategy is checked like any other.
    this.created = new RunMarker(this, Ids.born, { resource: identity ?? resource.getStringAttribute("id") });
    if (replace && this._livesInCopies) {
      // Such a secret is never updated, so only its first run matters. That saves each rotation two writes of state.
      Resources.amend(this.created, { ignoreChanges: ["triggers_replace"] });
      describeRecords(this.created);
      if (this.node.tryFindChild(Ids.adopted)) {
        // State keeps this when `adopt` is removed, so `status` still knows that the first secret is older.
        this.created.addTrigger("adopted", this.adoptsIf ?? true);
      }
    }
    this.guardNewAccounts();
    this.adviseOnRevocation(resource);
    return this.wiring.track(resource, this.created, options);
  }

  /**
   * Keeps the old credential until these resources are applied, if the strategy keeps it at all.
   *
   * Use it for a raw resource that reads the credential. Deliveries are added for you.
   */
  public waitFor(...consumers: TerraformResource[]): void {
    Props.requireSameStack(this.owner, "waitFor", ...consumers);
    this.wiring.waitFor(consumers);
  }

  /**
   * Extends the strategy to the further resources of a credential.
   *
   * @internal
   */
  public _addParts(parts: TerraformResource[], version: string): void {
    this.wiring.addParts(parts, version);
  }

  private startAs(wanted: string): void {
    const id = this.wiring.markerId ?? (this.startedId === Ids.started ? wanted : this.startedId);
    if (this.startMarker && id !== this.startedId) {
      forgetMarker(this.startMarker, this);
      this.node.tryRemoveChild(this.startedId);
      this.startMarker = undefined;
    }
    this.startedId = id;
    this.started();
  }

  /** The marker that each rotation replaces. A rotation that nothing uses has none. */
  private started(): RevocableMarker {
    if (!this.startMarker) {
      const { revokedAt, triggers } = this;
      const marker = new RevocableMarker(this, this.startedId, { triggers, record: NOW }, this.revocation);
      this.startMarker = marker;
      describeMarker(marker, { role: "rotation", causes: this.causes });
      Resources.amend(marker, { dependsOn: this.revokeSignal && [this.revokeSignal] });
      this.turn?.govern(marker, this.owner.node.path, this.remedy);
      if (revokedAt !== undefined) {
        const message = `${this.owner.node.path}: the revocation is still to be made. A run with -target left it out, or revoke was added as a variable that is already set.`;
        const condition = notBefore(Hcl.of`self.input`, revokedAt);
        Resources.amend(marker, { postcondition: { condition, message, remedy: this.remedy } });
      }
    }
    return this.startMarker;
  }

  /**
   * A broken delivery can hold up a revocation. So the plan that revokes prints a warning that says what to do then.
   */
  private adviseOnRevocation(resource: TerraformResource): void {
    if (this.revokedAt !== undefined) {
      const advice = this._livesInCopies
        ? "No service can end them: they work until every copy is replaced and its readers have reloaded."
        : `This command ends them without touching a delivery: terraform apply ${targetsFor(resource)}`;
      Props.warnAtPlan(this, "Revoking", {
        condition: Hcl.of`(${this.revokedAt} != ${NOW})`,
        message: `${this.owner.node.path}: this run revokes all older credentials. If it fails, they may still work. ${advice}`,
      });
    }
  }

  /**
   * A value of the start marker. It is looked up at synth, since `separateGenerations` may still exchange the marker.
   */
  private ofStart(read: (marker: RevocableMarker) => string): string {
    this.started();
    return lateString(() => read(this.started()));
  }

  private guardNewAccounts(): void {
    const { created } = this;
    if (created) {
      this.ofNewAccounts.splice(0).forEach((postcondition) => Resources.amend(created, { postcondition }));
    }
  }

  private expectVersionIn(resource: TerraformResource): void {
    this.started();
    const address = Resources.address(resource);
    describeDriven(this, () => ({
      resource: address,
      by: Resources.address(this.started()),
      rotation: this.node.path,
    }));
    const run = (): void => {
      if (!dependsOn(resource, this.started())) {
        const problem = `no argument of ${address} takes the rotation's version, so its secret never changes`;
        const fix =
          "put the version into an argument such as keepers, or pass replace: true if a new resource has a new secret; " +
          "for a value that somebody gives, use a SuppliedSecret";
        throw upgradeError(this.owner, "rotation", problem, fix, "neverRotates");
      }
    };
    Synthesis.whenComplete(this, { run });
  }
}

/** Constructs give their own props to their rotation, and those may have `adopt`. */
function adoptionCondition({ adopt }: RotationProps & { adopt?: Adoption }): string | undefined {
  return Hcl.isToken(adopt?.byCaller) ? Hcl.of`nonsensitive(sensitive(${adopt?.byCaller}))` : undefined;
}

function requireOwnSchedule(owner: Construct, schedule?: RotationSchedule): void {
  if (Construct.isConstruct(schedule) && TerraformStack.of(schedule) !== TerraformStack.of(owner)) {
    const problem = `${schedule.node.path} is in another stack, and one apply cannot order the two`;
    const fix = "follow it with a schedule in this stack: new RotationSchedule(stack, id, { trigger: other.version })";
    throw Props.error(owner, "schedule", problem, fix);
  }
}
