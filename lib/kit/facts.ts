/** The kinds of fact that each provider's `facts.ts` records, and the conventions that hold across providers. */

/** A fault that some releases of a provider have. */
export interface Fault {
  /**
   * The first release without it.
   *
   * @default - every release has it
   */
  readonly fixedIn?: string;
}

/** An attribute that a plan shows as it was, although the apply will change it. */
export interface LateAttribute extends Fault {
  readonly attribute: string;
  /** The arguments whose change makes it so. */
  readonly after: readonly string[];
  /** Whether the checks only warn of it. They do for each fault that they learnt after the first release. */
  readonly isWarning?: boolean;
}

/** How a service rotates a credential by itself, with no apply. */
export interface ServiceRotation {
  /** The attribute that switches it on. Without one, it is always on. */
  readonly when?: string;
  /** The attribute that holds the period, as a count of days or of `unit`. */
  readonly every?: string;
  /** The attribute that holds the period's unit, such as `day` or `month`. */
  readonly unit?: string;
  /** The attribute that may hold a schedule instead of the period, such as `rate(10 days)`. */
  readonly expression?: string;
  /** The period in days if nothing sets one. */
  readonly defaultDays?: number;
  /** The attribute that holds the time of the next rotation. */
  readonly nextAt?: string;
  /** The attribute that counts the secrets issued so far. Above 1, `issuedAt` is the time of the first. */
  readonly versions?: string;
  /** For a resource that sets the period of another: the argument that holds an attribute of that one. */
  readonly of?: string;
}

/** How a provider replaces a credential that is about to expire. */
export interface Renewal {
  /** The argument that switches it on. Without one, it is always on. */
  readonly when?: string;
  /** The argument that says how long before the expiry, and its default if that is not 0. */
  readonly before: string;
  readonly defaultBefore?: number;
  /** The argument that says how long a new one is valid. */
  readonly lifetime: string;
  /** How many seconds one unit of those two arguments has. */
  readonly unit: number;
}

/** An error of a provider that gives no remedy, and the remedy. */
export interface KnownFailure {
  /** Matches the provider's error, with its lines joined. */
  readonly error: RegExp;
  /** The lines to print. Undefined if the error is about another resource than the one with these attributes. */
  advice(match: RegExpMatchArray, attributes: Record<string, unknown>): string[] | undefined;
}

/** What is known about one resource type. A list that is left out is empty. */
export interface TypeFacts {
  /**
   * - `credential`: something that logs in.
   * - `generator`: makes up a secret for other resources.
   * - `holder`: keeps a copy of a secret.
   * - `marker`: exists only in state, to pass a change on.
   * - `clock`: expires.
   */
  readonly role?: "credential" | "generator" | "holder" | "marker" | "clock";
  /** The attributes, none of them secret, that name a credential's account or a holder's place. They are shown joined by `/`. */
  readonly namedBy?: readonly string[];
  /** The attribute that holds the time at which the secret was issued. Not the time at which its account was created. */
  readonly issuedAt?: string;
  /** The attribute that holds the time at which the credential stops working. */
  readonly expiresAt?: string;
  /** For a credential that ends with its lease: the attributes that hold the start and the length. */
  readonly lease?: { readonly from: string; readonly seconds: string };
  /** The attribute that holds a certificate in PEM. */
  readonly certificate?: string;
  readonly renewal?: Renewal;
  /** Attributes with a made-up value. The resource is a generator if one of them is used as a secret. */
  readonly generates?: readonly string[];
  /** An attribute that must be true for the account to log in. Without it, the resource is no credential. */
  readonly logsInIf?: string;
  /** By attribute, a value with which the resource has no secret, and so is no credential. */
  readonly hasNoSecretIf?: Readonly<Record<string, string>>;
  readonly serviceRotation?: ServiceRotation;
  /** The argument that each generation of an overlap has a new value of, if that is not `name`. */
  readonly generationName?: string;
  /** Secret attributes that the provider fills in. */
  readonly issued?: readonly string[];
  /** Secret arguments. */
  readonly given?: readonly string[];
  /** Arguments whose change is a rotation, besides `TRIGGER_ARGUMENTS`. */
  readonly rotatedBy?: readonly string[];
  /** Other arguments whose change replaces the resource, or otherwise costs it its secret. */
  readonly replacedBy?: readonly string[];
  /** Attributes that the provider computes from an issued secret, and that do not give it away. */
  readonly digests?: readonly string[];
  /** Every attribute, for a type that `replace_triggered_by` often names. */
  readonly attributes?: readonly string[];
  /** Whether the account outlives the resource: deleting it does nothing, and creating it sets a new secret. */
  readonly isOperation?: boolean;
  /**
   * For a type whose provider reports a refused deletion as done: the argument by which the data source of the same type
   * finds the object, and the attribute that holds its value.
   */
  readonly unconfirmedDeletion?: string;
  /** The attribute that the service changes with every write, whoever makes it. */
  readonly revision?: string;
  /** Arguments with a JSON text that the provider rewrites: it sorts the lists, and adds and drops empty values. */
  readonly rewritten?: readonly string[];
  /** Planned with its old value. */
  readonly stale?: LateAttribute;
  /** Planned as empty. */
  readonly missing?: LateAttribute;
  /** A map whose keys force a replacement even when they spell out these defaults. */
  readonly defaults?: { readonly argument: string; readonly values: Readonly<Record<string, string>> };
  /** An argument that does not do what its name says. */
  readonly ineffective?: { readonly argument: string; readonly removedIn: string };
  /** Secret arguments that the provider reads back wrongly. */
  readonly unsettled?: Fault & { readonly paths: readonly string[] };
  /** Errors with which its apply can fail. */
  readonly failures?: readonly KnownFailure[];
  /** The construct of this library that cures the type's faults. */
  readonly cure?: string;
  /**
   * What a person must still do after a revocation, each with the statement to paste, if there is one.
   *
   * @param live The attributes of the new credential.
   * @param hasLogins Whether each generation is an account of its own.
   */
  afterRevocation?(live: Record<string, unknown>, hasLogins: boolean): [what: string, statement?: string][];
}

/** Arguments that exist, on any type, only so that changing them renews the resource. */
export const TRIGGER_ARGUMENTS: readonly string[] = ["keepers", "triggers", "triggers_replace", "rotate_when_changed"];

/** By argument, the value that stops a credential of any type from logging in. */
export const DISABLED_WHEN: Readonly<Record<string, unknown>> = {
  status: "Inactive",
  login: false,
  enabled: false,
  active: false,
  disabled: true,
};

/** Names that are taken to hold a secret on a type that the catalog does not list. */
export const SECRET_NAME =
  /(^|_)(password|passphrase|secret|token|api_?key|(secret|private|access)_key(_pem)?|secret_(string|data))$/;

export function isWriteOnly(argument: string): boolean {
  return argument.endsWith("_wo");
}

/** The names under which providers take the version of a write-only argument. */
export function versionArguments(writeOnly: string): string[] {
  return [`${writeOnly}_version`, `${writeOnly}_revision`];
}

export function isVersionArgument(argument: string): boolean {
  return /_wo_(version|revision)$/.test(argument);
}

/** By resource type. A data source goes by `data.<type>`, an ephemeral resource by `ephemeral.<type>`. */
export type TypeTable = Readonly<Record<string, TypeFacts>>;

/** An account whose password the configuration gives. */
export const account = (password: string, ...replacedBy: string[]): TypeFacts => ({
  role: "credential",
  given: [password, `${password}_wo`],
  replacedBy,
});

/** A secret that the service issues. */
export const key = (secret: string, ...replacedBy: string[]): TypeFacts => ({
  role: "credential",
  issued: [secret],
  replacedBy,
});

/** A resource that keeps a copy of a secret in these arguments. */
export const holder = (...given: string[]): TypeFacts => ({ role: "holder", given });
