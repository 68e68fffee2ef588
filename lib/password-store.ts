import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { IPasswordStore, PasswordStoreBindOptions } from "./core";
import { SecretValue } from "./props";
import { IRole, SecretsManagerOptions } from "./providers/aws";
import { SecretsManagerStore } from "./providers/aws/secrets-manager-store";

/** The built-in stores for a password that stays out of Terraform's state. For another, extend `PasswordStoreBase`. */
export class PasswordStore implements IPasswordStore {
  /**
   * A Secrets Manager secret that holds `username` and `password`. Whoever plans must be allowed to read it.
   *
   * Each credential needs a store of its own. Changing its name or provider loses the password, and so needs a
   * rotation. Needs `@cdktf/provider-aws`.
   */
  public static secretsManager(options: SecretsManagerOptions = {}): PasswordStore {
    return new PasswordStore(new SecretsManagerStore(options));
  }

  private constructor(private readonly store: SecretsManagerStore) {}

  /** The ARN of the secret. */
  public get arn(): string {
    return this.store.arn;
  }

  /**
   * Lets a role read the store, which gets each password a moment before the database does. Refused with overlap.
   *
   * @returns the role's new inline policy
   */
  public grantRead(role: IRole): TerraformResource {
    return this.store.grantRead(role);
  }

  /** Called by the credential. */
  public bind(scope: Construct, options: PasswordStoreBindOptions): SecretValue {
    return this.store.bind(scope, options);
  }
}
