import { Token } from "cdktf";
import { Hcl } from "../terraform";

const SECONDS = { seconds: 1, minutes: 60, hours: 3600, days: 86400 };
type Unit = keyof typeof SECONDS;

/** A length of time. The amount may be a token. Each construct checks the range that it can use. */
export class Duration {
  /** A number of seconds. */
  public static seconds(amount: number): Duration {
    return new Duration(amount, "seconds");
  }

  /** A number of minutes. */
  public static minutes(amount: number): Duration {
    return new Duration(amount, "minutes");
  }

  /** A number of hours. */
  public static hours(amount: number): Duration {
    return new Duration(amount, "hours");
  }

  /** A number of days of 24 hours. */
  public static days(amount: number): Duration {
    return new Duration(amount, "days");
  }

  private constructor(
    private readonly amount: number,
    private readonly unit: Unit,
  ) {}

  /** Whether only Terraform knows the amount. */
  public get isUnresolved(): boolean {
    return Hcl.isToken(this.amount);
  }

  /** The length in seconds; a token if the amount is one. */
  public toSeconds(): number {
    return this.to("seconds");
  }

  /** The length in minutes, which may be a fraction; a token if the amount is one. */
  public toMinutes(): number {
    return this.to("minutes");
  }

  /** The length in hours, which may be a fraction; a token if the amount is one. */
  public toHours(): number {
    return this.to("hours");
  }

  /** The length in days, which may be a fraction; a token if the amount is one. */
  public toDays(): number {
    return this.to("days");
  }

  /** The length as it was given, such as `90 days`. */
  public toString(): string {
    return `${this.isUnresolved ? "<token>" : this.amount} ${this.unit}`;
  }

  private to(unit: Unit): number {
    if (unit === this.unit) {
      return this.amount;
    }
    if (this.isUnresolved) {
      return Token.asNumber(Hcl.of`(${this.amount} * ${SECONDS[this.unit]} / ${SECONDS[unit]})`);
    }
    // Rounded to milliseconds, so that 1.1 hours is a whole number of minutes.
    return Math.round(this.amount * SECONDS[this.unit] * 1000) / 1000 / SECONDS[unit];
  }
}
