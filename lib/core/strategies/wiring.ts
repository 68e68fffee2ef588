import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { AfterApply } from "../../guards";
import { Remedy, RunMarker } from "../../terraform";
import { StrategyName } from "../../terraform/private/description-format";
import { Json } from "../../terraform/private/paths";
import type { Generations } from "../generations";
import { TrackOptions } from "../rotation-options";
import type { RotationSchedule } from "../rotation-schedule";

/** What a strategy may know of a `Rotation`, which explains each member. */
export interface RotationView extends Construct {
  readonly version: string;
  readonly startedAt: string;
  readonly revokedAt?: string;
  readonly isRevocation: string;
  readonly remedy: Remedy;
  readonly _revokesLiterally: boolean;
  readonly _keepsAdopted: string;
}

/** The credential that a strategy is applied to. */
export interface StrategyContext {
  /** The credential's rotation. The strategy creates its markers (see `Marker`) within this construct. */
  readonly rotation: RotationView;
  /** The construct that messages name. */
  readonly owner: Construct;
  readonly schedule?: RotationSchedule;
  /** An expression that is true if time may change the credential in this run. Undefined if it always may. */
  readonly allowed?: string;
  /** Whether the user has given no strategy. */
  readonly isDefault: boolean;
}

/** Emits the resources and lifecycle settings that carry out a `RotationStrategy` for one credential. */
export interface StrategyWiring {
  /** What the commands call the strategy. */
  readonly name: StrategyName;

  /** Values to add to the rotation's triggers. They differ by strategy, so that a change of strategy rotates once. */
  readonly triggers: Json;

  /** See `Rotation.idFor`. */
  readonly idSuffix: string;

  /** The construct id of the marker that each rotation replaces, if the strategy has one of its own. */
  readonly markerId?: string;

  /**
   * Makes the generations, for a strategy that keeps several. It is called once, when the rotation is ready.
   *
   * @param startId The id of the marker that each rotation replaces.
   */
  generations?(startId: string): Generations;

  /**
   * Wires the resource that holds the credential, and returns what consumers read it through.
   *
   * @param created A marker of the run that created what the resource's `identity` stands for.
   */
  track(resource: TerraformResource, created: RunMarker, options: TrackOptions): AfterApply;

  /**
   * An expression that is true if an older credential was to live until consumers have the newest. Undefined if the
   * strategy never lets one. Ask after `track`.
   */
  hasPredecessor(): string | undefined;

  /** Wires the credential's further resources. `version` changes when any resource of it does. */
  addParts(parts: TerraformResource[], version: string): void;

  /** Keeps the old credential until these are applied, if the strategy can. */
  waitFor(consumers: TerraformResource[]): void;
}
