import { delivered, Issuer, secret } from "./consumers";
import { rotationProps } from "./issuers";
import { KEEPING } from "./keeping";
import { Copy, faultMatrix } from "./matrix";
import { DbEngine, RotatingDbUser } from "../../../lib";
import { ONCE_IN_GRID } from "../../lab";
import { Login, MySql, mySqlProvider } from "../../lab/mysql";
import { STRATEGIES, Strategy } from "../mysql/site";

const NAMES = { inplace: "MySQL user", overlap: "MySQL user, overlap", keep: "MySQL user, keep previous" };

function mySqlUser(strategy: Strategy): Issuer {
  const writes =
    strategy === "inplace" ? (["update"] as const) : (["create", "grant", "default-role", "revoke", "delete"] as const);
  return {
    name: NAMES[strategy],
    create: (scope, copy) =>
      new RotatingDbUser(scope, "It", {
        ...rotationProps(scope, copy),
        strategy: STRATEGIES[strategy],
        engine: DbEngine.mySql(),
        username: copy.name,
      }),
    writes: Object.fromEntries(writes.map((op) => [op, async ({ ws, name }: Copy) => new MySql(ws).fail(op, name)])),
    check(fields, { ws, name }) {
      const server = new MySql(ws);
      const accounts: { user: string; default_roles: string[] }[] = ws.standIn("mysql").read().accounts;
      expect(server.access(fields as unknown as Login)).toBe("no privileges");
      expect(accounts.find(({ user }) => user === fields.username)?.default_roles).toEqual([`${name}_role`]);
      // The role, the login, and a previous one.
      expect(server.accounts(name).length).toBeLessThanOrEqual(strategy === "keep" ? 3 : 2);
      return fields.password;
    },
    gone: async ({ ws, name }) => expect(new MySql(ws).accounts(name)).toEqual([]),
  };
}

const group = { coverage: ONCE_IN_GRID, providers: mySqlProvider };

faultMatrix("MySQL", {
  ...group,
  subjects: [delivered(mySqlUser("inplace"), secret), delivered(mySqlUser("overlap"), secret)],
});

faultMatrix("MySQL, kept", { ...group, ...KEEPING, subjects: [delivered(mySqlUser("keep"), secret)] });
