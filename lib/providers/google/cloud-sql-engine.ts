import { Construct } from "constructs";
import { requireProject } from "./private/names";
import {
  ConfirmedUpdate,
  DbEngineBindOptions,
  DbEngineConfig,
  GeneratedPassword,
  Hcl,
  IDbEngine,
  PasswordRules,
  Props,
  RawResource,
  Resources,
} from "../../public";

/** The options of `DbEngine.cloudSqlPostgreSql`. */
export interface CloudSqlOptions {
  /** The instance's name, such as `shop`. Changing it replaces the user. */
  readonly instance: string;

  /**
   * The instance's project.
   *
   * @default - the provider's
   */
  readonly project?: string;

  /**
   * The database roles that the user has, which must exist. Changing them takes away all others, and issues no new
   * password. Cloud SQL's own default is `["cloudsqlsuperuser"]`.
   *
   * @default - required, except that an adopted user keeps the roles that it has
   */
  readonly roles?: string[];

  /**
   * What the password looks like. It must meet the instance's password policy.
   *
   * @default - 32 letters and digits
   */
  readonly passwordRules?: PasswordRules;
}

/** The options of `DbEngine.cloudSqlMySql`. */
export interface CloudSqlMySqlOptions extends CloudSqlOptions {
  /**
   * From where the user may connect. Changing it replaces the user.
   *
   * @default - `%`, which is any host; an adopted user keeps the one that it has
   */
  readonly host?: string;
}

/** The longest name of MySQL and of PostgreSQL. The provider would cut a MySQL name at an `@`, and lose the user. */
const KINDS = {
  postgres: {
    port: 5432,
    scheme: "postgresql",
    admin: "postgres",
    name: /^[\w.@-]{1,63}$/,
    allowed: "63 letters, digits and ._-@",
  },
  mysql: { port: 3306, scheme: "mysql", admin: "root", name: /^[\w.-]{1,32}$/, allowed: "32 letters, digits and ._-" },
};

/** A built-in user that is managed through Google's API, so Terraform needs no route to the database. */
export class CloudSqlEngine implements IDbEngine {
  constructor(
    private readonly kind: keyof typeof KINDS,
    private readonly options: CloudSqlMySqlOptions,
  ) {}

  public bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig {
    const { rotation, adopt, provider, dependsOn, passwordStore, username = "" } = options;
    const { instance, project, roles, host, passwordRules } = this.options;
    this.check(scope, options);
    rotation.addTrigger("username", username, "username changed");
    const password = GeneratedPassword.of(scope, {
      rotation,
      passwordRules,
      passwordRulesProp: "engine.passwordRules",
      passwordStore,
      username,
      currentPassword: adopt?.currentPassword,
    });
    const stored = password.ephemeralVersion;

    // The provider never reads the roles back, so it would save a failed change as done. To send them again, the first
    // is listed twice.
    const sorted = Hcl.of`sort(distinct(${roles}))`;
    const update = roles && new ConfirmedUpdate(scope, "Roles", { values: { roles: sorted } });
    const resource = new RawResource(scope, "Resource", {
      provider,
      dependsOn,
      type: "google_sql_user",
      body: {
        project,
        instance,
        name: username,
        host: this.kind === "mysql" ? (host ?? "%") : undefined,
        database_roles: update && Hcl.of`concat(${sorted}, slice(${sorted}, 0, ${update.flipped} ? 1 : 0))`,
        ...(stored === undefined
          ? { password: password.unsafeUnwrap() }
          : { password_wo: password.unsafeUnwrap(), password_wo_version: Hcl.revision(Hcl.of`sha256(${stored})`) }),
      },
    });
    // The provider reads a user's password policy, but no update sends one, so that difference would never end.
    const ignoreChanges = [
      "password_policy",
      ...(host === undefined ? ["host"] : []),
      ...(roles ? [] : ["database_roles"]),
    ];
    Resources.amend(resource, { ignoreChanges });
    update?.track(resource, "the configured roles", adopt !== undefined);

    const { port, scheme } = KINDS[this.kind];
    return {
      resource,
      username: resource.getStringAttribute("name"),
      password,
      engineName: this.kind,
      defaultScheme: scheme,
      defaultPort: port,
      target: `the Cloud SQL user ${username}@${host ?? "%"} of ${project ?? ""}:${instance}`,
      triggers: { password: stored ?? Hcl.fingerprint(password.unsafeUnwrap()) },
    };
  }

  private check(scope: Construct, { rotation, adopt, username = "" }: DbEngineBindOptions): void {
    const { instance, project, roles, host } = this.options;
    const { name, allowed, admin } = KINDS[this.kind];
    Props.requireMatch(scope, "username", username, name, `up to ${allowed}`);
    const alone = "the instance's name alone, without its project and region";
    Props.requireMatch(scope, "engine.instance", instance, /^[a-z][a-z\d-]*$/, alone);
    requireProject(scope, project, "engine.project");
    if (host !== undefined) {
      Props.requireMatch(
        scope,
        "engine.host",
        host,
        /^[\w.%:/-]{1,255}$/,
        "a host, an address or a pattern such as 10.%",
      );
    }
    if (rotation.overlaps) {
      const engine = this.kind === "mysql" ? "mySql" : "postgreSql";
      const problem = "Google's API cannot make two logins act as one user";
      throw Props.error(
        scope,
        "strategy",
        problem,
        `rotate in place, or use DbEngine.${engine}, which connects to the database`,
      );
    }
    if (username === admin && !adopt) {
      const problem = "the instance has this user already, and the first apply would replace its password";
      throw Props.error(scope, "username", problem, "choose another name, or take it over with adopt.importId");
    }
    if (roles === undefined ? !adopt : !Hcl.isToken(roles) && !(Array.isArray(roles) && roles.length > 0)) {
      const problem = "lists none, so Cloud SQL would make the user a cloudsqlsuperuser";
      throw Props.error(scope, "engine.roles", problem, 'list the roles that it needs, or write ["cloudsqlsuperuser"]');
    }
    if (!Hcl.isToken(roles)) {
      roles?.forEach((role) => Props.requireText(scope, "engine.roles", role, "the names of roles"));
    }
  }
}
