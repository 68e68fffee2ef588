import { Construct } from "constructs";
import { Hcl } from "./hcl";
import { inputError } from "./private/errors";
import { escaped } from "./private/expression";
import { Json } from "./private/paths";
import { NOW } from "./private/times";
import { RawResource } from "./raw-blocks";
import { Resources } from "./resources";

/** The props of `Marker`. */
export interface MarkerProps {
  /**
   * Named values. A change to any of them replaces the marker.
   *
   * @default - none; the marker is created once
   */
  readonly triggers?: Record<string, unknown>;

  /**
   * A value to record when the marker is created. Never a secret: Terraform copies it to `output`, which plans print.
   *
   * @default - nothing is recorded
   */
  readonly record?: string;
}

/**
 * A `terraform_data` that exists only in state, and passes a change on.
 *
 * Its `id` is new, and unknown at plan, exactly when one of its triggers changes.
 */
export class Marker extends RawResource {
  private readonly triggers: Json;
  /** Made once, since the framework captures a stack trace for each new reference, which is slow. */
  private readonly references: { id?: string; input?: string } = {};

  constructor(scope: Construct, id: string, props: MarkerProps = {}) {
    super(scope, id, { type: "terraform_data", body: { input: props.record } });
    this.triggers = escaped(props.triggers ?? {});
    if (!/^[A-Za-z_]/.test(this.friendlyUniqueId)) {
      const problem = `the Terraform name ${this.friendlyUniqueId} does not start with a letter`;
      throw inputError(scope, "id", problem, "start the id of the outermost construct in the stack with one");
    }
    if (props.record !== undefined) {
      Resources.amend(this, { ignoreChanges: ["input"] });
    }
  }

  /** A UUID that is new each time that the marker is replaced. */
  public get id(): string {
    return (this.references.id ??= this.getStringAttribute("id"));
  }

  /** The value that was recorded. Unlike `id` it is known at plan, if what it records is. */
  public get recorded(): string {
    return (this.references.input ??= this.getStringAttribute("input"));
  }

  /** Replaces the marker also when this value changes. */
  public addTrigger(name: string, value: unknown): void {
    this.triggers[Hcl.text(name)] = escaped(value);
  }

  protected synthesizeAttributes(): Record<string, unknown> {
    return { ...super.synthesizeAttributes(), triggers_replace: this.triggers };
  }
}

/**
 * A marker that records which run created it, as the time of that run's plan.
 *
 * Runs whose plans start within one second count as one.
 */
export class RunMarker extends Marker {
  constructor(scope: Construct, id: string, triggers?: Record<string, unknown>) {
    super(scope, id, { triggers, record: NOW });
  }
}

/**
 * A marker for `replaceTriggeredBy`. Replacing it replaces the resource, and creating it does not.
 *
 * OpenTofu 1.12 also fires `replace_triggered_by` when the named resource is created, unless the named attribute is
 * missing both before and after. So the entry names a key of `input`. A plan cannot know the shape of `input`, since it
 * is decoded from unknown text. The key is therefore missing from every planned marker, and present in every saved one.
 */
export class ChangeMarker extends Marker {
  constructor(scope: Construct, id: string, triggers: Record<string, unknown>) {
    super(scope, id, { triggers, record: Hcl.of`jsondecode(jsonencode({saved = timestamp()}))` });
  }

  /**
   * Its entry in `replace_triggered_by`.
   *
   * @internal
   */
  public get _entry(): string {
    return `${Resources.address(this)}.input.saved`;
  }
}
