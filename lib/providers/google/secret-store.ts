import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { identityOf, ManagedSecret, VERSION } from "./private/secret";
import { GoogleSecretOptions, IGoogleSecret } from "./types";
import { whenStored } from "../../kit";
import {
  EphemeralResource,
  IPasswordStore,
  PasswordEntry,
  PasswordStoreBase,
  Props,
  SavedPassword,
} from "../../public";

/** A password store in Google Secret Manager. With overlap or `keepPrevious` it refuses `grantRead`. */
export interface IGoogleSecretStore extends IPasswordStore, IGoogleSecret {}

/** See `PasswordStore.googleSecretManager`. */
export class GoogleSecretStore extends PasswordStoreBase implements IGoogleSecretStore {
  private secret?: ManagedSecret;
  private isPrivate = false;

  constructor(private readonly options: GoogleSecretOptions) {
    super();
  }

  public get secretName(): string {
    return whenStored(this.secret, "secretName").name;
  }

  public grantRead(member: string, id?: string): TerraformResource {
    const secret = whenStored(this.secret, "grantRead");
    if (this.isPrivate) {
      const problem =
        "with overlap or keepPrevious the store is private, since it is written before the new login exists";
      throw Props.error(
        secret.scope,
        "grantRead",
        problem,
        "add Delivery.googleSecretManager and call grantRead on that",
      );
    }
    return secret.grantRead(member, id);
  }

  protected save(scope: Construct, { rotation, content, revision }: PasswordEntry): SavedPassword {
    // In place, others may read `latest`, which can go on pointing at the former version for a while.
    const policy = rotation.overlaps ? "DELETE" : "ABANDON";
    const value = { secret_data_wo: content, secret_data_wo_version: revision, deletion_policy: policy };
    const { resource, version, target } = (this.secret = new ManagedSecret(scope, this.options, value));
    this.isPrivate = rotation.overlaps;
    if (!this.isPrivate) {
      this.secret.requireLatest(rotation.remedy.withRisk("issues a new password"));
    }
    return { resource, version: identityOf(version), versionResource: version, createFirst: true, target };
  }

  /** The version's number is unknown at plan whenever its identity is. */
  protected read(scope: Construct): string {
    const { name, version } = whenStored(this.secret, "read");
    return new EphemeralResource(scope, "Saved", {
      type: VERSION,
      body: { secret: name, version: version.getStringAttribute("version") },
      provider: this.options.provider,
    }).getStringAttribute("secret_data");
  }
}
