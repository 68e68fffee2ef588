import { ISecretsManagerStore, SecretsManagerOptions } from "./providers/aws";
import { SecretsManagerStore } from "./providers/aws/secrets-manager-store";
import { IKeyVaultStore, KeyVaultSecretOptions } from "./providers/azure";
import { KeyVaultStore } from "./providers/azure/key-vault-store";
import { GoogleSecretOptions, IGoogleSecretStore } from "./providers/google";
import { GoogleSecretStore } from "./providers/google/secret-store";
import { IVaultStore, VaultWriteOptions } from "./providers/vault";
import { VaultKvStore } from "./providers/vault/kv-store";

/** The built-in stores for a password that stays out of Terraform's state. For another, extend `PasswordStoreBase`. */
export class PasswordStore {
  /**
   * A secret in Azure Key Vault that holds `username` and `password`. Whoever plans must be allowed to read it.
   *
   * With overlap or `keepPrevious`, each password has a secret of its own, named `<name>-<8 hex digits>`. Changing the
   * name or the vault loses the password, and so needs a rotation; under `keepPrevious` it applies to the next one.
   * Needs the azurerm provider.
   */
  public static keyVault(options: KeyVaultSecretOptions): IKeyVaultStore {
    return new KeyVaultStore(options);
  }

  /**
   * A Secrets Manager secret that holds `username` and `password`. Whoever plans must be allowed to read it.
   *
   * Each credential needs a store of its own. Changing its name or provider loses the password, and so needs a
   * rotation. Needs `@cdktf/provider-aws`.
   */
  public static secretsManager(options: SecretsManagerOptions = {}): ISecretsManagerStore {
    return new SecretsManagerStore(options);
  }

  /**
   * A secret in Vault's KV version 2 engine that holds `username` and `password`. Whoever plans must be allowed to read it.
   *
   * With overlap or `keepPrevious`, each password is a secret of its own below `path`. Each credential needs a store of
   * its own. The stack needs a `vault` provider, 5.0 or newer.
   */
  public static vault(options: VaultWriteOptions): IVaultStore {
    return new VaultKvStore(options);
  }

  /**
   * A secret in Google Secret Manager that holds `username` and `password`. Whoever plans must be allowed to read it.
   *
   * Each credential needs a store of its own. Changing its name or project loses the password, and so needs a rotation.
   * Needs the google provider 7.11 or newer.
   */
  public static googleSecretManager(options: GoogleSecretOptions): IGoogleSecretStore {
    return new GoogleSecretStore(options);
  }

  private constructor() {}
}
