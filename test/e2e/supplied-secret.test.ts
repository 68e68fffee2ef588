/** A secret that somebody gives: its date, its deliveries, and what the commands make of it. */
import * as fs from "fs";
import { TerraformStack, TerraformVariable } from "cdktf";
import { days } from "./generated/support";
import { command, dayIn } from "./policy/team";
import * as lib from "../../lib";
import { BOTH_TOOLS, ONCE_IN_GRID, scenario, Workspace } from "../lab";
import { MOUNT as mount, Vault } from "../lab/vault";
import { lastRelease } from "../releases/releases";

const { Delivery, SecretValue, SuppliedSecret, Workload } = lib;
const vault = Vault.forThisFile();

function variable(stack: TerraformStack, ephemeral = false): string {
  const key = new TerraformVariable(stack, "key", { type: "string", sensitive: true });
  key.addOverride("ephemeral", ephemeral || undefined);
  return key.stringValue;
}

async function status(ws: Workspace, ...args: string[]) {
  const { code, stdout } = await ws.cli("status", "-f", "json", ...args);
  const { credentials } = JSON.parse(stdout);
  expect(credentials).toHaveLength(1);
  return { code, ...credentials[0] };
}

function vendor(ws: Workspace, props: Partial<lib.SuppliedSecretProps> = {}, id = "Vendor"): Workspace {
  ws.synth((stack) => {
    vault.provider(stack);
    const value = SecretValue.fromToken(variable(stack, props.version !== undefined));
    const secret = new SuppliedSecret(stack, id, { value, replaceEvery: days(90), ...props });
    secret.deliverTo(
      Delivery.kubernetesSecret({ namespace: ws.id, name: "key", restart: [Workload.deployment("api")] }),
    );
    secret.deliverTo(Delivery.vaultKv({ mount, path: ws.id }));
    if (id !== "Vendor") {
      lib.Moved.fromId(secret, "Vendor");
    }
  });
  return ws;
}

const copies = async (ws: Workspace) => [
  (await ws.kubernetes.secret(ws.id, "key")).value,
  (await vault.secret(ws.id)).value,
];
const pods = (ws: Workspace) => ws.kubernetes.podAnnotations(ws.id, "Deployment", "api");

scenario(
  "its date moves when the value does, and never otherwise",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    ws.env.TF_VAR_key = "first-${key}";
    await vendor(ws).converge();
    expect(await copies(ws)).toEqual(["first-${key}", "first-${key}"]);
    expect(await status(ws, "--due-within", "7d")).toMatchObject({
      code: 16,
      kind: "SuppliedSecret",
      issuedAt: null,
      rotatedBy: "supplier",
      copies: [{ name: `${ws.id}/key` }, { name: `secret/${ws.id}` }],
    });

    const before = await pods(ws);
    const edited = { issuedAt: dayIn(-100), replaceEvery: days(60) };
    await vendor(ws, edited, "Renamed").converge();
    expect(await pods(ws)).toEqual(before);
    expect(await status(ws, "--max-age", "365d")).toMatchObject({
      code: 4,
      issuedAt: `${dayIn(-100)}T00:00:00Z`,
      nextDue: `${dayIn(-40)}T00:00:00Z`,
    });
    expect(await command(ws, 1, "rotate", "Renamed")).toContain("Get a new value from its issuer");

    ws.env.TF_VAR_key = " ";
    expect(await ws.failedPlan()).toContain("Stack/Renamed: value: is empty");

    ws.env.TF_VAR_key = "second-key-value";
    expect(await command(ws, 33, "apply", "--rotations-only")).toContain("has a new supplied value");
    expect((await status(ws)).issuedAt).toBe(`${dayIn(-100)}T00:00:00Z`);
    const output = await command(ws, 0, "apply", "--journal", "journal.jsonl");
    expect(output).toContain("a new value was supplied");
    expect(await copies(ws)).toEqual(["second-key-value", "second-key-value"]);
    expect(await pods(ws)).not.toEqual(before);
    const { code, ageSeconds } = await status(ws, "--max-age", "365d");
    expect([code, ageSeconds < 600]).toEqual([0, true]);
    // Only its issuer can end the old value.
    expect(new Set(fs.readFileSync(ws.file("journal.jsonl"), "utf8").match(/(?<="event":")\w+/g))).toEqual(
      new Set(["issue"]),
    );
    expect(ws.transcript).not.toMatch(/first-\$|second-key/);
  },
  BOTH_TOOLS,
);

scenario(
  "an ephemeral value stays out of state, and follows its version",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    ws.env.TF_VAR_key = "first-key-value";
    await vendor(ws, { version: "1" }).converge();
    const before = await pods(ws);
    expect(await status(ws)).toMatchObject({ issuedAt: null, secretInState: false });

    ws.env.TF_VAR_key = "second-key-value";
    await ws.requireEmptyPlan();
    await command(vendor(ws, { version: "2" }), 0, "apply");
    expect(await copies(ws)).toEqual(["second-key-value", "second-key-value"]);
    expect(await pods(ws)).not.toEqual(before);
    expect((await status(ws)).ageSeconds).toBeLessThan(600);
    expect(JSON.stringify(ws.state()) + ws.transcript).not.toContain("key-value");
  },
  { grid: ["terraform", "opentofu"], always: [] },
);

/** A given key, wrapped as 1.1.0 suggested. */
function wrapped(ws: Workspace, library: typeof lib, period?: number): Workspace {
  ws.synth((stack) => {
    const value = variable(stack);
    const every = period === undefined ? undefined : library.Duration.days(period);
    const schedule = new library.RotationSchedule(stack, "Quarterly", { every });
    new library.Credential(stack, "Vendor", {
      resource: new library.RawResource(stack, "Key", { type: "terraform_data", body: {} }),
      rotation: new library.Rotation(stack, "Rotation", { schedule }),
      replace: true,
      secrets: { value: library.SecretValue.fromToken(value) },
    }).deliverTo(
      library.Delivery.kubernetesSecret({
        namespace: ws.id,
        name: "key",
        restart: [library.Workload.deployment("api")],
      }),
    );
  });
  return ws;
}

scenario(
  "in 1.1.0, a given key on a schedule counted as new without changing; both ways to upgrade keep it",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    ws.env.TF_VAR_key = "the-same-key";
    await wrapped(ws, lastRelease(), 90).apply();
    const { issuedAt } = await status(ws);
    ws.age(91);
    await ws.apply();
    expect((await status(ws)).issuedAt > issuedAt).toBe(true);
    expect(() => wrapped(ws, lib, 90)).toThrow("use a SuppliedSecret");

    const before = await pods(ws);
    await wrapped(ws, lib).converge();
    expect(await pods(ws)).toEqual(before);

    await command(vendor(ws), 0, "apply");
    expect(await copies(ws)).toEqual(["the-same-key", "the-same-key"]);
    expect(await pods(ws)).not.toEqual(before);
    expect(await status(ws)).toMatchObject({ kind: "SuppliedSecret", issuedAt: null });
  },
  ONCE_IN_GRID,
);
