/** Client secrets on a real Keycloak, judged by getting a token. */
import { TerraformStack } from "cdktf";
import { raw, rawState, Site } from "./support";
import * as lib from "../../../lib";
import { GRID_ONLY, ONCE_IN_GRID, scenario, Workspace } from "../../lab";
import { Keycloak, REALM as realm } from "../../lab/keycloak";
import { MOUNT as mount, Vault } from "../../lab/vault";
import { delivered, secret } from "../fault-matrix/consumers";
import { rotationProps } from "../fault-matrix/issuers";
import { faultMatrix } from "../fault-matrix/matrix";

const [keycloak, vault] = [Keycloak.forThisFile(), Vault.forThisFile()];
const provider = (stack: TerraformStack) => keycloak.provider(stack);
const type = "keycloak_openid_client";
const store = (ws: Workspace) => lib.PasswordStore.vault({ mount, path: ws.id });

const siteIn = (ws: Workspace) =>
  new Site<lib.RotatingKeycloakSecretProps>(
    ws,
    (stack, id, props) => {
      provider(stack);
      vault.provider(stack);
      return new lib.RotatingKeycloakSecret(stack, id, { realm, clientId: ws.id, ...props });
    },
    (keys) => keycloak.logsIn(keys),
  );

scenario(
  "with a store the secret stays out of state, and an edit of the client keeps it",
  async (ws) => {
    const site = siteIn(ws);
    const first = await site.converge({ passwordStore: store(ws) });
    const settings = { description: "Reads ${orders}", full_scope_allowed: false };
    expect(await site.converge({ passwordStore: store(ws), settings })).toEqual(first);
    expect(await keycloak.client(ws.id)).toMatchObject({ description: "Reads ${orders}", fullScopeAllowed: false });

    const second = await site.converge({ passwordStore: store(ws), trigger: "1" });
    expect(await keycloak.logsIn(first)).toBe(false);
    for (const { client_secret } of [first, second]) {
      expect(JSON.stringify(ws.state()) + ws.transcript).not.toContain(client_secret);
    }
    expect(await site.status()).toMatchObject({ account: `${realm}/${ws.id}`, secretInState: false });
  },
  GRID_ONLY,
);

scenario(
  "an adopted client keeps its secret and its settings, and then follows its window and the commands",
  async (ws) => {
    const site = siteIn(ws);
    const settings = {
      serviceAccountsEnabled: true,
      authorizationServicesEnabled: true,
      fullScopeAllowed: false,
      name: "Shop",
    };
    const attributes = {
      "pkce.code.challenge.method": "S256",
      "backchannel.logout.url": "https://shop.example.com/out",
    };
    await keycloak.call("POST", `/${realm}/clients`, {
      clientId: ws.id,
      secret: "the-live-secret",
      ...settings,
      attributes,
    });
    const { id } = await keycloak.client(ws.id);
    const adopt = { importId: `${realm}/${id}` };
    expect(await site.synth({ adopt }).failedPlan()).toContain("settings: the provider cannot update a client");
    await keycloak.call("PUT", `/${realm}/clients/${id}`, {
      ...settings,
      redirectUris: ["https://shop.example.com/in"],
    });
    expect((await site.converge({ adopt })).client_secret).toBe("the-live-secret");
    expect(await site.status()).toMatchObject({ adopted: true });
    await site.converge({ trigger: "1" });

    expect(await site.live({ trigger: "1" })).toContain("not-before policy");
    expect(await keycloak.client(ws.id)).toMatchObject({ ...settings, attributes });
  },
  GRID_ONLY,
);

scenario(
  "an edit brings back the secret that a raw client had in state, so adding a store stops the plan",
  async (ws) => {
    const body = { realm_id: realm, client_id: ws.id, access_type: "CONFIDENTIAL", service_accounts_enabled: true };
    const writeOnly = { ...body, client_secret_wo: "the-new-secret", client_secret_wo_version: 1 };
    await raw(ws, provider, type, body).apply();
    const { client_secret } = rawState(ws);
    await raw(ws, provider, type, writeOnly).apply();
    await raw(ws, provider, type, { ...writeOnly, name: "Shop" }).apply();
    expect(await keycloak.logsIn({ client_id: ws.id, client_secret })).toBe(true);
    await raw(ws, provider, type, body).apply();

    const site = siteIn(ws);
    await site.converge({ adopt: { address: `${type}.raw` } });
    expect(await site.synth({ passwordStore: store(ws) }).failedPlan()).toContain("passwordStore: before 5.8.0");
  },
  ONCE_IN_GRID,
);

// Here and not in fault-matrix/, so that the slow server starts once.
faultMatrix("Keycloak", {
  coverage: ONCE_IN_GRID,
  providers: provider,
  subjects: [
    delivered(
      {
        name: "Keycloak client",
        create: (scope, copy) =>
          new lib.RotatingKeycloakSecret(scope, "It", { ...rotationProps(scope, copy), realm, clientId: copy.name }),
        writes: {
          async update({ name }) {
            keycloak.fail(new RegExp(`^PUT .*"clientId":"${name}"`), 9);
            return async () => keycloak.heal();
          },
        },
        async check(keys) {
          expect(await keycloak.logsIn(keys)).toBe(true);
          return keys.client_secret;
        },
        gone: async ({ name }) => expect(await keycloak.client(name)).toBeUndefined(),
      },
      secret,
    ),
  ],
});
