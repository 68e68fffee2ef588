/** A KV version 2 secret, as the delivery and the store both keep it. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { isReadable, isVersionTwo } from "./engine";
import { Place } from "./place";
import { describeRecords } from "../../../kit";
import { Hcl, LifecycleCondition, Marker, Props, RawResource, ResourceOptions, Resources } from "../../../public";

export const SECRET_TYPE = "vault_kv_secret_v2";

/** @param body The arguments besides the mount and the name. */
export function kvSecret(
  scope: Construct,
  id: string,
  place: Place,
  options: ResourceOptions,
  body: Record<string, unknown>,
): TerraformResource {
  const secret = new RawResource(scope, id, {
    ...Props.metaArguments(scope, options),
    type: SECRET_TYPE,
    body: { mount: place.mount, name: place.path, ...body },
  });
  Resources.amend(secret, { precondition: isVersionTwo(scope, place.mount, options) });
  return secret;
}

/** The props of `WrittenVersion`. */
export interface WrittenVersionProps {
  readonly secret: TerraformResource;
  /** A value that is unknown at plan whenever the secret will be written, and known once that has worked. */
  readonly written: string;
  /** What the plan says when the version is lost. */
  readonly stop: Omit<LifecycleCondition, "condition">;
}

/**
 * Records the version that Terraform wrote, and stops the plan once that is no longer what a reader gets.
 *
 * The provider reads back a secret's metadata, but not its content. So it plans no change after somebody has deleted
 * or destroyed the version, or has written another on top.
 */
export class WrittenVersion extends Marker {
  constructor(scope: Construct, id: string, { secret, written, stop }: WrittenVersionProps) {
    const metadata = secret.getStringAttribute("metadata");
    // With the time, since the numbers start at 1 again after the metadata was deleted.
    const stamp = (of: string): string => Hcl.of`format("%s %s", ${of}.version, ${of}.created_time)`;
    // The plan of an update shows the old metadata, so both uses wait for the write.
    super(scope, id, { triggers: { written }, record: stamp(Hcl.after(metadata, written)) });
    describeRecords(this);
    const newest = Hcl.after(metadata, Hcl.of`self.id`);
    const condition = Hcl.of`(self.input == ${stamp(newest)} && ${isReadable(newest)})`;
    Resources.amend(this, { postcondition: { ...stop, condition } });
  }

  /** An expression for the version's number. */
  get number(): string {
    return Hcl.of`tonumber(split(" ", ${this.recorded})[0])`;
  }
}
