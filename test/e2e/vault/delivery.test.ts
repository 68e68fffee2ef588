/** What can happen to a secret in Vault behind Terraform's back, and what a grant allows. */
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import {
  CredentialSource,
  Delivery,
  Moved,
  PasswordStore,
  RawResource,
  RotatingSecret,
  StoredCredential,
} from "../../../lib";
import { GRID_ONLY, remedies, scenario, Workspace } from "../../lab";
import { MOUNT as mount, OLD_MOUNT, Vault } from "../../lab/vault";

const vault = Vault.forThisFile();

function build(ws: Workspace, add: (stack: TerraformStack) => unknown): Workspace {
  ws.synth((stack) => (vault.provider(stack), add(stack)));
  return ws;
}

/** The ways to lose a secret's first version. */
const LOSSES: Record<string, (path: string) => Promise<unknown>> = {
  deleted: (path) => vault.call("DELETE", `${mount}/data/${path}`),
  destroyed: (path) => vault.call("PUT", `${mount}/destroy/${path}`, { versions: [2] }),
  overwritten: (path) => vault.put(path, { value: "by hand" }),
};

const raw = (stack: TerraformStack, id: string, name: string, value: string, at = mount) =>
  new RawResource(stack, id, {
    type: "vault_kv_secret_v2",
    body: { mount: at, name, data_json: JSON.stringify({ value }) },
  });

scenario(
  "raw: the resource misses a lost version and a failed update, and writes to a version 1 engine in the wrong place",
  async (ws) => {
    const secrets = (value: string) =>
      build(ws, (stack) => {
        Object.keys(LOSSES).forEach((loss) => raw(stack, loss, `${ws.id}/${loss}`, "one"));
        raw(stack, "failed", `${ws.id}/failed`, value);
        raw(stack, "old", ws.id, "one", OLD_MOUNT);
      });
    await secrets("one").apply();
    await Promise.all(Object.entries(LOSSES).map(([loss, lose]) => lose(`${ws.id}/${loss}`)));
    vault.fail(new RegExp(`^PUT \\S*/data/${ws.id}/failed`));
    await secrets("two").failedApply();
    expect(await ws.plan()).toEqual(["update vault_kv_secret_v2.old"]);
    expect(await vault.secret(`${ws.id}/failed`)).toEqual({ value: "one" });
    await expect(vault.call("GET", `${OLD_MOUNT}/${ws.id}`)).rejects.toThrow("answered 404");
  },
  GRID_ONLY,
);

scenario(
  "a lost version stops the plan, and the remedy writes the same credential again",
  async (ws) => {
    const paths = Object.keys(LOSSES).flatMap((loss) => ["plain", "stored"].map((kind) => `${ws.id}/${kind}/${loss}`));
    build(ws, (stack) => {
      const passwordStore = PasswordStore.vault({ mount, path: `${ws.id}/store` });
      const [plain, stored] = [new RotatingSecret(stack, "A"), new RotatingSecret(stack, "B", { passwordStore })];
      paths.forEach((path) => (path.includes("plain") ? plain : stored).deliverTo(Delivery.vaultKv({ mount, path })));
      plain.deliverTo(Delivery.vaultKv({ mount, path: `${ws.id}/expiring` }));
    });
    // A deletion that is only scheduled is no loss.
    await vault.call("POST", `${mount}/metadata/${ws.id}/expiring`, { delete_version_after: "24h" });
    await ws.converge();
    const held = () => Promise.all(paths.map((path) => vault.secret(path)));
    const before = await held();

    await Promise.all(paths.map((path) => LOSSES[path.split("/")[2]](path)));
    const fixes = remedies(await ws.failedPlan());
    expect(fixes).toHaveLength(paths.length);
    await ws.plan("-parallelism=1", ...fixes);
    await ws.converge("saved.plan");
    expect(await held()).toEqual(before);
  },
  GRID_ONLY,
);

scenario(
  "an existing secret keeps its versions, adoption and a move keep the credential, and removal erases only on request",
  async (ws) => {
    const [existing, imported, moved] = ["existing", "imported", "moved"].map((name) => `${ws.id}/${name}`);
    await Promise.all([existing, imported].map((path) => vault.put(path, { value: "by hand" })));
    await vault.call("POST", `${mount}/metadata/${imported}`, { max_versions: 5, custom_metadata: { team: "shop" } });
    await build(ws, (stack) => raw(stack, "raw", moved, "raw")).apply();

    const deliver = (id: string, deleteAllVersions?: boolean) =>
      build(ws, (stack) => {
        const passwordStore = PasswordStore.vault({ mount, path: `${ws.id}/store` });
        const secret = new RotatingSecret(stack, id, { passwordStore });
        const first = Delivery.vaultKv({ mount: `/${mount}/`, path: existing, overwrite: true });
        secret.deliverTo(first);
        first.grantRead();
        secret.deliverTo(Delivery.vaultKv({ mount, path: imported, adopt: { importId: `${mount}/data/${imported}` } }));
        const adopt = { address: "vault_kv_secret_v2.raw" };
        secret.deliverTo(Delivery.vaultKv({ mount, path: moved, adopt, deleteAllVersions }));
        if (id !== "Token") {
          Moved.from(secret, "Token");
        }
      });
    await deliver("Token").converge();
    const live = { value: (await vault.secret(`${ws.id}/store`)).password };
    expect(await Promise.all([existing, imported, moved].map((path) => vault.secret(path)))).toEqual([
      live,
      live,
      live,
    ]);

    await deliver("Renamed", true).converge();
    expect([await vault.secret(moved), await vault.versions(existing)]).toEqual([live, ["live", "live"]]);
    const { data } = await vault.call("GET", `${mount}/metadata/${imported}`);
    expect(data).toMatchObject({ max_versions: 5, custom_metadata: { team: "shop" } });

    await ws.destroy();
    expect(await vault.versions(existing)).toEqual(["live", "deleted"]);
    await expect(vault.versions(moved)).rejects.toThrow("answered 404");
  },
  GRID_ONLY,
);

scenario(
  "a granted policy reads its secret and no other, whatever the path's text",
  async (ws) => {
    const odd = `${ws.id}/a+b "c" \${d} %{e} \\ <é>?#`;
    const paths = [`${ws.id}/db`, odd];
    const others = [`${ws.id}/db2`, `${ws.id}/db/below`, `${ws.id}/DB`, ws.id, `${odd}x`];
    await Promise.all(others.map((path) => vault.put(path, { value: "other" })));
    build(ws, (stack) => {
      const secret = new RotatingSecret(stack, "Token");
      const variable = new TerraformVariable(stack, "path", { default: `/${paths[0]}` });
      [variable.stringValue, odd].forEach((path, i) => {
        const delivery = Delivery.vaultKv({ mount, path });
        secret.deliverTo(delivery);
        new TerraformOutput(stack, `policy${i}`, { value: delivery.grantRead().getStringAttribute("name") });
      });
    });
    await ws.converge();
    for (const [i, path] of paths.entries()) {
      const token = await vault.tokenWith(ws.output(`policy${i}`));
      expect(await vault.secret(path, token)).toEqual(await vault.secret(path));
      for (const other of [...others, paths[1 - i]]) {
        await expect(vault.secret(other, token)).rejects.toThrow("answered 403");
      }
      await expect(vault.call("POST", `${mount}/data/${path}`, { data: {} }, token)).rejects.toThrow("answered 403");
    }
    for (const pattern of [`${ws.id}/db*`, `${ws.id}/+`]) {
      expect(await ws.failedPlan("-var", `path=${pattern}`)).toMatch(/grantRead:\s+the\s+secret's\s+path\s+has/);
    }
  },
  GRID_ONLY,
);

scenario(
  "a version 1 engine, or a mount with a part of the path, stops the plan",
  async (ws) => {
    build(ws, (stack) => {
      const secret = new RotatingSecret(stack, "Token");
      [OLD_MOUNT, `${mount}/${ws.id}`].forEach((at) => secret.deliverTo(Delivery.vaultKv({ mount: at, path: "db" })));
    });
    expect((await ws.failedPlan()).match(/mount:\s+is\s+not\s+where\s+a\s+KV\s+version\s+2/g)).toHaveLength(2);
  },
  GRID_ONLY,
);

scenario(
  "a source stops at a deleted version, and follows a secret that was erased and written again",
  async (ws) => {
    const path = `${ws.id}/db`;
    await vault.put(path, { password: "first-password" });
    build(ws, (stack) =>
      [true, false].forEach((writeOnly) =>
        new StoredCredential(stack, `Db${writeOnly}`, {
          source: CredentialSource.vaultKv({ mount, path }),
          fields: ["password"],
          writeOnly,
        }).deliverTo(Delivery.vaultKv({ mount, path: `${path}-${writeOnly}` })),
      ),
    );
    const copies = () => Promise.all([true, false].map((writeOnly) => vault.secret(`${path}-${writeOnly}`)));
    await ws.converge();

    await LOSSES.deleted(path);
    expect((await ws.failedApply()).match(/is\s+deleted\s+or\s+destroyed/g)).toHaveLength(2);
    expect(await copies()).toEqual(Array(2).fill({ password: "first-password" }));

    await vault.call("DELETE", `${mount}/metadata/${path}`);
    await vault.put(path, { password: "second-password" });
    await ws.converge();
    expect(await copies()).toEqual(Array(2).fill({ password: "second-password" }));
    expect(ws.transcript).not.toMatch(/(first|second)-password/);
  },
  GRID_ONLY,
);
