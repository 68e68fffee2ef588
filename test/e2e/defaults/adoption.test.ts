/** Taking over what exists loses nothing of it. */
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput } from "cdktf";
import { applies, mended, secret, user, UserOptions } from "./support";
import * as lib from "../../../lib";
import { ALL_TOOLS, postgres, scenario, Workspace } from "../../lab";
import { MOUNT as mount, Vault } from "../../lab/vault";
import { lastRelease, Library } from "../../releases/releases";

const vault = Vault.forThisFile();

const PASSWORD = "the current one";

async function existing(ws: Workspace, attributes = "", data: Record<string, string> = {}) {
  await postgres.sql(`CREATE ROLE ${ws.id} LOGIN ${attributes} PASSWORD '${PASSWORD}'`);
  await ws.kubernetes.call("POST", `/api/v1/namespaces/${ws.id}/secrets`, {
    metadata: { name: "db", labels: { team: "shop" } },
    stringData: { username: ws.id, password: PASSWORD, ...data },
  });
}

function adopted(ws: Workspace, library: Library, { delivery, ...props }: UserOptions = {}, adopts = true) {
  const currentPassword = library.SecretValue.unsafePlainText(PASSWORD);
  return user(ws, library, {
    ...(adopts && { adopt: { importId: ws.id, currentPassword } }),
    delivery: {
      keys: { username: "username", password: "password" },
      ...(adopts && { adopt: { importId: `${ws.id}/db` } }),
      ...delivery,
    },
    ...props,
  });
}

async function settings(ws: Workspace) {
  const [role] = await postgres.sql(
    `SELECT rolinherit, rolconnlimit, rolvaliduntil < '2100-01-01' AS expires, rolconfig @> '{statement_timeout=5000}' AS timeout
     FROM pg_roles WHERE rolname = '${ws.id}'`,
  );
  const { metadata } = await ws.kubernetes.call("GET", `/api/v1/namespaces/${ws.id}/secrets/db`);
  return { ...role, timeout: role.timeout === true, labels: metadata.labels };
}

const KEPT = { rolinherit: false, rolconnlimit: 7, expires: true, timeout: true, labels: { team: "shop" } };
const restart = ({ Workload }: Library) => ({ restart: [Workload.deployment("api")] });

mended("an adopted role and Secret keep their settings, and nothing restarts", {
  async steps(ws, library) {
    await existing(ws, "NOINHERIT CONNECTION LIMIT 7 VALID UNTIL '2099-01-01'");
    await postgres.sql(`ALTER ROLE ${ws.id} SET statement_timeout = 5000`);
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    await adopted(ws, library, { delivery: restart(library) }).converge();
    const annotations = await ws.kubernetes.podAnnotations(ws.id, "Deployment", "api");
    return { ...(await settings(ws)), restarted: Object.keys(annotations).length > 0 };
  },
  released: { rolinherit: true, rolconnlimit: -1, expires: false, timeout: false, labels: undefined, restarted: true },
  now: { ...KEPT, restarted: false },
  async afterwards(ws) {
    const delivery = restart(lib);
    await adopted(ws, lib, { delivery, trigger: "2" }).converge();
    expect(await ws.kubernetes.podAnnotations(ws.id, "Deployment", "api")).not.toEqual({});
    const engine = lib.DbEngine.postgreSql({ connectionLimit: 9 });
    await adopted(ws, lib, { delivery, trigger: "2", engine }).apply();
    expect(await adopted(ws, lib, { delivery, trigger: "2" }).failedPlan()).toContain(
      "no longer gives connection_limit",
    );

    // Without adopt, the prop's removal takes effect, and the rest stays.
    await adopted(ws, lib, { delivery, trigger: "3" }, false).converge();
    expect([await settings(ws), await postgres.logsIn(await secret(ws))]).toEqual([
      { ...KEPT, rolconnlimit: -1 },
      true,
    ]);
  },
  coverage: ALL_TOOLS,
});

mended("adopting a Secret stops before it deletes a key of somebody else's", {
  async steps(ws, library) {
    await existing(ws, "", { API_TOKEN: "theirs" });
    return { applied: await applies(adopted(ws, library)), token: (await secret(ws)).API_TOKEN };
  },
  released: { applied: true, token: undefined as string | undefined },
  now: { applied: false, token: "theirs" },
});

scenario("an adoption that rotates must be asked for, since in 1.1.0 it left a dead password", async (ws) => {
  await existing(ws);
  const adopt = { importId: ws.id };
  expect(() => user(ws, lib, { adopt })).toThrow("Stack/App: adopt: the first apply would replace the user's password");
  expect([await applies(user(ws, lastRelease(), { adopt })), await postgres.logsIn(await secret(ws))]).toEqual([
    false,
    false,
  ]);
});

scenario(
  "a marker that is only created has nothing at the path that replace_triggered_by names",
  async (ws) => {
    ws.synth((stack) => {
      const { result } = new Password(stack, "old", { length: 20 });
      new TerraformOutput(stack, "value", { value: result, sensitive: true });
    });
    await ws.apply();
    const live = ws.output("value");
    const synth = (trigger: string) =>
      ws.synth((stack) => {
        const token = new lib.RotatingSecret(stack, "Token", { adopt: { address: "random_password.old" }, trigger });
        new TerraformOutput(stack, "value", { value: token.value.unsafeUnwrap(), sensitive: true });
      });
    synth("1");
    await ws.plan();
    const changes: { address: string; change: Record<string, Record<string, unknown>> }[] = (await ws.planJson())
      .resource_changes;
    const [{ lifecycle }] = Object.values<{ lifecycle: Record<string, string[]> }>(
      ws.config().resource.random_password,
    );
    // OpenTofu 1.12 fires for a created resource unless the path leads nowhere in the planned value.
    const planned = lifecycle.replace_triggered_by.map((entry) => {
      const [type, name, attribute, key] = entry.split(".");
      const { change } = changes.find(({ address }) => address === `${type}.${name}`)!;
      return [change.actions, key !== undefined, Object.keys(change.after[attribute] ?? {})];
    });
    expect(planned).toEqual(Array(2).fill([["create"], true, []]));
    await ws.converge("saved.plan");
    expect(ws.output("value")).toBe(live);
    synth("2");
    await ws.converge();
    expect(ws.output("value")).not.toBe(live);
  },
  ALL_TOOLS,
);

function toVault(ws: Workspace, library: Library, options = {}) {
  ws.synth((stack) => {
    vault.provider(stack);
    new library.RotatingSecret(stack, "Token", {}).deliverTo(
      library.Delivery.vaultKv({ mount, path: ws.id, ...options }),
    );
  });
  return ws;
}

mended("a Vault path that holds somebody else's secret is left alone", {
  async steps(ws, library) {
    await vault.put(ws.id, { token: "theirs" });
    return {
      applied: [await applies(toVault(ws, library)), await applies(ws)],
      token: (await vault.secret(ws.id)).token,
    };
  },
  released: { applied: [true, true], token: undefined as string | undefined },
  now: { applied: [false, false], token: "theirs" },
  async afterwards(ws) {
    expect((await ws.cli("apply", "--auto-approve")).output).toContain("Vault already has a secret at");
    await toVault(ws, lib, { overwrite: true }).converge();
    expect(Object.keys(await vault.secret(ws.id))).toEqual(["value"]);
  },
});

mended("after a clash of names on OVH, a new username does not delete the other user", {
  async steps(ws, library) {
    const stranger = { id: "u1", name: "app", password: "theirs", created_at: "2020-01-01T00:00:00Z" };
    ws.standIn("ovh").edit((service) => (service.users = [stranger]));
    for (const username of ["app", "shop"]) {
      ws.synth((stack) => {
        new library.OvhProvider(stack, "ovh", { version: "2.19.0" });
        const engine = library.DbEngine.ovhPostgreSql({ serviceName: "p", clusterId: "c" });
        new library.RotatingDbUser(stack, "App", { engine, username });
      });
      await applies(ws);
    }
    return ws
      .standIn("ovh")
      .read()
      .users.map(({ name }: { name: string }) => name);
  },
  released: ["shop"],
  now: ["app"],
  coverage: ALL_TOOLS,
});
