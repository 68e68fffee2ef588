/** The credentials under `keepPrevious`. Each rotation also removes the credential before the previous one. */
import { Construct } from "constructs";
import { Issuer } from "./consumers";
import { accessKey, postgreSqlUser, rotationProps } from "./issuers";
import { Copy, Group } from "./matrix";
import { DbEngine, Duration, PasswordStore, RotatingAccessKey, RotatingDbUser, RotationStrategy } from "../../../lib";
import { postgres } from "../../lab";

export const KEEPING: Partial<Group> = { rotatesFirst: true, betweenRounds: (ws) => ws.advance(1) };

const props = (scope: Construct, copy: Copy) => ({
  ...rotationProps(scope, copy),
  strategy: RotationStrategy.keepPrevious({ duration: Duration.hours(12) }),
  username: copy.name,
});

export function keptPostgreSqlUser({ store = false }): Issuer {
  const released = postgreSqlUser({ overlap: true, store });
  const oldest = async ({ name }: Copy) =>
    (await postgres.sql(`SELECT rolname FROM pg_roles WHERE starts_with(rolname, '${name}_') ORDER BY oid`))[0].rolname;
  return {
    ...released,
    name: released.name.replace("overlap", "keep previous"),
    create: (scope, copy) =>
      new RotatingDbUser(scope, "It", {
        ...props(scope, copy),
        engine: DbEngine.postgreSql(),
        passwordStore: store ? PasswordStore.secretsManager({ name: `store-${copy.name}` }) : undefined,
      }),
    writes: { ...released.writes, drop: async (copy) => postgres.denyAdmin(await oldest(copy)) },
    async check(login, { name }) {
      expect(await postgres.logsIn(login)).toBe(true);
      expect((await postgres.roles(`${name}_`)).length).toBeLessThanOrEqual(2);
      return login.password;
    },
  };
}

export const keptAccessKey: Issuer = {
  ...accessKey({}),
  name: "access key, keep previous",
  create: (scope, copy) => new RotatingAccessKey(scope, "It", props(scope, copy)),
  async check(fields, { ws, name }) {
    expect(await ws.aws.accessKeys(name)).toContain(fields.AWS_ACCESS_KEY_ID);
    return fields.AWS_SECRET_ACCESS_KEY;
  },
};
