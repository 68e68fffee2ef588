import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Adoption } from "./adoption";
import { ILoginCheck } from "./login-check";
import { IPasswordStore } from "./password-store";
import { Rotation } from "./rotation";
import { SecretValue } from "../props";
import { ResourceOptions } from "../terraform";

/** Where clients reach the database. Changing it updates the deliveries and issues no new credential. */
export interface DbEndpoint {
  /** The host name or address, without scheme or port. */
  readonly host: string;

  /**
   * The port.
   *
   * @default - the engine's usual port; on OVH, whose ports vary, none
   */
  readonly port?: number;

  /**
   * The scheme of the URI, such as `mongodb+srv`.
   *
   * @default - the engine's usual scheme
   */
  readonly scheme?: string;
}

/** A live user to take over. */
export interface DbUserAdoption extends Adoption {
  /**
   * PostgreSQL and MySQL: the user's password, which then stays until the next rotation. Keep this prop until then.
   *
   * @default - `rotate` must be set
   */
  readonly currentPassword?: SecretValue;

  /**
   * OVH, with `address`: the resource's `password_reset`, or `""` if it has none. The password then stays until the
   * next rotation. Keep this prop until then.
   *
   * @default - `rotate` must be set
   */
  readonly currentPasswordReset?: string;

  /**
   * Lets the first apply give the user a new password. Whatever holds the present one must then be a delivery.
   *
   * @default - the password is kept, which needs `currentPassword` or `currentPasswordReset`
   */
  readonly rotate?: boolean;
}

/** What an engine is given. */
export interface DbEngineBindOptions extends ResourceOptions {
  /** The password must change whenever this rotation's `version` does. */
  readonly rotation: Rotation;

  /**
   * The name that the user asked for.
   *
   * @default - none was given
   */
  readonly username?: string;

  /**
   * The live user that is being taken over. `RotatingDbUser` emits the `moved` or `import` block.
   *
   * @default - the user is new
   */
  readonly adopt?: DbUserAdoption;

  /**
   * Where the password is to be kept instead of state.
   *
   * @default - state
   */
  readonly passwordStore?: IPasswordStore;
}

/** What an engine created. */
export interface DbEngineConfig {
  /** The resource that logs in. */
  readonly resource: TerraformResource;

  /** The name that logs in. */
  readonly username: string;

  /** The password. It may be stale at plan. */
  readonly password: SecretValue;

  /** The `engine` key of the JSON document, such as `postgres`. */
  readonly engineName: string;

  /**
   * The values through which the rotation reaches the resource, such as its `password_reset`.
   *
   * @default - the rotation's version alone
   */
  readonly triggers?: Record<string, string>;

  /**
   * A value that is unknown at plan when the account will be created.
   *
   * @default - the resource's `id`
   */
  readonly identity?: string;

  /**
   * With `replace` or overlap, if the resource's `id` is missing or stays the same: a value that is new with each login.
   *
   * @default - the resource's `id`
   */
  readonly resourceId?: string;

  /**
   * Further resources that must be applied before the user is delivered.
   *
   * @default - none
   */
  readonly readyAfter?: TerraformResource[];

  /**
   * Names the account, such as `the PostgreSQL role app`. Two users of one name through one provider are refused.
   *
   * @default - a clash shows only in the apply
   */
  readonly target?: string;

  /**
   * Whether each generation has a name of its own, which overlap needs.
   *
   * @default false
   */
  readonly namedPerGeneration?: boolean;

  /**
   * Whether one account holds the passwords of all generations instead. That allows `keepPrevious`, but not overlap.
   *
   * @default false
   */
  readonly holdsGenerations?: boolean;

  /**
   * Whether each rotation must replace the resource, because no argument of it forces that.
   *
   * @default false
   */
  readonly replace?: boolean;

  /**
   * The resource that holds the grants and outlives the generations.
   *
   * @default - `resource`
   */
  readonly owner?: TerraformResource;

  /**
   * The name to grant privileges to.
   *
   * @default - `username`
   */
  readonly grantee?: string;

  /**
   * The endpoint, if the engine knows it.
   *
   * @default - only the one that the user gives
   */
  readonly endpoint?: DbEndpoint;

  /**
   * The port of an endpoint that names none.
   *
   * @default - none
   */
  readonly defaultPort?: number;

  /**
   * The scheme of an endpoint that names none.
   *
   * @default - `engineName`
   */
  readonly defaultScheme?: string;

  /**
   * Query parameters that the URI needs.
   *
   * @default - none
   */
  readonly uriParameters?: Record<string, string>;

  /**
   * How to try the user's login. It is used only with `verifyLogin`.
   *
   * @default - `verifyLogin` is refused
   */
  readonly loginCheck?: ILoginCheck;
}

/** A kind of database user. `DbEngine` makes the built-in ones. */
export interface IDbEngine {
  /** Creates the user's resources in `scope`, which is the `RotatingDbUser`. */
  bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig;
}
