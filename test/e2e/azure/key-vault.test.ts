/** Key Vault as a delivery, a store and a source, on the real azurerm provider against a fake. */
import { TerraformOutput, TerraformStack } from "cdktf";
import { azure, READER, STRATEGIES } from "./support";
import {
  CredentialSource,
  Delivery,
  KeyVaultDeliveryOptions,
  Marker,
  Moved,
  PasswordStore,
  RawResource,
  Resources,
  RotatingSecret,
  StoredCredential,
} from "../../../lib";
import { confirmed, ONCE_IN_GRID, GRID_ONLY, remedies, scenario } from "../../lab";
import { azurerm, OTHER_SUBSCRIPTION, VAULTS } from "../../lab/fakes/key-vault";

const { plain, guarded, foreign } = VAULTS;

scenario(
  "a name can be used again after a removal, with and without purge protection",
  async (ws) => {
    const { vaults } = azure(ws);
    const synth = (present: boolean) =>
      ws.synth((stack) => {
        azurerm(stack);
        for (const vault of present ? [plain, guarded] : []) {
          const passwordStore = PasswordStore.keyVault({ vault, name: "store" });
          new RotatingSecret(stack, vault.name, { passwordStore }).deliverTo(
            Delivery.keyVault({ vault, name: "copy" }),
          );
          passwordStore.grantRead(READER);
        }
      });
    const held = () =>
      [plain, guarded].map((vault) => {
        expect(vaults.read(vault, "store", READER.principalId).password).toBe(vaults.read(vault, "copy").value);
        return vaults.read(vault, "copy").value;
      });
    synth(true);
    await ws.apply();
    const before = held();

    synth(false);
    await ws.apply();
    expect([vaults.names(plain), vaults.names(guarded)]).toEqual([[], ["copy (deleted)", "store (deleted)"]]);
    expect(vaults.assignments.size).toBe(0);

    synth(true);
    await ws.converge();
    expect(held().filter((value) => before.includes(value))).toEqual([]);
  },
  GRID_ONLY,
);

scenario(
  "a store changes its name and its strategy, and a replacement under create_before_destroy loses nothing",
  async (ws) => {
    const { vaults } = azure(ws);
    const synth = (strategy: keyof typeof STRATEGIES, name: string, trigger?: string, vault = plain) =>
      ws.synth((stack) => {
        azurerm(stack);
        const passwordStore = PasswordStore.keyVault({ vault, name });
        const secret = new RotatingSecret(stack, "Token", { passwordStore, strategy: STRATEGIES[strategy], trigger });
        return secret.deliverTo(Delivery.keyVault({ vault: plain, name: "copy" }));
      });
    const stores = (vault = plain) => vaults.names(vault).filter((name) => name !== "copy");
    const seen = new Set<string>();
    const requireNewValue = (vault = plain) => {
      const { value } = vaults.read(plain, "copy");
      expect([seen.has(value), stores(vault).map((name) => vaults.read(vault, name).password)]).toEqual([
        false,
        expect.arrayContaining([value]),
      ]);
      seen.add(value);
    };
    synth("inplace", "one");
    await ws.apply();
    requireNewValue();

    const copy = synth("overlap", "one");
    await ws.converge(`-replace=${Resources.address(copy)}`);
    requireNewValue();
    expect(stores()).toEqual([expect.stringMatching(/^one-[\da-f]{8}$/)]);

    synth("overlap", "two", "renamed");
    await ws.apply();
    requireNewValue();
    expect(stores()).toEqual([expect.stringMatching(/^two-/)]);

    const inUse = vaults.read(plain, "copy").value;
    synth("kept", "two", "renamed");
    await ws.apply();
    requireNewValue();
    expect(vaults.read(plain, "copy").previous_value).toBe(inUse);

    synth("kept", "three", "renamed", guarded);
    await ws.requireEmptyPlan();

    synth("inplace", "one");
    await confirmed(ws);
    requireNewValue();
    expect(stores()).toEqual(["one"]);
  },
  GRID_ONLY,
);

scenario(
  "a consumer with create_before_destroy lets rotations and renames through, and stops a replacement of one name",
  async (ws) => {
    const { vaults } = azure(ws);
    const synth = (name: string, trigger: string) =>
      ws.synth((stack) => {
        azurerm(stack);
        const delivery = Delivery.keyVault({ vault: plain, name, id: "Copy" });
        const copy = new RotatingSecret(stack, "Token", { trigger }).deliverTo(delivery);
        const consumer = new Marker(stack, "Consumer", { triggers: { uri: delivery.secretUri } });
        Resources.amend(consumer, { createBeforeDestroy: true });
        return copy;
      });
    synth("one", "1");
    await ws.apply();
    const first = vaults.read(plain, "one");
    const copy = synth("two", "2");
    await ws.apply();
    const second = vaults.read(plain, "two");
    expect([vaults.names(plain), second.value === first.value]).toEqual([["two"], false]);

    expect(await ws.failedApply(`-replace=${Resources.address(copy)}`)).toContain("already exists");
    expect(vaults.read(plain, "two")).toEqual(second);
    await ws.converge();
    expect(vaults.read(plain, "two")).toEqual(second);
  },
  GRID_ONLY,
);

scenario(
  "live secrets are adopted, moved and edited with no rotation, and a foreign version is noticed",
  async (ws) => {
    const { vaults } = azure(ws);
    const importId = vaults.call(plain, "PUT /secrets/Imported", { value: "by hand" }).id;
    const raw = (stack: TerraformStack) => {
      const body = { key_vault_id: plain.id, name: "addressed", value: "old" };
      return new RawResource(stack, "old", { type: "azurerm_key_vault_secret", body });
    };
    ws.synth((stack) => (azurerm(stack), raw(stack)));
    await ws.apply();

    ws.synth((stack) => {
      azurerm(stack);
      const adopt = { address: "azurerm_key_vault_secret.old" };
      new RotatingSecret(stack, "Token").deliverTo(Delivery.keyVault({ vault: plain, name: "mistyped", adopt }));
    });
    expect(await ws.failedPlan()).toContain("name: the live secret is called addressed.");

    const synth = (id: string, settings: Partial<KeyVaultDeliveryOptions> = {}) =>
      ws.synth((stack) => {
        azurerm(stack);
        const passwordStore = PasswordStore.keyVault({ vault: plain, name: "store", ...settings });
        const secret = new RotatingSecret(stack, id, { passwordStore });
        const adopted = { imported: { importId }, addressed: { address: "azurerm_key_vault_secret.old" } };
        for (const [name, adopt] of Object.entries(adopted)) {
          secret.deliverTo(Delivery.keyVault({ vault: plain, name, ...settings, ...(id === "Token" && { adopt }) }));
        }
        passwordStore.grantRead(READER);
        if (id !== "Token") {
          Moved.from(secret, "Token");
        }
      });
    const held = () => {
      const { password } = vaults.read(plain, "store", READER.principalId);
      expect(["imported", "addressed"].map((name) => vaults.read(plain, name).value)).toEqual([password, password]);
      expect(JSON.stringify(ws.state())).not.toContain(password);
      return password;
    };
    synth("Token");
    await ws.converge();
    const first = held();
    // It was spelled in another way, and still has its earlier version.
    expect(vaults.call(plain, `GET ${new URL(importId).pathname}`).value).toBe("by hand");

    synth("Renamed", { contentType: "application/json", tags: { team: "${shop}" } });
    await ws.converge();
    expect([held(), vaults.call(plain, "GET /secrets/imported").tags]).toEqual([first, { team: "${shop}" }]);

    vaults.call(plain, "PUT /secrets/store", { value: '{"password":"foreign"}' });
    const stop = await ws.failedPlan();
    expect(stop).toContain("has a version that no rotation wrote");
    await ws.converge(...remedies(stop));
    expect([first, "foreign"]).not.toContain(held());
  },
  GRID_ONLY,
);

scenario(
  "a vault in another subscription needs its own provider, and a source follows a new version",
  async (ws) => {
    const { vaults } = azure(ws);
    vaults.call(plain, "PUT /secrets/shared", { value: '{"password":"one"}' });
    const synth = (aliased: boolean) =>
      ws.synth((stack) => {
        azurerm(stack);
        const provider = aliased ? azurerm(stack, "other", { subscription_id: OTHER_SUBSCRIPTION }) : undefined;
        const source = CredentialSource.keyVault({ vault: plain, name: "shared" });
        const stored = new StoredCredential(stack, "Shared", { source, fields: ["password"], writeOnly: false });
        stored.deliverTo(Delivery.keyVault({ vault: foreign, name: "copy", provider }));
        new TerraformOutput(stack, "current", { value: stored.version });
      });
    synth(false);
    expect(await ws.failedPlan()).toContain("vault: is not in the provider's subscription");
    synth(true);
    await ws.apply();
    const version = ws.output("current");
    vaults.call(plain, "PUT /secrets/shared", { value: '{"password":"two"}' });
    await ws.converge();
    expect([vaults.read(foreign, "copy"), ws.output("current") === version]).toEqual([{ password: "two" }, false]);
  },
  GRID_ONLY,
);

scenario(
  "raw: a secret in another subscription is forgotten, and a reader of the id is one apply late",
  async (ws) => {
    azure(ws);
    const synth = (value: string) =>
      ws.synth((stack) => {
        azurerm(stack);
        const [near] = [plain, foreign].map(({ id, name }) => {
          const body = { key_vault_id: id, name: "db", value };
          return new RawResource(stack, name, { type: "azurerm_key_vault_secret", body });
        });
        new Marker(stack, "Reader", { triggers: { id: near.getStringAttribute("id") } });
      });
    synth("one");
    await ws.apply();
    synth("two");
    const output = await ws.failedApply();
    expect(output).toMatch(/foreign\.vault\.azure\.net\S* already exists/);
    expect(output).not.toContain("terraform_data.Reader must be replaced");
    expect(await ws.plan()).toContain("replace terraform_data.Reader");
  },
  ONCE_IN_GRID,
);
