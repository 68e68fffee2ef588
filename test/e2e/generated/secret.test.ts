/** `RotatingSecret` on the real random provider. */
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { converged, days, deliver, keep, Keys, overlap, held } from "./support";
import {
  ByteEncoding,
  Hcl,
  RawResource,
  Resources,
  RotatingSecret,
  RotatingSecretProps,
  RotationSchedule,
  SecretValue,
} from "../../../lib";
import { base64Of } from "../../../lib/providers/random/private/shape";
import { confirmed, ALL_TOOLS, GRID_ONLY, postgres, scenario, Workspace } from "../../lab";

const LIVE = "live ${text} %{x} é";

/** PostgreSQL's pgcrypto is the second opinion on a bcrypt hash. */
async function matches(value: string, hash: string): Promise<boolean> {
  await postgres.sql("CREATE EXTENSION IF NOT EXISTS pgcrypto");
  const [{ again }] = await postgres.sql(`SELECT crypt('${value}', '${hash}') AS again`);
  return again === hash;
}

function secrets(ws: Workspace, cases: Record<string, RotatingSecretProps>, more?: (stack: TerraformStack) => void) {
  ws.synth((stack) => {
    const schedule = new RotationSchedule(stack, "Schedule", { every: days(30) });
    Object.entries(cases).forEach(([id, props]) => deliver(ws, new RotatingSecret(stack, id, { schedule, ...props })));
    more?.(stack);
  });
  return ws;
}

const values = (all: Record<string, Keys>, key = "value") => Object.values(all).map((keys) => keys[key]);

scenario(
  "secrets of each shape are adopted, rotate, and stay as the previous one after a switch to keepPrevious",
  async (ws) => {
    const adopt: Record<string, { address: string }> = {};
    ws.synth((stack) => {
      const old = (id: string, type: string, body: Keys | Record<string, unknown>, attribute: string) => {
        const resource = new RawResource(stack, id, { type, body });
        adopt[id] = { address: Resources.address(resource) };
        new TerraformOutput(stack, `${id}_value`, { value: resource.getStringAttribute(attribute), sensitive: true });
      };
      old("text", "random_password", { length: 20, upper: false, special: false, keepers: { a: "b" } }, "result");
      old("bytes", "random_bytes", { length: 16, keepers: { a: "b" } }, "hex");
    });
    await ws.apply();
    const [text, bytes] = [ws.output("text_value"), ws.output("bytes_value")];
    const cases = (shared: RotatingSecretProps) => ({
      base64: { bytes: 32, strategy: overlap, ...shared },
      given: { currentValue: SecretValue.unsafePlainText(LIVE), bcrypt: true, ...shared },
      hex: { bytes: 24, encoding: ByteEncoding.HEX, adopt: adopt.bytes, ...shared },
      text: { adopt: adopt.text, bcrypt: true, ...shared },
    });
    const requireHashes = async (all: Record<string, Keys>, form = "") => {
      for (const keys of [all.given, all.text]) {
        expect(await matches(keys[`${form}value`], keys[`${form}bcrypt_hash`])).toBe(true);
      }
    };

    const a = await converged(secrets(ws, cases({})));
    expect(values(a)).toEqual([expect.stringMatching(/^[\w+/]{43}=$/), LIVE, bytes, text]);
    await requireHashes(a);
    expect(await matches("another", a.text.bcrypt_hash)).toBe(false);

    const b = await converged(secrets(ws, cases({ strategy: keep() })));
    expect(values(b, "previous_value")).toEqual(values(a));
    const shapes = [/^[\w+/]{43}=$/, /^\w{32}$/, /^[\da-f]{48}$/, /^\w{32}$/];
    expect(values(b)).toEqual(shapes.map((shape) => expect.stringMatching(shape)));
    expect(values(b).filter((value) => values(a).includes(value))).toEqual([]);
    await requireHashes(b);
    await requireHashes(b, "previous_");

    await confirmed(secrets(ws, cases({})));
    const c = await held(ws);
    ws.advance(31);
    const d = await converged(ws);
    expect(new Set([b, c, d].flatMap((all) => values(all))).size).toBe(12);
    await requireHashes(d);
    const printed = [a, b, c, d].flatMap((all) => [...values(all), all.text.bcrypt_hash, all.given.bcrypt_hash]);
    expect(printed.filter((secret) => ws.transcript.includes(secret))).toEqual([]);
  },
  { ...ALL_TOOLS, always: ["terraform"] },
);

scenario(
  "a secret is first the next one, keeps its shape as the previous one, and is withdrawn by revoke",
  async (ws) => {
    const edit = (props: RotatingSecretProps) =>
      secrets(ws, { token: { strategy: keep({ activateAfter: days(2) }), ...props } });
    const { value: a } = (await converged(edit({}))).token;

    const longer = { passwordRules: { length: 40 } };
    const { token } = await converged(edit(longer));
    const b = token.next_value;
    expect([token, b.length]).toEqual([{ value: a, previous_value: a, next_value: b }, 40]);
    ws.advance(3);
    expect((await converged(ws)).token).toEqual({ value: b, previous_value: a, next_value: b });

    expect(await edit({ bytes: 32 }).failedPlan()).toContain("Stack/token: encoding: cannot be changed in this way");
    const revoked = Object.values((await converged(edit({ bytes: 32, revoke: "leak" }))).token);
    expect([...new Set(revoked)]).toEqual([expect.stringMatching(/=$/)]);
  },
);

scenario(
  "a live value that only Terraform knows is refused if bcrypt would cut it, and is not printed",
  async (ws) => {
    ws.synth((stack) => {
      const currentValue = SecretValue.fromToken(new TerraformVariable(stack, "live", {}).stringValue);
      new RotatingSecret(stack, "Token", { currentValue, bcrypt: true });
    });
    ws.env.TF_VAR_live = "é".repeat(37);
    const stop = await ws.failedPlan();
    expect(stop).toContain("currentValue: bcrypt reads only 72 bytes");
    expect(stop).not.toContain("ééé");
    ws.env.TF_VAR_live = "é".repeat(36);
    await ws.converge();
  },
  GRID_ONLY,
);

scenario(
  "hexadecimal digits become the base64 of the same bytes, at each length of padding",
  async (ws) => {
    const samples = ["00ff10fb3e7f80c4", "fffffffffffffffbff", "0000000000000000e001"];
    ws.synth((stack) => {
      const value = Hcl.of`${samples.map((hex) => base64Of(hex, hex.length / 2))}`;
      new TerraformOutput(stack, "encoded", { value });
    });
    await ws.apply();
    expect(ws.output("encoded")).toEqual(samples.map((hex) => Buffer.from(hex, "hex").toString("base64")));
  },
  GRID_ONLY,
);
