/** The rotating credentials on real servers, and how each of their writes is made to fail. */
import { Construct } from "constructs";
import { Issuer } from "./consumers";
import { Copy, Fault } from "./matrix";
import {
  DbEngine,
  Duration,
  PasswordStore,
  RotatingAccessKey,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
} from "../../../lib";
import { postgres } from "../../lab";

export function rotationProps(scope: Construct, copy: Copy, overlap = false) {
  return {
    schedule: new RotationSchedule(scope, "Schedule", { every: Duration.days(90), trigger: `${copy.generation}` }),
    strategy: overlap ? RotationStrategy.overlap({ grace: Duration.seconds(0) }) : undefined,
  };
}

const deny =
  (role: (copy: Copy) => Promise<string> | string): Fault =>
  async (copy) =>
    postgres.denyAdmin(await role(copy));

export const purgeStore = ({ ws, name }: Copy) =>
  ws.aws.call("secretsmanager", "DeleteSecret", { SecretId: `store-${name}`, ForceDeleteWithoutRecovery: true });

export function postgreSqlUser({ overlap = false, store = false }): Issuer {
  const logins = async ({ name }: Copy) => postgres.roles(overlap ? `${name}_` : name);
  return {
    name: ["PostgreSQL user", overlap && "overlap", store && "password store"].filter(Boolean).join(", "),
    create: (scope, copy) =>
      new RotatingDbUser(scope, "It", {
        ...rotationProps(scope, copy, overlap),
        engine: DbEngine.postgreSql(),
        username: copy.name,
        passwordStore: store ? PasswordStore.secretsManager({ name: `store-${copy.name}` }) : undefined,
      }),
    purge: store ? purgeStore : undefined,
    writes: {
      [overlap ? "create" : "update"]: deny(({ name }) => name),
      ...(overlap && { drop: deny(async (copy) => (await logins(copy))[0]) }),
      ...(store && { store: ({ ws, name }: Copy) => ws.aws.fail(new RegExp(`PutSecretValue.*secret:store-${name}-`)) }),
    },
    async check(login, copy) {
      expect([await postgres.logsIn(login), await logins(copy)]).toEqual([true, [login.username]]);
      return login.password;
    },
    gone: async ({ name }) => expect(await postgres.roles(name)).toEqual([]),
  };
}

export function accessKey({ overlap = false }): Issuer {
  const fail =
    (action: string): Fault =>
    ({ ws, name }) =>
      ws.aws.fail(new RegExp(`Action=${action}&.*UserName=${name}`));
  return {
    name: overlap ? "access key, overlap" : "access key",
    seed: ({ ws, name }) => ws.aws.query("iam", "CreateUser", { UserName: name }),
    create: (scope, copy) =>
      new RotatingAccessKey(scope, "It", { ...rotationProps(scope, copy, overlap), username: copy.name }),
    writes: { create: fail("CreateAccessKey"), delete: fail("DeleteAccessKey") },
    async check(fields, { ws, name }) {
      expect(await ws.aws.accessKeys(name)).toEqual([fields.AWS_ACCESS_KEY_ID]);
      return fields.AWS_SECRET_ACCESS_KEY;
    },
    gone: async ({ ws, name }) => expect(await ws.aws.accessKeys(name)).toEqual([]),
  };
}
