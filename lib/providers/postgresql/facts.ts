/** The postgresql provider. */
import { account, KnownFailure, TypeTable } from "../../kit/facts";

const identifier = (name: unknown): string => `"${String(name).replace(/"/g, '""')}"`;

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
  postgresql_role: { ...account("password", "name"), namedBy: ["name"], logsInIf: "login", failures: FAILURES },
};
