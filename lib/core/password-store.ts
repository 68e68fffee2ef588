import { Construct } from "constructs";
import { Rotation } from "./rotation";
import { SecretValue } from "./secret-value";

/** What a password store is given. */
export interface PasswordStoreBindOptions {
  /** The store saves a new password with each of these rotations. */
  readonly rotation: Rotation;

  /** The name of the account. */
  readonly username: string;

  /** An ephemeral password that differs in every run. Give it to one write-only argument, and to nothing else. */
  readonly candidate: string;
}

/** Holds a password in place of Terraform's state. `PasswordStore` makes the built-in one. */
export interface IPasswordStore {
  /** Creates the store's resources in `scope`, and returns the saved password, read back as an ephemeral secret. */
  bind(scope: Construct, options: PasswordStoreBindOptions): SecretValue;
}
