/** `RotatingCertificate` on the real tls provider, judged by TLS handshakes on loopback. */
import { X509Certificate } from "crypto";
import * as fs from "fs";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { converged, days, deliver, keep, Keys, overlap, privatePart, trusts } from "./support";
import {
  CertificateIssuer,
  Delivery,
  Duration,
  KeyAlgorithm,
  RawProvider,
  RawResource,
  RotatingCertificate,
  RotatingCertificateProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
  Workload,
} from "../../../lib";
import { GRID_ONLY, scenario, Workspace } from "../../lab";

type Add = (id: string, props?: RotatingCertificateProps) => RotatingCertificate;

function certificates(ws: Workspace, build: (add: Add, stack: TerraformStack) => unknown, every = 30) {
  ws.synth((stack) => {
    const schedule = new RotationSchedule(stack, "Schedule", { every: days(every) });
    const add: Add = (id, props) => {
      const names = props?.isCa ? { commonName: id } : { dnsNames: ["api.internal"] };
      const made = deliver(
        ws,
        new RotatingCertificate(stack, id, { schedule, strategy: RotationStrategy.inPlace(), ...names, ...props }),
      );
      new TerraformOutput(stack, `${id}_public`, { value: [made.certificatePem, made.trustedPem, made.expiresAt] });
      return made;
    };
    build(add, stack);
  });
  return ws;
}

const x509 = (keys: Keys) => new X509Certificate(keys["tls.crt"]);
const trusted = (client: Keys, ...servers: Keys[]) => Promise.all(servers.map((server) => trusts(client, server)));

/** Raw resources: a CA, and a key with a certificate from it and a self-signed one. */
function rawCertificates(stack: TerraformStack, ...ids: string[]) {
  new RawProvider(stack, "tls", { name: "tls", source: "hashicorp/tls", version: ">= 4", settings: {} });
  const add = (id: string, type: string, body: Record<string, unknown>, attribute: string) =>
    new RawResource(stack, id, { type, body }).getStringAttribute(attribute);
  const key = (id: string) => add(`${id}_key`, "tls_private_key", { algorithm: "ED25519" }, "private_key_pem");
  const issuers = ids.map((id) => {
    const private_key_pem = key(id);
    const terms = { validity_period_hours: 99999, is_ca_certificate: true, allowed_uses: ["cert_signing"] };
    const body = { ...terms, private_key_pem, subject: [{ common_name: id }] };
    const certificatePem = add(id, "tls_self_signed_cert", body, "cert_pem");
    return { certificatePem, privateKey: SecretValue.fromToken(private_key_pem) };
  });
  return { add, key, issuers };
}

scenario(
  "self-signed certificates: handshakes across a change of strategy, of names, expiry and revocation",
  async (ws) => {
    const edit = (shared: RotatingCertificateProps, every?: number) =>
      certificates(
        ws,
        (add) => {
          add("ecdsa", { ipAddresses: ["127.0.0.1"], ...shared });
          add("rsa", { algorithm: KeyAlgorithm.RSA_2048, strategy: overlap, ...shared });
        },
        every,
      );
    const a = await converged(edit({}));
    expect((await ws.kubernetes.call("GET", `/api/v1/namespaces/${ws.id}/secrets/rsa`)).type).toBe("kubernetes.io/tls");
    expect(Date.parse(x509(a.rsa).validTo) - Date.parse(x509(a.rsa).validFrom)).toBe(398 * 864e5);
    expect([await trusts(a.ecdsa, a.ecdsa, ""), await trusts(a.rsa, a.rsa, "")]).toEqual([true, false]);

    const dnsNames = ["new.internal", "api.internal"];
    const b = await converged(edit({ strategy: keep() }));
    const c = await converged(edit({ strategy: keep(), dnsNames }));
    for (const name of ["ecdsa", "rsa"]) {
      const all = [a[name], b[name], c[name]];
      expect([await trusted(a[name], ...all), await trusted(c[name], ...all)]).toEqual([
        [true, false, false],
        [true, true, true],
      ]);
      expect(all.map((keys) => x509(keys).checkHost("new.internal"))).toEqual([undefined, undefined, "new.internal"]);
    }
    const respelled = { dnsNames: ["API.internal", "new.internal"], validity: Duration.hours(398 * 24) };
    const planned = await edit({ strategy: keep({ duration: days(20) }), ...respelled }, 90).plan();
    expect(planned.filter((change) => !change.includes("Rotation_Waits"))).toEqual([
      expect.stringMatching(/^update time_rotating/),
    ]);

    // The provider reads the end of validity from state, and replaces a certificate that has reached it.
    const state = JSON.stringify(ws.state()).replace(/(?<="validity_end_time":")\d{4}/g, "2001");
    fs.writeFileSync(ws.file("terraform.tfstate"), state);
    const renewed = await converged(edit({ strategy: keep(), dnsNames }));
    expect(renewed.rsa["tls.key"]).toBe(c.rsa["tls.key"]);
    expect(x509(renewed.rsa).serialNumber).not.toBe(x509(c.rsa).serialNumber);
    expect(await trusts(renewed.rsa, renewed.rsa)).toBe(true);

    const d = await converged(edit({ strategy: keep(), dnsNames, revoke: "leak" }));
    expect(await trusted(d.rsa, a.rsa, renewed.rsa, d.rsa)).toEqual([false, false, true]);
    expect(ws.transcript).not.toContain(privatePart(d.rsa["tls.key"]));
  },
);

scenario(
  "a CA that rotates is trusted before it signs, and its certificates follow it",
  async (ws) => {
    const edit = (root: RotatingCertificateProps) =>
      certificates(ws, (add) => {
        const strategy = keep({ activateAfter: days(2) });
        const issuer = add("root", { isCa: true, strategy, ...root }).asIssuer();
        add("direct", { issuer, algorithm: KeyAlgorithm.ED25519 }).deliverTo(
          Delivery.kubernetesSecret({ namespace: ws.id, name: "mounted", restart: [Workload.deployment("api")] }),
        );
        add("below", { issuer: add("middle", { isCa: true, issuer }).asIssuer(), strategy: keep() });
      });
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    const pods = () => ws.kubernetes.podAnnotations(ws.id, "Deployment", "api");
    const a = await converged(edit({}));
    const before = await pods();
    const published = await converged(edit({ trigger: "2" }));
    // Only ca.crt has changed, and the workload must read that too.
    expect(await pods()).not.toEqual(before);
    ws.advance(3);
    const b = await converged(ws);
    const c = await converged(edit({ trigger: "2", revoke: "leak" }));

    for (const name of ["direct", "below"]) {
      const servers = [a[name], b[name], c[name]];
      expect(published[name]["tls.crt"]).toBe(a[name]["tls.crt"]);
      expect(await Promise.all([a, published, b, c].map((clients) => trusted(clients[name], ...servers)))).toEqual([
        [true, false, false],
        [true, true, false],
        [true, true, false],
        [false, false, true],
      ]);
    }
    expect([b.direct, b.below].map((keys) => keys["tls.crt"].match(/BEGIN/g)?.length)).toEqual([1, 2]);
  },
  GRID_ONLY,
);

scenario(
  "live certificates are adopted, and the previous one keeps its CA when another is given",
  async (ws) => {
    ws.synth((stack) => {
      const { add, key, issuers } = rawCertificates(stack, "one", "two");
      const names = { dns_names: ["api.internal"], subject: [{ organization: "Shop" }], uris: ["spiffe://shop/api"] };
      const terms = { validity_period_hours: 480, early_renewal_hours: 1, allowed_uses: ["server_auth"] };
      const request = add(
        "request",
        "tls_cert_request",
        { ...names, private_key_pem: key("signed") },
        "cert_request_pem",
      );
      const signer = {
        ca_cert_pem: issuers[0].certificatePem,
        ca_private_key_pem: issuers[0].privateKey.unsafeUnwrap(),
      };
      const value = [
        add("self", "tls_self_signed_cert", { ...names, ...terms, private_key_pem: key("self") }, "cert_pem"),
        add("signed", "tls_locally_signed_cert", { ...signer, ...terms, cert_request_pem: request }, "cert_pem"),
      ];
      new TerraformOutput(stack, "live", { value });
    });
    await ws.apply();
    const live = ws.output("live");
    const edit = (ca?: number) =>
      certificates(ws, (add, stack) => {
        const { issuers } = rawCertificates(stack, "one", "two");
        add("self", {
          adopt: { address: "tls_private_key.self_key", certificateAddress: "tls_self_signed_cert.self" },
        });
        const adopt = {
          address: "tls_private_key.signed_key",
          certificateAddress: "tls_locally_signed_cert.signed",
          requestAddress: "tls_cert_request.request",
        };
        add("signed", {
          strategy: keep(),
          ...(ca !== undefined && { adopt, issuer: CertificateIssuer.fromPem(issuers[ca]) }),
        });
      });

    const a = await converged(edit(0));
    expect([a.self["tls.crt"], a.signed["tls.crt"]]).toEqual(live);
    expect((await ws.run("plan")).output).toContain("Stack/self: schedule: the certificate expires at");
    const b = await converged(edit(1));
    expect([x509(b.signed).issuer, await trusted(b.signed, a.signed, b.signed)]).toEqual(["CN=two", [true, true]]);
    expect(await edit().failedPlan()).toContain("Stack/signed: issuer: cannot be changed in this way");
    edit(1).advance(8);
    expect(await trusted((await converged(ws)).signed, a.signed, b.signed)).toEqual([false, true]);
  },
  GRID_ONLY,
);

scenario(
  "names and lengths that only Terraform knows, and a way back from overlap",
  async (ws) => {
    const edit = (props: RotatingCertificateProps, key?: string) =>
      certificates(ws, (add, stack) => {
        const dnsNames = new TerraformVariable(stack, "names", { type: "list(string)" }).listValue;
        const validity = days(new TerraformVariable(stack, "days", { type: "number" }).numberValue);
        const [ca] = rawCertificates(stack, "ca").issuers;
        const issuer = CertificateIssuer.fromPem(key ? { ...ca, privateKey: SecretValue.unsafePlainText(key) } : ca);
        add("api", { dnsNames, validity, issuer, ...props });
      });
    Object.assign(ws.env, { TF_VAR_names: '["b.internal", "API.internal"]', TF_VAR_days: "39" });
    const stop = await edit({ strategy: keep({ activateAfter: days(2) }) }).failedPlan();
    expect(stop).toContain("Stack/api: validity: a certificate would expire while it is in use");

    expect(await edit({}, "ca.key").failedPlan()).toContain("issuer.privateKey: does not start with a private key");

    const a = await converged(edit({ strategy: overlap }));
    ws.env.TF_VAR_names = '["api.internal", "B.internal"]';
    await ws.requireEmptyPlan();
    const b = await converged(edit({}));
    expect([x509(a.api).subject, await trusted(a.api, a.api, b.api)]).toEqual(["CN=api.internal", [true, true]]);
    expect(b.api["tls.key"]).not.toBe(a.api["tls.key"]);
  },
  GRID_ONLY,
);
