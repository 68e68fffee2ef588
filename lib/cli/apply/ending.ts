/** The ways in which `apply`, `rotate` and `revoke` end before they are done. */

/** The review's exit codes, which go up to 30, come besides these. */
export const EXIT = { failed: 1, needsPerson: 32, notRotation: 33, notEmpty: 34, missedWindow: 35, notEnded: 36 };

export class Ending extends Error {
  /** @param lines The first says what happened, and the others add details. None holds a secret. */
  constructor(
    readonly exitCode: number,
    readonly lines: string[],
  ) {
    super(lines[0]);
  }
}
