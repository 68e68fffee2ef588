import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { SecretValue } from "../props";

/** A login to try, as its consumers would use it. */
export interface DbLogin {
  /** The name that logs in. */
  readonly username: string;

  /** Its password, which is ephemeral if the user has a password store. */
  readonly password: SecretValue;

  /** The endpoint's host. */
  readonly host: string;

  /**
   * The endpoint's port.
   *
   * @default - neither the user nor the engine names one
   */
  readonly port?: number;

  /**
   * The database to connect to.
   *
   * @default - the user names none
   */
  readonly database?: string;

  /** An expression for the map of the URI's query parameters. */
  readonly uriParameters: string;

  /**
   * Text that is unknown at plan whenever the login cannot be tried before the apply. An argument of the data source
   * that tries it must depend on this. `Hcl.after(argument, version)` does that.
   */
  readonly version: string;

  /** The user's resources, for that data source's `depends_on`. */
  readonly resources: TerraformResource[];
}

/** Tries a database login in every run, for `verifyLogin`. An engine that can do so returns one as its `loginCheck`. */
export interface ILoginCheck {
  /**
   * Creates, in `scope`, a data source whose read fails unless the login works. With `activateAfter` it is called
   * twice: for the current login, and for the next one.
   *
   * @returns any attribute of that data source. Whatever reads the password waits for it.
   */
  bind(scope: Construct, login: DbLogin): string;
}
