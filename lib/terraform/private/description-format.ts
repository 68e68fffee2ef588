/**
 * How a stack describes its wiring to the checks and the commands. This file loads nothing else.
 *
 * The description is the default of a Terraform variable, as JSON text. A plan's JSON shows a variable's default, and
 * state does not hold it, so a new description never plans a change.
 */

/** The key in a stack's metadata that is true for a `CredentialModule`. */
export const MODULE_FLAG = "credentialModule";

export const DESCRIPTION_VARIABLE = "credential_lifecycle_description";

/** In a run of `credential-lifecycle revoke`, lists the start markers of the rotations that are revocations. */
export const REVOKE_VARIABLE = "credential_lifecycle_revoke";

/** Keeps each due rotation for a later run, and lets the other steps of `keepPrevious` go on. */
export const POSTPONE_VARIABLE = "credential_lifecycle_postpone";

/** Where the marker of a `SuppliedSecret` holds the digest of its value. No other resource has this attribute. */
export const SUPPLIED_DIGEST = "triggers_replace.supplied";

/**
 * What a marker is for.
 *
 * - `schedule`: is replaced when a schedule fires.
 * - `rotation`: is replaced when a rotation starts.
 * - `revocation`: is created or replaced when `revoke` is set or changed.
 * - `gate`: is created after a resource was written. Consumers read through it.
 * - `trigger`: its replacement replaces a resource.
 * - `receipt`: remembers under which trigger that resource was created.
 * - `fingerprint`: holds the digest of a guarded argument.
 * - `wait`: passes a schedule's firing on, once that is allowed.
 * - `record`: notes or waits for something on behalf of a condition. It holds no copy, and starts nothing.
 */
export type MarkerRole =
  "schedule" | "rotation" | "revocation" | "gate" | "trigger" | "receipt" | "fingerprint" | "wait" | "record";

export interface MarkerKind {
  readonly role: MarkerRole;
  /** By the name of a trigger, what a change to it means to a user. */
  readonly causes?: Record<string, string>;
}

/** A resource that must take a rotation's version in one of its arguments. */
export interface DrivenResource {
  /** The address of the resource. */
  readonly resource: string;
  /** The address of the marker whose id is that version. */
  readonly by: string;
  /** The construct path of the rotation. */
  readonly rotation: string;
}

/** The blocks of a credential that keeps its previous generation. Each has one instance for each live generation. */
export interface GenerationBlocks {
  /** The addresses of the blocks. */
  readonly blocks: string[];
  /** The addresses of the locals that list and choose their instances. These hold keys and times, and no secret. */
  readonly keys: string[];
  /** The address of the marker that each rotation replaces. */
  readonly by: string;
  /** The construct path of the rotation. */
  readonly rotation: string;
  /** The address of the one resource that holds the secrets of all generations, if there is one. */
  readonly account?: string;
  /** The strategy's two waits, in seconds. One that is a token is left out. */
  readonly duration?: number;
  readonly activateAfter?: number;
}

export interface DescribedConstruct {
  /** Its construct path. */
  readonly path: string;
  /** The addresses of the blocks within it, but for those of another described construct within it. 1.1.0 lists none. */
  readonly members?: string[];
}

/** A `RotationSchedule`, with the addresses of its markers. `core/waits` explains them. */
export interface DescribedSchedule extends DescribedConstruct {
  readonly clock: string;
  readonly epoch: string;
  readonly seen?: string;
  readonly asked?: string;
  readonly policy?: string;
}

/** A `Rotation`: that of a credential, or one that sends a write-only value again. */
export interface DescribedRotation extends DescribedConstruct {
  /** The address of the instance that each rotation replaces. Undefined if nothing uses the rotation. */
  readonly start?: string;
  /** The path of its schedule. */
  readonly schedule?: string;
  /** The address of the marker of its own hold. */
  readonly policy?: string;
  /** In a module, the address of the marker whose replacement makes a rotation a revocation. */
  readonly revoke?: string;
  /** Set if it can follow its schedule late: the address of its `Turn`'s marker, and its part of the spread. */
  readonly turn?: { readonly since: string; readonly share: number };
}

/** A construct that yields a credential. */
export interface DescribedCredential extends DescribedConstruct {
  /** The path of its `Rotation`. */
  readonly rotation?: string;
  /** The address of the block that issues it. */
  readonly resource: string;
  /** The address of the marker that consumers read it through. */
  readonly gate: string;
  /** Undefined if no `Rotation` drives it. */
  readonly strategy?: StrategyName;
  /** The addresses of the blocks that hold its copies. */
  readonly deliveries: string[];
  /** The name of its class. */
  readonly kind?: string;
  /** The addresses of its further blocks, such as a key's certificate. */
  readonly parts?: string[];
  /** With parts, the address of the marker that is created after `resource` alone was written. */
  readonly written?: string;
  /** Set if all its secrets stay out of state. */
  readonly ephemeral?: true;
}

export type StrategyName = "inPlace" | "overlap" | "keepPrevious";

export interface Description {
  readonly format: 1;
  /** The markers' addresses, grouped by kind. */
  readonly markers: (MarkerKind & { readonly addresses: string[] })[];
  readonly driven: DrivenResource[];
  readonly generations: GenerationBlocks[];
  readonly credentials: DescribedCredential[];
  readonly schedules?: DescribedSchedule[];
  readonly rotations?: DescribedRotation[];
  /** In a module, the address of the marker whose replacement keeps time from changing anything in that plan. */
  readonly pause?: string;
  /** By the address of a block, the path of the construct that looks after its secret without being a credential. */
  readonly owners?: Record<string, string>;
  /** The addresses of the blocks that may be older than their constructs. */
  readonly adopted?: string[];
}

/** A description that a later release wrote. To read the stack without it would give wrong answers. */
export class UnknownFormat extends Error {
  constructor() {
    super("the stack was synthesized by a later release of this library; upgrade the command");
  }
}

/** Reads the variable's default. Undefined if there is none. */
export function parseDescription(text: unknown): Description | undefined {
  let description;
  try {
    description = text === undefined ? undefined : JSON.parse(String(text));
  } catch {
    throw new UnknownFormat();
  }
  if (description !== undefined && description?.format !== 1) {
    throw new UnknownFormat();
  }
  return description;
}
