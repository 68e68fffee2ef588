import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Rotation } from "../../core";
import { revisionOf } from "../../core/private/aws";

/**
 * Creates a resource that takes its content through a write-only argument, in an update.
 *
 * Such a resource cannot read its content back, so a failed update is saved as done and never shows as drift. Each
 * write is therefore a `Rotation` of its own, whose remedy writes the same credential again.
 */
export function confirmedWrite(
  scope: Construct,
  digest: string,
  create: (revision: number) => TerraformResource,
): { resource: TerraformResource; written: TerraformResource } {
  const write = new Rotation(scope, "Write", { trigger: digest });
  const resource = create(revisionOf(write.version));
  // The delivery may be older than the credential's password store.
  return { resource, written: write.track(resource, { adopted: true }).resource };
}
