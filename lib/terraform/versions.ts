import { olderThan } from "./private/versions";

/** Judges a provider's version constraint. */
export class Versions {
  /**
   * Whether every release that a constraint allows is older than `release`. False if it is missing or cannot be read.
   *
   * @param constraint In Terraform's syntax, such as `~> 1.0.54` or `>= 1, < 2`.
   */
  public static allOlderThan(release: string, constraint?: string): boolean {
    return olderThan(release, constraint) === "all";
  }

  private constructor() {}
}
