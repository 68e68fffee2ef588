import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { claimPath } from "./private/claim";
import { describe, Place, placeOf, trimmed } from "./private/place";
import { readPolicy } from "./private/policy";
import { kvSecret, WrittenVersion } from "./private/secret";
import { IVaultDelivery, VaultDeliveryOptions } from "./types";
import { whenDelivered, Ids } from "../../kit";
import { DeliveryBase, DeliveryConfig, Hcl, Marker, Payload, Props } from "../../public";

/** See `Delivery.vaultKv`. */
export class VaultKvDelivery extends DeliveryBase implements IVaultDelivery {
  private bound?: { scope: Construct; place: Place; resource: TerraformResource };

  constructor(private readonly options: VaultDeliveryOptions) {
    // An update of a write-only secret fails unless its revision changes too.
    const settings = [Hcl.of`${options.deleteAllVersions ?? false}`];
    // A secret is a JSON object. An object of options that is shared with a parameter may have these two.
    const content = { ...options, field: undefined, template: undefined };
    super({ name: "Vault", names: [options.mount, options.path].map(trimmed), settings }, content);
  }

  public get mount(): string {
    return whenDelivered(this.bound, this, "mount").resource.getStringAttribute("mount");
  }

  public get path(): string {
    return whenDelivered(this.bound, this, "path").resource.getStringAttribute("name");
  }

  public grantRead(): TerraformResource {
    const { scope, place } = whenDelivered(this.bound, this, "grantRead");
    return readPolicy(scope, place, this.options.provider);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    if (this.bound) {
      const problem = `this delivery already writes ${this.bound.resource.node.path}`;
      throw Props.error(scope, "deliverTo", problem, "create a delivery for each credential");
    }
    const place = placeOf(scope, this.options);
    const { text, revision } = payload;
    // The provider reads back neither form, so both need a revision. Vault ignores an option that it does not know.
    const content = payload.writeOnly
      ? { data_json_wo: text, data_json_wo_version: revision }
      : { data_json: text, options: { revision } };
    const body = { ...content, delete_all_versions: this.options.deleteAllVersions };
    const resource = kvSecret(scope, "Resource", place, this.options, body);
    this.bound = { scope, place, resource };
    const tooLarge = "the text is over the 1 MiB that Vault's integrated storage holds by default";
    payload.ownText.warnAbove(2 ** 20, tooLarge, "keep the text elsewhere, or raise the server's max_entry_size");

    const version = new WrittenVersion(scope, "Version", {
      secret: resource,
      written: payload.writtenTo(resource).getStringAttribute("id"),
      stop: {
        message:
          `${scope.node.path}: the version that Terraform wrote to Vault was deleted, destroyed or overwritten. ` +
          "The remedy writes the same credential again, as a new version.",
        remedy: payload.resend,
      },
    });
    if (!this.options.adopt) {
      // This marker serves only to check the first write to an adopted secret.
      claimPath(
        scope,
        resource,
        place,
        this.options,
        scope.node.findChild(Ids.write).node.findChild(Ids.firstSeen) as Marker,
      );
    }
    return { resource, target: describe(place), followedBy: [version] };
  }
}
