import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { claim } from "./private/claims";
import { createVersionFirst } from "./private/create-version-first";
import { Rotation } from "./rotation";
import { AfterApply } from "../guards";
import { Props, SecretValue } from "../props";
import { EphemeralResource, Hcl, RunMarker } from "../terraform";
import { Ids } from "../terraform/private/ids";

/** What a password store is given. */
export interface PasswordStoreBindOptions {
  /** The store saves a new password with each of these rotations. */
  readonly rotation: Rotation;

  /** The name of the account. */
  readonly username: string;

  /** An ephemeral password that differs in every run. Give it to one write-only argument, and to nothing else. */
  readonly candidate: string;
}

/**
 * Holds a password in place of Terraform's state. `PasswordStore` makes the built-in ones; extend `PasswordStoreBase`
 * for another.
 */
export interface IPasswordStore {
  /** Creates the store's resources in `scope`, and returns the saved password, read back as an ephemeral secret. */
  bind(scope: Construct, options: PasswordStoreBindOptions): SecretValue;
}

/** What a store has to save. */
export interface PasswordEntry {
  /** The rotation that the password belongs to. */
  readonly rotation: Rotation;

  /** A JSON object with `username` and `password`. It is ephemeral: give it to one write-only argument. */
  readonly content: string;

  /** The number for that argument's version. It changes with each rotation. */
  readonly revision: number;
}

/** What a store created. */
export interface SavedPassword {
  /** The resource that holds the content. */
  readonly resource: TerraformResource;

  /**
   * For a store in which each save creates a new resource: that resource's id for the saved version.
   *
   * @default - `resource` is updated, and a check is added that notices a failed update
   */
  readonly version?: string;

  /**
   * The resource that each save creates. `keepPrevious` needs it, and keeps one for each live generation.
   *
   * @default - the store cannot be used with `keepPrevious`
   */
  readonly versionResource?: TerraformResource;

  /**
   * Whether the old `versionResource` is destroyed only after the new one was created, for a service in which readers
   * would otherwise find no version. Synthesis warns of the resources to which Terraform extends that order.
   *
   * @default - the old one is destroyed first, unless the strategy keeps it
   */
  readonly createFirst?: boolean;

  /**
   * Names the place, such as `the Secrets Manager secret shop/db`. Two writers of one place are refused.
   *
   * @default - the place cannot be shared
   */
  readonly target?: string;

  /**
   * For a `resource` whose `id` changes with each save: an attribute that is computed when it is created, and then stays.
   *
   * @default "id"
   */
  readonly identityAttribute?: string;

  /**
   * Whether `resource` may be older than the check of its updates, so that the first write which that sees is an update.
   *
   * @default false
   */
  readonly adopted?: boolean;
}

/**
 * The base of a password store. A subclass saves a text through a write-only argument, and reads it back.
 *
 * An ephemeral password differs in every run. So only the store gets the generated one, and the database and the
 * deliveries get what is read back from the store.
 */
export abstract class PasswordStoreBase implements IPasswordStore {
  private boundTo?: Construct;

  /** Called by the credential. */
  public bind(scope: Construct, options: PasswordStoreBindOptions): SecretValue {
    if (this.boundTo) {
      const problem = `this store already belongs to ${this.boundTo.node.path}`;
      throw Props.error(scope, "passwordStore", problem, "create a store for each credential");
    }
    this.boundTo = scope;
    const { rotation, username, candidate } = options;
    const content = Hcl.of`jsonencode(${{ username, password: candidate }})`;
    const saved = this.save(scope, { rotation, content, revision: Hcl.revision(rotation.version) });
    if (saved.target !== undefined) {
      claim(scope, "name", saved.resource, saved.target);
    }
    const version = saved.version ?? this.confirmUpdate(scope, saved, rotation);
    const text = this.read(scope, version);
    const { generations } = rotation;
    if (generations) {
      if (!saved.versionResource) {
        const problem = "this store holds one password, and keepPrevious needs one for each generation";
        throw Props.error(scope, "passwordStore", problem, "use another store, or another strategy");
      }
      const readers = scope.node.findAll().filter((element) => element instanceof EphemeralResource);
      [saved.versionResource, ...readers].forEach((element) => generations.repeat(element));
    } else if (saved.createFirst && saved.versionResource) {
      rotation._separateStart();
      createVersionFirst(scope, saved.versionResource);
    }
    return SecretValue.fromEphemeral(Hcl.of`jsondecode(${text}).password`, version);
  }

  /** Creates the resources that save the entry, in `scope`. */
  protected abstract save(scope: Construct, entry: PasswordEntry): SavedPassword;

  /**
   * Creates the `EphemeralResource` that reads the saved content, and returns that content.
   *
   * @param version Unknown at plan whenever a new password will be saved. An argument of the ephemeral resource must
   * depend on it, or Terraform reads the old password. `Hcl.after(name, version)` does that.
   */
  protected abstract read(scope: Construct, version: string): string;

  /**
   * Adds the check that notices a failed update, after which a store would hand out the old password as the new one.
   *
   * It is called for you unless `save` returns a `version`.
   *
   * @returns a value that is unknown at plan whenever the resource will be written
   */
  protected confirmUpdate(scope: Construct, saved: SavedPassword, rotation: Rotation): string {
    const { resource, identityAttribute, adopted } = saved;
    const identity = identityAttribute && resource.getStringAttribute(identityAttribute);
    const created = new RunMarker(scope, adopted ? "Created" : Ids.born, {
      resource: identity ?? resource.getStringAttribute("id"),
    });
    const applied = new AfterApply(scope, rotation.idFor(Ids.applied), {
      resource,
      identity,
      triggers: { rotation: rotation.version },
    });
    applied.confirmWrite({
      startedAt: rotation.startedAt,
      createdAt: created.recorded,
      adopted,
      message: `The last write to ${resource.node.path} failed or did not finish, so the store may still hold the old password.`,
      remedy: rotation.remedy,
    });
    return applied.version;
  }
}
