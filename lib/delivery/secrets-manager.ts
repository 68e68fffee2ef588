import { Construct } from "constructs";
import { ICredential, SecretsManagerOptions } from "../core";
import { AwsDelivery, BoundAwsDelivery } from "./aws-delivery";
import { DeliveryContent, DeliveryOptions } from "./options";
import { jsonDocument, render } from "./private/content";
import { OwnText } from "./private/size";
import { adopt } from "../core/private/adoption";
import { revisionOf, storeSecret } from "../core/private/aws";
import { idFrom } from "../core/private/id";

/** The options of `Delivery.secretsManager`. */
export interface SecretsManagerDeliveryOptions extends SecretsManagerOptions, DeliveryOptions, DeliveryContent {}

export class SecretsManagerDelivery extends AwsDelivery {
  constructor(private readonly options: SecretsManagerDeliveryOptions) {
    super(options.id ?? idFrom("SecretsManager", options.name));
  }

  protected create(scope: Construct, credential: ICredential): BoundAwsDelivery {
    const { options } = this;
    const { value, ephemeral, digest } = render(credential, jsonDocument(scope, credential, options));
    // A new value is a new version, so a failed write is a failed create, which the next apply repeats.
    const { secret, version, arn, grantRead } = storeSecret(
      scope,
      options,
      ephemeral ? { secretStringWo: value, secretStringWoVersion: revisionOf(digest) } : { secretString: value },
    );
    new OwnText(scope, options).requireAtMost(65536, secret, "a Secrets Manager secret");
    adopt(scope, secret, options.adopt);
    return {
      resource: secret,
      followedBy: [version],
      target: options.name && `the Secrets Manager secret ${options.name}`,
      arn,
      grantRead,
    };
  }
}
