/** Turns a credential and a delivery's content options into the values to write. */
import { Construct } from "constructs";
import { percentEncoded } from "./encoding";
import { fieldAdvice } from "./generation-fields";
import { Props, SecretValue } from "../../props";
import { Hcl, Marker, Resources } from "../../terraform";
import { isWholeToken } from "../../terraform/private/expression";
import type { CredentialBase, ICredential } from "../credential";
import { DeliveryBaseOptions, DeliveryContent } from "../delivery-options";

/** How a field enters an expression. It is only `offered` if a template that is a token may or may not name it. */
export type Unwrap = (secret: SecretValue, isOffered?: boolean) => string;

/** What a delivery writes, as a function of how its fields are read. Text in it is not yet escaped. */
export type Content<T> = (unwrap: Unwrap) => T;

const FILTERS: Record<string, (value: string) => string> = {
  url: percentEncoded,
  json: (value) => Hcl.of`jsonencode(${value})`,
  base64: (value) => Hcl.of`base64encode(${value})`,
};

export function fieldOf(scope: Construct, prop: string, credential: ICredential, name: string): SecretValue {
  try {
    return credential.field(name);
  } catch {
    const names = Object.keys({ ...credential.fields, ...credential.document });
    throw Props.error(scope, prop, `the credential has no field ${Props.shown(name)}`, fieldAdvice(names, name));
  }
}

/**
 * A template whose text only Terraform knows, such as a variable.
 *
 * Terraform fills it in. It does so in one pass, so that a field's value is never taken for a placeholder. A text with no
 * placeholder stays as it is, and a placeholder that names no field stops the plan.
 */
function lateTemplate(scope: Construct, prop: string, credential: ICredential, source: string): Content<string> {
  const listed = { ...credential.document, ...credential.fields };
  const forms = (credential as Partial<CredentialBase>)._hasGenerations ? ["previous_", "next_", "all_"] : [];
  const plain = Object.keys(listed).filter((name) => !forms.some((form) => name.startsWith(form)));
  const offered = forms.flatMap((form) => plain.map((name) => form + name)).filter((name) => !(name in listed));
  const fields = [...Object.entries(listed), ...offered.map((name) => [name, credential.field(name)] as const)];
  const names = fields.map(([name]) => name.replace(/[^\w]/g, "[$&]")).join("|");
  const filters = Object.keys(FILTERS).join("|");
  const placeholder = String.raw`\{\{\s*(?:${names})\s*(?:\|\s*(?i:${filters})\s*)?\}\}`;

  const anyPlaceholder = String.raw`\{\{\s*[\w#-][\w.#-]*\s*(?:\|\s*\w+\s*)?\}\}`;
  const rest = Hcl.of`replace(${source}, ${String.raw`/\{\{\{\{|${placeholder}/`}, " ")`;
  const isValid = Hcl.of`nonsensitive(sensitive(length(regexall(${anyPlaceholder}, ${rest})) == 0))`;
  const fix = `use one of ${Object.keys(listed).join(", ")}, with url, json or base64 as a filter, or write {{{{ for a literal {{`;
  const check = new Marker(scope, `Template-${prop}`);
  Resources.amend(check, {
    precondition: Props.condition(scope, prop, isValid, "has a placeholder that names no field", fix),
  });

  return (unwrap) => {
    const values = fields.flatMap(([name, secret]) => {
      const value = unwrap(secret, offered.includes(name));
      return [
        [`{{${name}}}`, value],
        ...Object.entries(FILTERS).map(([id, filter]) => [`{{${name}|${id}}}`, filter(value)]),
      ];
    });
    const table = { "{{{{": "{{", ...Object.fromEntries(values) };
    const parts = Hcl.of`regexall(${String.raw`(?s)\{\{\{\{|${placeholder}|[^{]+|.`}, ${source})`;
    const key = Object.keys(FILTERS).reduce(
      (part, id) => Hcl.of`replace(${part}, ${`/(?i)[|]${id}/`}, ${`|${id}`})`,
      Hcl.of`replace(part, ${"/\\s/"}, "")`,
    );
    const filled = Hcl.of`join("", [for part in ${parts} : try(${table}[${key}], part)])`;
    // The text waits for the check, and yet stays known at plan.
    return Hcl.of`[length(regexall(${placeholder}, ${source})) > 0 ? ${filled} : ${source}, ${check.id}][0]`;
  };
}

export function template(scope: Construct, prop: string, credential: ICredential, source: string): Content<string> {
  Props.requireExactText(scope, prop, source);
  if (isWholeToken(source)) {
    return lateTemplate(scope, prop, credential, source);
  }
  return (unwrap) =>
    source.replace(
      /\{\{\{\{|\{\{(?!\{)(?:\s*([\w.#-]+)\s*(?:\|\s*(\w+)\s*)?\}\})?/g,
      (match, name?: string, filter?: string) => {
        if (match === "{{{{") {
          return "{{";
        }
        if (name === undefined) {
          throw Props.error(
            scope,
            prop,
            "has a {{ that opens no placeholder",
            "write {{field}}, or {{{{ for a literal {{",
          );
        }
        const value = unwrap(fieldOf(scope, prop, credential, name));
        if (filter !== undefined && !Object.hasOwn(FILTERS, filter.toLowerCase())) {
          throw Props.error(scope, prop, `there is no filter ${Props.shown(filter)}`, "use url, json or base64");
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
  Props.requireWrittenOut(scope, { keys: options.keys, templates: options.templates, extra: options.extra });
  const all = new Map<string, Content<string>>();
  const add = (prop: string, key: string, content: Content<string>): void => {
    if (all.has(key)) {
      const fix = "choose another key, or list the fields that you want in keys";
      throw Props.error(scope, prop, `the key ${Props.shown(key)} is written twice`, fix);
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
    throw Props.error(scope, "keys", "no key holds the credential", "name a field in keys or in a template");
  }
  for (const [key, value] of Object.entries(options.extra ?? {})) {
    if (typeof value !== "string") {
      throw Props.error(scope, `extra.${key}`, "is not a string", "pass text, or unsafeUnwrap() of a SecretValue");
    }
    add("extra", key, () => value);
  }
  return (unwrap) => Object.fromEntries([...all].map(([key, content]) => [key, content(unwrap)]));
}

/** The one text of a delivery: a field, a template, or its keys as a JSON object. */
export function singleText(
  scope: Construct,
  credential: ICredential,
  options: DeliveryBaseOptions,
  place: string,
): Content<string> {
  const { field, template: source, keys, extra, templates } = options;
  if ([field, source, keys ?? extra ?? templates].filter((given) => given !== undefined).length > 1) {
    const fix = "give field, or template, or the keys of a JSON object (keys, extra, templates)";
    throw Props.error(
      scope,
      field === undefined ? "template" : "field",
      `${/^[aeiou]/.test(place) ? "an" : "a"} ${place} holds one value`,
      fix,
    );
  }
  if (field !== undefined) {
    const secret = fieldOf(scope, "field", credential, field);
    return (unwrap) => unwrap(secret);
  }
  if (source !== undefined) {
    return template(scope, "template", credential, source);
  }
  const content = entries(scope, credential, options, credential.document);
  Object.entries(extra ?? {}).forEach(([key, value]) => Props.requireExactText(scope, `extra.${key}`, value));
  return (unwrap) => Hcl.of`jsonencode(${content(unwrap)})`;
}

export interface Rendered<T> {
  readonly value: T;
  /** Whether only a write-only argument can take the value. */
  readonly ephemeral: boolean;
  /** The value with each ephemeral field's version in place of the field. State may hold it. */
  readonly outline: T;
  /** The outline without the fields that are only offered. */
  readonly named: T;
}

export function render<T>(content: Content<T>): Rendered<T> {
  let ephemeral = false;
  const value = content((secret) => {
    ephemeral ||= secret.ephemeralVersion !== undefined;
    return secret.unsafeUnwrap();
  });
  const outline = ephemeral ? content((secret) => secret.ephemeralVersion ?? secret.unsafeUnwrap()) : value;
  const named = content((secret, isOffered) => (isOffered ? "" : (secret.ephemeralVersion ?? secret.unsafeUnwrap())));
  return { value, ephemeral, outline, named };
}

/** The content as a secret, which is ephemeral if any of its fields is. */
export function secretFrom(content: Content<string>): SecretValue {
  const { value, ephemeral, outline } = render(content);
  return ephemeral ? SecretValue.fromEphemeral(value, outline) : SecretValue.fromToken(Hcl.of`${value}`);
}
