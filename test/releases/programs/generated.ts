/** What needs no service: secrets, keys and certificates under each strategy, and a group of them. */
import { Program, schedule, strategies } from "./program";
import { GRID_ONLY } from "../../lab";

const WAYS = ["plain", "overlap", "keep"];

export const generated: Program = {
  build(lib, stack, { id, trigger }) {
    const shared = schedule(lib, stack, trigger);
    const secret = (name: string) =>
      lib.Delivery.kubernetesSecret({ namespace: id, name, restart: [lib.Workload.deployment("api")] });
    for (const [way, strategy] of Object.entries(strategies(lib))) {
      const props = { schedule: shared, strategy, revoke: "1" };
      const text = new lib.RotatingSecret(stack, `${way}-text`, {
        ...props,
        passwordRules: { length: 40 },
        bcrypt: true,
      });
      const bytes = new lib.RotatingSecret(stack, `${way}-bytes`, {
        ...props,
        bytes: 32,
        encoding: lib.ByteEncoding.HEX,
      });
      const key = new lib.RotatingSigningKey(stack, `${way}-key`, { ...props, algorithm: lib.KeyAlgorithm.ED25519 });
      const members = [
        { credential: text, prefix: "TEXT_" },
        { credential: bytes, keys: { BYTES: "value" } },
      ];
      new lib.CredentialGroup(stack, `${way}-group`, { members }).deliverTo(secret(`${way}-group`));
      key.deliverTo(secret(`${way}-key`));

      const ca = new lib.RotatingCertificate(stack, `${way}-ca`, { ...props, isCa: true, commonName: "CA" });
      const leaf = {
        ...props,
        strategy: way === "keep" ? undefined : strategy,
        dnsNames: ["api.internal"],
        issuer: ca.asIssuer(),
      };
      new lib.RotatingCertificate(stack, `${way}-leaf`, leaf).deliverTo(secret(`${way}-leaf`));
    }
    const waits = { duration: lib.Duration.days(7), activateAfter: lib.Duration.days(2) };
    const strategy = lib.RotationStrategy.keepPrevious(waits);
    new lib.RotatingSecret(stack, "activating", { schedule: shared, strategy }).deliverTo(secret("activating"));
  },
  run: {
    due: GRID_ONLY,
    prepare: (ws) => ws.kubernetes.createWorkload(ws.id, "Deployment", "api"),
    live: (ws) =>
      Promise.all(
        ["activating", ...WAYS.flatMap((way) => ["group", "key", "leaf"].map((name) => `${way}-${name}`))].map(
          async (name) => JSON.stringify(await ws.kubernetes.secret(ws.id, name)),
        ),
      ),
  },
};
