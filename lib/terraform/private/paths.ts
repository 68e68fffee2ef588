/** Traversals such as `a.b[0]`, and attribute paths, which are names joined by dots with no list index. */

/** An object in a configuration or a plan. */
export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The steps of a traversal: `a.b[0]["c"]` gives `a`, `b`, `[0]` and `["c"]`. */
export function stepsOf(traversal: string): string[] {
  return traversal.match(/\["(?:[^"\\]|\\.)*"\]|\[[^\]]*\]|[^.[]+/g) ?? [];
}

/** How many of a traversal's first steps name a block: two in `local.a.b`, and three in `data.a.b.c`. */
export function blockSteps(steps: readonly string[]): number {
  return steps[0] === "data" || steps[0] === "ephemeral" ? 3 : 2;
}

/** The address of the block that a traversal starts at. */
export function blockAddress(steps: readonly string[]): string {
  return steps.slice(0, blockSteps(steps)).join(".");
}

/** The path that steps lead along. */
export function pathOf(steps: readonly string[]): string {
  return steps
    .filter((step) => !/^(\[[^"]|\d+$|\*$)/.test(step))
    .map((step) => (step.startsWith('["') ? step.slice(2, -2) : step))
    .join(".");
}

/** Whether `path` is `outer` or lies within it. Everything lies within the empty path. */
export function within(path: string, outer: string): boolean {
  return outer === "" || path === outer || path.startsWith(`${outer}.`);
}

/** The values at a path, through any lists. Leaves out null and empty text. */
export function valuesAt(value: unknown, path: string): unknown[] {
  if (Array.isArray(value)) {
    return value.flatMap((item) => valuesAt(item, path));
  }
  if (path === "") {
    return value === undefined || value === null || value === "" ? [] : [value];
  }
  if (!isObject(value)) {
    return [];
  }
  // A map's key may contain dots.
  const head = Object.hasOwn(value, path) ? path : path.split(".", 1)[0];
  return Object.hasOwn(value, head) ? valuesAt(value[head], path.slice(head.length + 1)) : [];
}

/** Every string within a value. */
export function stringsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string") {
    found.push(value);
  } else if (typeof value === "object" && value !== null) {
    Object.values(value).forEach((item) => stringsIn(item, found));
  }
  return found;
}

/** Adds a value to the list under a key. */
export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) {
    list.push(value);
  } else {
    lists.set(key, [value]);
  }
}
