/** No password in state, on real PostgreSQL, kube-apiserver and moto. */
import * as fs from "fs";
import { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter";
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { unzipSync } from "fflate";
import { DbEngine, Delivery, Duration, PasswordStore, RotatingDbUser, RotationStrategy } from "../../lib";
import { ALL_PROVIDERS, control, CURRENT_PROVIDERS, lab, postgres, remedies, scenario, Workspace } from "../lab";

const HOLDERS = ["kubernetes", "ssm", "secretsManager"];

function user(
  ws: Workspace,
  { store = true, trigger = "", overlap = false, holders = HOLDERS, database = "postgres" } = {},
) {
  ws.synth((stack) => {
    const app = new RotatingDbUser(stack, "App", {
      engine: DbEngine.postgreSql(),
      username: ws.id,
      trigger,
      endpoint: { host: "127.0.0.1", port: lab().postgres.port },
      database,
      strategy: overlap ? RotationStrategy.overlap({ grace: Duration.seconds(1) }) : undefined,
      passwordStore: store ? PasswordStore.secretsManager({ name: `${ws.id}-store` }) : undefined,
    });
    const deliveries = {
      kubernetes: Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }),
      ssm: Delivery.ssmParameter({ name: ws.id }),
      secretsManager: Delivery.secretsManager({ name: ws.id }),
    };
    Object.entries(deliveries).forEach(([name, delivery]) => holders.includes(name) && app.deliverTo(delivery));
  });
}

async function copies(ws: Workspace): Promise<Record<string, string>[]> {
  return [
    await ws.kubernetes.secret(ws.id, "db"),
    JSON.parse(await ws.aws.parameter(ws.id)),
    await ws.aws.secret(ws.id),
  ];
}

/** The one password that every holder has, which logs in. */
async function livePassword(ws: Workspace): Promise<string> {
  const all = await copies(ws);
  expect(await Promise.all(all.map(postgres.logsIn))).toEqual([true, true, true]);
  return all[0].password;
}

/** Applies a saved plan, requires the next to be empty, and lists where the live password is found, plain or in base64. */
async function applyAndSearch(ws: Workspace): Promise<string[]> {
  const unpackedPlan = () =>
    Object.values(unzipSync(fs.readFileSync(ws.file("saved.plan"))))
      .map((file) => Buffer.from(file).toString("latin1"))
      .join();
  await ws.plan();
  const plans = [unpackedPlan()];
  await ws.apply("saved.plan");
  expect(await ws.plan()).toEqual([]);
  const read = (name: string) => (fs.existsSync(ws.file(name)) ? fs.readFileSync(ws.file(name), "utf8") : "");
  const places = {
    state: read("terraform.tfstate"),
    backup: read("terraform.tfstate.backup"),
    plan: [...plans, unpackedPlan()].join(),
    output: ws.transcript,
  };
  const password = await livePassword(ws);
  const forms = [password, btoa(password).replace(/=+$/, "")];
  return Object.entries(places).flatMap(([place, content]) =>
    forms.some((form) => content.includes(form)) ? place : [],
  );
}

scenario(
  "the password is in state and plans without a store, and nowhere once a store is switched on",
  async (ws) => {
    user(ws, { store: false, holders: ["kubernetes"] });
    await ws.apply();
    user(ws, { store: false });
    expect(await applyAndSearch(ws)).toEqual(["state", "backup", "plan"]);
    const [old] = await copies(ws);

    user(ws);
    expect(await applyAndSearch(ws)).toEqual([]);
    const password = await livePassword(ws);
    expect(await postgres.logsIn(old)).toBe(false);
    expect(await ws.aws.secret(`${ws.id}-store`)).toEqual({ username: ws.id, password });

    // New content rewrites the deliveries without a rotation, and leaves a backup from the time of the live password.
    user(ws, { database: "template1" });
    expect(await applyAndSearch(ws)).toEqual([]);
    expect(await copies(ws)).toMatchObject(Array(3).fill({ dbname: "template1", password }));

    // State still holds this Secret's data from before the store, so only the apply shows that it is emptied.
    user(ws, { store: false });
    await ws.converge(...remedies(await ws.failedApply()));
    expect(await livePassword(ws)).not.toBe(password);
  },
  { ...ALL_PROVIDERS, always: ["opentofu"] },
);

scenario(
  "with overlap, deliveries added later get the live password, and a rotation leaves none in state",
  async (ws) => {
    user(ws, { overlap: true, holders: ["kubernetes"] });
    await ws.apply();
    const old = await ws.kubernetes.secret(ws.id, "db");
    await ws.kubernetes.deleteSecret(ws.id, "db");
    user(ws, { overlap: true });
    await ws.apply();
    expect(await livePassword(ws)).toBe(old.password);

    user(ws, { overlap: true, trigger: "1" });
    expect(await applyAndSearch(ws)).toEqual([]);
    expect(await postgres.logsIn(old)).toBe(false);

    user(ws, { trigger: "1" });
    await ws.apply();
    const stored = await livePassword(ws);
    expect(await postgres.roles(ws.id)).toEqual([ws.id]);

    // This Secret was always write-only, so switching the store off stops before anything is changed.
    user(ws, { trigger: "1", store: false });
    await ws.converge(...remedies(await ws.failedPlan()));
    expect(await livePassword(ws)).not.toBe(stored);
  },
  CURRENT_PROVIDERS,
);

control("a failed write-only update of a Secret or a parameter is saved as done", async (ws) => {
  const raw = (revision: number) =>
    ws.synth((stack) => {
      const value = `value ${revision}`;
      new SecretV1(stack, "secret", {
        metadata: { namespace: ws.id, name: "db" },
        dataWo: { value },
        dataWoRevision: revision,
      });
      new SsmParameter(stack, "parameter", {
        name: ws.id,
        type: "SecureString",
        valueWo: value,
        valueWoVersion: revision,
      });
    });
  raw(1);
  await ws.apply();
  raw(2);
  ws.kubernetes.fail(/^PATCH .*secrets/);
  ws.aws.fail(/PutParameter/);
  await ws.failedApply();
  await ws.requireEmptyPlan();
  expect([(await ws.kubernetes.secret(ws.id, "db")).value, await ws.aws.parameter(ws.id)]).toEqual([
    "value 1",
    "value 1",
  ]);
});

scenario(
  "failed write-only deliveries stop the plan, keep the old login, and their remedy rotates nothing",
  async (ws) => {
    user(ws, { overlap: true });
    await ws.apply();
    const [old] = await copies(ws);
    user(ws, { overlap: true, trigger: "1" });
    ws.kubernetes.fail(/^PATCH .*secrets/);
    ws.aws.fail(/PutParameter/);
    ws.aws.fail(new RegExp(`PutSecretValue.*secret:${ws.id}-(?!store)`));
    await ws.failedApply();
    expect([...ws.aws.heal(), ...ws.kubernetes.heal()]).toEqual([]);
    const { password } = await ws.aws.secret(`${ws.id}-store`);

    // The Secrets Manager delivery needs no remedy: its write is a create.
    const fixes = remedies(await ws.failedApply());
    expect([fixes.length, await postgres.logsIn(old)]).toEqual([2, true]);
    await ws.converge(...fixes);
    expect([await livePassword(ws), await postgres.logsIn(old)]).toEqual([password, false]);
  },
);

scenario(
  "with overlap, a plan that loses the login's replacement delivers no password that lacks a login",
  async (ws) => {
    /** Rotates as a plan does that drops replace_triggered_by, which happens at random with several -replace options. */
    const loseReplacement = (trigger: string, deliveriesWait: boolean) => {
      user(ws, { overlap: true, trigger });
      ws.editConfig((body) => {
        delete body("postgresql_role", "App_Login").lifecycle.replace_triggered_by;
        if (!deliveriesWait) {
          const gate = body("terraform_data", "App_Rotation_Applied");
          gate.depends_on = gate.depends_on.filter((address: string) => !address.includes("Receipt"));
        }
      });
      return ws.failedApply();
    };
    user(ws, { overlap: true });
    await ws.apply();
    const old = await livePassword(ws);

    const stop = await loseReplacement("1", true);
    expect(await livePassword(ws)).toBe(old);
    // The step that finishes an earlier overlap would deliver the store's password with the old login's name.
    expect(stop).not.toContain("-target=");
    user(ws, { overlap: true, trigger: "1" });
    await ws.converge(...remedies(stop));
    expect(await livePassword(ws)).not.toBe(old);

    await loseReplacement("2", false);
    expect(await Promise.all((await copies(ws)).map(postgres.logsIn))).toEqual([false, false, false]);
  },
);
