import { Consumer, delivered, Issuer, secret } from "./consumers";
import { postgreSqlUser, rotationProps } from "./issuers";
import { KEEPING, keptPostgreSqlUser } from "./keeping";
import { Copy, Fault, faultMatrix } from "./matrix";
import { DbEngine, Delivery, Duration, PasswordStore, RotatingDbUser, RotationStrategy } from "../../../lib";
import { ONCE_IN_GRID } from "../../lab";
import { MOUNT as mount, Vault } from "../../lab/vault";

const vault = Vault.forThisFile();

const refuse =
  (request: (name: string) => string): Fault =>
  async ({ name }) => {
    vault.fail(new RegExp(request(name)));
    return async () => expect(vault.heal()).toEqual([]);
  };

const vaultKv: Consumer = {
  deliver: (credential, { name }) => credential.deliverTo(Delivery.vaultKv({ mount, path: name, overwrite: true })),
  writes: {
    Vault: refuse((name) => `^PUT \\S*/data/${name} `),
    "Vault's metadata": refuse((name) => `^PUT \\S*/metadata/${name} `),
  },
  deletions: {
    "Vault's newest version": ({ name }) => vault.call("DELETE", `${mount}/data/${name}`),
    "all of Vault's versions": ({ name }) => vault.call("DELETE", `${mount}/metadata/${name}`),
  },
  read: ({ name }) => vault.secret(name),
  gone: (copy) => expect(vaultKv.read(copy)).rejects.toThrow("answered 404"),
};

/** The same user, with its password in Vault. */
function stored(user: Issuer, strategy?: RotationStrategy): Issuer {
  const path = ({ name }: Copy) => `store/${name}`;
  return {
    ...user,
    name: `${user.name}, store in Vault`,
    create: (scope, copy) =>
      new RotatingDbUser(scope, "It", {
        ...rotationProps(scope, copy),
        strategy,
        engine: DbEngine.postgreSql(),
        username: copy.name,
        passwordStore: PasswordStore.vault({ mount, path: path(copy), overwrite: true }),
      }),
    writes: {
      ...user.writes,
      store: refuse((name) => `^PUT \\S*/data/store/${name}\\b`),
      ...(strategy && { "old secret": refuse((name) => `^DELETE \\S*/data/store/${name}/`) }),
    },
    async gone(copy, last) {
      await user.gone(copy, last);
      expect(await vault.liveBelow(path(copy))).toEqual([]);
      await expect(vault.secret(path(copy))).rejects.toThrow("answered 404");
    },
  };
}

const group = { coverage: ONCE_IN_GRID, providers: vault.provider.bind(vault) };

faultMatrix("Vault", {
  ...group,
  subjects: [
    delivered(postgreSqlUser({}), secret, vaultKv),
    delivered(stored(postgreSqlUser({})), secret, vaultKv),
    delivered(
      stored(postgreSqlUser({ overlap: true }), RotationStrategy.overlap({ grace: Duration.seconds(0) })),
      secret,
      vaultKv,
    ),
  ],
});

faultMatrix("Vault, keep previous", {
  ...group,
  ...KEEPING,
  subjects: [
    delivered(
      stored(keptPostgreSqlUser({}), RotationStrategy.keepPrevious({ duration: Duration.hours(12) })),
      secret,
      vaultKv,
    ),
  ],
});
