/** Judges a provider's release by its version constraint. */

type Version = number[];

const CLAUSE = /^\s*(=|!=|>=|<=|>|<|~>)?\s*v?(\d+(?:\.\d+){0,2})(?:[-+][\w.+-]+)?\s*$/;

function compare(a: Version, b: Version): number {
  return [0, 1, 2].map((i) => (a[i] ?? 0) - (b[i] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

function allows(operator: string, bound: Version, version: Version): boolean {
  const order = compare(version, bound);
  if (operator === "~>") {
    // Only the last part given may grow; `~> 1` is read as `~> 1.0`.
    return order >= 0 && bound.slice(0, Math.max(1, bound.length - 1)).every((part, i) => part === version[i]);
  }
  if (operator === "!=") {
    return order !== 0;
  }
  return operator.includes(order === 0 ? "=" : order < 0 ? "<" : ">");
}

/** Whether the releases that a constraint allows are older than `release`: all, none, or some of them. */
export function olderThan(release: string, constraint: string | undefined): "all" | "none" | "some" {
  const matches = (constraint ?? "").split(",").map((clause) => CLAUSE.exec(clause));
  const clauses = matches.flatMap((match) =>
    match ? [{ operator: match[1] ?? "=", bound: match[2].split(".").map(Number) }] : [],
  );
  if (clauses.length < matches.length) {
    return "some";
  }
  // The lowest release allowed on either side of `release` is at a bound, or a few excluded patches above one.
  const edge = release.split(".").map(Number);
  const allowed = [[0], edge, ...clauses.map(({ bound }) => bound)]
    .flatMap(([major, minor = 0, patch = 0]) => [0, ...clauses].map((_, i) => [major, minor, patch + i]))
    .filter((version) => clauses.every(({ operator, bound }) => allows(operator, bound, version)));
  const older = allowed.filter((version) => compare(version, edge) < 0).length;
  return allowed.length === 0 || (older > 0 && older < allowed.length) ? "some" : older > 0 ? "all" : "none";
}
