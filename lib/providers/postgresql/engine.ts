import type { RoleConfig } from "@cdktf/provider-postgresql/lib/role";
import { TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import { requireKnownAdmin } from "./private/admin";
import { keepLoggingIn } from "./private/former-login";
import { PostgreSqlLoginCheck } from "./private/login-check";
import { loginsOf } from "./private/logins";
import { checkNames, MAX_NAME_BYTES, refuseRename, requireUsername } from "./private/names";
import { warnOfOpenSessions } from "./private/sessions";
import { RoleUpdates } from "./private/updates";
import { warnIfRemoved } from "../../kit";
import {
  DbEngineBindOptions,
  DbEngineConfig,
  Duration,
  GeneratedPassword,
  Hcl,
  IDbEngine,
  KeptSettings,
  PasswordRules,
  Props,
  Resources,
  SecretValue,
} from "../../public";
import { flatResource } from "../../terraform/bindings";

/** The options of `DbEngine.postgreSql`. */
export interface PostgreSqlOptions {
  /**
   * The roles that the user is a member of; it is removed from all others. Changing them issues no new credential.
   *
   * @default - memberships are left alone, so that `postgresql_grant_role` can manage them
   */
  readonly roles?: string[];

  /**
   * What the password looks like.
   *
   * @default - 32 letters and digits
   */
  readonly passwordRules?: PasswordRules;

  /**
   * How many connections a login may hold at once. Changing it issues no new credential.
   *
   * @default - no limit
   */
  readonly connectionLimit?: number;

  /**
   * The login's `search_path`. Changing it issues no new credential.
   *
   * @default - the server's
   */
  readonly searchPath?: string[];

  /**
   * The login's `statement_timeout`: how long one statement may run. Changing it issues no new credential.
   *
   * @default - the server's
   */
  readonly statementTimeout?: Duration;

  /**
   * The login's `idle_in_transaction_session_timeout`. Changing it issues no new credential.
   *
   * @default - the server's
   */
  readonly idleInTransactionTimeout?: Duration;

  /**
   * Whether the user may create databases. Changing it issues no new credential.
   *
   * @default false
   */
  readonly createDatabase?: boolean;

  /**
   * Roles that the user is a member of, and whose membership an update of the user may grant again.
   *
   * Every update does that, and resets `WITH ADMIN OPTION`, `INHERIT FALSE` and `SET FALSE`. Naming a role here neither
   * grants it nor issues a new credential.
   *
   * @default - the plan stops before such an update, unless `roles` or a `postgresql_grant_role` with no option of this
   * stack declares each membership
   */
  readonly acceptMemberships?: string[];
}

/** What a role may have when it is adopted, and the provider's defaults for it where those are not empty. */
const KEPT = {
  paths: [
    "assume_role",
    "bypass_row_level_security",
    "connection_limit",
    "create_database",
    "create_role",
    "idle_in_transaction_session_timeout",
    "inherit",
    "replication",
    "search_path",
    "statement_timeout",
    "superuser",
    "valid_until",
  ],
  defaults: { connection_limit: -1, inherit: true, valid_until: "infinity" },
};

export class PostgreSqlEngine implements IDbEngine {
  constructor(private readonly options: PostgreSqlOptions) {}

  public bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig {
    const { rotation, provider, dependsOn } = options;
    const { roles, connectionLimit, searchPath, createDatabase, acceptMemberships = [] } = this.options;
    const name = this.check(scope, options);
    rotation.separateGenerations();
    // A rename is an update, which the provider saves as done even if it fails. As a rotation, it is checked for that.
    rotation.addTrigger("username", name, "username changed");

    const password = GeneratedPassword.of(scope, {
      rotation,
      passwordRules: this.options.passwordRules,
      passwordRulesProp: "engine.passwordRules",
      passwordStore: options.passwordStore,
      username: name,
      currentPassword: options.adopt?.currentPassword,
    });
    const stored = password.ephemeralVersion;
    const settings = {
      connectionLimit,
      searchPath: Hcl.textList(searchPath),
      statementTimeout: this.milliseconds(scope, "statementTimeout"),
      idleInTransactionSessionTimeout: this.milliseconds(scope, "idleInTransactionTimeout"),
    };
    const login = {
      login: true,
      ...settings,
      ...(stored === undefined
        ? { password: password.unsafeUnwrap() }
        : { passwordWo: password.unsafeUnwrap(), passwordWoVersion: stored }),
    };

    // With overlap or keepPrevious, this is the shared role. It keeps the grants and the tables, and each rotation
    // creates a login that acts as it.
    const role = flatResource<RoleConfig>(scope, "Resource", "postgresql_role", {
      provider,
      dependsOn,
      name: Hcl.text(name),
      roles: Hcl.textList(roles),
      createDatabase,
      ...(rotation.overlaps ? {} : login),
    });
    const roleName = role.getStringAttribute("name");
    if (roles === undefined) {
      Resources.amend(role, { ignoreChanges: ["roles"] });
    }
    const kept = new KeptSettings(scope, "Kept", { ...KEPT, resource: role, adopted: options.adopt !== undefined });
    const updates = new RoleUpdates(scope, role, rotation);
    updates.keepMemberships({ name, roles, accepted: acceptMemberships });
    const { generations } = rotation;
    if (generations) {
      const isPrevious = generations.keepsFormerPassword(options.adopt !== undefined);
      keepLoggingIn(role, isPrevious, settings);
      updates.keepEnded(isPrevious);
    }
    rotation.confirmSwitch(
      `the new logins will lack what ALTER ROLE has given ${name} by hand, such as default_transaction_read_only or a ` +
        "connection limit, and overlap ends its password before the first one exists. List those settings with \\drds and " +
        "\\du in psql, and move them to the engine's options or to the database. Then confirm the switch.",
    );
    checkNames(scope, role, { name, roles, searchPath, overlaps: rotation.overlaps });
    this.refuseBackslash(scope, role, options);
    if (stored === undefined) {
      requireKnownAdmin(scope, role);
    }
    warnOfOpenSessions(scope, rotation, name);
    const common = {
      engineName: "postgres",
      defaultScheme: "postgresql",
      defaultPort: 5432,
      owner: role,
      target: `the PostgreSQL role ${name}`,
      grantee: roleName,
      // A rename changes the id, which the plan does not announce.
      identity: Hcl.after(roleName, role.getStringAttribute("id")),

      loginCheck: new PostgreSqlLoginCheck({ defaultDatabase: "postgres", managed: role }),
    };
    if (!rotation.overlaps) {
      const triggers = { password: stored ?? Hcl.of`sha256(${password.unsafeUnwrap()})` };
      return { ...common, resource: role, username: roleName, password, triggers };
    }

    refuseRename(scope, role);
    const loginName = Hcl.text(rotation.generationName(name, MAX_NAME_BYTES, generations ? undefined : stored));
    const { login: generation, membership } = loginsOf(scope, rotation, role, kept, { name: loginName, ...login });
    return {
      ...common,
      resource: generation,
      namedPerGeneration: true,
      replace: true,
      readyAfter: [membership],
      username: generation.getStringAttribute("name"),
      password: stored === undefined ? SecretValue.fromToken(generation.getStringAttribute("password")) : password,
      triggers: stored === undefined ? undefined : { password: stored },
    };
  }

  private milliseconds(scope: Construct, prop: "statementTimeout" | "idleInTransactionTimeout"): number | undefined {
    const timeout = this.options[prop];
    if (timeout === undefined) {
      return undefined;
    }
    Props.requireDuration(scope, `engine.${prop}`, timeout, { min: Duration.seconds(0), max: Duration.days(24) });
    const seconds = timeout.toSeconds();
    return timeout.isUnresolved ? Token.asNumber(Hcl.of`ceil(${seconds} * 1000)`) : Math.round(seconds * 1000);
  }

  /** The provider doubles each backslash in a password, so the server would expect another one than is delivered. */
  private refuseBackslash(scope: Construct, role: TerraformResource, { adopt }: DbEngineBindOptions): void {
    const sources = {
      "engine.passwordRules.specialCharacters": this.options.passwordRules?.specialCharacters,
      "adopt.currentPassword": adopt?.currentPassword?.unsafeUnmarked(),
    };
    for (const [prop, value = ""] of Object.entries(sources)) {
      const problem = "the postgresql provider cannot set a password that has a backslash";
      const fix = prop.startsWith("adopt") ? "remove this prop" : "leave it out";
      if (value.includes("\\")) {
        throw Props.error(scope, prop, problem, fix);
      }
      if (Hcl.isToken(value)) {
        Resources.amend(role, {
          precondition: {
            condition: Hcl.of`(!strcontains(sensitive(${value}), ${"\\"}))`,
            message: Props.message(scope, prop, problem, fix),
          },
        });
      }
    }
  }

  private check(scope: Construct, { username = "", adopt, rotation, passwordStore }: DbEngineBindOptions): string {
    requireUsername(scope, username);
    warnIfRemoved(scope, this.options, "engine.revokeBeforeDrop");
    const { roles, acceptMemberships, connectionLimit } = this.options;
    for (const [prop, names = []] of Object.entries({ roles, acceptMemberships })) {
      if (!Hcl.isToken(names)) {
        if (!Array.isArray(names)) {
          throw Props.error(scope, `engine.${prop}`, "is not a list", 'use one such as ["pg_monitor"]');
        }
        names.forEach((role) => Props.requireText(scope, `engine.${prop}`, role, "the name of a role"));
      }
    }
    Props.requireInteger(scope, "engine.connectionLimit", connectionLimit, -1, 2 ** 31 - 1);

    if (adopt?.currentPasswordReset !== undefined) {
      throw Props.error(scope, "adopt.currentPasswordReset", "only OVH users have one", "give currentPassword instead");
    }
    if (adopt?.currentPassword !== undefined) {
      Props.requireSecret(scope, "adopt.currentPassword", adopt.currentPassword);
      if (rotation.overlaps || passwordStore) {
        const problem =
          "overlap and passwordStore both start with a rotation, as does keepPrevious, so the password cannot be kept";
        throw Props.error(
          scope,
          "adopt.currentPassword",
          problem,
          "give adopt.rotate instead, or adopt first and switch the option on later",
        );
      }
    }
    return username;
  }
}
