import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { ManagedSecret } from "./private/secret";
import { GoogleSecretOptions, IGoogleSecret } from "./types";
import { warnIfRemoved, whenDelivered } from "../../kit";
import {
  DeliveryBase,
  DeliveryBaseOptions,
  DeliveryConfig,
  IDelivery,
  KeptSettings,
  Payload,
  Props,
  Remedy,
} from "../../public";

/** The options of `Delivery.googleSecretManager`. */
export interface GoogleSecretDeliveryOptions extends GoogleSecretOptions, DeliveryBaseOptions {}

/** A delivery to Google Secret Manager. */
export interface IGoogleSecretDelivery extends IDelivery, IGoogleSecret {
  /** The number of the version that holds the live credential. Give it to a Cloud Run service to redeploy that with it. */
  readonly version: string;
}

export class GoogleSecretDelivery extends DeliveryBase implements IGoogleSecretDelivery {
  private secret?: ManagedSecret;

  constructor(private readonly options: GoogleSecretDeliveryOptions) {
    // Without the project, so that writing out the provider's own keeps the addresses.
    super({ name: "GoogleSecret", names: [options.name], versioned: true }, options);
  }

  public get secretName(): string {
    return whenDelivered(this.secret, this, "secretName").name;
  }

  public get version(): string {
    return whenDelivered(this.secret, this, "version").version.getStringAttribute("version");
  }

  public grantRead(member: string, id?: string): TerraformResource {
    return whenDelivered(this.secret, this, "grantRead").grantRead(member, id);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    if (this.secret) {
      const problem = `this delivery already writes ${this.secret.resource.node.path}`;
      throw Props.error(scope, "deliverTo", problem, "create a delivery for each credential");
    }
    warnIfRemoved(scope, this.options, "keepOldVersions");
    const { resource, version, target } = (this.secret = new ManagedSecret(scope, this.options, {
      ...(payload.writeOnly
        ? { secret_data_wo: payload.text, secret_data_wo_version: payload.revision }
        : { secret_data: payload.text }),
      // `latest` may go on pointing at the former version for a while, so that version must stay readable.
      deletion_policy: "ABANDON",
    }));
    // A version that 1.1.0 wrote is still destroyed if the upgrade replaces it. `latest` would then have no value:
    // https://github.com/hashicorp/terraform-provider-google/issues/8653
    payload.preferCreateFirst(version);
    new KeptSettings(scope, "Kept", { resource, adopted: this.options.adopt !== undefined, paths: ["labels"] });
    payload.ownText.requireAtMost(65536, resource, "a Google secret");
    this.secret.requireLatest(Remedy.replace(version));
    return { resource, followedBy: [version], target };
  }
}
