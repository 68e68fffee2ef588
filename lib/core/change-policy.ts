/** A day of the week. */
export enum Weekday {
  /** Monday. */
  MONDAY = "MONDAY",
  /** Tuesday. */
  TUESDAY = "TUESDAY",
  /** Wednesday. */
  WEDNESDAY = "WEDNESDAY",
  /** Thursday. */
  THURSDAY = "THURSDAY",
  /** Friday. */
  FRIDAY = "FRIDAY",
  /** Saturday. */
  SATURDAY = "SATURDAY",
  /** Sunday. */
  SUNDAY = "SUNDAY",
}

/** The hours of the week in which time may change a credential. All its values must be written out. */
export interface RotationWindow {
  /** The days on which the window opens. */
  readonly days: Weekday[];

  /**
   * When it opens, such as `09:00`.
   *
   * @default "00:00"
   */
  readonly from?: string;

  /**
   * When it closes. A time before `from` is on the next day.
   *
   * @default "24:00"
   */
  readonly to?: string;

  /**
   * The time zone of the days and the times, and of the days of the schedule's freezes, such as `Europe/Berlin`.
   *
   * @default "UTC"
   */
  readonly timeZone?: string;
}

/** Some days in which time changes no credential. Both values must be written out. */
export interface Freeze {
  /** The first day, such as `2027-12-18`, or a moment, such as `2027-12-18T17:00:00+01:00`. */
  readonly from: string;

  /** The last day, which is frozen too, or the moment at which the freeze ends. */
  readonly to: string;
}
