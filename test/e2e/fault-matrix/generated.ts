/** The credentials that a provider makes up. No service issues them, so the writes that can fail are their deliveries'. */
import { createPublicKey } from "crypto";
import { Construct } from "constructs";
import { Issuer } from "./consumers";
import { purgeStore, rotationProps } from "./issuers";
import { Copy } from "./matrix";
import {
  Duration,
  PasswordStore,
  RotatingCertificate,
  RotatingSecret,
  RotatingSigningKey,
  RotationStrategy,
} from "../../../lib";
import { accepts, jwt, overlap, trusts } from "../generated/support";

const STRATEGIES = {
  "in place": RotationStrategy.inPlace(),
  overlap,
  "keep previous": RotationStrategy.keepPrevious({ duration: Duration.hours(12) }),
};
type Strategy = keyof typeof STRATEGIES;

const props = (scope: Construct, copy: Copy, strategy: Strategy) => ({
  ...rotationProps(scope, copy),
  strategy: STRATEGIES[strategy],
});

const stateOf = ({ ws }: Copy) => JSON.stringify(ws.state().resources);

/** What the generators of one type have in state: the live generations. */
function generated(copy: Copy, type: string, attribute: string): string[] {
  const prefix = `${copy.name.slice(copy.ws.id.length)}_`;
  const resources: { type: string; name: string; instances: { attributes: Record<string, string> }[] }[] =
    copy.ws.state().resources;
  return resources
    .filter((resource) => resource.type === type && resource.name.startsWith(prefix))
    .flatMap(({ instances }) => instances.map(({ attributes }) => attributes[attribute]));
}

const inStateOnly: Pick<Issuer, "writes" | "gone"> = {
  writes: {},
  gone: async (copy, last) => expect(stateOf(copy)).not.toContain(JSON.stringify(last)),
};

export function token(strategy: Strategy): Issuer {
  return {
    ...inStateOnly,
    name: `secret, ${strategy}`,
    create: (scope, copy) => new RotatingSecret(scope, "It", { ...props(scope, copy, strategy), bcrypt: true }),
    check({ value, previous_value = value, bcrypt_hash }, copy) {
      expect(new Set(generated(copy, "random_password", "result"))).toEqual(new Set([value, previous_value]));
      expect(stateOf(copy)).toContain(bcrypt_hash);
      return value;
    },
  };
}

export function signingKey(strategy: Strategy): Issuer {
  return {
    ...inStateOnly,
    name: `signing key, ${strategy}`,
    create: (scope, copy) => new RotatingSigningKey(scope, "It", props(scope, copy, strategy)),
    check(keys, copy) {
      expect(accepts(keys, jwt(keys))).toBe(true);
      expect(Object.keys(JSON.parse(keys.public_keys))).toEqual(generated(copy, "tls_private_key", "id").sort());
      return keys.private_key;
    },
  };
}

export const storedSigningKey: Issuer = {
  name: "signing key, password store",
  create: (scope, copy) =>
    new RotatingSigningKey(scope, "It", {
      ...props(scope, copy, "in place"),
      passwordStore: PasswordStore.secretsManager({ name: `store-${copy.name}` }),
    }),
  purge: purgeStore,
  writes: { store: ({ ws, name }) => ws.aws.fail(new RegExp(`PutSecretValue.*secret:store-${name}-`)) },
  async check(keys, { ws, name }) {
    const { password } = await ws.aws.secret(`store-${name}`);
    expect(createPublicKey(password).export({ type: "spki", format: "pem" })).toBe(keys.public_key);
    expect(accepts(keys, jwt(keys))).toBe(true);
    return keys.private_key;
  },
  gone: ({ ws, name }) => expect(ws.aws.secret(`store-${name}`)).rejects.toThrow("InvalidRequestException"),
};

export function certificate(strategy: Strategy): Issuer {
  return {
    ...inStateOnly,
    name: `certificate, ${strategy}`,
    create: (scope, copy) =>
      new RotatingCertificate(scope, "It", { ...props(scope, copy, strategy), dnsNames: ["api.internal"] }),
    async check(keys, copy) {
      expect(await trusts(keys, keys)).toBe(true);
      expect(keys["ca.crt"].split(/(?=-----BEGIN)/).sort()).toEqual(
        generated(copy, "tls_self_signed_cert", "cert_pem").sort(),
      );
      return keys["tls.key"];
    },
  };
}
