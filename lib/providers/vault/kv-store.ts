import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { claimPath } from "./private/claim";
import { describe, Place, placeOf } from "./private/place";
import { readPolicy } from "./private/policy";
import { kvSecret, SECRET_TYPE, WrittenVersion, WrittenVersionProps } from "./private/secret";
import { IVaultStore, VaultWriteOptions } from "./types";
import { whenStored, Ids } from "../../kit";
import {
  EphemeralResource,
  Hcl,
  Marker,
  PasswordEntry,
  PasswordStoreBase,
  Props,
  Resources,
  Rotation,
  SavedPassword,
} from "../../public";

interface Saved {
  readonly scope: Construct;
  readonly place: Place;
  readonly secret: TerraformResource;
  readonly version: WrittenVersion;
  readonly isPrivate: boolean;
}

/**
 * See `PasswordStore.vault`.
 *
 * Vault prunes old versions, and the provider can delete only the newest. So passwords that live side by side are not
 * versions of one secret: each has a secret of its own below the path.
 */
export class VaultKvStore extends PasswordStoreBase implements IVaultStore {
  private saved?: Saved;

  constructor(private readonly options: VaultWriteOptions) {
    super();
  }

  public get mount(): string {
    return this.shared("mount").secret.getStringAttribute("mount");
  }

  public get path(): string {
    return this.shared("path").secret.getStringAttribute("name");
  }

  public grantRead(): TerraformResource {
    const { scope, place } = this.shared("grantRead");
    return readPolicy(scope, place, this.options.provider);
  }

  protected save(scope: Construct, { rotation, content, revision }: PasswordEntry): SavedPassword {
    const { overlaps, generations } = rotation;
    const place = placeOf(scope, this.options);
    const path = overlaps ? `${place.path}/${Hcl.of`substr(sha256(${rotation.version}), 0, 8)`}` : place.path;
    const secret = kvSecret(scope, rotation.idFor("Secret"), { ...place, path }, this.options, {
      data_json_wo: content,
      data_json_wo_version: revision,
      // The store may hold the only copy, so a deleted version must be recoverable.
      delete_all_versions: false,
    });
    // 1.1.0 set this with overlap, and an update of a write-only secret fails unless its revision changes too.
    Resources.amend(secret, { ignoreChanges: ["delete_all_versions"] });
    claimPath(scope, secret, place, this.options, new Marker(scope, Ids.born), !overlaps);
    const version = new WrittenVersion(scope, rotation.idFor("Version"), {
      secret,
      written: overlaps
        ? secret.getStringAttribute("id")
        : this.confirmUpdate(scope, { resource: secret, adopted: true }, rotation),
      stop: lostPassword(scope, rotation),
    });
    generations?.repeat(version);
    this.saved = { scope, place, secret, version, isPrivate: overlaps };
    return {
      resource: secret,
      // Not the marker's id, which a change of strategy renews for the same password.
      version: Hcl.of`uuidv5("oid", ${version.recorded})`,
      versionResource: secret,
      target: describe(place),
    };
  }

  protected read(scope: Construct): string {
    const { secret, version } = whenStored(this.saved, "bind");
    const saved = new EphemeralResource(scope, "Saved", {
      type: SECRET_TYPE,
      body: {
        mount: secret.getStringAttribute("mount"),
        name: secret.getStringAttribute("name"),
        version: version.number,
      },
      provider: this.options.provider,
    });
    // Not its data_json, which the provider fills with an empty object.
    return Hcl.of`jsonencode(${saved.getStringAttribute("data")})`;
  }

  private shared(member: string): Saved {
    const saved = whenStored(this.saved, member);
    if (saved.isPrivate) {
      const problem = "with overlap or keepPrevious the store is private, since each password has a path of its own";
      throw Props.error(saved.scope, member, problem, "add Delivery.vaultKv() and use that");
    }
    return saved;
  }
}

function lostPassword(scope: Construct, rotation: Rotation): WrittenVersionProps["stop"] {
  const lost =
    `${scope.node.path}: the version that holds the password was deleted, destroyed or overwritten in Vault. ` +
    "If it was only deleted, vault kv undelete brings it back. Otherwise";
  // A rotation would keep the lost password as the previous one.
  return rotation.generations
    ? { message: `${lost} set or change revoke, which ends every live password.` }
    : { message: `${lost} rotate.`, remedy: rotation.remedy.withRisk("ends the live password, and issues a new one") };
}
