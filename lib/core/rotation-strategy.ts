import { Duration } from "../props";
import { InPlace } from "./strategies/in-place";
import { KeepPrevious } from "./strategies/keep-previous/wiring";
import { Overlap } from "./strategies/overlap";
import { StrategyContext, StrategyWiring } from "./strategies/wiring";

/** The options of `RotationStrategy.overlap`. */
export interface OverlapOptions {
  /**
   * How long the old credential stays valid after the deliveries were written and their workloads have rolled out:
   * whole seconds, up to 12 hours.
   *
   * It is for the consumers that no delivery restarts. The apply waits this long. Changing it issues no new credential.
   */
  readonly grace: Duration;
}

/** The options of `RotationStrategy.keepPrevious`. */
export interface KeepPreviousOptions {
  /**
   * How long the previous credential works after the new one became current: whole seconds, up to the schedule's
   * period. The first apply after that time removes it.
   *
   * Changing it issues no new credential. It moves the end of a previous one that still lives.
   */
  readonly duration: Duration;

  /**
   * How long a new credential is only delivered as the next one: whole seconds, up to the schedule's period. The first
   * apply after that time makes it the current one. Changing it issues no new credential.
   *
   * @default - a new credential is current at once
   */
  readonly activateAfter?: Duration;
}

/** What happens to the old credential when a new one is issued. */
export class RotationStrategy {
  /** The old credential stops working when the new one is issued, a moment before consumers have it. */
  public static inPlace(): RotationStrategy {
    return new RotationStrategy((context) => new InPlace(context), false);
  }

  /** Creates the new credential, writes every delivery, waits out a grace period, then removes the old one. */
  public static overlap(options: OverlapOptions): RotationStrategy {
    return new RotationStrategy((context) => new Overlap(context, options), true, options?.grace);
  }

  /** Creates and delivers the new credential. A later apply removes the old one. */
  public static keepPrevious(options: KeepPreviousOptions): RotationStrategy {
    return new RotationStrategy(
      (context) => new KeepPrevious(context, options),
      true,
      options?.duration,
      options?.activateAfter,
    );
  }

  /** Whether old and new are both valid for a while. */
  public readonly overlaps: boolean;

  /** For how long. Undefined when rotating in place. */
  public readonly grace?: Duration;

  /** How long a new credential is only the next one. Undefined if it is current at once. */
  public readonly activateAfter?: Duration;

  /**
   * Makes the object that does the wiring for one credential. Many credentials may share a strategy.
   *
   * @internal
   */
  public readonly _wiring: (context: StrategyContext) => StrategyWiring;

  private constructor(
    wiring: RotationStrategy["_wiring"],
    overlaps: boolean,
    grace?: Duration,
    activateAfter?: Duration,
  ) {
    this._wiring = wiring;
    this.overlaps = overlaps;
    this.grace = grace;
    this.activateAfter = activateAfter;
  }
}
