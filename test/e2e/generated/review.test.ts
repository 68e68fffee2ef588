/** What the plan review makes of secrets, signing keys and certificates. */
import { deliver } from "./support";
import { KeyAlgorithm, RotatingCertificate, RotatingSecret, RotatingSigningKey } from "../../../lib";
import { scenario } from "../../lab";
import { reviewOf, row } from "../plan-review";

scenario("the review names the edit behind each rotation, and finds every Secret updated", async (ws) => {
  const synth = (edited: boolean) =>
    ws.synth((stack) => {
      deliver(ws, new RotatingSecret(stack, "token", { passwordRules: { length: edited ? 40 : 32 }, bcrypt: true }));
      deliver(ws, new RotatingSigningKey(stack, "jwt", { algorithm: edited ? KeyAlgorithm.ED25519 : undefined }));
      const issuer = new RotatingCertificate(stack, "ca", {
        isCa: true,
        commonName: "CA",
        acceptExpiry: true,
      }).asIssuer();
      deliver(
        ws,
        new RotatingCertificate(stack, "api", {
          issuer,
          acceptExpiry: true,
          dnsNames: [edited ? "b.internal" : "a.internal"],
        }),
      );
    });
  synth(false);
  await ws.apply();
  synth(true);
  const report = await reviewOf(ws);
  expect(row(report, "random_password.token").slice(0, 2)).toEqual(["rotated", "rules changed"]);
  expect(row(report, "tls_private_key.jwt").slice(0, 2)).toEqual(["rotated", "algorithm changed"]);
  expect(row(report, "tls_private_key.api").slice(0, 2)).toEqual(["rotated", "names changed"]);
  expect(report.exitCode).toBe(0);
});
