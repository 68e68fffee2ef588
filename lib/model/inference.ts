/** Tells a credential by how it is used, where the catalog cannot tell by its type. `review` and `status` share this. */
import { factsOf, isVersionArgument, SECRET_NAME, TypeFacts } from "../catalog";
import { isObject, stringsIn, valuesAt } from "../terraform/private/paths";

/** Keys under which a secret store or a sensitive output holds what goes with a secret, such as the user's name. */
export const PUBLIC_KEY = /(user|name|host|port|database|engine|(^|[_.-])id)$/i;

/** Keys under which they hold a secret for certain. */
export const SECRET_KEY = /(pass(word|wd|phrase)?|pwd|secret|token|key)s?$/i;

/** An instance of a resource or an output, in a plan or in state. */
export interface Held {
  readonly block: string;
  readonly type: string;
  /** Its attributes: as they are, and as they are planned. */
  readonly values: readonly unknown[];
  /** The blocks that it depends on. */
  readonly dependsOn?: readonly string[];
}

/** The facts of each block whose type only makes up a value, such as `random_string`, and whose value serves as a secret. */
export function generatorsByUse(instances: readonly Held[]): Map<string, TypeFacts> {
  const candidates = instances.filter(({ type }) => factsOf(type).generates);
  const used = new Set(candidates.length > 0 ? instances.flatMap(usedAsSecrets) : []);
  const blind = candidates.length > 0 ? instances.filter(hasUnseenSecret) : [];
  return new Map(
    candidates.flatMap(({ block, type, values }) => {
      const { generates = [], ...facts } = factsOf(type);
      const made = stringsIn(generates.map((path) => valuesAt(values, path)));
      // An account that depends on the value and does not show it, as it would in a name, has it as its password.
      const feeds = (account: Held): boolean =>
        account.dependsOn?.includes(block) === true &&
        !stringsIn(account.values).some((text) => made.some((value) => text.includes(value)));
      const isUsed = made.some((value) => used.has(value)) || (made.length > 0 && blind.some(feeds));
      return isUsed ? [[block, { ...facts, role: "generator", issued: generates }] as const] : [];
    }),
  );
}

/** Whether it is an account with a write-only password, and depends on nothing that is known to make one. */
function hasUnseenSecret({ type, values, dependsOn = [] }: Held): boolean {
  const isWriteOnly = (one: unknown): boolean =>
    Object.entries(one ?? {}).some(([name, set]) => set && isVersionArgument(name));
  const makesSecret = (block: string): boolean =>
    /(^|\.)(data|ephemeral)\./.test(block) || !!factsOf(`${block.split(".").at(-2)}`).issued;
  return factsOf(type).role === "credential" && values.some(isWriteOnly) && !dependsOn.some(makesSecret);
}

function usedAsSecrets({ block, type, values }: Held): string[] {
  if (type === "output") {
    return SECRET_KEY.test(block) ? secretsWithin(valuesAt(values, "value")) : [];
  }
  const { given = [] } = factsOf(type);
  const named = values.flatMap((one) => Object.keys(one ?? {})).filter((name) => SECRET_NAME.test(name));
  return [...given, ...named].flatMap((path) => secretsWithin(valuesAt(values, path)));
}

/** The texts in a secret argument, but for those under a key such as `username`. Of a URL, the password too. */
function secretsWithin(value: unknown): string[] {
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) => (PUBLIC_KEY.test(key) ? [] : secretsWithin(item)));
  }
  if (Array.isArray(value)) {
    return value.flatMap(secretsWithin);
  }
  if (typeof value !== "string") {
    return [];
  }
  const [, password] = /^[\w+.:-]{1,40}:\/\/[^:/]*:([^@]*)@/.exec(value) ?? /^(?:Bearer|Token) (.*)/.exec(value) ?? [];
  return [value, ...(password ? [password] : []), ...(value.startsWith("{") ? secretsWithin(parsed(value)) : [])];
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
