import {
  Duration,
  KeyAlgorithm,
  PasswordStore,
  RotatingSigningKey,
  RotatingSigningKeyProps,
  RotationStrategy,
} from "../../../lib";
import { synth } from "../synth";

const key = (props?: RotatingSigningKeyProps) => synth((stack) => new RotatingSigningKey(stack, "Jwt", props));
const strategy = RotationStrategy.keepPrevious({ duration: Duration.days(7) });
const ALWAYS = ["key_id", "public_key", "algorithm", "private_key", "public_keys"];

test.each([false, true])("its default fields hold no other generation's private key (store: %s)", (stored) => {
  const fields = (props: RotatingSigningKeyProps) =>
    Object.keys(key({ ...props, passwordStore: stored ? PasswordStore.secretsManager() : undefined }).built.fields);
  expect(fields({})).toEqual(ALWAYS);
  expect(fields({ strategy })).toEqual([
    ...ALWAYS,
    "previous_key_id",
    "previous_public_key",
    "next_key_id",
    "next_public_key",
  ]);
});

test.each([
  [undefined, { algorithm: "ECDSA", ecdsa_curve: "P256" }],
  [KeyAlgorithm.RSA_3072, { algorithm: "RSA", rsa_bits: 3072 }],
  [KeyAlgorithm.ED25519, { algorithm: "ED25519" }],
])("the algorithm %s", (algorithm, body) => {
  expect(key({ algorithm }).only("tls_private_key")).toEqual({ ...body, lifecycle: expect.anything() });
});

test("the default can be written out, in any letter case", () => {
  expect(key({ algorithm: "ecdsa_p256" as KeyAlgorithm }).source).toBe(key().source);
});

test("the user need not declare the tls provider", () => {
  const [provider] = key().built.resource.cdktfStack.allProviders();
  expect(provider.terraformProviderSource).toBe("hashicorp/tls");
});

test("publicField gives out no private key, and with a store only ids", () => {
  const { built } = key({ strategy });
  for (const name of ["private_key", "previous_private_key", "all_private_key"]) {
    expect(() => built.publicField(name)).toThrow(`stack/Jwt: publicField: "${name}" is secret`);
  }
  const stored = key({ strategy, passwordStore: PasswordStore.secretsManager() }).built;
  expect(() => stored.publicKeyPem).toThrow('stack/Jwt: publicField: with a passwordStore, "public_key"');
  expect(stored.publicField("previous_key_id")).toEqual(expect.any(String));
});

test.each<[RotatingSigningKeyProps, string]>([
  [{ algorithm: "RS256" as KeyAlgorithm }, 'algorithm: "RS256" is not known; use one of RSA_2048'],
  [{ adopt: { importId: "a" } }, "adopt.importId: a generated secret exists only in state"],
  [{ adopt: { address: "random_password.a" } }, 'adopt.address: "random_password.a" is not a tls_private_key'],
])("%j is refused", (props, message) => {
  expect(() => key(props)).toThrow(`stack/Jwt: ${message}`);
});
