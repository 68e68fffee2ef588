import { Construct } from "constructs";
import { Adopt } from "./adoption";
import { CredentialBase } from "./credential";
import { DbEndpoint, DbEngineConfig, DbUserAdoption, IDbEngine } from "./db-engine";
import { IPasswordStore } from "./password-store";
import { claim } from "./private/claims";
import { refuseImport } from "./private/generation-fields";
import { connectionUri } from "./private/uri";
import { verifiedPassword } from "./private/verified-password";
import { Rotation } from "./rotation";
import { RotationProps } from "./rotation-options";
import { Props, SecretValue } from "../props";
import { upgradeError } from "../props/private/upgrade";
import { Hcl, ResourceOptions, Synthesis } from "../terraform";
import { Ids } from "../terraform/private/ids";

/** The props of `RotatingDbUser`. */
export interface RotatingDbUserProps extends RotationProps, ResourceOptions {
  /** The kind of user, from `DbEngine`. */
  readonly engine: IDbEngine;

  /**
   * The user's name; with overlap, the base of each generation's name. Changing it issues a new credential.
   *
   * @default - required, except by the Prometheus engines, where OVH chooses the name
   */
  readonly username?: string;

  /**
   * Where clients reach the database. Adds the fields `host`, `port` and `uri`.
   *
   * @default - the endpoint that the engine knows, if any
   */
  readonly endpoint?: DbEndpoint;

  /**
   * The database to connect to: the field `dbname`, and the path of the URI. Changing it issues no new credential.
   *
   * @default - none
   */
  readonly database?: string;

  /**
   * Query parameters for the URI, such as `{ sslmode: "require" }`. Changing them issues no new credential.
   *
   * @default - only those that the engine needs
   */
  readonly uriParameters?: Record<string, string>;

  /**
   * Whether every run logs in as the user. A new login is then tried before any delivery gets it, and a password that
   * was changed outside Terraform stops the plan. For `DbEngine.postgreSql` and `DbEngine.ovhPostgreSql`.
   *
   * It needs an endpoint that Terraform can reach. Adding or removing it issues no new credential, and restarts nothing.
   *
   * @default false
   */
  readonly verifyLogin?: boolean;

  /**
   * Keeps the password here and out of Terraform's state, plans and output. Needs Terraform or OpenTofu 1.11.
   *
   * Adding or removing it rotates the password once.
   *
   * @default - state holds the password
   */
  readonly passwordStore?: IPasswordStore;

  /**
   * A live user to take over.
   *
   * @default - a new user is created
   */
  readonly adopt?: DbUserAdoption;
}

/**
 * A database user whose password rotates, and reaches every delivery, in one apply.
 *
 * Its fields are `username` and `password`; with an endpoint also `host`, `port` and `uri`; with a database, `dbname`.
 */
export class RotatingDbUser extends CredentialBase {
  /** The name that logs in. With overlap or `keepPrevious` it changes on each rotation, except on ElastiCache. */
  public readonly username: string;

  /** The live password. */
  public readonly password: SecretValue;

  /** The name to grant privileges to. On PostgreSQL and MySQL it stays the same through rotations, also with overlap. */
  public readonly grantee: string;

  /** The endpoint's host, if there is one. */
  public readonly host?: string;

  /** The endpoint's port, if there is one. */
  public readonly port?: number;

  /** The connection URI, with name and password percent-encoded, if there is an endpoint. */
  public readonly uri?: SecretValue;

  private readonly engineName: string;

  constructor(scope: Construct, id: string, props: RotatingDbUserProps) {
    super(scope, id);
    const rotation = new Rotation(this, Ids.rotation, props);
    const user = this.bindEngine(props, rotation);
    const { owner = user.resource, target } = user;
    if (owner === user.resource) {
      refuseImport(this, rotation, props.adopt);
    }
    Adopt.resource(this, owner, props.adopt);
    if (target !== undefined) {
      // Put off until the tree is complete, since the resource's provider can still be set.
      Synthesis.whenComplete(this, { run: () => claim(this, "username", owner, target) });
    }

    const endpoint = props.endpoint ? this.checked(props.endpoint) : user.endpoint;
    const scheme = endpoint?.scheme ?? user.defaultScheme ?? user.engineName;
    this.engineName = user.engineName;
    this.username = user.username;
    this.grantee = user.grantee ?? user.username;
    this.host = endpoint?.host;
    this.port = endpoint && (endpoint.port ?? user.defaultPort);

    const attributes = {
      username: user.username,
      host: this.host,
      port: this.port === undefined ? undefined : Hcl.of`${this.port}`,
      dbname: props.database,
    };
    this.issue({
      resource: user.resource,
      rotation,
      triggers: user.triggers,
      identity: user.identity,
      // An engine's identity stands for the account, and not for one of its logins.
      resourceId: user.resourceId ?? (user.identity && user.resource.getStringAttribute("id")),

      readyAfter: user.readyAfter,
      replace: user.replace,
      holdsGenerations: user.holdsGenerations,
      adopted: props.adopt !== undefined,
      secrets: { password: user.password },
      attributes: Object.fromEntries(
        Object.entries(attributes).flatMap(([name, value]) => (value ? [[name, value]] : [])),
      ),
    });
    const parameters = [user.uriParameters ?? {}, props.uriParameters ?? {}];
    Props.requireWrittenOut(this, { verifyLogin: props.verifyLogin });
    if (props.verifyLogin) {
      this.fields.password = this.verified(user, rotation, parameters, props.database);
    }
    this.password = this.fields.password;

    if (endpoint) {
      const { username, port } = this;
      const parts = { scheme, username, host: endpoint.host, port, database: props.database, parameters };
      this.uri = this.password.derive({ from: (password) => connectionUri({ ...parts, password }) });
      this.addField("uri", this.uri);
    }
  }

  /** The JSON object that RDS clients expect: `engine`, `username`, `password`, `host`, `port` and `dbname`. */
  public get document(): Record<string, SecretValue> {
    const fields = Object.entries(this.fields).filter(([name]) => name !== "uri");
    return { engine: SecretValue.unsafePlainText(this.engineName), ...Object.fromEntries(fields) };
  }

  private bindEngine(props: RotatingDbUserProps, rotation: Rotation): DbEngineConfig {
    if (typeof props.engine?.bind !== "function" || typeof props.engine === "function") {
      throw Props.error(this, "engine", "is not an engine", "pass one from DbEngine, or an IDbEngine of your own");
    }
    const { username, passwordStore } = props;
    const options = { ...Props.metaArguments(this, props), rotation, username, passwordStore, adopt: props.adopt };
    const user = props.engine.bind(this, options);
    if (rotation.overlaps && !user.namedPerGeneration && !user.holdsGenerations) {
      const problem = "this engine does not give each generation a name of its own, so two cannot exist at once";
      throw Props.error(this, "strategy", problem, "rotate in place");
    }
    if (passwordStore && user.password.ephemeralVersion === undefined) {
      throw Props.error(this, "passwordStore", "this engine keeps the password in state", "remove passwordStore");
    }
    this.checkAdoption(props, rotation);
    return user;
  }

  /** An adoption that rotates ends a password which consumers hold, so it must be asked for. */
  private checkAdoption({ adopt }: RotatingDbUserProps, { overlaps }: Rotation): void {
    Props.requireWrittenOut(this, { "adopt.rotate": adopt?.rotate });
    const keeps = (adopt?.currentPassword ?? adopt?.currentPasswordReset) !== undefined;
    if (adopt?.rotate && keeps) {
      throw Props.error(
        this,
        "adopt.rotate",
        "contradicts the current password that adopt gives",
        "remove one of the two",
      );
    }
    if (adopt && !adopt.rotate && !keeps) {
      const problem = "the first apply would replace the user's password, and whatever holds it would stop working";
      const fix = overlaps
        ? "adopt the user in place first; or set adopt.rotate to true, if every holder is a delivery and the account has " +
          "no settings that were made by hand, which its new logins would lack"
        : "give adopt.currentPassword, or currentPasswordReset if the engine takes that, to keep it; or set adopt.rotate to true, if every " +
          "holder is a delivery";
      throw upgradeError(this, "adopt", problem, fix, "adoption");
    }
  }

  private verified(user: DbEngineConfig, rotation: Rotation, parameters: object[], database?: string): SecretValue {
    const { username, host, port, version } = this;
    if (!user.loginCheck) {
      const fix = "remove it, or use an engine whose page in the manual offers it";
      throw Props.error(this, "verifyLogin", "this engine cannot try a login", fix);
    }
    if (host === undefined) {
      const fix = "give endpoint, or set engine.lookUpEndpoint if the engine has that option";
      throw Props.error(this, "verifyLogin", "there is no endpoint to log in at", fix);
    }
    const resources = [user.resource, user.owner ?? [], user.readyAfter ?? []].flat();
    const uriParameters = Hcl.of`merge(${parameters}...)`;
    const login = { username, password: this.fields.password, host, port, database, uriParameters, version, resources };
    return verifiedPassword(this, user.loginCheck, login, rotation.generations);
  }

  private checked(endpoint: DbEndpoint): DbEndpoint {
    const { host, port, scheme } = endpoint;
    const allowed = "a host name or address alone, and give the port and the scheme in their own props";
    Props.requireMatch(this, "endpoint.host", host, /^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i, allowed);
    Props.requireInteger(this, "endpoint.port", port, 1, 65535);
    if (scheme !== undefined) {
      Props.requireMatch(this, "endpoint.scheme", scheme, /^[a-z][a-z\d+.-]*$/i, "the scheme alone, without ://");
    }
    return endpoint;
  }
}
