/** Compares the values of a configuration, a state and a plan. */
import { createHash } from "crypto";
import { isDeepStrictEqual } from "util";
import { isObject } from "../../../terraform/private/paths";

/** In place of a value that could not be evaluated. */
export const OPEN = Symbol("open");

export const isNull = (value: unknown): boolean => value === undefined || value === null;

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Whether many providers save this for an argument that is not set. */
export function isEmpty(value: unknown): boolean {
  return isContainer(value) ? Object.keys(value).length === 0 : !value;
}

export function childOf(value: unknown, key: string | number): unknown {
  return isContainer(value) && Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
}

export function keysOf(...values: unknown[]): string[] {
  return [...new Set(values.flatMap((value) => (isContainer(value) ? Object.keys(value) : [])))];
}

export function contains(value: unknown, leaf: unknown): boolean {
  return value === leaf || (isContainer(value) && Object.values(value).some((item) => contains(item, leaf)));
}

/** Whether a refresh has found a difference. The first one fills in empty values, which is none. */
export function hasDrifted(saved: unknown, live: unknown): boolean {
  if (isContainer(saved) && isContainer(live)) {
    return keysOf(saved, live).some((key) => hasDrifted(childOf(saved, key), childOf(live, key)));
  }
  return saved !== live && !(isEmpty(saved) && isEmpty(live));
}

/** What the provider does to a value before it saves it. */
export interface Saving {
  /** Whether it keeps no order in the list at a path. */
  isSet(path: string): boolean;
  /** Whether it adds keys to the object at a path, as to a nested block. */
  isBlock(path: string): boolean;
  /** Whether it rewrites the JSON text at a path: sorts its lists, and adds and drops empty values. */
  rewrites(path: string): boolean;
}

/** Whether a provider that was given `configured` would have saved `saved`. */
export function agrees(configured: unknown, saved: unknown, path: string, saving: Saving): boolean {
  if (configured === OPEN) {
    return false;
  }
  if (isNull(configured) || isNull(saved)) {
    return isNull(configured) && isNull(saved);
  }
  if (Array.isArray(saved)) {
    // The JSON syntax lets one nested block stand without a list.
    const items = isObject(configured) && saving.isBlock(path) ? [configured] : configured;
    const isSame = (one: unknown, other: unknown): boolean => agrees(one, other, path, saving);
    if (!Array.isArray(items)) {
      return false;
    }
    return saving.isSet(path)
      ? items.every((item) => saved.some((other) => isSame(item, other))) &&
          saved.every((other) => items.some((item) => isSame(item, other)))
      : items.length === saved.length && items.every((item, i) => isSame(item, saved[i]));
  }
  if (isObject(saved)) {
    const isBlock = saving.isBlock(path);
    const agreesAt = (key: string): boolean => {
      const [one, other] = [childOf(configured, key), childOf(saved, key)];
      return (
        (isBlock && (isNull(one) || (isEmpty(one) && isEmpty(other)))) || agrees(one, other, `${path}.${key}`, saving)
      );
    };
    return isObject(configured) && keysOf(configured, saved).every(agreesAt);
  }
  // Terraform converts a number or a boolean to the argument's type. Some providers save only a password's digest.
  const forms = [`${configured}`, createHash("sha256").update(`${configured}`).digest("hex")];
  return (
    !isContainer(configured) && (forms.includes(`${saved}`) || isSameJson(configured, saved, saving.rewrites(path)))
  );
}

/** The layout of a JSON text and the order of its keys mean nothing. */
function isSameJson(one: unknown, other: unknown, isRewritten: boolean): boolean {
  try {
    const [a, b] = [one, other].map((text) => JSON.parse(`${text}`)).map((json) => (isRewritten ? tidy(json) : json));
    return isContainer(a) && isDeepStrictEqual(a, b);
  } catch {
    return false;
  }
}

function tidy(json: unknown): unknown {
  if (Array.isArray(json)) {
    // Only objects are sorted. The order of a command's words matters.
    const items = json.map(tidy);
    return items.every(isObject) ? items.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)) : items;
  }
  const entries = keysOf(json)
    .sort()
    .map((key) => [key, tidy(childOf(json, key))]);
  return isObject(json) ? Object.fromEntries(entries.filter(([, value]) => !isEmpty(value))) : json;
}
