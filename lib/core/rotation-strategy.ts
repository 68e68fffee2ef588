import { Duration } from "./duration";

/** The options of `RotationStrategy.overlap`. */
export interface OverlapOptions {
  /**
   * How long the old credential stays valid after the last delivery was written: whole seconds, up to 12 hours.
   *
   * It must cover the rollout of every consumer. The apply waits this long. Changing it issues no new credential.
   */
  readonly grace: Duration;
}

/** What happens to the old credential when a new one is issued. */
export class RotationStrategy {
  /** The old credential stops working when the new one is issued, a moment before consumers have it. */
  public static inPlace(): RotationStrategy {
    return new RotationStrategy();
  }

  /** Creates the new credential, writes every delivery, waits out a grace period, then removes the old one. */
  public static overlap(options: OverlapOptions): RotationStrategy {
    return new RotationStrategy(options);
  }

  /** Whether old and new are both valid for a while. */
  public readonly overlaps: boolean;

  /** For how long. Undefined when rotating in place. */
  public readonly grace?: Duration;

  private constructor(overlap?: OverlapOptions) {
    this.overlaps = overlap !== undefined;
    this.grace = overlap?.grace;
  }
}
