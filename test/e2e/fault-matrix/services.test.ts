/** The credentials of Vault, GitLab, ElastiCache and Cloud SQL, and a supplied one. Keycloak's is in issuers/. */
import { Consumer, delivered, Issuer, secret } from "./consumers";
import { rotationProps } from "./issuers";
import { KEEPING } from "./keeping";
import { Copy, Fault, faultMatrix } from "./matrix";
import * as lib from "../../../lib";
import { ONCE_IN_GRID } from "../../lab";
import { CloudSql } from "../../lab/fakes/cloud-sql";
import { elastiCache } from "../../lab/fakes/elasticache";
import { GitLab, gitlabProvider, PROJECT as project } from "../../lab/fakes/gitlab";
import { googleProvider } from "../../lab/fakes/google";
import { Vault } from "../../lab/vault";
import { trusts } from "../generated/support";

const vault = Vault.forThisFile();
beforeAll(() => vault.mountIssuers());

const inVault =
  (request: (name: string) => string): Fault =>
  async ({ name }) => {
    vault.fail(new RegExp(request(name)));
    return async () => expect(vault.heal()).toEqual([]);
  };

const accessors = ({ name }: Copy): Promise<string[]> =>
  vault.call("LIST", `auth/approle/role/${name}/secret-id`).then(
    ({ data }) => data.keys,
    (error) => (expect(error.message).toContain("answered 404"), []),
  );

const secretId: Issuer = {
  name: "secret id",
  seed: ({ name }) => vault.call("POST", `auth/approle/role/${name}`, { token_ttl: 60 }),
  create: (scope, copy) =>
    new lib.RotatingAppRoleSecretId(scope, "It", { ...rotationProps(scope, copy), roleName: copy.name }),
  writes: {
    create: inVault((name) => `/role/${name}/secret-id `),
    destroy: inVault((name) => `/role/${name}/secret-id-accessor/destroy `),
  },
  async check(keys, copy) {
    expect([await vault.logsIn(keys), (await accessors(copy)).length]).toEqual([true, 1]);
    return keys.secret_id;
  },
  gone: async (copy) => expect(await accessors(copy)).toEqual([]),
};

/** By copy, each certificate that its Secret has held. */
const held = new Map<string, Record<string, string>[]>();

async function unrevoked({ name }: Copy): Promise<Set<string>> {
  const [all, lists] = [held.get(name) ?? [], await vault.revocationLists()];
  const trusted = await Promise.all(all.map((keys) => trusts(keys, keys, undefined, lists)));
  return new Set(all.flatMap((keys, i) => (trusted[i] ? keys["tls.key"] : [])));
}

const certificate: Issuer = {
  name: "certificate from Vault",
  seed: ({ name }) => vault.call("POST", `pki/roles/${name}`, { allow_any_name: true, key_type: "ec" }),
  create: (scope, copy) =>
    new lib.RotatingVaultCertificate(scope, "It", {
      ...rotationProps(scope, copy),
      roleName: copy.name,
      dnsNames: ["api.internal"],
    }),
  writes: {
    issue: inVault((name) => `/pki/issue/${name} `),
    revoke: inVault(
      (name) => `/revoke-with-key .*${held.get(name)!.at(-1)!["tls.key"].split("\n")[2].replaceAll("+", "\\+")}`,
    ),
  },
  async check(keys, copy) {
    held.set(copy.name, [...(held.get(copy.name) ?? []), keys]);
    expect(await unrevoked(copy)).toEqual(new Set([keys["tls.key"]]));
    return keys["tls.key"];
  },
  gone: async (copy) => expect(await unrevoked(copy)).toEqual(new Set()),
};

const gitlab = ({ ws }: Copy) => ws.cloud.fake(GitLab);
const tokensOf = (copy: Copy) => gitlab(copy).tokens.filter(({ name }) => name === copy.name);

const token: Issuer = {
  name: "GitLab token",
  seed: async (copy) => gitlab(copy),
  create: (scope, copy) =>
    new lib.RotatingGitLabToken(scope, "It", {
      ...rotationProps(scope, copy),
      project,
      name: copy.name,
      scopes: ["api"],
    }),
  writes: {
    create: ({ ws, name }) => ws.cloud.fail(new RegExp(`^POST \\S*/access_tokens .*"${name}"`)),
    revoke: (copy) => copy.ws.cloud.fail(new RegExp(`^DELETE \\S*/access_tokens/${tokensOf(copy)[0].id} `)),
  },
  check(keys, copy) {
    expect(tokensOf(copy)).toMatchObject([{ token: keys.token }]);
    return keys.token;
  },
  gone: async (copy) => expect(tokensOf(copy)).toEqual([]),
};

const variable: Consumer = {
  deliver: (credential, { name }) =>
    credential.deliverTo(lib.Delivery.gitlabVariable({ project, name, field: "token", id: "Variable" })),
  writes: { variable: ({ ws, name }) => ws.cloud.fail(new RegExp(`^PUT \\S*/variables/${name}\\b`)) },
  deletions: {
    variable: async (copy) =>
      gitlab(copy).variables.splice(gitlab(copy).variables.indexOf(gitlab(copy).variable(copy.name)), 1),
  },
  read: async (copy) => ({ token: gitlab(copy).variable(copy.name).value }),
  gone: async (copy) => expect(gitlab(copy).variable(copy.name)).toBeUndefined(),
};

const supplied: Issuer = {
  name: "supplied secret",
  given: true,
  create: (scope, { generation }) =>
    new lib.SuppliedSecret(scope, "It", { value: lib.SecretValue.unsafePlainText(`the-key-${generation}`) }),
  writes: {},
  check({ value }, { generation }) {
    expect(value).toBe(`the-key-${generation}`);
    return value;
  },
  gone: async ({ ws }) => expect(ws.addresses()).toEqual([]),
};

const cloudSqlUser: Issuer = {
  name: "Cloud SQL user",
  seed: async ({ ws }) => ws.cloud.fake(CloudSql),
  create: (scope, copy) =>
    new lib.RotatingDbUser(scope, "It", {
      ...rotationProps(scope, copy),
      engine: lib.DbEngine.cloudSqlPostgreSql({ instance: "postgres", roles: ["reader"] }),
      username: copy.name,
    }),
  writes: { update: ({ ws, name }) => ws.cloud.fail(new RegExp(`^PUT \\S*name=${name}\\b`)) },
  check(keys, { ws }) {
    expect(ws.cloud.fake(CloudSql).logsIn(keys)).toBe(true);
    return keys.password;
  },
  gone: async ({ ws, name }) => expect(ws.cloud.fake(CloudSql).user(name)).toBeUndefined(),
};

const elastiCacheUser: Issuer = {
  name: "ElastiCache user, keep previous",
  seed: async ({ ws }) => elastiCache(ws),
  create: (scope, copy) =>
    new lib.RotatingDbUser(scope, "It", {
      ...rotationProps(scope, copy),
      strategy: lib.RotationStrategy.keepPrevious({ duration: lib.Duration.hours(12) }),
      engine: lib.DbEngine.elastiCacheRedis({ accessString: "on ~* +@all" }),
      username: copy.name,
    }),
  writes: { update: ({ ws, name }) => ws.cloud.fail(new RegExp(`Action=ModifyUser.*UserId=${name}\\b`)) },
  check(keys, { ws }) {
    expect(elastiCache(ws).logsIn(keys)).toBe(true);
    return keys.password;
  },
  gone: async ({ ws, name }) => expect(elastiCache(ws).users.has(name)).toBe(false),
};

faultMatrix("services", {
  coverage: ONCE_IN_GRID,
  providers: (stack) => [vault.provider(stack), gitlabProvider(stack), googleProvider(stack)],
  subjects: [
    ...[secretId, certificate, supplied, cloudSqlUser].map((issuer) => delivered(issuer, secret)),
    delivered(token, secret, variable),
  ],
});

faultMatrix("ElastiCache", { coverage: ONCE_IN_GRID, ...KEEPING, subjects: [delivered(elastiCacheUser, secret)] });
