/** Secret ids and certificates from a real Vault, judged by logging in and by a handshake. */
import { X509Certificate } from "crypto";
import { TerraformStack } from "cdktf";
import { raw, rawState, Site } from "./support";
import * as lib from "../../../lib";
import { confirmed, GRID_ONLY, ONCE_IN_GRID, scenario, Workspace } from "../../lab";
import { Vault } from "../../lab/vault";
import { days, keep, Keys, overlap, trusts } from "../generated/support";

const vault = Vault.forThisFile();
beforeAll(() => vault.mountIssuers());

const provider = (stack: TerraformStack) => vault.provider(stack);
const appRole = (ws: Workspace, settings: object) =>
  vault.call("POST", `auth/approle/role/${ws.id}`, { token_ttl: 60, ...settings });
const pkiRole = (ws: Workspace, settings: object = {}) =>
  vault.call("POST", `pki/roles/${ws.id}`, { allow_any_name: true, key_type: "ec", ...settings });

const secretIds = (ws: Workspace) =>
  new Site<lib.RotatingAppRoleSecretIdProps>(
    ws,
    (stack, id, props) => (provider(stack), new lib.RotatingAppRoleSecretId(stack, id, { roleName: ws.id, ...props })),
    (keys) => vault.logsIn(keys),
  );

const certificates = (ws: Workspace) =>
  new Site<lib.RotatingVaultCertificateProps>(
    ws,
    (stack, id, props) => {
      provider(stack);
      return new lib.RotatingVaultCertificate(stack, id, { roleName: ws.id, dnsNames: ["api.internal"], ...props });
    },
    async (keys) => trusts(keys, keys, undefined, await vault.revocationLists()),
  );

scenario("a raw secret id of a role with a ttl is replaced in every apply, and an adopted one is not", async (ws) => {
  await appRole(ws, { secret_id_ttl: "31d" });
  const type = "vault_approle_auth_backend_role_secret_id";
  await raw(ws, provider, type, { role_name: ws.id }).apply();
  expect(await ws.plan()).toEqual([`replace ${type}.raw`]);

  const site = secretIds(ws);
  const { secret_id } = rawState(ws);
  const first = await site.converge({ adopt: { address: `${type}.raw` } });
  expect(first.secret_id).toBe(secret_id);
  expect(await site.status()).toMatchObject({ adopted: true, account: `approle/${ws.id}` });
  await site.converge({ trigger: "1" });
  expect(await vault.logsIn(first)).toBe(false);
});

scenario(
  "a role whose secret ids would end too early stops the plan, but no revocation",
  async (ws) => {
    const site = secretIds(ws);
    // Vault cuts the ttl to the mount's 32 days, and still reports 100.
    await appRole(ws, { secret_id_ttl: "100d" });
    expect(await site.synth({ strategy: keep() }).failedPlan()).toContain(
      "a secret id would expire while it is in use",
    );
    expect(await site.synth({ schedule: undefined }).failedPlan()).toContain("there is no period that renews this one");
    const first = await site.converge();

    await appRole(ws, { secret_id_num_uses: 5 });
    expect(await ws.failedPlan()).toContain("Stack/It: roleName: the role limits how often a secret id logs in");
    await site.synth({ revoke: "leak" }).apply();
    expect(await vault.logsIn(first)).toBe(false);
  },
  ONCE_IN_GRID,
);

scenario(
  "an edit of a role in the same stack issues nothing and restarts nothing",
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    const rules = { path: { [`auth/approle/role/${ws.id}`]: { capabilities: ["create", "read", "update"] } } };
    await vault.call("PUT", `sys/policies/acl/${ws.id}`, { policy: JSON.stringify(rules) });
    const token = await vault.tokenWith("terraform", ws.id);
    const converge = async (token_ttl: number) => {
      ws.synth((stack) => {
        vault.provider(stack, token);
        const role = new lib.RawResource(stack, "Role", {
          type: "vault_approle_auth_backend_role",
          body: { role_name: ws.id, token_ttl },
        });
        new lib.RotatingAppRoleSecretId(stack, "It", { roleName: role.getStringAttribute("role_name") }).deliverTo(
          lib.Delivery.kubernetesSecret({ namespace: ws.id, name: "it", restart: [lib.Workload.deployment("api")] }),
        );
      });
      await ws.converge();
      return [await secretIds(ws).held(), await ws.kubernetes.podTemplates(ws.id)];
    };
    expect(await converge(60)).toEqual(await converge(120));
  },
  GRID_ONLY,
);

scenario("a raw certificate outlives its end, and an adopted one is revoked then", async (ws) => {
  await pkiRole(ws);
  const type = "vault_pki_secret_backend_cert";
  const body = { backend: "pki", name: ws.id, common_name: "api.internal", ttl: "60d" };
  await raw(ws, provider, type, body).apply();
  const replaced = rawState(ws).serial_number;
  await ws.apply(`-replace=${type}.raw`);
  expect((await vault.call("GET", `pki/cert/${replaced}`)).data.revocation_time).toBe(0);

  const site = certificates(ws);
  const { private_key } = rawState(ws);
  const first = await site.converge({ adopt: { address: `${type}.raw` } });
  expect(first["tls.key"]).toBe(private_key);
  expect([first["tls.crt"], first["ca.crt"]].map((pem) => pem.split("BEGIN").length - 1)).toEqual([2, 1]);
  expect((await ws.kubernetes.call("GET", `/api/v1/namespaces/${ws.id}/secrets/it`)).type).toBe("kubernetes.io/tls");

  const second = await site.converge({ dnsNames: ["API.internal", "b.internal"], ipAddresses: ["10.0.0.1"] });
  expect(new X509Certificate(second["tls.crt"]).subjectAltName).toBe(
    "DNS:api.internal, DNS:b.internal, IP Address:10.0.0.1",
  );
  expect([await site.works(first), await trusts(first, first)]).toEqual([false, true]);
});

scenario(
  "a role that would cut a certificate short or not store it stops the plan, and so does a revoked certificate",
  async (ws) => {
    const site = certificates(ws);
    await pkiRole(ws, { max_ttl: "20d" });
    expect(await site.synth().failedPlan()).toContain("Vault would cut a certificate's life");
    await pkiRole(ws, { no_store: true });
    expect(await ws.failedPlan()).toContain("the provider could not revoke one");

    await pkiRole(ws);
    const serial_number = new X509Certificate((await site.converge())["tls.crt"]).serialNumber.match(/../g)!.join(":");
    await vault.call("POST", "pki/revoke", { serial_number });
    expect(await confirmed(ws)).toContain("Stack/It: the certificate was revoked outside Terraform");
    await site.held();
  },
  ONCE_IN_GRID,
);

const KINDS = {
  "secret id": { site: secretIds, role: appRole, advice: "tokens that the old secret id has logged in for" },
  certificate: { site: certificates, role: pkiRole, advice: "only clients that ask Vault's CRL" },
};

for (const [name, kind] of Object.entries(KINDS)) {
  // Vault's clock does not advance with the lab's, so a certificate must outlast all of a scenario's days.
  const lasting = { validity: days(300) } as object;

  scenario(
    `a ${name} follows its window and the commands`,
    async (ws) => {
      await kind.role(ws, {});
      const site = kind.site(ws);
      await site.converge(lasting);
      expect(await site.live(lasting)).toContain(kind.advice);
    },
    ONCE_IN_GRID,
  );

  scenario(
    `the previous ${name} works for as long as the strategy says`,
    async (ws) => {
      await kind.role(ws, {});
      const site = kind.site(ws);
      const first = await site.converge({ ...lasting, strategy: overlap });
      const second = await site.converge({ ...lasting, strategy: keep() });
      const working = (...all: Keys[]) => Promise.all(all.map((keys) => site.works(keys)));
      expect(await working(first, second)).toEqual([true, true]);
      ws.advance(8);
      await ws.converge();
      expect(await working(first, await site.held())).toEqual([false, true]);
    },
    GRID_ONLY,
  );
}
