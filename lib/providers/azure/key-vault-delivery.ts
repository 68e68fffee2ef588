import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { caseless, placeOf } from "./private/ids";
import { createSecret, grantRead, STABLE_ID } from "./private/secret";
import { IAzurePrincipal, IKeyVaultSecret, KeyVaultSecretOptions } from "./types";
import { whenDelivered } from "../../kit";
import {
  DeliveryBase,
  DeliveryBaseOptions,
  DeliveryConfig,
  IDelivery,
  KeptSettings,
  Payload,
  Props,
} from "../../public";

/** The options of `Delivery.keyVault`. */
export interface KeyVaultDeliveryOptions extends KeyVaultSecretOptions, DeliveryBaseOptions {}

/** A delivery to Key Vault. Its URL and its grants are available once it was passed to `deliverTo`. */
export interface IKeyVaultDelivery extends IDelivery, IKeyVaultSecret {}

const MAX_BYTES = 25600;

/** See `Delivery.keyVault`. */
export class KeyVaultDelivery extends DeliveryBase implements IKeyVaultDelivery {
  private secret?: TerraformResource;

  constructor(private readonly options: KeyVaultDeliveryOptions) {
    super({ name: "KeyVault", names: [caseless(options.name)], identityAttribute: STABLE_ID }, options);
  }

  public get secretUri(): string {
    return whenDelivered(this.secret, this, "secretUri").getStringAttribute(STABLE_ID);
  }

  public grantRead(principal: IAzurePrincipal): TerraformResource {
    return grantRead(whenDelivered(this.secret, this, "grantRead"), principal);
  }

  protected write(scope: Construct, payload: Payload): DeliveryConfig {
    if (this.secret) {
      const problem = `this delivery already writes ${this.secret.node.path}`;
      throw Props.error(scope, "deliverTo", problem, "create a delivery for each credential");
    }
    const { text } = payload;
    const content = payload.writeOnly ? { value_wo: text, value_wo_version: payload.revision } : { value: text };
    this.secret = createSecret(scope, "Resource", this.options, content);
    const paths = ["content_type", "tags", "expiration_date", "not_before_date"];
    new KeptSettings(scope, "Kept", { resource: this.secret, adopted: this.options.adopt !== undefined, paths });
    payload.ownText.requireAtMost(MAX_BYTES, this.secret, "a Key Vault secret");
    return { resource: this.secret, target: placeOf(this.options) };
  }
}
