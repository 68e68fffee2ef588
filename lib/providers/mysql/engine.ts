import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { MySqlOptions } from "./options";
import { checkAdoption, requireSameAccount } from "./private/adoption";
import { checkedNames, MAX_NAME_LENGTH, Names } from "./private/names";
import { joinRole, stableRole } from "./private/role";
import { keepDefiners, requireMySql } from "./private/server-checks";
import { warnOfOpenSessions } from "./private/sessions";
import {
  DbEngineBindOptions,
  DbEngineConfig,
  GeneratedPassword,
  Hcl,
  IDbEngine,
  KeptSettings,
  Marker,
  Props,
  RawResource,
  Resources,
  Rotation,
  SecretValue,
} from "../../public";

/** A role that holds the privileges under every strategy, and a login that is a member of it. */
export class MySqlEngine implements IDbEngine {
  constructor(private readonly options: MySqlOptions) {}

  public bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig {
    const { rotation, adopt, username = "" } = options;
    const { connectionLimit, requireTls, roleName } = this.options;
    const names = checkedNames(scope, rotation, username, this.options);
    Props.requireInteger(scope, "engine.connectionLimit", connectionLimit, 1, 2 ** 31 - 1);
    Props.requireWrittenOut(scope, { "engine.requireTls": requireTls });
    checkAdoption(scope, options);

    rotation.separateGenerations();
    rotation.addTrigger("username", names.user, "username changed");
    rotation.addTrigger("host", names.host, "host changed");
    // With a new `tls_option`, the provider also writes the password hash that it last read. It reads none once the
    // account has a default role, so that would bring back an old password, unless the same update sets a new one.
    rotation.addTrigger("tls", requireTls?.toString(), "requireTls changed");
    const password = GeneratedPassword.of(scope, {
      rotation,
      passwordRules: this.options.passwordRules,
      passwordRulesProp: "engine.passwordRules",
      passwordStore: options.passwordStore,
      username,
      currentPassword: adopt?.currentPassword,
    });

    const role = stableRole(scope, options, names, roleName !== undefined);
    const login = this.login(scope, options, names, password);
    const membership = joinRole(scope, options, login, role);
    const server = requireMySql(scope, options);
    [role, login].forEach((resource) => Resources.amend(resource, { dependsOn: [server] }));
    new KeptSettings(scope, "Kept", { resource: login, adopted: adopt !== undefined, paths: ["max_user_connections"] });
    if (rotation.overlaps) {
      const present = {
        user: names.user,
        login: login.getStringAttribute("user"),
        role: role.getStringAttribute("name"),
      };
      keepDefiners(scope, options, present, membership);
    }
    rotation.confirmSwitch(
      `the login ${username} will be dropped, with the privileges and limits that it has of its own, and overlap drops it ` +
        "before the new one exists. Grant those privileges to the user's grantee, and see that the login is the DEFINER of " +
        "nothing. Then confirm the switch.",
    );
    if (adopt) {
      requireSameAccount(scope, login, names);
    }
    warnOfOpenSessions(scope, rotation, username);

    return {
      resource: login,
      username: login.getStringAttribute("user"),
      password,
      grantee: role.getStringAttribute("name"),
      engineName: "mysql",
      defaultPort: 3306,
      target: `the MySQL user ${username}`,
      namedPerGeneration: true,
      triggers: { password: versionOf(password) },
      identity: (rotation.overlaps ? role : login).getStringAttribute("id"),

      // An adopted account works without the role. If it cannot join, consumers must still get its new password.
      readyAfter: adopt ? [] : [membership],
    };
  }

  private login(
    scope: Construct,
    options: DbEngineBindOptions,
    names: Names,
    password: SecretValue,
  ): TerraformResource {
    const { rotation, provider, dependsOn, adopt } = options;
    const { connectionLimit, requireTls } = this.options;
    const stored = password.ephemeralVersion;
    const body = {
      user: loginName(scope, rotation, names.user, password),
      // A previous login that somebody has dropped comes back for a host that cannot exist.
      host: rotation.generations
        ? Hcl.of`(${rotation.generations.isSuperseded} ? "ended.invalid" : ${names.host})`
        : names.host,
      ...(stored === undefined
        ? { plaintext_password: password.unsafeUnwrap() }
        : { password_wo: password.unsafeUnwrap(), password_wo_version: Hcl.revision(Hcl.of`sha256(${stored})`) }),
      // A second password, from RETAIN CURRENT PASSWORD, would outlive every rotation.
      discard_old_password: adopt?.currentPassword ? rotation.keepUntilNextRotation("false", "true") : true,
      max_user_connections: connectionLimit,
      tls_option: requireTls ? "SSL" : undefined,
    };
    const login = new RawResource(scope, rotation.idFor("Login"), { type: "mysql_user", body, provider, dependsOn });
    names.conditions.forEach((precondition) => Resources.amend(login, { precondition }));
    const ignoreChanges = [
      // When this goes away with the store, the provider would set an empty password instead of the new one.
      ...(stored === undefined ? ["password_wo_version"] : []),
      ...(requireTls === undefined ? ["tls_option"] : []),
      // New values are for the next generation.
      ...(rotation.generations ? ["host", "tls_option"] : []),
    ];
    Resources.amend(login, { ignoreChanges });
    return login;
  }
}

/** A value that may be in state, and that changes whenever the password does. */
function versionOf(password: SecretValue): string {
  return password.ephemeralVersion ?? Hcl.fingerprint(password.unsafeUnwrap());
}

function loginName(scope: Construct, rotation: Rotation, user: string, password: SecretValue): string {
  if (!rotation.overlaps) {
    return user;
  }
  if (rotation.generations) {
    return rotation.generationName(user, MAX_NAME_LENGTH);
  }
  // A new name replaces the login. It follows the password, so that no new password can be an update of the live one.
  const issued = new Marker(scope, "Issued", { triggers: { password: versionOf(password) } });
  return rotation.generationName(user, MAX_NAME_LENGTH, issued.id);
}
