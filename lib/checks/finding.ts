/** How a finding is reported. */
export enum FindingLevel {
  /** The wiring will fail. Stops the synthesis. */
  ERROR = "error",

  /** The wiring fails in some cases, or the check cannot decide. */
  WARNING = "warning",
}

/** One fault in a stack. It names addresses and attributes, never a value. */
export interface Finding {
  /** The rule's stable id, such as `stale-read`. */
  readonly rule: string;

  /** Whether it stops the synthesis. */
  readonly level: FindingLevel;

  /** The path of the construct at fault; that of the stack for a block that only an override defines. */
  readonly path: string;

  /** The Terraform address of the block at fault. */
  readonly address: string;

  /** What will go wrong. */
  readonly problem: string;

  /** What to do about it. */
  readonly fix: string;
}
