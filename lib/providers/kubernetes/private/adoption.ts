/** Takes over a live Secret without losing what it holds. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Hcl, Payload, Props, RawDataSource, Resources, RunMarker } from "../../../public";

/**
 * Stops the adoption of a Secret that has keys which the delivery does not write. The provider would delete them.
 *
 * @param data What the delivery writes, by key.
 * @returns an expression that is true in the adopting run if the Secret already holds the delivery's content
 */
export function checkContent(
  scope: Construct,
  secret: TerraformResource,
  payload: Payload,
  data: Record<string, string>,
  metadata: object,
): string {
  const isFirst = Hcl.of`(${new RunMarker(scope, "Looked").recorded} == plantimestamp())`;
  const { provider } = payload.metaArguments;
  const lookup = new RawDataSource(scope, "Existing", { type: "kubernetes_secret_v1", body: { metadata }, provider });
  // State gets what is read, so a write-only Secret is read only while it still holds the former credential.
  lookup.addOverride("count", Hcl.of`(${isFirst} && ${payload.writeOnly ? payload.isIssuedNow : true} ? 1 : 0)`);

  const live = Hcl.of`try(merge(${lookup.fqn}[0].data), {})`;
  const written = Object.keys({ ...data, ...payload.base64Keys });
  const others = Hcl.of`sort(setsubtract(nonsensitive(sensitive(keys(${live}))), ${written}))`;
  const problem = `the Secret also has the keys ${Hcl.of`join(", ", ${others})`}, which would be deleted`;
  const fix = "give them in extra, or move them to another Secret first";
  Resources.amend(secret, {
    precondition: Props.condition(scope, "adopt", Hcl.of`(length(${others}) == 0)`, problem, fix),
  });

  return payload.writeOnly
    ? Hcl.of`false`
    : Hcl.of`(${payload.isIssuedNow} && jsonencode(${live}) == jsonencode(${data}))`;
}
