/** The secrets in a state: who holds which, and how to keep them out of the names that are printed. */
import { Block, Instance, State } from "./state";
import { SECRET_NAME, secretsOf } from "../../catalog";
import { append, isObject, valuesAt } from "../../terraform/private/paths";
import { PUBLIC_KEY, SECRET_KEY } from "../inference";
import { SecretFinder } from "../secret-finder";

/** A word that no person would choose as a name. */
const RANDOM = /^(?=.*\d)(?:(?=.*[a-z])(?=.*[A-Z])\S{12,}|[\da-f]{24,})$/s;

/** A text in state, with the key that it is under. */
interface Found {
  readonly key: string;
  readonly text: string;
}

/** What an instance holds at the paths that the catalog gives for its type, or else under a name such as `password`. */
export function secretsIn(instance: Instance): string[] {
  return listedIn(instance).map(({ text }) => text);
}

function listedIn({ block, attributes }: Instance): Found[] {
  const listed = secretsOf(block.facts);
  const paths =
    listed.length > 0 || block.facts.namedBy
      ? listed
      : Object.keys(attributes).filter((name) => SECRET_NAME.test(name));
  return paths.flatMap((path) => foundIn(valuesAt(attributes, path), ""));
}

/** What Terraform marks as sensitive in an instance. */
export function sensitiveIn(instance: Instance): Found[] {
  return sensitivePaths(instance)
    .filter((path) => !PUBLIC_KEY.test(path))
    .flatMap((path) => foundIn(valuesAt(instance.attributes, path), path));
}

export function sensitivePaths({ stored }: Instance): string[] {
  const stepOf = ({ value }: { value: unknown }): unknown => (isObject(value) ? value.value : value);
  return (stored.sensitive_attributes ?? []).map((steps) =>
    steps
      .map(stepOf)
      .filter((step) => typeof step === "string")
      .join("."),
  );
}

function foundIn(value: unknown, key: string): Found[] {
  if (isObject(value)) {
    return Object.entries(value).flatMap(([name, item]) => (PUBLIC_KEY.test(name) ? [] : foundIn(item, name)));
  }
  if (Array.isArray(value)) {
    return value.flatMap((item) => foundIn(item, key));
  }
  return typeof value === "string" && value !== "" ? [{ key, text: value }] : [];
}

export class Secrets {
  /** By each secret that a resource issues or takes, the instances that hold it in any form. */
  private readonly holders = new Map<string, Instance[]>();
  private readonly outputs = new Map<string, string[]>();
  private readonly held = new Map<Instance, Set<string>>();
  private readonly certain = new Set<string>();
  /** What is sensitive, but may be a setting such as `production`. It is hidden only where it is a whole key. */
  private readonly doubtful = new Set<string>();
  private readonly finder: SecretFinder;
  private readonly labels = new Map<string, string>();

  constructor(state: State) {
    const instances = state.blocks.filter(({ type }) => type !== "time_offset").flatMap((block) => block.instances);
    const own = new Map(instances.map((instance) => [instance, this.collect(instance)]));
    for (const [name, { value, sensitive }] of Object.entries(state.outputs)) {
      this.sort(foundIn(sensitive && { [name]: value }, ""));
    }
    this.finder = new SecretFinder(this.certain);

    const isSource = ({ facts }: Block): boolean => facts.role !== "marker" && facts.role !== "clock";
    for (const [instance, secrets] of own) {
      const mayCopy = [...state.dependenciesOf(instance.block)].some(isSource);
      const held = new Set([...secrets, ...(mayCopy ? this.finder.in(instance.attributes) : [])]);
      this.held.set(instance, held);
      held.forEach((secret) => append(this.holders, secret, instance));
    }
    for (const [name, { value }] of Object.entries(state.outputs)) {
      this.finder.in(value).forEach((secret) => append(this.outputs, secret, `output.${name}`));
    }
  }

  holdersOf(secret: string): readonly Instance[] {
    return this.holders.get(secret) ?? [];
  }

  /** The addresses of the outputs that hold a secret. */
  outputsWith(secret: string): readonly string[] {
    return this.outputs.get(secret) ?? [];
  }

  /** The generators whose secrets an instance holds. */
  generatorsIn(instance: Instance): Instance[] {
    return [...(this.held.get(instance) ?? [])].flatMap((secret) =>
      this.holdersOf(secret).filter(
        (other) => other !== instance && other.block.facts.role === "generator" && secretsIn(other).includes(secret),
      ),
    );
  }

  /** What the service calls an account or a place. Null if the catalog does not say, and no attribute is a name. */
  nameOf(instance?: Instance): string | null {
    if (!instance) {
      return null;
    }
    const usual = ["username", "user_name", "user", "name"].filter((name) => instance.read(name) !== undefined);
    const sensitive = sensitivePaths(instance);
    const parts = (instance.block.facts.namedBy ?? usual.slice(0, 1)).flatMap((path) =>
      valuesAt(instance.attributes, path)
        .filter((value) => typeof value !== "object")
        .map((value) => (sensitive.includes(path) ? "(sensitive)" : this.hidden(String(value)))),
    );
    return parts.join("/") || null;
  }

  /** An address whose keys hold no secret. */
  addressOf(address: string): string {
    const keys = address.replace(/\[("(?:[^"\\]|\\.)*")\]/g, (whole, quoted: string) => {
      const key = unquoted(quoted);
      const shown = this.doubtful.has(key) ? this.labelFor(key) : this.hidden(key);
      return shown === key ? whole : `["${shown}"]`;
    });
    return this.hidden(keys);
  }

  /** A text as it is, or a label if it holds a secret. A short secret counts only where it is the whole text. */
  hidden(text: string): string {
    return this.certain.has(text) || this.finder.in(text).length > 0 ? this.labelFor(text) : text;
  }

  /** Records the secrets of an instance, and returns them. */
  private collect(instance: Instance): string[] {
    const listed = listedIn(instance);
    // A holder may keep ordinary settings too.
    const isCertain = instance.block.facts.role !== "holder" && !instance.block.isData;
    (isCertain ? listed : []).forEach(({ text }) => this.certain.add(text));
    return this.sort([...listed, ...sensitiveIn(instance)]);
  }

  private sort(found: Found[]): string[] {
    found.forEach(({ key, text }) =>
      (SECRET_KEY.test(key) || RANDOM.test(text) ? this.certain : this.doubtful).add(text),
    );
    return found.map(({ text }) => text);
  }

  /** Labels are numbered, so that different texts stay different. */
  private labelFor(text: string): string {
    const label = this.labels.get(text) ?? `(hidden ${this.labels.size + 1})`;
    this.labels.set(text, label);
    return label;
  }
}

/** A module's key is quoted as in HCL, which has a few escapes that JSON lacks. */
function unquoted(quoted: string): string {
  try {
    return JSON.parse(quoted.replace(/([$%])\1\{/g, "$1{"));
  } catch {
    return quoted.slice(1, -1);
  }
}
