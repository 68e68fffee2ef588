import { TerraformResource } from "cdktf";
import { SecretsManagerOptions } from "./types";
import { Adoption, Duration, ResourceOptions, SecretValue } from "../../public";

/**
 * The props of `ManagedMasterSecretRef`. Give one of `database`, `instanceIdentifier` and `clusterIdentifier`.
 *
 * `provider` defaults to that of `database`.
 */
export interface ManagedMasterSecretRefProps extends ResourceOptions {
  /**
   * An `aws_db_instance`, `aws_rds_cluster`, `aws_docdb_cluster`, `aws_redshift_cluster` or
   * `aws_redshiftserverless_namespace` in this stack. Its own argument, such as `manageMasterUserPassword`, is the
   * switch, and each change of that issues a new credential.
   *
   * @default - the database is defined elsewhere; give its identifier
   */
  readonly database?: TerraformResource;

  /**
   * The identifier of an RDS instance that is defined elsewhere. Changing it issues no new credential.
   *
   * @default - `database` or `clusterIdentifier` is given
   */
  readonly instanceIdentifier?: string;

  /**
   * The identifier of an RDS or Aurora cluster that is defined elsewhere. Changing it issues no new credential.
   *
   * @default - `database` or `instanceIdentifier` is given
   */
  readonly clusterIdentifier?: string;

  /**
   * The master password while AWS does not manage it, which is then kept in a secret of the same JSON shape.
   *
   * A `database` that sets no password of its own gets this one, so changing it while unmanaged issues a new credential.
   * A DocumentDB cluster must set `applyImmediately`, or it would take it only in its next maintenance window.
   *
   * @default - none; an unmanaged database is an error
   */
  readonly knownPassword?: SecretValue;

  /**
   * The settings of the secret that holds `knownPassword`. Changing them issues no new credential.
   *
   * @default - a generated name and the account's default key
   */
  readonly knownPasswordSecret?: KnownPasswordSecretOptions;

  /**
   * When AWS rotates the managed password. Changing it issues a new credential only with `rotateImmediately`.
   *
   * Removing it after it was applied would turn rotation off, so the plan then stops until you confirm that.
   *
   * @default - left as it is; AWS starts with a rotation every 7 days for RDS and DocumentDB
   */
  readonly rotation?: ManagedRotationOptions;
}

/** The settings of the secret that holds a known master password. */
export interface KnownPasswordSecretOptions extends SecretsManagerOptions {
  /**
   * A live `aws_secretsmanager_secret` to take over. Its value is overwritten.
   *
   * @default - a new secret is created
   */
  readonly adopt?: Adoption;
}

/** When AWS rotates a managed password. Give one of `every` and `expression`. */
export interface ManagedRotationOptions {
  /**
   * The time between rotations: 1 to 1000 whole days.
   *
   * @default - `expression` is given
   */
  readonly every?: Duration;

  /**
   * A Secrets Manager schedule in UTC, such as `cron(0 3 ? * SUN *)` or `rate(12 hours)`. Rotations must be at least
   * four hours apart.
   *
   * @default - `every` is given
   */
  readonly expression?: string;

  /**
   * The length of the window within which a rotation happens: 1 to 24 whole hours. It must end before the next
   * rotation starts, and by midnight UTC.
   *
   * @default - one hour for a schedule in hours, and otherwise the rest of the day
   */
  readonly window?: Duration;

  /**
   * Whether to issue a new password whenever these settings are first applied to a secret, or change.
   *
   * @default false
   */
  readonly rotateImmediately?: boolean;
}

/** The options of `ManagedMasterSecretRef.publishArn`. None of them issues a new credential. */
export interface PublishArnOptions extends ResourceOptions {
  /** The parameter's name, such as `/shop/db/secret-arn`. */
  readonly name: string;

  /**
   * The construct id, which is part of the parameter's address. Give literal text, not a token.
   *
   * @default - made from the literal text of the name
   */
  readonly id?: string;

  /**
   * The parameter's description.
   *
   * @default - none
   */
  readonly description?: string;

  /**
   * The parameter's tags.
   *
   * @default - the provider's default tags
   */
  readonly tags?: Record<string, string>;

  /**
   * A live `aws_ssm_parameter` to take over.
   *
   * @default - a new parameter is created
   */
  readonly adopt?: Adoption;
}

/** The options of `ManagedMasterSecretRef.addExternalSecret`. None of them issues a new credential. */
export interface ExternalSecretOptions extends ResourceOptions {
  /** The name of the `ExternalSecret`, and of the Secret that the operator writes. */
  readonly name: string;

  /** The name of the operator's store for Secrets Manager. Its role needs `grantRead`. */
  readonly storeName: string;

  /**
   * The store's kind: `SecretStore` or `ClusterSecretStore`.
   *
   * @default "SecretStore"
   */
  readonly storeKind?: string;

  /**
   * The namespace, which must exist.
   *
   * @default "default"
   */
  readonly namespace?: string;

  /**
   * The Secret's key for the username.
   *
   * @default "username"
   */
  readonly usernameKey?: string;

  /**
   * The Secret's key for the password.
   *
   * @default "password"
   */
  readonly passwordKey?: string;

  /**
   * How often the operator reads the secret, and so how long its copy can be stale after a rotation. Whole minutes.
   *
   * @default Duration.minutes(5)
   */
  readonly refreshInterval?: Duration;

  /**
   * The API version that the installed operator serves.
   *
   * @default "external-secrets.io/v1"
   */
  readonly apiVersion?: string;

  /**
   * The construct id, which is part of the manifest's address. Give literal text, not a token.
   *
   * @default - made from the literal text of the namespace and the name
   */
  readonly id?: string;
}
