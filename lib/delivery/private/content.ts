/** Turns a credential and a delivery's content options into the values to write. */
import { Construct } from "constructs";
import { ICredential, SecretValue } from "../../core";
import { percentEncoded } from "../../core/private/encoding";
import { hcl, isWholeToken } from "../../core/private/hcl";
import { inputError, requireExactText, requireWrittenOut, shown } from "../../core/private/input";
import { DeliveryContent } from "../options";

/** How a field enters an expression. */
export type Unwrap = (secret: SecretValue) => string;

/** What a delivery writes, as a function of how its fields are read. Text in it is not yet escaped. */
export type Content<T> = (unwrap: Unwrap) => T;

const FILTERS: Record<string, (value: string) => string> = {
  url: percentEncoded,
  json: (value) => hcl`jsonencode(${value})`,
};

export function fieldOf(scope: Construct, prop: string, credential: ICredential, name: string): SecretValue {
  try {
    return credential.field(name);
  } catch {
    const names = Object.keys({ ...credential.fields, ...credential.document }).join(", ");
    throw inputError(scope, prop, `the credential has no field ${shown(name)}`, `use one of ${names}`);
  }
}

/**
 * A template that only Terraform can read, such as a variable. Terraform fills it in, in one pass, so that a field's
 * value is never taken for a placeholder. Text that names no field is no template, and stays as it is.
 */
function lateTemplate(credential: ICredential, source: string): Content<string> {
  const fields = Object.entries({ ...credential.document, ...credential.fields });
  const placeholder = String.raw`\{\{\s*(?:${fields.map(([name]) => name.replace(/[^\w]/g, "[$&]")).join("|")})\s*(?:\|\s*(?i:url|json)\s*)?\}\}`;
  return (unwrap) => {
    const values = fields.flatMap(([name, secret]) => [
      [`{{${name}}}`, unwrap(secret)],
      ...Object.entries(FILTERS).map(([id, filter]) => [`{{${name}|${id}}}`, filter(unwrap(secret))]),
    ]);
    const table = { "{{{{": "{{", ...Object.fromEntries(values) };
    const parts = hcl`regexall(${String.raw`(?s)\{\{\{\{|${placeholder}|[^{]+|.`}, ${source})`;
    const key = Object.keys(FILTERS).reduce(
      (part, id) => hcl`replace(${part}, ${`/(?i)[|]${id}/`}, ${`|${id}`})`,
      hcl`replace(part, ${"/\\s/"}, "")`,
    );
    const filled = hcl`join("", [for part in ${parts} : try(${table}[${key}], part)])`;
    return hcl`(length(regexall(${placeholder}, ${source})) > 0 ? ${filled} : ${source})`;
  };
}

export function template(scope: Construct, prop: string, credential: ICredential, source: string): Content<string> {
  requireExactText(scope, prop, source);
  if (isWholeToken(source)) {
    return lateTemplate(credential, source);
  }
  return (unwrap) =>
    source.replace(
      /\{\{\{\{|\{\{(?!\{)(?:\s*([\w.#-]+)\s*(?:\|\s*(\w+)\s*)?\}\})?/g,
      (match, name?: string, filter?: string) => {
        if (match === "{{{{") {
          return "{{";
        }
        if (name === undefined) {
          throw inputError(
            scope,
            prop,
            "has a {{ that opens no placeholder",
            "write {{field}}, or {{{{ for a literal {{",
          );
        }
        const value = unwrap(fieldOf(scope, prop, credential, name));
        if (filter !== undefined && !Object.hasOwn(FILTERS, filter.toLowerCase())) {
          throw inputError(scope, prop, `there is no filter ${shown(filter)}`, "use url or json");
        }
        return filter === undefined ? value : FILTERS[filter.toLowerCase()](value);
      },
    );
}

/** The keys of a delivery. `defaults` are the fields that it holds unless `keys` is given. */
export function entries(
  scope: Construct,
  credential: ICredential,
  options: DeliveryContent,
  defaults: Record<string, SecretValue>,
): Content<Record<string, string>> {
  requireWrittenOut(scope, { keys: options.keys, templates: options.templates, extra: options.extra });
  const all = new Map<string, Content<string>>();
  const add = (prop: string, key: string, content: Content<string>): void => {
    if (all.has(key)) {
      const fix = "choose another key, or list the fields that you want in keys";
      throw inputError(scope, prop, `the key ${shown(key)} is written twice`, fix);
    }
    all.set(key, content);
  };
  const fields = options.keys
    ? Object.entries(options.keys).map(([key, name]) => [key, fieldOf(scope, `keys.${key}`, credential, name)] as const)
    : Object.entries(defaults);
  fields.forEach(([key, secret]) => add("keys", key, (unwrap) => unwrap(secret)));
  for (const [key, source] of Object.entries(options.templates ?? {})) {
    add("templates", key, template(scope, `templates.${key}`, credential, source));
  }
  if (all.size === 0) {
    throw inputError(scope, "keys", "no key holds the credential", "name a field in keys or in a template");
  }
  for (const [key, value] of Object.entries(options.extra ?? {})) {
    if (typeof value !== "string") {
      throw inputError(scope, `extra.${key}`, "is not a string", "pass text, or unsafeUnwrap() of a SecretValue");
    }
    add("extra", key, () => value);
  }
  return (unwrap) => Object.fromEntries([...all].map(([key, content]) => [key, content(unwrap)]));
}

/** The keys of a delivery as one JSON object. */
export function jsonDocument(scope: Construct, credential: ICredential, options: DeliveryContent): Content<string> {
  const content = entries(scope, credential, options, credential.document);
  Object.entries(options.extra ?? {}).forEach(([key, value]) => requireExactText(scope, `extra.${key}`, value));
  return (unwrap) => hcl`jsonencode(${content(unwrap)})`;
}

export interface Rendered<T> {
  readonly value: T;
  /** Whether only a write-only argument can take the value. */
  readonly ephemeral: boolean;
  /** A digest that state may hold, and that changes whenever the value or the credential does. */
  readonly digest: string;
}

export function render<T>(credential: ICredential, content: Content<T>): Rendered<T> {
  let ephemeral = false;
  const value = content((secret) => {
    ephemeral ||= secret.ephemeralVersion !== undefined;
    return secret.unsafeUnwrap();
  });
  const outline = ephemeral ? content((secret) => secret.ephemeralVersion ?? secret.unsafeUnwrap()) : value;
  return { value, ephemeral, digest: hcl`sha256(jsonencode(${[credential.version, outline]}))` };
}
