/** A delivery or a store has resources only once it was given to a credential. */
import { LifecycleError } from "../terraform/private/errors";

function required<T>(value: T | undefined, owner: string, member: string, problem: string): T {
  if (value === undefined) {
    throw new LifecycleError("no-credential-yet", `${owner}: ${member}: ${problem}`);
  }
  return value;
}

/** What a delivery has made in `bind`, for one of its members. */
export function whenDelivered<T>(made: T | undefined, delivery: { readonly id: string }, member: string): T {
  return required(made, delivery.id, member, "the delivery has no credential yet; pass it to deliverTo first");
}

/** What a store has made in `save`, for one of its members. */
export function whenStored<T>(made: T | undefined, member: string): T {
  return required(made, "PasswordStore", member, "the store has no credential yet; pass it as a passwordStore first");
}
