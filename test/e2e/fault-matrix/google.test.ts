import { Consumer, delivered, Issuer, secret } from "./consumers";
import { postgreSqlUser, rotationProps } from "./issuers";
import { KEEPING } from "./keeping";
import { Copy, Fault, faultMatrix } from "./matrix";
import {
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RotatingDbUser,
  RotatingServiceAccountKey,
  RotationStrategy,
} from "../../../lib";
import { ONCE_IN_GRID } from "../../lab";
import { googleProvider } from "../../lab/fakes/google";
import { GoogleIam } from "../../lab/fakes/google-iam";
import { GoogleSecrets } from "../../lab/fakes/google-secrets";

const iam = ({ ws }: Copy) => ws.cloud.fake(GoogleIam);
const secrets = ({ ws }: Copy) => ws.cloud.fake(GoogleSecrets);
const email = (copy: Copy) => iam(copy).addAccount(copy.name);

const fail =
  (call: string, prefix = ""): Fault =>
  ({ ws, name }) =>
    ws.cloud.fail(new RegExp(`/secrets/${prefix}${name}\\b\\S*:${call}`));

/** Requires that `latest` was never a version that is not enabled. */
function latest(copy: Copy, name: string): Record<string, string> {
  expect(secrets(copy).secrets.get(name)!.outages).toBe(0);
  return JSON.parse(secrets(copy).latest(name));
}

const googleSecret: Consumer = {
  seed: async (copy) => secrets(copy),
  deliver: (credential, { name }) => credential.deliverTo(Delivery.googleSecretManager({ name })),
  writes: { "add a version": fail("addVersion"), "enable it": fail("enable") },
  deletions: {
    "Google secret": async (copy) => secrets(copy).secrets.delete(copy.name),
    "Google version": async (copy) => (secrets(copy).secrets.get(copy.name)!.versions.at(-1)!.state = "DESTROYED"),
  },
  read: async (copy) => latest(copy, copy.name),
  gone: async (copy) => expect(secrets(copy).secrets.has(copy.name)).toBe(false),
};

function serviceAccountKey(strategy: "in place" | "overlap" | "keep previous"): Issuer {
  const isKept = strategy === "keep previous";
  return {
    name: `service account key, ${strategy}`,
    seed: async (copy) => email(copy),
    create: (scope, copy) =>
      new RotatingServiceAccountKey(scope, "It", {
        ...rotationProps(scope, copy, strategy === "overlap"),
        ...(isKept && { strategy: RotationStrategy.keepPrevious({ duration: Duration.hours(12) }) }),
        serviceAccount: email(copy),
      }),
    writes: {
      create: ({ ws, name }) => ws.cloud.fail(new RegExp(`^POST \\S*/serviceAccounts/${name}\\b`)),
      delete: (copy) => void iam(copy).failingDeletes.add(email(copy)),
    },
    check(fields, copy) {
      const file = fields["key.json"] ?? JSON.stringify(fields);
      expect(iam(copy).logsIn(file)).toBe(true);
      expect(iam(copy).keys(email(copy)).length).toBeLessThanOrEqual(isKept ? 2 : 1);
      return JSON.parse(file).private_key_id;
    },
    gone: async (copy) => expect(iam(copy).keys(email(copy))).toEqual([]),
  };
}

function storedUser(overlap: boolean): Issuer {
  const user = postgreSqlUser({ overlap });
  return {
    ...user,
    name: `${user.name}, Google store`,
    seed: async (copy) => secrets(copy),
    create: (scope, copy) =>
      new RotatingDbUser(scope, "It", {
        ...rotationProps(scope, copy, overlap),
        engine: DbEngine.postgreSql(),
        username: copy.name,
        passwordStore: PasswordStore.googleSecretManager({ name: `store-${copy.name}` }),
      }),
    writes: {
      ...user.writes,
      store: fail("addVersion", "store-"),
      ...(overlap && { "destroy the stored one": fail("destroy", "store-") }),
    },
    check(login, copy) {
      expect(latest(copy, `store-${copy.name}`).password).toBe(login.password);
      return user.check(login, copy);
    },
  };
}

const group = { coverage: ONCE_IN_GRID, providers: googleProvider };

faultMatrix("Google", {
  ...group,
  subjects: [
    delivered(serviceAccountKey("in place"), secret),
    { ...delivered(serviceAccountKey("in place"), secret, googleSecret), name: "service account key, Google secret" },
    delivered(serviceAccountKey("overlap"), secret, googleSecret),
    delivered(storedUser(false), secret, googleSecret),
    delivered(storedUser(true), secret),
  ],
});

faultMatrix("kept on Google", {
  ...group,
  ...KEEPING,
  subjects: [delivered(serviceAccountKey("keep previous"), secret, googleSecret)],
});
