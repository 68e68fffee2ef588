import { TerraformResource } from "cdktf";
import { DeliveryContent, DeliveryOptions, IDelivery, IPasswordStore, ResourceOptions } from "../../public";

/** Where a secret is in Vault. For a namespace, pass a `provider` that has it. */
export interface VaultSecretOptions extends ResourceOptions {
  /**
   * Where the KV version 2 engine is mounted, such as `secret`.
   *
   * Changing it issues no new credential, except for a password store, whose password is then lost.
   */
  readonly mount: string;

  /**
   * The secret's path within the mount, such as `shop/db`, without the `data/` of Vault's API.
   *
   * Changing it issues no new credential, except for a password store, whose password is then lost.
   */
  readonly path: string;
}

/** Where a delivery or a password store writes in Vault. */
export interface VaultWriteOptions extends VaultSecretOptions {
  /**
   * Whether to write to a path that already has a secret, even a deleted one. That stays as an older version.
   *
   * It matters only in the apply that first writes the path.
   *
   * @default - such a path fails that apply, unless `adopt` is given
   */
  readonly overwrite?: boolean;
}

/** The options of `Delivery.vaultKv`. */
export interface VaultDeliveryOptions extends VaultWriteOptions, DeliveryOptions, DeliveryContent {
  /**
   * Whether removing the delivery erases the secret for good, with all its versions, also those that others wrote.
   *
   * Apply it before you remove the delivery. Changing it writes the same credential again.
   *
   * @default - the newest version is soft-deleted, and the older ones stay
   */
  readonly deleteAllVersions?: boolean;
}

/** A secret that this library writes to Vault. Its members are available once it was given to a credential. */
export interface IVaultSecret {
  /** The secret's mount. Another stack that uses this value is deployed after this one. */
  readonly mount: string;

  /** The secret's path within the mount. Another stack that uses this value is deployed after this one. */
  readonly path: string;

  /**
   * Creates a Vault policy that reads this secret and its metadata, and nothing else.
   *
   * @returns the `vault_policy`; give its `name` attribute to a role of an auth method
   */
  grantRead(): TerraformResource;
}

/** A delivery to Vault. */
export interface IVaultDelivery extends IDelivery, IVaultSecret {}

/** A password store in Vault. It gets each password a moment before the database does. */
export interface IVaultStore extends IPasswordStore, IVaultSecret {}
