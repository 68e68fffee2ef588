/** What `review` and `status` say of raw resources, beside what the command of 1.1.0 said of the same plan or state. */
import * as fs from "fs";
import { setTimeout as sleep } from "timers/promises";
import { secret, user } from "./defaults/support";
import * as lib from "../../lib";
import { Report } from "../../lib/cli/review/report";
import { Judged } from "../../lib/cli/status/verdict";
import { postgres, scenario, Workspace } from "../lab";
import { MOUNT, Vault } from "../lab/vault";
import { VerbatimResource } from "../verbatim";

const vault = Vault.forThisFile();

/** A stack of raw resources by their addresses. */
async function raw(ws: Workspace, resources: Record<string, object>): Promise<Workspace> {
  await vault.call("PUT", "sys/policies/acl/issuer", {
    policy: JSON.stringify({ path: { "*": { capabilities: ["create", "read", "update", "delete", "sudo"] } } }),
  });
  const token = await vault.tokenWith("issuer");
  ws.synth((stack) => {
    for (const [address, body] of Object.entries(resources)) {
      const [type, name] = address.split(".");
      const resource = new VerbatimResource(stack, address, type, {});
      resource.overrideLogicalId(name);
      Object.entries(body).forEach(([argument, value]) => resource.addOverride(argument, value));
    }
    vault.provider(stack, token);
    new lib.RawProvider(stack, "tls", { name: "tls", source: "hashicorp/tls", version: ">= 4.2.1", settings: {} });
  });
  return ws;
}

/** Runs a command of 1.1.0 and of the working tree, and returns what `pick` takes from each one's JSON. */
async function both<T>(ws: Workspace, args: string[], pick: (json: T) => unknown) {
  const outputs = [await ws.releasedCli(...args, "-f", "json"), await ws.cli(...args, "-f", "json")];
  const [released, now] = outputs.map(({ stdout }) => pick(JSON.parse(stdout)));
  return { released, now };
}

/** The exit code, then each row as `action address`, each consumer that is left behind, and each schedule that fails. */
async function reviewed(ws: Workspace) {
  await ws.plan();
  fs.writeFileSync(ws.file("plan.json"), JSON.stringify(await ws.planJson()));
  return both<Report & { exitCode: number }>(ws, ["review", "plan.json"], ({ exitCode, credentials, schedules }) => [
    exitCode,
    ...credentials.flatMap(({ action, address, consumers }) => [
      `${action} ${address.replace(/_[\dA-F]{8}$/, "")}`,
      ...consumers.flatMap(({ status, address: at }) => (status === "follows" ? [] : `${status} ${at}`)),
    ]),
    ...schedules.flatMap(({ status, address }) => (/overdue|always/.test(status) ? `${status} ${address}` : [])),
  ]);
}

const listed = (ws: Workspace, pick: (row: Judged) => unknown) =>
  both<{ credentials: Judged[] }>(ws, ["status", "--max-age=90d"], ({ credentials }) =>
    Object.fromEntries(credentials.map((row) => [row.address.replace(/_[\dA-F]{8}$/, ""), pick(row)])),
  );

const copies = ({ copies: all }: Judged) => all.map(({ address }) => address);
const frozen = (argument: string) => ({ lifecycle: { ignore_changes: [argument] } });

async function pki(ws: Workspace) {
  await vault.call("POST", `sys/mounts/${ws.id}`, { type: "pki" });
  await vault.call("POST", `${ws.id}/root/generate/internal`, { common_name: "root", ttl: "600h", key_type: "ec" });
  await vault.call("POST", `${ws.id}/roles/web`, { allow_any_name: true, key_type: "ec" });
  return { backend: ws.id, name: "web", common_name: "web.internal" };
}

scenario("sending the same password again is no rotation", async (ws) => {
  await raw(ws, {
    "time_rotating.clock": { rotation_days: 30 },
    "random_password.fixed": { length: 24 },
    "postgresql_role.app": {
      name: ws.id,
      login: true,
      password_wo: "${random_password.fixed.result}",
      password_wo_version: "${time_rotating.clock.id}",
    },
  });
  await ws.apply();
  expect(await listed(ws, ({ violations }) => violations)).toEqual({
    released: { "postgresql_role.app": [] },
    now: { "postgresql_role.app": ["never-rotates", "unknown-age"] },
  });
  ws.age(31);
  expect(await reviewed(ws)).toEqual({
    released: [8, "rotated postgresql_role.app"],
    now: [8, "overdue time_rotating.clock"],
  });
});

scenario("a secret is found in any usual encoding, and a made-up value that is used as one is one", async (ws) => {
  const encodings = {
    nested: 'jsonencode({auth = base64encode("robot:${random_password.p.result}"), other = random_password.q.result})',
    header: '"Authorization: Basic ${base64encode("robot:${random_password.p.result}")}"',
    twice: 'base64encode(jsonencode({auth = base64encode("x:${random_password.p.result}")}))',
    zipped: 'base64gzip("TOKEN=${random_password.p.result}")',
  };
  const holder = (name: string, value: string) => ({
    [`kubernetes_secret_v1.${name}`]: { metadata: { namespace: ws.id, name }, data: { value }, ...frozen("data") },
  });
  const build = (keepers: object) => {
    const holders = Object.keys(encodings).map((name) => holder(name, `\${local.${name}}`));
    return raw(ws, {
      "random_password.p": { length: 24, keepers },
      "random_password.q": { length: 24 },
      "random_id.token": { byte_length: 16, keepers },
      "random_id.suffix": { byte_length: 8, keepers },
      ...Object.assign({}, ...holders, holder("token", "${random_id.token.hex}")),
    }).then(() => {
      const locals = Object.entries(encodings).map(([name, code]) => [name, `\${${code}}`]);
      ws.configure({ ...ws.config(), locals: Object.fromEntries(locals) });
    });
  };
  const all = Object.keys(encodings)
    .map((name) => `kubernetes_secret_v1.${name}`)
    .sort();
  await build({ n: 1 });
  await ws.apply();
  const nested = ["kubernetes_secret_v1.nested"];
  expect(await listed(ws, copies)).toEqual({
    released: { "random_password.p": [], "random_password.q": nested },
    now: { "random_id.token": ["kubernetes_secret_v1.token"], "random_password.p": all, "random_password.q": nested },
  });
  await build({ n: 2 });
  const { released, now } = await reviewed(ws);
  expect((released as unknown[])[0]).toBe(0);
  expect(now).toEqual([
    2,
    ...["rotated random_id.token", "stale kubernetes_secret_v1.token"],
    ...["rotated random_password.p", ...all.map((address) => `stale ${address}`)],
  ]);
});

scenario("each expiry is read, a renewal is a rotation, and one that every apply makes is found", async (ws) => {
  const certificate = await pki(ws);
  const selfSigned = { private_key_pem: "${tls_private_key.key.private_key_pem}", allowed_uses: ["client_auth"] };
  await raw(ws, {
    "vault_pki_secret_backend_cert.brief": { ...certificate, ttl: 2 },
    "vault_pki_secret_backend_cert.renewed": { ...certificate, ttl: 600, auto_renew: true, min_seconds_remaining: 597 },
    "vault_token.brief": { policies: ["issuer"], ttl: "2s" },
    "tls_private_key.key": { algorithm: "ECDSA" },
    "tls_self_signed_cert.eager": { ...selfSigned, validity_period_hours: 10, early_renewal_hours: 12 },
  });
  await ws.apply();
  await sleep(4000);
  const { released, now } = await listed(ws, ({ overdue, expiresAt, rotatedBy }) => [overdue, !!expiresAt, rotatedBy]);
  expect(Object.values(released as object)).toEqual(Array(4).fill([false, false, "never"]));
  expect(now).toEqual({
    "tls_private_key.key": [false, false, "never"],
    "tls_self_signed_cert.eager": [true, true, "schedule"],
    "vault_pki_secret_backend_cert.brief": [true, true, "never"],
    "vault_pki_secret_backend_cert.renewed": [true, true, "schedule"],
    "vault_token.brief": [true, true, "never"],
  });
  const renewed = "vault_pki_secret_backend_cert.renewed";
  expect(await reviewed(ws)).toEqual({
    released: [4, `replaced ${renewed}`, "created vault_token.brief"],
    now: [
      8,
      "rotated tls_self_signed_cert.eager",
      `rotated ${renewed}`,
      "created vault_token.brief",
      "always tls_self_signed_cert.eager",
    ],
  });
});

scenario("a wrapping token is a secret, and a reader of a Vault secret's version is left behind", async (ws) => {
  await vault.call("POST", `sys/auth/${ws.id}`, { type: "approle" });
  await vault.call("POST", `auth/${ws.id}/role/app`, {});
  const id = "vault_approle_auth_backend_role_secret_id.id";
  const kv = (name: string, value: string) => ({
    mount: MOUNT,
    name: `${ws.id}/${name}`,
    data_json: `\${jsonencode({value = ${value}})}`,
  });
  const build = (n: number) =>
    raw(ws, {
      [id]: { backend: ws.id, role_name: "app", wrapping_ttl: "10m" },
      "vault_kv_secret_v2.wrapped": { ...kv("wrapped", `${id}.wrapping_token`), ...frozen("data_json") },
      "random_password.p": { length: 24, keepers: { n } },
      "vault_kv_secret_v2.plain": kv("plain", "random_password.p.result"),
      "terraform_data.reader": { input: "${vault_kv_secret_v2.plain.metadata.version}" },
    });
  await (await build(1)).apply();
  const status = await listed(ws, (row) => [row.secretInState, ...copies(row)]);
  expect(status).toMatchObject({ released: { [id]: [false] }, now: { [id]: [true, "vault_kv_secret_v2.wrapped"] } });
  const { attributes } = ws.state().resources.find(({ name }: { name: string }) => name === "id").instances[0];
  await vault.call("POST", "sys/wrapping/unwrap", { token: attributes.wrapping_token });
  await build(2);

  expect(await reviewed(ws)).toEqual({
    released: [0, "rotated random_password.p", `created ${id}`],
    now: [
      2,
      "rotated random_password.p",
      "stale terraform_data.reader",
      `created ${id}`,
      "stale vault_kv_secret_v2.wrapped",
    ],
  });
});

scenario("an adoption may drop its raw password, and may not import a Secret that the plan destroys", async (ws) => {
  const metadata = { namespace: ws.id, name: "db" };
  await raw(ws, {
    "random_password.old": { length: 24 },
    "postgresql_role.old": { name: ws.id, login: true, password: "${random_password.old.result}" },
    "kubernetes_secret.db": { metadata, data: { username: ws.id, password: "${random_password.old.result}" } },
  });
  await ws.apply();
  const { password } = await secret(ws);
  const adopt = { address: "postgresql_role.old", currentPassword: lib.SecretValue.unsafePlainText(password) };
  user(ws, lib, { adopt, delivery: { adopt: { importId: `${ws.id}/db` } } });
  const rows = ["adopted postgresql_role.App", "forgotten random_password.old"];
  expect((await reviewed(ws)).now).toEqual([4, ...rows, "destroyed kubernetes_secret.db"]);

  await ws.run("state", "rm", "kubernetes_secret.db");
  expect(await reviewed(ws)).toMatchObject({
    released: expect.arrayContaining(["destroyed random_password.old"]),
    now: [0, ...rows],
  });
});

scenario("status knows the age after adopt is removed, and fails on an empty workspace", async (ws) => {
  await (await raw(ws, { "random_password.old": { length: 24 } })).apply();
  for (const adopt of [{ address: "random_password.old" }, undefined]) {
    ws.synth((stack) => new lib.RotatingSecret(stack, "Token", { adopt }));
    await ws.apply();
  }
  const age = ({ adopted, issuedAt }: Judged) => [adopted, issuedAt !== null];
  expect(await listed(ws, age)).toEqual({
    released: { "random_password.Token": [false, true] },
    now: { "random_password.Token": [true, false] },
  });
  ws.synth((stack) => new lib.RotatingSecret(stack, "Token", { trigger: "2" }));
  await ws.apply();
  expect((await listed(ws, age)).now).toEqual({ "random_password.Token": [false, true] });

  ws.env.TF_WORKSPACE = "misspelt";
  expect(await both<{ exitCode: number }>(ws, ["status", "--max-age=90d"], ({ exitCode }) => exitCode)).toEqual({
    released: 0,
    now: 1,
  });
});

for (const strategy of ["overlap", "keepPrevious"] as const) {
  scenario(
    `${strategy}: status has one row after a failed rotation, and one for the role that a removal has left`,
    async (ws) => {
      await user(ws, lib, { strategy }).apply();
      const heal = await postgres.denyAdmin(ws.id);
      await user(ws, lib, { strategy, trigger: "2" }).failedApply();
      const rows = async () => (await listed(ws, ({ awaitsRepair }) => awaitsRepair)).now;
      expect(await rows()).toEqual({ "postgresql_role.App_Login": true });
      await heal();
      await ws.cli("apply", "--auto-approve");

      await postgres.sql(`CREATE DATABASE ${ws.id}`);
      await postgres.sql(`GRANT USAGE ON SCHEMA public TO ${ws.id}`, undefined, ws.id);
      ws.synth(() => undefined);
      await ws.failedApply();
      expect(await rows()).toEqual({ "postgresql_role.App": true });
    },
  );
}
