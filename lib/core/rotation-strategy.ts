import { Duration } from "./duration";

/** The options of `RotationStrategy.overlap`. */
export interface OverlapOptions {
  /**
   * How long the old credential stays valid after the last delivery was written: whole seconds, up to 12 hours.
   *
   * It must cover the rollout of every consumer. The apply waits this long. Changing it issues no new credential.
   */
  readonly grace: Duration;

  /**
   * Whether the first apply with this option skips the wait, as a new credential has no predecessor to keep valid.
   *
   * Set it when you create the credential. If you add it to a live one in an apply that also rotates, that rotation
   * gets no grace period. A PostgreSQL user does not need it.
   *
   * @default - only a PostgreSQL user skips the first wait
   */
  readonly skipFirstWait?: boolean;
}

/** What happens to the old credential when a new one is issued. */
export class RotationStrategy {
  /** The old credential stops working when the new one is issued, a moment before consumers have it. */
  public static inPlace(): RotationStrategy {
    return new RotationStrategy();
  }

  /** Creates the new credential, writes every delivery, waits out a grace period, then removes the old one. */
  public static overlap(options: OverlapOptions): RotationStrategy {
    return new RotationStrategy(options, options === undefined);
  }

  /** Whether old and new are both valid for a while. */
  public readonly overlaps: boolean;

  /** For how long. Undefined when rotating in place. */
  public readonly grace?: Duration;

  /** @internal */
  public readonly _options?: OverlapOptions;

  /**
   * Whether JavaScript called `overlap()` with no options, which rotates in place.
   *
   * @internal
   */
  public readonly _lacksOptions: boolean;

  private constructor(overlap?: OverlapOptions, lacksOptions = false) {
    this._options = overlap;
    this._lacksOptions = lacksOptions;
    this.overlaps = overlap !== undefined;
    this.grace = overlap?.grace;
  }
}
