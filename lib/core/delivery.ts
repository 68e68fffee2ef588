import { Construct } from "constructs";
import { Adopt } from "./adoption";
import { DeliveryConfig, ICredential, IDelivery } from "./credential";
import { DeliveryBaseOptions, DeliveryKind } from "./delivery-options";
import { Payload } from "./payload";
import { Resources } from "../terraform";

/**
 * The base of a delivery. A subclass creates the resource that holds the copy, and gets the rest from here: `keys`,
 * `extra` and `templates`, safe text, write-only values, the check of a failed write, and `adopt`.
 */
export abstract class DeliveryBase implements IDelivery {
  /** The construct id of the delivery within its credential. */
  public readonly id: string;

  private readonly baseKind: DeliveryKind;
  private readonly baseOptions: DeliveryBaseOptions;

  constructor(kind: DeliveryKind, options: DeliveryBaseOptions = {}) {
    this.baseKind = kind;
    this.baseOptions = options;
    this.id = options.id ?? Resources.constructId(kind.name, ...(kind.names ?? []));
  }

  /** Called by the credential's `deliverTo`. */
  public bind(scope: Construct, credential: ICredential): DeliveryConfig {
    const payload = Payload._for(scope, credential, this.baseKind, this.baseOptions);
    const config = this.write(scope, payload);
    payload._requireFullyUsed();
    Adopt.resource(scope, config.resource, this.baseOptions.adopt);
    return { ...config, followedBy: [payload.writtenTo(config.resource), ...(config.followedBy ?? [])] };
  }

  /** Creates the delivery's resources in `scope`. */
  protected abstract write(scope: Construct, payload: Payload): DeliveryConfig;
}
