/**
 * Where a block stands in the construct tree.
 *
 * The configuration gives the path. State has only the name, which cdktf joins from the path's ids and a hash. That
 * serves for a block that the configuration no longer has, and within a module.
 */

export interface Place {
  readonly path?: string;
  /** The name without its hash, after the address of its module: `module.a.App_Rotation_Started`. */
  readonly name: string;
}

export function placeFor(module: string, name: string, path?: string): Place {
  return { path, name: `${module}${name.replace(/_[\dA-F]{8}$/, "")}` };
}

/** The address of the module instance that a block is in, with a dot after it. Empty in the root module. */
export function moduleOf(address: string): string {
  return /^(module\.[\w-]+(\["(?:[^"\\]|\\.)*"\]|\[\d+\])?\.)*/.exec(address)?.[0] ?? "";
}

/**
 * The path of a construct in a module starts with the module's address, in place of the name of its stack.
 *
 * @param address That of the module with a dot after it, or of any block in it.
 */
export function pathIn(address: string, path: string): string {
  const module = moduleOf(address);
  return module ? module.slice(0, -1) + path.replace(/^[^/]*/, "") : path;
}

/** The last id. */
export function idOf({ path, name }: Place): string {
  return path === undefined ? name.replace(/^.*[_.]/s, "") : path.slice(path.lastIndexOf("/") + 1);
}

export function parentOf({ path, name }: Place): Place {
  return { path: path?.replace(/\/[^/]*$/, ""), name: name.replace(/_?[^_.]*$/, "") };
}

/** @param ids One id, or several with `/` between them. */
export function childOf({ path, name }: Place, ids: string): Place {
  return { path: path && `${path}/${ids}`, name: `${name}${isTop({ name }) ? "" : "_"}${ids.replace(/\//g, "_")}` };
}

/** Whether it is a stack or a module itself. */
export function isTop({ path, name }: Place): boolean {
  return path === undefined ? name === "" || name.endsWith(".") : !path.includes("/");
}

/** Whether `inner` is `outer` or lies within it. */
export function isWithin(inner: Place, outer: Place): boolean {
  return inner.path !== undefined && outer.path !== undefined
    ? `${inner.path}/`.startsWith(`${outer.path}/`)
    : `${inner.name}_`.startsWith(`${outer.name}_`);
}

/** The paths of the constructs that a place lies within. */
export function pathsAround({ path = "" }: Place): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
