/** What happens to a resource when an argument that cannot be updated in place really changes. */
export enum OnChange {
  /** Destroy the resource, then create its successor. */
  REPLACE = "REPLACE",

  /** Create the successor, update what depends on it, then destroy the old one. The two must be able to coexist. */
  CREATE_FIRST = "CREATE_FIRST",

  /** Stop the plan, and print the command that replaces the resource. */
  REFUSE = "REFUSE",
}
