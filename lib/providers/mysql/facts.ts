/** The mysql provider, `petoju/mysql`. */
import { TypeFacts, TypeTable } from "../../kit/facts";

/** A session keeps the name of its dropped account. The server's own threads have names with a space. */
const OF_DROPPED_ACCOUNTS = "user NOT LIKE '% %' AND user NOT IN (SELECT user FROM mysql.user) AND command <> 'Daemon'";

/**
 * The query that lists the statements which end the sessions of a user's older credentials, and what those do. MySQL
 * checks a password only at login, so a session outlives its password, and even its account.
 *
 * @param name The construct has checked that it holds no character which means something within quotes.
 */
export function endingSessions(name: string, hasLogins: boolean): { effect: string; statement: string } {
  const sessions = hasLogins ? OF_DROPPED_ACCOUNTS : `user = '${name}'`;
  return {
    effect: hasLogins
      ? "They spare the new login, and end the sessions of every dropped account."
      : "They end all of this user's sessions, and clients that have the new password can connect again.",
    statement: `SELECT CONCAT('KILL ', id, ';') FROM information_schema.processlist WHERE ${sessions};`,
  };
}

const afterRevocation: TypeFacts["afterRevocation"] = ({ user }, hasLogins) => {
  const name = String(user);
  const { effect, statement } = endingSessions(name, hasLogins);
  const isLogin = `LEFT(user, CHAR_LENGTH(user) - 9) = '${hasLogins ? name.slice(0, -9) : name}' AND RIGHT(user, 9) RLIKE '^_[0-9a-f]{8}$'`;
  return [
    [
      `end the open sessions: run this with PROCESS and CONNECTION_ADMIN, and then the statements that it prints. ${effect}`,
      statement,
    ],
    [
      "look for logins that state does not know, as after a restored backup, and drop them.",
      `SELECT user, host FROM mysql.user WHERE user <> '${name}' AND ${isLogin};`,
    ],
  ];
};

export const MYSQL: TypeTable = {
  mysql_user: {
    role: "credential",
    namedBy: ["user", "host"],
    generationName: "user",
    given: ["plaintext_password", "password", "password_wo", "auth_string_hashed", "auth_string_hex"],
    replacedBy: ["user", "host", "auth_plugin"],
    afterRevocation,
    cure: "RotatingDbUser",
  },
  mysql_user_password: {
    role: "credential",
    namedBy: ["user", "host"],
    given: ["plaintext_password"],
    replacedBy: ["user", "host"],
    isOperation: true,
    afterRevocation,
    cure: "RotatingDbUser",
  },
};
