import { TerraformElement, TerraformLocal, TerraformResource, TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import { addressBeside } from "./private/former-addresses";
import type { KeepPreviousOptions } from "./rotation-strategy";
import { Duration, Props } from "../props";
import { Hcl, Marker, Resources, Synthesis } from "../terraform";
import { History } from "./strategies/keep-previous/history";
import { keepRemovalOrder } from "./strategies/keep-previous/removal-order";
import { Stops } from "./strategies/keep-previous/stops";
import { Timetable } from "./strategies/keep-previous/timetable";
import { StrategyContext } from "./strategies/wiring";
import { describeGenerations } from "../terraform/private/description";
import { lateString } from "../terraform/private/expression";
import { Fragment } from "../terraform/private/fragment";
import { perStack } from "../terraform/private/per-stack";
import { dependenciesOf } from "../terraform/private/references";
import { addressOf, blocksIn, Repetition } from "../terraform/private/repetition";

/** The key of the first generation's instances. It is fixed, so that a `moved` block can name it. */
const FIRST = "first";

/** The locals that hold the keys of the previous generation, of the next, and of all. */
const VIEWS = ["PreviousKey", "NextKey", "AllKeys"] as const;

type View = (typeof VIEWS)[number];

const secondsOf = (wait?: Duration): number | undefined => (wait?.isUnresolved ? undefined : wait?.toSeconds());

const allIn = perStack((): Generations[] => []);

/**
 * The credentials that live side by side under `RotationStrategy.keepPrevious`: one generation for each rotation.
 *
 * A repeated resource gets `for_each`, with one instance for each live generation. Write it as a single resource. Its
 * attributes, and the rotation's `version`, are then those of the same generation within a repeated resource, and
 * those of the current generation anywhere else.
 */
export class Generations {
  /** @internal */
  public static _of(context: StrategyContext, options: KeepPreviousOptions, startId: string): Generations {
    return new Generations(context, options, startId);
  }

  /**
   * If a value holds `previous_`, `next_` or `all_` fields, the expressions that say which generations those are.
   *
   * Such a value can change while the credential's `version` stays the same, as when the previous generation ends.
   *
   * @internal
   */
  public static _versionsIn(scope: IConstruct, value: unknown): string[] {
    const all = allIn(scope);
    const text = all.length > 0 ? JSON.stringify(Synthesis.peek(scope, value)) : "";
    return all.flatMap(({ views }) =>
      VIEWS.flatMap((id) => views.get(id) ?? [])
        .filter((view) => text.includes(addressOf(view)))
        .map((view) => view.asString),
    );
  }

  /** Whether a new generation is first the next one, because the strategy has `activateAfter`. */
  public readonly hasNext: boolean;

  /** When the plan was made that issued the generation, in RFC 3339. */
  public readonly issuedAt: string;

  /**
   * An expression that is true for a generation which a newer one has taken over from.
   *
   * An argument that reads it is set only when its instance is created. That happens to such a generation only after
   * somebody has deleted it, so use this to have it created in a form that cannot log in.
   */
  public readonly isSuperseded: string;

  /**
   * An expression that is true while more than one generation lives.
   *
   * @internal
   */
  public readonly _areSeveral: string;

  /** @internal */
  public readonly _version: string;

  /** @internal */
  public readonly _consumers: TerraformResource[];

  /**
   * The account that holds the secrets of all generations, if there is one.
   *
   * @internal
   */
  public _account?: TerraformResource;

  private readonly history: History;
  private readonly timetable: Timetable;
  private readonly stops: Stops;
  private readonly repetition: Repetition;
  /** Each is made when it is first read, since Terraform evaluates even a local that nothing uses. */
  private readonly views = new Map<View, TerraformLocal>();
  private limit = { count: 3, reason: "at most three credentials can live at once" };
  private deliversPrevious = false;

  private constructor(
    private readonly context: StrategyContext,
    private readonly options: KeepPreviousOptions,
    startId: string,
  ) {
    const { rotation } = context;
    const history = (this.history = new History(context, startId));
    const capacity = lateString(() => Hcl.of`${this.limit.count}`);
    const { current, alive } = (this.timetable = new Timetable(context, history, options, capacity));
    this.stops = new Stops(context, history, this.timetable, options);
    this.stops.requireRoom(() => this.limit);
    this._consumers = this.stops.consumers;

    const local = (id: string, value: string): TerraformLocal => new TerraformLocal(rotation, id, value);

    const instances = local("Generations", Hcl.of`{for time in ${alive} : ${this.key(Hcl.of`time`)} => time}`);
    const chosen = local("CurrentKey", this.key(current));
    this.repetition = new Repetition(TerraformStack.of(rotation), addressOf(instances), addressOf(chosen));
    this.hasNext = options.activateAfter !== undefined;
    this.issuedAt = instances.asString;
    this.isSuperseded = Hcl.of`(timecmp(${this.issuedAt}, ${this.repetition.at(addressOf(chosen), this.issuedAt)}) < 0)`;
    this._areSeveral = Hcl.of`(length(${alive}) > 1)`;
    this._version = Hcl.of`uuidv5("oid", format("%s %s", ${history.salt}, ${this.issuedAt}))`;

    allIn(rotation).push(this);
    describeGenerations(rotation, () => ({
      blocks: [...this.repetition.blocks].slice(1),
      keys: [instances, chosen, ...this.views.values()].map(addressOf),
      by: blocksIn(Synthesis.peek(rotation, startId))[0],
      rotation: rotation.node.path,
      account: this._account && addressOf(this._account),
      duration: secondsOf(options.duration),
      activateAfter: secondsOf(options.activateAfter),
    }));
  }

  /**
   * Gives a resource, a data source or an ephemeral resource one instance for each generation.
   *
   * An argument that takes the rotation's `version` is set when an instance is created, and ignored afterwards. An edit
   * of any other argument reaches all live generations. A resource that was there before this strategy becomes the
   * first generation's.
   */
  public repeat(element: TerraformElement): void {
    const { owner } = this.context;
    const address = addressOf(element);
    if (!/^(data\.|ephemeral\.)/.test(address)) {
      Props.requireSingleResource(owner, "resource", element as TerraformResource);
    }
    if (!this.repetition.blocks.has(address) && TerraformResource.isTerraformResource(element)) {
      const inPlaceId = /^(.+)WithOverlap$/.exec(element.node.id)?.[1];
      const moved = [
        ...(inPlaceId ? [{ from: addressBeside(element, inPlaceId), to: address }] : []),
        { from: address, to: `${address}["${FIRST}"]` },
      ];
      new Fragment(element, "FirstGeneration", { moved });
      Resources.amend(element, { dependsOn: [this.stops.room] });
      keepRemovalOrder(element);
    }
    this.repetition.add(address, element.cdktfStack);
  }

  /** The value that an expression has in the previous generation. While there is none, its current value. */
  public previous(value: string): string {
    if (!this.deliversPrevious) {
      this.deliversPrevious = true;
      this.stops.requirePreviousWasDelivered();
    }
    const view = this.view("PreviousKey", this.key(this.timetable.previous));
    return Hcl.of`${this.repetition.at(addressOf(view), value)}`;
  }

  /** The value that an expression has in the next generation. While there is none, its current value. */
  public next(value: string): string {
    const view = this.view("NextKey", this.key(this.history.times[0]));
    return Hcl.of`${this.repetition.at(addressOf(view), value)}`;
  }

  /** An expression for the list of a value in each live generation, newest first. */
  public all(value: string): string {
    const view = this.view("AllKeys", Hcl.of`[for time in ${this.timetable.alive} : ${this.key(Hcl.of`time`)}]`);
    return Hcl.of`[for generation in ${view.asString} : ${this.repetition.at("generation", value)}]`;
  }

  /**
   * Declares that the service allows two credentials at once, not three.
   *
   * @param reason Says so in a message, such as `IAM allows a user two keys`.
   */
  public limitToTwo(reason: string): void {
    this.limit = { count: 2, reason };
    const { duration, activateAfter } = this.options;
    const every = this.context.schedule?.every;
    if (!activateAfter || !every || [duration, activateAfter, every].some(({ isUnresolved }) => isUnresolved)) {
      return;
    }
    if (activateAfter.toSeconds() + duration.toSeconds() >= every.toSeconds()) {
      const problem = `${reason}, and the previous one would still live when the next is due`;
      const fix = `make activateAfter and duration together shorter than the period of ${every}`;
      throw Props.error(this.context.owner, "strategy", problem, fix);
    }
  }

  /**
   * Why there is no room for a new generation until the oldest is gone. Undefined if the service has room.
   *
   * @internal
   */
  public get _scarcity(): string | undefined {
    return this.limit.count === 2 ? this.limit.reason : undefined;
  }

  /**
   * An expression that is true while an account's own password must still work after a switch to this strategy.
   *
   * It is for an engine such as PostgreSQL's, where each generation is a login beside the account. If the account was
   * rotated in place before the switch, its own password is the previous credential until `duration` is over.
   *
   * @param adopted Whether the account was live before the first apply, which then counts as such a change.
   */
  public keepsFormerPassword(adopted: boolean): string {
    const { history, timetable } = this;
    history.adopts = adopted;
    const wasInPlace = Hcl.of`(${history.firstIsInherited} && !can(${history.formerTriggers}.overlap))`;
    return Hcl.of`(${wasInPlace} && ${timetable.oldest} == ${history.first})`;
  }

  /**
   * Stops the plan while a generation lives that was issued with another value of a trigger.
   *
   * @param former The marker in which 1.1.0 recorded the value for each generation. It is kept until two generations
   * have recorded it in the present way.
   * @internal
   */
  public _requireAsAtIssue(key: string, now: string, message: string, former: Marker): void {
    const isNeeded = this.stops.requireSame(key, now, message);
    const keys = Hcl.of`[for time in ${this.timetable.alive} : ${this.key(Hcl.of`time`)} if ${isNeeded}]`;
    former.addOverride("for_each", Hcl.of`toset(${keys})`);
    Resources.amend(former, { postcondition: { condition: Hcl.of`(self.input == ${now})`, message } });
  }

  /**
   * Gives a resource of the credential one instance for each generation.
   *
   * Synthesis fails if it depends on a block that changes with each rotation but has only one instance.
   *
   * @internal
   */
  public _track(resource: TerraformResource): void {
    this.repeat(resource);
    const { blocks } = this.repetition;
    const run = (): void => {
      for (const element of dependenciesOf(resource)) {
        const isStray =
          !blocks.has(addressOf(element)) &&
          Synthesis.dependencies(element).some((other) => blocks.has(addressOf(other)));
        if (isStray) {
          const problem = `all generations would share ${element.node.path}, which changes with each rotation`;
          const fix = "create it in the factory of a RotatingCredential, or pass it to rotation.generations.repeat()";
          throw Props.error(this.context.owner, "strategy", problem, fix);
        }
      }
    };
    Synthesis.whenComplete(resource, { run });
  }

  /** The key of a generation's instances. */
  private key(time: string): string {
    return Hcl.of`(${time} == ${this.history.first} ? ${FIRST} : ${time})`;
  }

  private view(id: View, value: string): TerraformLocal {
    const view = this.views.get(id) ?? new TerraformLocal(this.context.rotation, id, value);
    this.views.set(id, view);
    return view;
  }
}
