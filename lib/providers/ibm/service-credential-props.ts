import { IResolvable } from "cdktf";
import { Adoption, Duration, OnChange, ResourceOptions } from "../../public";

/** The props of `StableServiceCredential`. */
export interface StableServiceCredentialProps extends ResourceOptions {
  /** The GUID of the Secrets Manager instance. Changing it issues a new credential. */
  readonly instanceId: string;

  /**
   * The secret's name, unique in the instance. Changing it renames the secret in place.
   *
   * With `OnChange.CREATE_FIRST` it is the base of each generation's name, and a new one stops the plan with the
   * command that issues a new credential.
   */
  readonly name: string;

  /** The CRN of the service instance that the credential is for. Changing it issues a new credential. */
  readonly sourceServiceCrn: string;

  /**
   * The CRN of the role that the credential has. Changing it issues a new credential; removing it does not.
   *
   * @default - the service's choice
   */
  readonly roleCrn?: string;

  /**
   * Parameters for the source service, such as `{ HMAC: true }`: text, numbers or booleans.
   *
   * A change of meaning issues a new credential. Writing out a default, or leaving one off, does not.
   *
   * @default - none
   */
  readonly parameters?: Record<string, unknown> | IResolvable;

  /**
   * Further parameters that mean the same as leaving their key out. Changing them issues no new credential.
   *
   * @default - only `HMAC: false`, which is always declared
   */
  readonly parameterDefaults?: Record<string, unknown>;

  /**
   * What happens on a change that issues a new credential. Changing this issues none.
   *
   * @default OnChange.REPLACE
   */
  readonly onChange?: OnChange;

  /**
   * Any text. Setting, changing or removing it issues a new credential, also with `OnChange.REFUSE`.
   *
   * @default - none
   */
  readonly trigger?: string;

  /**
   * How long each version of the credential lives: whole minutes, from 1 to 90 days.
   *
   * Changing it issues no new credential, and counts from the next rotation. Removing it keeps the last value.
   *
   * @default - a new secret does not expire
   */
  readonly ttl?: Duration;

  /**
   * How often the service issues a new version: whole days, fewer than `ttl`. Changing it issues no new credential.
   *
   * Deliveries get the new version at the next apply, so apply at least once in every `ttl` minus `rotateEvery`.
   *
   * @default - the service does not rotate the credential
   */
  readonly rotateEvery?: Duration;

  /**
   * The id of the secret group. Changing it issues a new credential; removing it does not.
   *
   * @default - a new secret goes into the default group
   */
  readonly secretGroupId?: string;

  /**
   * The secret's labels. Changing them issues no new credential.
   *
   * @default - none
   */
  readonly labels?: string[];

  /**
   * The secret's description. Changing it issues no new credential.
   *
   * @default - none
   */
  readonly description?: string;

  /**
   * The region of the Secrets Manager instance. Changing it issues a new credential; removing it does not.
   *
   * @default - the provider's region
   */
  readonly region?: string;

  /**
   * How the provider reaches the instance: `public` or `private`, in lower case if it is a token. Changing it issues
   * no new credential.
   *
   * @default - as the provider is configured
   */
  readonly endpointType?: string;

  /**
   * A live secret to take over, which keeps its credential. The import id is `<region>/<instance id>/<secret id>`.
   *
   * While this is set, an instance, region, group, source service or role other than the live one stops the plan.
   *
   * @default - a new secret is created
   */
  readonly adopt?: Adoption;
}
