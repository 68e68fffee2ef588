import { Duration, SecretValue } from "../../public";

/** A key that the policy itself holds. */
export interface ManualDriveKey {
  /** The passphrase to set on the controllers: 8 to 32 letters, digits and `=!&#$%+^@_*-`. */
  readonly newKey: SecretValue;

  /**
   * The passphrase that the controllers have now: at most 32 characters.
   *
   * @default - the drives are not secured yet
   */
  readonly existingKey?: SecretValue;
}

/** A key management server. */
export interface KmipServer {
  /** The server's IP address or host name. */
  readonly address: string;

  /**
   * The server's port, from 1024 to 65535.
   *
   * @default 5696
   */
  readonly port?: number;

  /**
   * How long to wait for a connection: whole seconds, from 1 to 250.
   *
   * @default Duration.seconds(60)
   */
  readonly timeout?: Duration;
}

/** A key that a KMIP server holds. */
export interface RemoteDriveKey {
  /** The server to ask first. */
  readonly primaryServer: KmipServer;

  /**
   * The server to ask when the first does not answer.
   *
   * @default - none
   */
  readonly secondaryServer?: KmipServer;

  /** The servers' root certificate, as Intersight takes and returns it. */
  readonly serverCertificate: string;

  /**
   * The name that logs in to the servers.
   *
   * @default - no login
   */
  readonly username?: string;

  /**
   * The password of `username`.
   *
   * @default - none
   */
  readonly password?: SecretValue;

  /**
   * The passphrase that the controllers have now, when moving from a manual key: at most 32 characters.
   *
   * @default - the drives have no manual key
   */
  readonly existingKey?: SecretValue;
}
