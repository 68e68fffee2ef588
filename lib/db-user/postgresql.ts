import { TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import { Duration, IdentityScope, SecretValue } from "../core";
import { DbEngineBindOptions, DbEngineConfig, IDbEngine } from "./engine";
import { completeRules, PasswordRules } from "./password-rules";
import { generationName } from "./private/generation";
import { checkNames, MAX_NAME_BYTES, refuseRename, requireUsername } from "./private/postgresql-names";
import {
  warnOfFailedDrop,
  warnOfLostMemberships,
  warnOfLostSettings,
  warnOfMissingSuperuser,
} from "./private/postgresql-warnings";
import { amend } from "../core/private/amend";
import { requireDuration } from "../core/private/durations";
import { EphemeralResource } from "../core/private/elements";
import { hcl, isToken, text } from "../core/private/hcl";
import { inputError, requireInteger, requireText, requireWrittenOut } from "../core/private/input";
import { binding, useProvider } from "../core/private/providers";
import { requireSecret } from "../core/private/secrets";
import { strategyId } from "../core/private/strategy-id";

type RoleModule = typeof import("@cdktf/provider-postgresql/lib/role");
type GrantRoleModule = typeof import("@cdktf/provider-postgresql/lib/grant-role");
type PasswordModule = typeof import("@cdktf/provider-random/lib/password");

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
   * With overlap: whether the old login loses the user's privileges before it is dropped. The drop fails if that login
   * owns something in another database, and its password then still works. Changing this issues no new credential.
   *
   * @default - it keeps them, and for a day after each rotation plans print what to do if the drop fails
   */
  readonly revokeBeforeDrop?: boolean;
}

export class PostgreSqlEngine implements IDbEngine {
  constructor(private readonly options: PostgreSqlOptions) {}

  public bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig {
    const { Role } = binding<RoleModule>(scope, "postgresql", "role");
    const { rotation, provider, dependsOn } = options;
    const { roles, connectionLimit, searchPath, createDatabase, revokeBeforeDrop } = this.options;
    const name = this.check(scope, options);
    rotation.separateGenerations();
    // A rename is an update, and can fail unseen like a new password.
    rotation.addTrigger("username", name);

    const password = this.password(scope, name, options);
    const stored = password.ephemeralVersion;
    const login = {
      login: true,
      ...text({ connectionLimit, searchPath }),
      statementTimeout: this.milliseconds(scope, "statementTimeout"),
      idleInTransactionSessionTimeout: this.milliseconds(scope, "idleInTransactionTimeout"),
      ...(stored === undefined
        ? { password: password.unsafeUnwrap() }
        : { passwordWo: password.unsafeUnwrap(), passwordWoVersion: stored }),
    };

    // With overlap this role keeps the grants and the tables, and each generation logs in to act as it.
    const role = new Role(scope, "Resource", {
      provider,
      dependsOn,
      ...text({ name, roles, createDatabase }),
      ...(rotation.overlaps ? {} : login),
    });
    if (roles === undefined) {
      amend(role, { ignoreChanges: ["roles"] });
    }
    checkNames(scope, role, { name, roles, searchPath, overlaps: rotation.overlaps });
    this.refuseBackslash(scope, role, options);
    warnOfMissingSuperuser(scope, role);
    const common = {
      engineName: "postgres",
      defaultScheme: "postgresql",
      defaultPort: 5432,
      owner: role,
      target: `the PostgreSQL role ${name}`,
      grantee: role.name,
      // A rename changes the id, which the plan does not announce.
      identity: hcl`element([${role.name}], length(${role.id}))`,
      identityScope: IdentityScope.ACCOUNT,
    };
    if (!rotation.overlaps) {
      warnOfLostMemberships(scope, role, name, roles === undefined ? rotation : undefined);
      const triggers = { password: stored ?? hcl`sha256(${password.unsafeUnwrap()})` };
      return { ...common, resource: role, username: role.name, password, triggers };
    }

    refuseRename(scope, role);
    if (options.adopt) {
      warnOfLostSettings(scope);
    }
    requireWrittenOut(scope, { "engine.revokeBeforeDrop": revokeBeforeDrop });
    if (revokeBeforeDrop === undefined) {
      warnOfFailedDrop(scope, role, rotation);
    }
    const generation: TerraformResource = new Role(scope, "Login", {
      provider,
      name: text(generationName(name, stored ?? rotation.version, MAX_NAME_BYTES)),
      roles: [role.name],
      assumeRole: role.name,
      ...login,
    });
    // An update would rename the live login or change its password. Only a replacement may bring in new values.
    amend(generation, { ignoreChanges: ["name", "password", "password_wo_version"] });
    return {
      ...common,
      resource: generation,
      namedPerGeneration: true,
      replace: true,
      readyAfter: revokeBeforeDrop ? [this.membership(scope, generation, role)] : [],
      username: generation.getStringAttribute("name"),
      password: stored === undefined ? SecretValue.fromToken(generation.getStringAttribute("password")) : password,
      triggers: stored === undefined ? undefined : { password: stored },
    };
  }

  /**
   * The login's membership of the shared role, once more as a resource of its own. Terraform then revokes it before it
   * drops the old login, so a login that cannot be dropped has at least lost the shared role's privileges.
   */
  private membership(scope: Construct, login: TerraformResource, shared: TerraformResource): TerraformResource {
    const { GrantRole } = binding<GrantRoleModule>(scope, "postgresql", "grant-role");
    const membership = new GrantRole(scope, "Membership", {
      provider: login.provider,
      role: login.getStringAttribute("name"),
      grantRole: shared.getStringAttribute("name"),
    });
    amend(membership, { createBeforeDestroy: true });
    return membership;
  }

  private milliseconds(scope: Construct, prop: "statementTimeout" | "idleInTransactionTimeout"): number | undefined {
    const timeout = this.options[prop];
    if (timeout === undefined) {
      return undefined;
    }
    requireDuration(scope, `engine.${prop}`, timeout, { min: Duration.seconds(0), max: Duration.days(24) });
    const seconds = timeout.toSeconds();
    return timeout.isUnresolved ? Token.asNumber(hcl`ceil(${seconds} * 1000)`) : Math.round(seconds * 1000);
  }

  private password(scope: Construct, username: string, options: DbEngineBindOptions): SecretValue {
    const { rotation, passwordStore, adopt } = options;
    const rules = completeRules(scope, this.options.passwordRules);
    const { length, minLower, minUpper, minDigits, minSpecial, specialCharacters } = rules;
    const special = isToken(specialCharacters) ? hcl`(${specialCharacters} != "")` : specialCharacters !== "";
    const overrideSpecial = text(specialCharacters) || undefined;
    rotation.addTrigger("rules", [length, minLower, minUpper, minDigits, minSpecial, specialCharacters].join(" "));
    useProvider(scope, "random");

    if (passwordStore) {
      rotation.addTrigger("store", "true");
      const candidate = new EphemeralResource(scope, "Candidate", "random_password", {
        length,
        special,
        override_special: overrideSpecial,
        min_lower: minLower,
        min_upper: minUpper,
        min_numeric: minDigits,
        min_special: minSpecial,
      });
      const store = new Construct(scope, "Store");
      return passwordStore.bind(store, { rotation, username, candidate: candidate.attribute("result") });
    }

    const { Password } = binding<PasswordModule>(scope, "random", "password");
    const { result } = new Password(scope, strategyId("Password", rotation), {
      length,
      special: special as boolean,
      overrideSpecial,
      minLower,
      minUpper,
      minNumeric: minDigits,
      minSpecial,
      keepers: { rotation: rotation.version },
    });
    const current = adopt?.currentPassword?.unsafeUnwrap();
    return SecretValue.fromToken(current === undefined ? result : rotation.keepUntilNextRotation(current, result));
  }

  /** The provider doubles each backslash in a password, so the server would expect another one than is delivered. */
  private refuseBackslash(scope: Construct, role: TerraformResource, { adopt }: DbEngineBindOptions): void {
    const sources = {
      "engine.passwordRules.specialCharacters": this.options.passwordRules?.specialCharacters,
      "adopt.currentPassword": adopt?.currentPassword?._value,
    };
    for (const [prop, value = ""] of Object.entries(sources)) {
      const problem = "the postgresql provider cannot set a password that has a backslash";
      const error = (): Error =>
        inputError(scope, prop, problem, prop.startsWith("adopt") ? "remove this prop" : "leave it out");
      if (value.includes("\\")) {
        throw error();
      }
      if (isToken(value)) {
        amend(role, {
          precondition: { condition: hcl`(!strcontains(sensitive(${value}), ${"\\"}))`, message: error().message },
        });
      }
    }
  }

  private check(scope: Construct, { username = "", adopt, rotation, passwordStore }: DbEngineBindOptions): string {
    requireUsername(scope, username);
    const { roles = [], connectionLimit } = this.options;
    if (!isToken(roles)) {
      roles.forEach((role) => requireText(scope, "engine.roles", role, "the name of a role"));
    }
    requireInteger(scope, "engine.connectionLimit", connectionLimit, -1, 2 ** 31 - 1);

    if (adopt?.currentPasswordReset !== undefined) {
      throw inputError(scope, "adopt.currentPasswordReset", "only OVH users have one", "give currentPassword instead");
    }
    if (adopt?.currentPassword !== undefined) {
      requireSecret(scope, "adopt.currentPassword", adopt.currentPassword);
      if (rotation.overlaps || passwordStore) {
        const problem = "overlap and passwordStore both start with a rotation, so the password cannot be kept";
        throw inputError(
          scope,
          "adopt.currentPassword",
          problem,
          "remove it, or adopt first and switch the option on later",
        );
      }
    }
    return username;
  }
}
