/** Secrets and signing keys that stay out of state, with Secrets Manager on moto as their store. */
import * as fs from "fs";
import { unzipSync } from "fflate";
import { accepts, converged, deliver, held, jwt, keep, overlap, privatePart } from "./support";
import { PasswordStore, RotatingSecret, RotatingSigningKey, RotationProps } from "../../../lib";
import { ALL_PROVIDERS, CURRENT_PROVIDERS, scenario, Workspace } from "../../lab";

function stored(ws: Workspace, props: RotationProps, store = true) {
  ws.synth((stack) => {
    const own = () => ({ ...props, passwordStore: store ? PasswordStore.secretsManager() : undefined });
    deliver(ws, new RotatingSecret(stack, "bytes", { bytes: 32, ...own() }));
    deliver(ws, new RotatingSecret(stack, "text", own()));
    deliver(ws, new RotatingSigningKey(stack, "key", own()));
  });
  return ws;
}

/** Applies a saved plan. Returns the Secrets, and those of their secrets that are in state, the plan or the output. */
async function applyAndSearch(ws: Workspace) {
  await ws.plan();
  await ws.apply("saved.plan");
  const plan = Object.values(unzipSync(fs.readFileSync(ws.file("saved.plan")))).map((file) => Buffer.from(file));
  const text = [...plan, fs.readFileSync(ws.file("terraform.tfstate")), ws.transcript].join();
  const all = await held(ws);
  const secrets = [all.bytes.value, all.text.value, privatePart(all.key.private_key)];
  return { all, found: secrets.filter((secret) => text.includes(secret)) };
}

scenario(
  "with a store nothing secret is in state, and a switch to keepPrevious keeps what is in use",
  async (ws) => {
    const { all: a, found } = await applyAndSearch(stored(ws, {}));
    const { all: b, found: later } = await applyAndSearch(stored(ws, { strategy: keep() }));
    await ws.requireEmptyPlan();
    expect([found, later]).toEqual([[], []]);
    expect([b.bytes.previous_value, b.text.previous_value]).toEqual([a.bytes.value, a.text.value]);
    expect(new Set([a, b].flatMap(({ bytes, text }) => [bytes.value, text.value])).size).toBe(4);
    expect(Buffer.from(b.bytes.value, "base64")).toHaveLength(32);
    expect([b.key.previous_key_id, b.key.algorithm]).toEqual([a.key.key_id, "ES256"]);
    expect([accepts(a.key, jwt(b.key)), accepts(b.key, jwt(a.key)), accepts(b.key, jwt(b.key))]).toEqual([
      false,
      true,
      true,
    ]);
  },
  CURRENT_PROVIDERS,
);

scenario(
  "a store is added under overlap, which is then switched off, and keepPrevious ends and revokes",
  async (ws) => {
    const { all: a, found } = await applyAndSearch(stored(ws, { strategy: overlap }, false));
    expect(found).toHaveLength(3);
    const stages = [a];
    for (const props of [{ strategy: overlap }, {}, { trigger: "2" }, { strategy: keep() }]) {
      stages.push(await converged(stored(ws, props)));
    }
    ws.advance(8);
    const { key } = await converged(ws);
    expect(stages.map((stage) => accepts(key, jwt(stage.key)))).toEqual([false, false, false, false, true]);
    const last = await converged(stored(ws, { strategy: keep(), revoke: "leak" }));
    expect([accepts(last.key, jwt(key)), last.text.previous_value]).toEqual([false, last.text.value]);
    expect(new Set([...stages, last].map(({ text }) => text.value)).size).toBe(6);
  },
  { ...ALL_PROVIDERS, always: [] },
);
