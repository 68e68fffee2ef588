/** The postgresql provider. */
import { account, KnownFailure, TypeFacts, TypeTable } from "../../kit/facts";

const identifier = (name: unknown): string => `"${String(name).replace(/"/g, '""')}"`;

/** An E'' string means the same under either value of standard_conforming_strings. */
const escaped = (name: unknown): string => String(name).replace(/[\\']/g, "$&$&");

/** A dropped role's sessions keep its number and lose its name. The server's own processes have neither. */
const OF_DROPPED_ROLES = "(usename IS NULL AND usesysid IS NOT NULL)";

/**
 * The statement that ends the sessions of a user's older credentials, and what it does. PostgreSQL checks a password
 * only at login, so a session outlives its password, and even its role.
 *
 * @param name The user's name, escaped for an E'' string.
 */
export function endingSessions(name: string, hasLogins: boolean): { effect: string; statement: string } {
  const sessions = `usename = E'${name}'${hasLogins ? ` OR ${OF_DROPPED_ROLES}` : ""}`;
  return {
    effect: hasLogins
      ? "It spares the new login, and ends the sessions of every dropped role, since the server cannot tell those apart."
      : "It ends all of this user's sessions, and clients that have the new password can connect again.",
    statement: `SELECT pid, pg_terminate_backend(pid) FROM pg_stat_activity WHERE ${sessions};`,
  };
}

const afterRevocation: TypeFacts["afterRevocation"] = ({ name, assume_role: owner, roles }, hasLogins) => {
  const { effect, statement } = endingSessions(escaped(hasLogins ? owner : name), hasLogins);
  const base = escaped(hasLogins ? String(name).slice(0, -9) : name);
  const isLogin = `left(rolname, -9) = E'${base}' AND right(rolname, 9) ~ '^_[0-9a-f]{8}$'`;
  const isUnknown = `rolcanlogin AND rolname <> E'${escaped(name)}' AND (${isLogin}${hasLogins ? ` OR rolname = E'${escaped(owner)}'` : ""})`;
  const isRegranted = !hasLogins && Array.isArray(roles) && roles.length > 0;
  return [
    [`end the open sessions, as a member of pg_signal_backend. ${effect}`, statement],
    [
      "look for logins that state does not know, as after a restored backup, and drop them.",
      `SELECT rolname FROM pg_roles WHERE ${isUnknown};`,
    ],
    ...(isRegranted
      ? [["its memberships were granted again. Restore any WITH ADMIN OPTION, INHERIT FALSE or SET FALSE."] as [string]]
      : []),
  ];
};

const FAILURES: KnownFailure[] = [
  {
    error: /could not delete role (.+?): pq: role .+? cannot be dropped/g,
    advice([, name], role) {
      const [login, owner] = [name, role.assume_role].map(identifier);
      return role.name === name && role.assume_role
        ? [
            `The old login ${login} owns something, so its password still works. It has lost the privileges of ${owner}. ` +
              "Look at what it owns, run this in each such database, and apply again:",
            `ALTER ROLE ${login} NOLOGIN; GRANT ${login}, ${owner} TO CURRENT_USER; REASSIGN OWNED BY ${login} TO ${owner}; DROP OWNED BY ${login};`,
          ]
        : undefined;
    },
  },
  {
    error: /error creating role (.+?): pq: role .+? already exists/g,
    advice([, name], role) {
      // The name of a new generation's login may be unknown in the plan.
      return role.assume_role && (role.name ?? name) === name
        ? [
            `The login ${identifier(name)} exists, and state does not know it. A run that is killed can leave one, which ` +
              "no consumer was given. If you did not create it, run this, and apply again:",
            `DROP ROLE ${identifier(name)};`,
          ]
        : undefined;
    },
  },
];

export const POSTGRESQL: TypeTable = {
  postgresql_role: {
    ...account("password", "name"),
    namedBy: ["name"],
    logsInIf: "login",
    failures: FAILURES,
    afterRevocation,
  },
};
