import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { MAX_NAME_LENGTH, placeOf, requireLocation } from "./private/ids";
import { createSecret, grantRead, requireRecoverable, SECRET_TYPE, STABLE_ID } from "./private/secret";
import { IAzurePrincipal, IKeyVaultSecret, KeyVaultSecretOptions } from "./types";
import { whenStored } from "../../kit";
import {
  EphemeralResource,
  Hcl,
  IPasswordStore,
  Marker,
  PasswordEntry,
  PasswordStoreBase,
  Props,
  Resources,
  Rotation,
  SavedPassword,
} from "../../public";

/** A password store in Key Vault. With overlap or `keepPrevious` it is private, and has no `secretUri` or `grantRead`. */
export interface IKeyVaultStore extends IPasswordStore, IKeyVaultSecret {}

interface Saved {
  readonly scope: Construct;
  readonly secret: TerraformResource;
  readonly rotation: Rotation;
}

/** See `PasswordStore.keyVault`. */
export class KeyVaultStore extends PasswordStoreBase implements IKeyVaultStore {
  private saved?: Saved;

  constructor(private readonly options: KeyVaultSecretOptions) {
    super();
  }

  public get secretUri(): string {
    return this.readable("secretUri").getStringAttribute(STABLE_ID);
  }

  public grantRead(principal: IAzurePrincipal): TerraformResource {
    return grantRead(this.readable("grantRead"), principal);
  }

  protected save(scope: Construct, { rotation, content, revision }: PasswordEntry): SavedPassword {
    const { options } = this;
    requireLocation(scope, options);
    // Key Vault's versions are no resources, so generations cannot be versions of one secret. And under overlap the
    // secret inherits create_before_destroy, with which a replacement needs a name that is free.
    const name = rotation.overlaps
      ? Hcl.of`replace(${rotation.generationName(options.name, MAX_NAME_LENGTH)}, "_", "-")`
      : options.name;
    const value = { value_wo: content, value_wo_version: revision };
    const secret = createSecret(scope, rotation.idFor("Secret"), options, value, name);
    requireRecoverable(scope, secret);
    if (rotation.generations) {
      // Another vault is for the next generation, as another name is. Those that live would lose their passwords.
      Resources.amend(secret, { ignoreChanges: ["key_vault_id"] });
    }
    this.saved = { scope, secret, rotation };
    const place = { resource: secret, target: placeOf(options) };
    return rotation.overlaps
      ? { ...place, version: secret.getStringAttribute("version"), versionResource: secret }
      : { ...place, identityAttribute: STABLE_ID };
  }

  protected read(scope: Construct, version: string): string {
    const saved = this.saved as Saved;
    const body = {
      key_vault_id: saved.secret.getStringAttribute("key_vault_id"),
      name: saved.secret.getStringAttribute("name"),
      version: saved.rotation.overlaps ? version : versionAtSave(saved, version),
    };
    const { provider } = this.options;
    return new EphemeralResource(scope, "Saved", { type: SECRET_TYPE, body, provider }).getStringAttribute("value");
  }

  private readable(member: string): TerraformResource {
    const saved = whenStored(this.saved, member);
    if (saved.rotation.overlaps) {
      const problem = "with overlap or keepPrevious the store is private, since each password has a secret of its own";
      throw Props.error(saved.scope, member, problem, `add Delivery.keyVault() and use its ${member}`);
    }
    return saved.secret;
  }
}

/**
 * The id of the version that the last rotation wrote.
 *
 * The provider follows whichever version is the newest, and cannot compare a write-only value. A version that somebody
 * else adds would therefore plan no change, although the store's readers get it and the account does not have it.
 *
 * @param save Changes with each save, and is known only after it.
 */
function versionAtSave({ scope, secret, rotation }: Saved, save: string): string {
  const newest = Hcl.after(secret.getStringAttribute("version"), save);
  const written = new Marker(scope, "Version", { triggers: { save }, record: newest });
  Resources.amend(written, {
    postcondition: {
      condition: Hcl.of`(self.input == ${newest})`,
      message: `${secret.node.path} has a version that no rotation wrote, so its readers may not get the live password.`,
      remedy: rotation.remedy.withRisk("replaces the live password, and supersedes that version"),
    },
  });
  return written.recorded;
}
