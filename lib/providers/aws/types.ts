import { TerraformResource } from "cdktf";
import { IPasswordStore, ResourceOptions } from "../../public";

/** An IAM role: an `IamRole`, a `DataAwsIamRole`, or `{ name }`. For a role of another stack, a `Grantee`. */
export interface IRole {
  /** The role's name, not its ARN. */
  readonly name: string;
}

/** A customer-managed KMS key: a `KmsKey`, a `DataAwsKmsKey`, or `{ arn }`. */
export interface IKey {
  /** The ARN of the key itself; IAM policies do not match an alias. */
  readonly arn: string;
}

/** The settings of a Secrets Manager secret that a construct creates. */
export interface SecretsManagerOptions extends ResourceOptions {
  /**
   * The secret's name. A named copy is deleted without a recovery window, so that the name can be used again at once. A
   * password store keeps the window.
   *
   * @default - a unique name that starts with `credential-`, and AWS's recovery window
   */
  readonly name?: string;

  /**
   * The secret's description.
   *
   * @default - none
   */
  readonly description?: string;

  /**
   * The key that encrypts the secret. `grantRead` covers it.
   *
   * @default - the account's `aws/secretsmanager` key
   */
  readonly kmsKey?: IKey;

  /**
   * The secret's tags.
   *
   * @default - the provider's default tags
   */
  readonly tags?: Record<string, string>;
}

/** A password store in Secrets Manager. */
export interface ISecretsManagerStore extends IPasswordStore {
  /** The ARN of the secret. */
  readonly arn: string;

  /**
   * Lets a role read the store, which gets each password a moment before the database does. Refused with overlap.
   *
   * @returns the role's new inline policy
   */
  grantRead(role: IRole): TerraformResource;
}

/** The options of `CredentialSource.secretsManager` and `CredentialSource.ssmParameter`. */
export interface AwsSourceOptions extends ResourceOptions {
  /**
   * The name or the ARN of the secret or parameter, which this stack must not write.
   *
   * Give the `arn` of another stack's delivery or password store, and cdktf deploys that stack first. Changing between
   * a name and an ARN of the same place keeps the credential's `version`.
   */
  readonly nameOrArn: string;
}
