import type { CredentialBase, ICredential } from "../credential";

/** What a delivery must know of a credential's latest change, to hold the old one until its consumers have the new. */
export interface Handover {
  /** When the plan was made that last issued a credential, or made another one current. */
  readonly changedAt: string;
  /** See `Rotation`. */
  readonly startedAt?: string;
  readonly revokedAt?: string;
  /** See `StrategyWiring.hasPredecessor`. */
  readonly hasPredecessor?: string;
}

/** One for a credential, and one for each member of a group. None for an `ICredential` that a user has implemented. */
export function handoversOf(credential: ICredential): Handover[] {
  return (credential as Partial<CredentialBase>)._handovers ?? [];
}
