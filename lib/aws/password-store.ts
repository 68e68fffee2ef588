import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { IPasswordStore, IRole, PasswordStoreBindOptions, SecretsManagerOptions, SecretValue } from "../core";
import { revisionOf, StoredSecret, storeSecret } from "../core/private/aws";
import { claim } from "../core/private/claims";
import { EphemeralResource } from "../core/private/elements";
import { hcl } from "../core/private/hcl";
import { inputError } from "../core/private/input";
import { strategyId } from "../core/private/strategy-id";

/** The store of record for a password that stays out of Terraform's state. Each credential needs one of its own. */
export class PasswordStore implements IPasswordStore {
  /**
   * A Secrets Manager secret that holds `username` and `password`. Whoever plans must be allowed to read it.
   *
   * Changing its name or provider loses the password, and so needs a rotation. Needs `@cdktf/provider-aws`.
   */
  public static secretsManager(options: SecretsManagerOptions = {}): PasswordStore {
    return new PasswordStore(options);
  }

  private bound?: { scope: Construct; stored: StoredSecret; isPrivate: boolean };

  private constructor(private readonly options: SecretsManagerOptions) {}

  /** The ARN of the secret. */
  public get arn(): string {
    return this.store("arn").stored.arn;
  }

  /**
   * Lets a role read the store, which gets each password a moment before the database does. Refused with overlap.
   *
   * @returns the role's new inline policy
   */
  public grantRead(role: IRole): TerraformResource {
    const { scope, stored, isPrivate } = this.store("grantRead");
    if (isPrivate) {
      const problem = "with overlap the store is private, since it is written before the new login exists";
      throw inputError(scope, "grantRead", problem, "add Delivery.secretsManager() and call grantRead on that");
    }
    return stored.grantRead(role);
  }

  /** Called by the credential. */
  public bind(scope: Construct, options: PasswordStoreBindOptions): SecretValue {
    if (this.bound) {
      const problem = `this store already belongs to ${this.bound.scope.node.path}`;
      throw inputError(scope, "passwordStore", problem, "create a store for each credential");
    }
    const { rotation, username, candidate } = options;
    const content = {
      secretStringWo: hcl`jsonencode(${{ username, password: candidate }})`,
      secretStringWoVersion: revisionOf(rotation.version),
    };
    const stored = storeSecret(scope, this.options, content, strategyId("Version", rotation));
    const { secret, version, arn } = stored;
    if (this.options.name !== undefined) {
      claim(scope, "name", secret, `the Secrets Manager secret ${this.options.name}`);
    }
    this.bound = { scope, stored, isPrivate: rotation.overlaps };

    // The candidate differs in every run, so every other holder takes what the store saved.
    const versionId = version.getStringAttribute("version_id");
    const body = { secret_id: arn, version_id: versionId };
    const saved = new EphemeralResource(
      scope,
      "Saved",
      "aws_secretsmanager_secret_version",
      body,
      this.options.provider,
    );
    return SecretValue.fromEphemeral(hcl`jsondecode(${saved.attribute("secret_string")}).password`, versionId);
  }

  private store(member: string): NonNullable<PasswordStore["bound"]> {
    if (!this.bound) {
      throw new Error(`PasswordStore: ${member}: the store has no credential yet; pass it as a passwordStore first`);
    }
    return this.bound;
  }
}
