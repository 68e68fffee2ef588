import { generateKeyPairSync } from "crypto";
import { rootCertificates } from "tls";
import { TerraformStack } from "cdktf";
import {
  CertificateIssuer,
  Credential,
  Delivery,
  Duration,
  IssuerPem,
  KeyAlgorithm,
  KubernetesSecretOptions,
  PasswordStore,
  RawResource,
  RotatingCertificate,
  RotatingCertificateProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
} from "../../../lib";
import { synth, warnings } from "../synth";

const { days } = Duration;
const keep = (activateAfter?: Duration) => RotationStrategy.keepPrevious({ duration: days(7), activateAfter });

function create(stack: TerraformStack, props: RotatingCertificateProps = {}, every = 30) {
  const schedule = new RotationSchedule(stack, "Schedule", { every: days(every) });
  return new RotatingCertificate(stack, "Api", {
    schedule,
    strategy: RotationStrategy.inPlace(),
    dnsNames: ["api.internal"],
    ...props,
  });
}
const certificate = (props?: RotatingCertificateProps, every?: number) => synth((stack) => create(stack, props, every));

const issuer = (pem?: Partial<IssuerPem>) =>
  CertificateIssuer.fromPem({
    certificatePem: rootCertificates[0],
    privateKey: SecretValue.unsafePlainText("key"),
    ...pem,
  });

/** What an adoption has found, or else nothing. */
const UNSET = expect.stringMatching(/_Kept_.*, null\)\}$/);

test.each<[Partial<KubernetesSecretOptions>, string]>([
  [{}, "kubernetes.io/tls"],
  [{ type: "Opaque" }, "Opaque"],
  [{ keys: { "ca.crt": "ca.crt" } }, UNSET],
])("a Secret with %j has the type %s", (options, type) => {
  const { only } = synth((stack) => create(stack).deliverTo(Delivery.kubernetesSecret({ name: "tls", ...options })));
  expect(only("kubernetes_secret_v1").type).toEqual(type);
});

test("another credential with the same keys keeps its Opaque Secret", () => {
  const { only } = synth((stack) => {
    const resource = new RawResource(stack, "Own", { type: "acme_certificate", body: {} });
    const pem = SecretValue.fromToken(resource.getStringAttribute("pem"));
    const own = new Credential(stack, "C", { resource, secrets: { "tls.crt": pem, "tls.key": pem } });
    own.deliverTo(Delivery.kubernetesSecret({ name: "tls" }));
  });
  expect(only("kubernetes_secret_v1").type).toEqual(UNSET);
});

test("defaults can be written out, and names in any order and letter case", () => {
  const written = {
    dnsNames: ["B.internal", "*.a.internal", "b.internal"],
    ipAddresses: [],
    commonName: "*.a.internal",
    validity: Duration.hours(398 * 24),
    algorithm: KeyAlgorithm.ECDSA_P256,
    isCa: false,
  };
  expect(certificate(written).source).toBe(certificate({ dnsNames: ["*.a.internal", "b.internal"] }).source);
});

test("the default validity depends on no other time", () => {
  const hours = (...args: Parameters<typeof certificate>) =>
    certificate(...args).only("tls_self_signed_cert").validity_period_hours;
  expect([hours({}, 1), hours({ strategy: keep(days(2)) }, 365), hours({ isCa: true })]).toEqual([9552, 9552, 87600]);
});

test("the validity must be longer than the period, activateAfter and the overlap together", () => {
  const strategy = keep(days(2));
  expect(() => certificate({ strategy, validity: days(39) })).toThrow(
    "stack/Api: validity: with 39 days, a certificate would expire while it is in use, which is for the period " +
      "(30 days) plus activateAfter (2 days) plus the overlap (7 days); make validity longer",
  );
  expect(certificate({ strategy, validity: days(40) }).only("tls_self_signed_cert").validity_period_hours).toBe(960);
  const overlap = RotationStrategy.overlap({ grace: Duration.hours(2) });
  expect(() => certificate({ strategy: overlap, validity: Duration.hours(722) })).toThrow("validity: with 722 hours");
  expect(() => certificate({}, 400)).toThrow("validity: with 398 days");
});

test("a certificate that no period renews must be accepted", () => {
  expect(warnings((stack) => create(stack, { schedule: undefined, acceptExpiry: true }))).toEqual([]);
  expect(() => certificate({ schedule: undefined })).toThrow(
    "schedule: has no period, so nothing renews the certificate before it expires",
  );
});

const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }) as string;
const address = "tls_private_key.a";

test.each<[RotatingCertificateProps, string]>([
  [{ dnsNames: [] }, "dnsNames: the certificate has no name"],
  [{ dnsNames: "api.internal" as never }, "dnsNames: is not a list"],
  ...["https://api", "a.*.b", "bücher.example", "a..b", "a.", "-a.b", "10.0.0.1", "${a}"].map(
    (name): [RotatingCertificateProps, string] => [{ dnsNames: [name] }, `dnsNames: "${name}" is not valid`],
  ),
  [{ ipAddresses: ["10.0.0.0/8"] }, 'ipAddresses: "10.0.0.0/8" is not valid'],
  [{ commonName: "a".repeat(65) }, "commonName: "],
  [{ validity: Duration.minutes(90) }, "validity: 90 minutes cannot be used"],
  [{ passwordStore: PasswordStore.secretsManager() } as never, "passwordStore: the tls provider saves in state"],
  [{ issuer: {} as never }, "issuer: is not a CertificateIssuer"],
  [{ issuer: issuer({ certificatePem: "ca.pem" }) }, "issuer.certificatePem: is not a certificate"],
  [{ issuer: issuer({ rootPem: rootCertificates[0] + key }) }, "issuer.rootPem: holds a private key"],
  [{ issuer: issuer({ privateKey: key as never }) }, "issuer.privateKey: is not a SecretValue"],
  [{ issuer: issuer({ privateKey: SecretValue.fromEphemeral("a", "1") }) }, "issuer.privateKey: is ephemeral"],
  [{ adopt: { address, certificateAddress: "tls_locally_signed_cert.a" } }, "adopt.certificateAddress: "],
  [{ adopt: { address, requestAddress: "tls_cert_request.a" } }, "adopt.requestAddress: a self-signed certificate"],
  [
    { issuer: issuer(), adopt: { address, certificateAddress: "tls_locally_signed_cert.a" } },
    "adopt.requestAddress: is missing",
  ],
])("bad input %# is refused, and no key is shown", (props, message) => {
  expect(() => certificate(props)).toThrow(`stack/Api: ${message}`);
  expect(() => certificate(props)).not.toThrow(key.split("\n")[1]);
});

describe("a CA that rotates", () => {
  const ca = (stack: TerraformStack) =>
    new RotatingCertificate(stack, "Ca", {
      isCa: true,
      commonName: "CA",
      strategy: keep(),
      acceptExpiry: true,
    }).asIssuer();

  test("must be a CA", () => {
    expect(() => certificate().built.asIssuer()).toThrow("stack/Api: asIssuer: this certificate cannot sign others");
  });

  test("is the one to have activateAfter", () => {
    expect(() => synth((stack) => create(stack, { issuer: ca(stack), strategy: keep(days(1)) }))).toThrow(
      "stack/Api: strategy: with activateAfter, the certificate would stay in use after its rotating CA was withdrawn",
    );
  });

  test("counts its waits from the deliveries of the certificates that it signed", () => {
    const { json, built } = synth((stack) =>
      create(stack, { issuer: ca(stack) }).deliverTo(Delivery.kubernetesSecret({ name: "tls" })),
    );
    const delivered = Object.keys(json.resource.terraform_data).find((id) => id.startsWith("Ca_Rotation_Delivered"))!;
    expect(json.resource.terraform_data[delivered].depends_on).toContain(
      `kubernetes_secret_v1.${built.friendlyUniqueId}`,
    );
  });
});
