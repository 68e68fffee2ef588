/** `RotatingSigningKey` on the real tls provider, judged by signing and verifying JWTs. */
import { createPublicKey } from "crypto";
import { TerraformOutput } from "cdktf";
import { accepts, converged, days, deliver, jwt, keep, Keys, overlap, privatePart } from "./support";
import {
  KeyAlgorithm,
  RawProvider,
  RawResource,
  RotatingSigningKey,
  RotatingSigningKeyProps,
  RotationSchedule,
  RotationStrategy,
} from "../../../lib";
import { GRID_ONLY, ORDINARY, scenario, Workspace } from "../../lab";

function keys(ws: Workspace, cases: Record<string, RotatingSigningKeyProps>) {
  ws.synth((stack) => {
    const schedule = new RotationSchedule(stack, "Schedule", { every: days(30) });
    for (const [id, props] of Object.entries(cases)) {
      const key = deliver(
        ws,
        new RotatingSigningKey(stack, id, { schedule, strategy: RotationStrategy.inPlace(), ...props }),
      );
      // Terraform refuses an output that is sensitive and does not say so.
      const value = [key.keyId, key.publicKeyPem, key.publicField("public_keys")];
      new TerraformOutput(stack, `${id}_public`, { value });
    }
  });
  return ws;
}

scenario(
  "a JWT of each algorithm is accepted before its key is current and after, until the duration is over",
  async (ws) => {
    const strategy = keep({ activateAfter: days(2) });
    const cases = {
      rsa: { strategy, algorithm: KeyAlgorithm.RSA_2048 },
      ecdsa: { strategy },
      ed: { strategy, algorithm: KeyAlgorithm.ED25519 },
    };
    const stages = [await converged(keys(ws, cases))];
    for (const wait of [31, 3, 8]) {
      ws.advance(wait);
      stages.push(await converged(ws));
    }

    for (const [name, algorithm] of Object.entries({ rsa: "RS256", ecdsa: "ES256", ed: "EdDSA" })) {
      const own = stages.map((stage) => stage[name]);
      const [first, published, current, last] = own;
      expect(own.map((verifier) => accepts(verifier, jwt(first)))).toEqual([true, true, true, false]);
      expect(own.map((verifier) => accepts(verifier, jwt(current)))).toEqual([false, true, true, true]);
      expect(published).toMatchObject({
        algorithm,
        private_key: first.private_key,
        next_key_id: current.key_id,
        next_public_key: current.public_key,
      });
      expect(current).toMatchObject({ previous_key_id: first.key_id, previous_public_key: first.public_key });
      expect(Object.keys(current).filter((key) => current[key].includes("PRIVATE"))).toEqual(["private_key"]);
      expect(current.private_key).toMatch(/^-----BEGIN PRIVATE KEY-----\n/);
      expect(ws.output(`${name}_public`)).toEqual([last.key_id, last.public_key, last.public_keys]);
      expect(ws.transcript).not.toContain(privatePart(first.private_key));
    }
  },
  { ...ORDINARY, always: ["opentofu"] },
);

scenario(
  "a key is adopted, outlives a change of strategy and of algorithm, and is withdrawn by revoke",
  async (ws) => {
    ws.synth((stack) => {
      new RawProvider(stack, "tls", { name: "tls", source: "hashicorp/tls", version: ">= 4", settings: {} });
      const old = new RawResource(stack, "old", { type: "tls_private_key", body: { algorithm: "RSA" } });
      new TerraformOutput(stack, "live", { value: old.getStringAttribute("public_key_pem") });
    });
    await ws.apply();
    const live = ws.output("live");
    const edit = (shared: RotatingSigningKeyProps, algorithm = KeyAlgorithm.ECDSA_P384) =>
      keys(ws, {
        adopted: { adopt: { address: "tls_private_key.old" }, ...shared },
        other: { strategy: overlap, algorithm, ...shared },
      });
    const curve = ({ public_key }: Keys) => createPublicKey(public_key).asymmetricKeyDetails?.namedCurve;

    const a = await converged(edit({}));
    expect(a.adopted).toMatchObject({ public_key: live, algorithm: "RS256" });
    const b = await converged(edit({ strategy: keep() }));
    const c = await converged(edit({ strategy: keep() }, KeyAlgorithm.ECDSA_P521));
    expect([b.adopted.algorithm, c.adopted]).toEqual(["ES256", b.adopted]);
    expect([a, b, c].map(({ other }) => [other.algorithm, curve(other), accepts(c.other, jwt(other))])).toEqual([
      ["ES384", "secp384r1", true],
      ["ES384", "secp384r1", true],
      ["ES512", "secp521r1", true],
    ]);
    expect(accepts(c.adopted, jwt(a.adopted))).toBe(true);

    const d = await converged(edit({ strategy: keep(), revoke: "leak" }));
    expect([a, b, c, d].map(({ other }) => accepts(d.other, jwt(other)))).toEqual([false, false, false, true]);
  },
  GRID_ONLY,
);
