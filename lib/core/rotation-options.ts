import { IResolvable } from "cdktf";
import { RotationSchedule } from "./rotation-schedule";
import { RotationStrategy } from "./rotation-strategy";
import { withStep } from "../props/private/upgrade";
import { LifecycleError } from "../terraform/private/errors";

/** When a credential rotates. */
export interface RotationOptions {
  /**
   * A schedule in the same stack. Adding, swapping or removing it rotates the credential once.
   *
   * @default - the credential rotates only on its `trigger`
   */
  readonly schedule?: RotationSchedule;

  /**
   * Any text. Setting, changing or removing it rotates this credential alone, and leaves the schedule as it is.
   *
   * @default - none
   */
  readonly trigger?: string;

  /**
   * Any text, such as the name of an incident. Setting or changing it issues a new credential and ends all older ones
   * in that apply, with no grace period. Removing or emptying it revokes nothing, so it can be a variable.
   *
   * @default - none
   */
  readonly revoke?: string;

  /**
   * Whether time changes nothing about this credential: its schedule does not rotate it, and a previous one does not
   * end. What has fallen due happens once the hold is removed. A trigger and a revocation never wait.
   *
   * @default false
   */
  readonly hold?: boolean | IResolvable;
}

/** The props of `Rotation`. */
export interface RotationProps extends RotationOptions {
  /**
   * What happens to the old credential. Switching to another strategy rotates the credential once.
   *
   * @default - in place, except that a service's key or client secret is deleted only after the new one was delivered
   */
  readonly strategy?: RotationStrategy;
}

/** Gone since 2.0.0. Reading a member throws an error that says what to write instead. */
export class IdentityScope {
  /** Pass the value as `resourceId`. */
  public static readonly CREDENTIAL = "CREDENTIAL";

  /** Give `identity` alone. */
  public static readonly ACCOUNT = "ACCOUNT";

  private constructor() {}
}

/** jsii allows no getter with such a name in the class itself. */
function refuseMember(member: string, fix: string): void {
  // eslint-disable-next-line no-restricted-syntax -- The class is our own.
  Object.defineProperty(IdentityScope, member, {
    get() {
      throw new LifecycleError(
        "upgrade-step",
        withStep(`IdentityScope.${member}: no longer exists; ${fix}`, "identityScope"),
      );
    },
  });
}

refuseMember("CREDENTIAL", "remove identityScope, and rename identity to resourceId");
refuseMember("ACCOUNT", "remove identityScope");

/** How a resource takes part in a `Rotation`. */
export interface TrackOptions {
  /**
   * Whether to replace the resource on each rotation, for one that has no argument to take the rotation's `version`.
   *
   * @default - an argument holds the `version`; with overlap, one that forces a replacement
   */
  readonly replace?: boolean;

  /**
   * Named values that change whenever the credential does, such as a digest of its password.
   *
   * If one changes outside a rotation, the effect depends on how the resource rotates. If rotations update it, the plan
   * stops. If rotations replace it, it is replaced. With `keepPrevious`, only the deliveries are renewed; to issue a
   * new generation, use `Rotation.addTrigger`.
   *
   * @default - none
   */
  readonly triggers?: Record<string, string>;

  /**
   * A value that is unknown at plan when the account behind the credential will be created.
   *
   * @default - the resource's `id`
   */
  readonly identity?: string;

  /**
   * For a resource that each rotation replaces and that has no `id`: a value that is new with each replacement.
   *
   * Adding or removing it changes the credential's `version` once, which restarts workloads but issues nothing.
   *
   * @default - the resource's `id`
   */
  readonly resourceId?: string;

  /**
   * With `replace`: whether the service can hold two credentials at once. If no strategy was given, the new one is then
   * created and delivered before the old one is deleted.
   *
   * @default - the old one is deleted first
   */
  readonly createFirst?: boolean;

  /**
   * Whether the resource is an account that holds several secrets at once. Under `keepPrevious` it then stays a single
   * resource, and you give it `generations.all(secret)`. Overlap is refused.
   *
   * @default - under `keepPrevious`, the resource has an instance for each generation
   */
  readonly holdsGenerations?: boolean;

  /**
   * Whether the resource may be older than the rotation, so that its first write is an update, which can fail unseen.
   *
   * @default false
   */
  readonly adopted?: boolean;
}
