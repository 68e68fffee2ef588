/** What the nightly job must refuse although it looks like a rotation, and pass although it looks like an edit. */
import * as fs from "fs";
import { TerraformLocal } from "cdktf";
import { apply, nightly, refused, releasedNightly } from "./support";
import * as lib from "../../../lib";
import { ALL_TOOLS, BOTH_TOOLS, CONTROL, lab, postgres, scenario, Workspace } from "../../lab";
import { Vault } from "../../lab/vault";
import { VerbatimResource } from "../../verbatim";
import { secret, user } from "../defaults/support";
import { keep, Site } from "../keep-previous/site";

const { Delivery, Duration, RawResource, RotatingSecret, RotationSchedule, RotationStrategy } = lib;

const vault = Vault.forThisFile();

const to = (ws: Workspace, name: string, options = {}) =>
  Delivery.kubernetesSecret({ namespace: ws.id, name, ...options });

scenario(
  "the password of a restored state is not written over the working one",
  async (ws) => {
    await user(ws, lib).apply();
    const backup = fs.readFileSync(ws.file("terraform.tfstate"));
    await user(ws, lib, { trigger: "2" }).apply();
    fs.writeFileSync(ws.file("terraform.tfstate"), backup);
    user(ws, lib);
    expect(await refused(ws)).toEqual([
      expect.stringContaining("kubernetes_secret_v1.App_Secret: data was changed outside this state"),
    ]);
    expect(await postgres.logsIn(await secret(ws))).toBe(true);

    expect(await releasedNightly(ws)).toBe(0);
    expect(await postgres.logsIn(await secret(ws))).toBe(false);
  },
  BOTH_TOOLS,
);

scenario("a shorter wait and -target are refused, and a wait that a person has shortened runs out", async (ws) => {
  const build = (days: number, trigger: string) =>
    ws.synth((stack) => {
      const strategy = RotationStrategy.keepPrevious({ duration: Duration.days(days) });
      new RotatingSecret(stack, "Kept", { strategy, trigger });
    });
  build(7, "1");
  await ws.apply();

  build(7, "2");
  expect(await nightly(ws, 33, `-target=${ws.addresses()[0]}`)).toContain("-target can leave out");
  await nightly(ws);
  ws.advance(2);
  build(1, "2");
  expect(await refused(ws)).toEqual(["terraform_data.Kept_Rotation_Waits: triggers_replace would change"]);
  build(3, "2");
  await ws.apply();
  ws.advance(2);
  expect(await nightly(ws)).toMatch(/retired +Stack\/Kept/);
});

scenario(
  "values that are swapped between keys or Secrets are refused, and a set keeps its order free",
  async (ws) => {
    const build = (swapped: boolean, trigger = "") =>
      ws.synth((stack) => {
        const [a, b] = ["A", "B"].map((id) => new RotatingSecret(stack, id, { trigger }).value.unsafeUnwrap());
        const [one, other] = swapped ? [b, a] : [a, b];
        const holder = (name: string, data: object) =>
          new VerbatimResource(stack, name, "kubernetes_secret_v1", { metadata: { namespace: ws.id, name }, data });
        holder("both", { one, other });
        holder("one", { one });
        holder("other", { other });
        const roles = [`${ws.id}z`, `${ws.id}a`];
        const keyed = roles.map((role) => lib.Hcl.of`(${a} == "" ? "" : ${role})`);
        new VerbatimResource(stack, "role", "postgresql_role", { name: ws.id, roles: keyed });
      });
    await postgres.sql(`CREATE ROLE ${ws.id}z; CREATE ROLE ${ws.id}a`);
    build(false);
    await ws.apply();
    build(true);
    expect(await refused(ws)).toEqual(
      ["both", "one", "other"].map((name) => `kubernetes_secret_v1.${name}: data would change`),
    );
    build(false, "2");
    await nightly(ws);
    build(true, "2");
    expect(await releasedNightly(ws)).toBe(0);
  },
  CONTROL,
);

scenario("a delivery that has missed a rotation catches up, unless it was also edited", async (ws) => {
  const delivery = (host: string) => ({ templates: { DSN: `{{username}}:{{password}}@${host}` } });
  const build = (trigger: string, host = "db") =>
    user(ws, lib, { trigger, strategy: "keepPrevious", delivery: delivery(host) });
  await build("1").apply();
  const [role] = ws.addresses().filter((address) => address.includes("Rotation_Applied"));
  await build("2").apply(`-target=${role}`);
  build("2", "elsewhere");
  expect(await refused(ws)).toEqual(["kubernetes_secret_v1.App_Secret: data would change"]);
  const { DSN } = await secret(ws);
  build("2");
  await nightly(ws);
  expect((await secret(ws)).DSN).not.toBe(DSN);
});

scenario(
  "what has changed in a data source or outside Terraform does not go out with a rotation",
  async (ws) => {
    const path = `/api/v1/namespaces/${ws.id}/configmaps`;
    await ws.kubernetes.call("POST", path, { metadata: { name: "settings" }, data: { host: "a" } });
    const setHost = (host: string) =>
      ws.kubernetes.call("PUT", `${path}/settings`, { metadata: { name: "settings" }, data: { host } });
    const build = (trigger: string) =>
      ws.synth((stack) => {
        const token = new RotatingSecret(stack, "Token", { trigger });
        token.deliverTo(to(ws, "token"));
        const body = { metadata: { namespace: ws.id, name: "settings" } };
        const host = new lib.RawDataSource(stack, "Settings", { type: "kubernetes_config_map_v1", body });
        const metadata = { namespace: ws.id, name: "owned" };
        const owned = new VerbatimResource(stack, "owned", "kubernetes_config_map_v1", {
          metadata,
          data: { port: "1" },
        });
        owned.lifecycle = { ignoreChanges: ["data"] };
        const place = `${host.getStringAttribute("data.host")}:${owned.getStringAttribute("data.port")}`;
        const value = new TerraformLocal(stack, "Value", `${token.version}@${place}`);
        new RawResource(stack, "Reader", { type: "terraform_data", body: { input: value.asString } });
      });
    build("1");
    await ws.apply();
    await setHost("b");
    build("2");
    expect(await refused(ws)).toEqual([
      "terraform_data.Reader: input may have been edited, which this plan cannot show",
    ]);
    await setHost("a");
    await nightly(ws);

    await ws.kubernetes.call("PUT", `${path}/owned`, { metadata: { name: "owned" }, data: { port: "2" } });
    build("3");
    expect(await refused(ws)).toEqual([
      "kubernetes_config_map_v1.owned: was changed outside Terraform, and other resources would follow it",
    ]);
  },
  CONTROL,
);

for (const strategy of ["inPlace", "keepPrevious"] as const) {
  scenario(
    `${strategy}: a first revoke passes, and so does its removal`,
    async (ws) => {
      await user(ws, lib, { strategy }).apply();
      const leaked = await secret(ws);
      user(ws, lib, { strategy, revoke: "leak" });
      await nightly(ws);
      const live = await secret(ws);
      expect([await postgres.logsIn(leaked), await postgres.logsIn(live)]).toEqual([false, true]);
      user(ws, lib, { strategy });
      expect(await releasedNightly(ws)).toBe(33);
      await nightly(ws);
      expect(await secret(ws)).toEqual(live);
    },
    BOTH_TOOLS,
  );
}

scenario("a certificate that its provider renews passes", async (ws) => {
  ws.synth((stack) => {
    const key = new lib.RotatingSigningKey(stack, "Key", {});
    const body = {
      private_key_pem: key.privateKey.unsafeUnwrap(),
      validity_period_hours: 48,
      early_renewal_hours: 24,
      allowed_uses: ["server_auth"],
    };
    const raw = new RawResource(stack, "Raw", { type: "tls_self_signed_cert", body });
    const data = { crt: raw.getStringAttribute("cert_pem") };
    new VerbatimResource(stack, "copy", "kubernetes_secret_v1", { metadata: { namespace: ws.id, name: "raw" }, data });
    const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(30) });
    const strategy = RotationStrategy.inPlace();
    new lib.RotatingCertificate(stack, "Api", { schedule, strategy, dnsNames: ["api.internal"] }).deliverTo(
      to(ws, "api"),
    );
  });
  await ws.apply();
  const held = () =>
    Promise.all(["raw", "api"].map(async (name) => JSON.stringify(await ws.kubernetes.secret(ws.id, name))));
  const before = await held();
  const state = fs.readFileSync(ws.file("terraform.tfstate"), "utf8");
  fs.writeFileSync(ws.file("terraform.tfstate"), state.replace(/("validity_end_time": ?")\d{4}/g, "$12020"));
  ws.age(31);
  expect(await releasedNightly(ws)).toBe(33);
  expect(await nightly(ws)).toMatch(/rotated +tls_self_signed_cert.Raw: its provider renews it/);
  expect((await held()).filter((one) => before.includes(one))).toEqual([]);
});

scenario("an AppRole secret id in a RotatingCredential passes", async (ws) => {
  await vault.call("POST", `sys/auth/${ws.id}`, { type: "approle" });
  await vault.call("POST", `auth/${ws.id}/role/app`, {});
  await vault.call("PUT", `sys/policies/acl/${ws.id}`, {
    policy: JSON.stringify({ path: { [`auth/${ws.id}/*`]: { capabilities: ["create", "read", "update"] } } }),
  });
  const token = await vault.tokenWith(ws.id);
  const build = (trigger: string) =>
    ws.synth((stack) => {
      vault.provider(stack, token);
      const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(30) });
      const factory: lib.ICredentialFactory = {
        create(scope) {
          const body = { backend: ws.id, role_name: "app" };
          const resource = new RawResource(scope, "Id", { type: "vault_approle_auth_backend_role_secret_id", body });
          return { resource, secrets: { id: lib.SecretValue.fromToken(resource.getStringAttribute("secret_id")) } };
        },
      };
      new lib.RotatingCredential(stack, "Role", { schedule, trigger, factory }).deliverTo(to(ws, "db"));
    });
  build("1");
  await ws.apply();
  const ids = [(await secret(ws)).id];
  for (const trigger of ["1", "2"]) {
    ws.age(trigger === "1" ? 31 : 0);
    build(trigger);
    await nightly(ws);
    ids.push((await secret(ws)).id);
  }
  expect(new Set(ids).size).toBe(3);
});

scenario(
  "a rotation that was killed after its login was created is finished, with a remedy if state lacks the login",
  async (ws) => {
    const strategy = "keepPrevious";
    await user(ws, lib, { strategy }).apply();
    await user(ws, lib, { strategy, trigger: "2" }).apply(
      `-target=${ws.addresses().find((one) => /role.App_Login/.test(one))}`,
    );
    await nightly(ws);
    expect(await postgres.logsIn(await secret(ws))).toBe(true);

    ws.advance(8);
    const login = `${ws.addresses().find((one) => /role.App_Login/.test(one))}`;
    await user(ws, lib, { strategy, trigger: "3" }).apply(`-target=${login}`);
    const { instances } = ws
      .state()
      .resources.find(({ type, name }: Record<string, string>) => `${type}.${name}` === login);
    await ws.run("state", "rm", `${login}["${instances.at(-1).index_key}"]`);
    const [statement] = /DROP ROLE "\w+";/.exec(await apply(ws, 1)) ?? [""];
    await postgres.sql(statement);
    await nightly(ws);
    expect((await secret(ws)).username).toBe(instances.at(-1).attributes.name);
    expect(await postgres.logsIn(await secret(ws))).toBe(true);
  },
);

scenario(
  "apply and status pass on the variable that decrypts OpenTofu's state",
  async (ws) => {
    ws.synth((stack) => new RotatingSecret(stack, "Token"));
    const encryption = `variable "passphrase" {}
      terraform {
        encryption {
          key_provider "pbkdf2" "k" { passphrase = var.passphrase }
          method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
          state { method = method.aes_gcm.m }
          plan { method = method.aes_gcm.m }
        }
      }`;
    await ws.run("version");
    fs.writeFileSync(ws.file("encryption.tf"), encryption);
    fs.writeFileSync(ws.file("keys.tfvars"), 'passphrase = "a-passphrase-for-the-lab"');
    expect((await ws.releasedCli("apply", "--auto-approve", "-var-file=keys.tfvars")).code).toBe(1);
    await apply(ws, 0, "-var-file=keys.tfvars");
    ws.synth((stack) => new RotatingSecret(stack, "Token", { trigger: "2" }));
    await nightly(ws, 0, "-var-file=keys.tfvars");
    expect((await ws.cli("status", "-var-file=keys.tfvars")).stdout).toContain("Stack/Token");
  },
  { grid: ["opentofu"], always: ["opentofu"] },
);

for (const strategy of ["inPlace", "overlap", "keepPrevious"] as const) {
  scenario(
    `${strategy}: the rest of a rotation whose write has failed passes, and an edit with it is refused`,
    async (ws) => {
      const build = (trigger: string, host = "db") => {
        const delivery = {
          templates: { DSN: `{{username}}:{{password}}@${host}` },
          restart: [lib.Workload.deployment("api")],
        };
        return user(ws, lib, { trigger, strategy, delivery });
      };
      await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
      await build("1").apply();
      const heal = await postgres.denyAdmin(ws.id);
      build("2");
      await nightly(ws, 1);
      await heal();
      build("2", "elsewhere");
      expect(await refused(ws)).toContain("kubernetes_secret_v1.App_Secret: data would change");
      build("2");
      await nightly(ws);
      expect(await postgres.logsIn(await secret(ws))).toBe(true);
    },
  );
}

scenario(
  "the files of an evaluation that was killed stop each plan, until the command runs again",
  async (ws) => {
    const build = (trigger: string) =>
      ws.synth((stack) => {
        const input = new RotatingSecret(stack, "Token", { trigger }).version;
        new RawResource(stack, "Reader", { type: "terraform_data", body: { input } });
      });
    build("1");
    await ws.apply();
    build("2");
    const script = `#!/bin/sh\n[ "$1" = console ] && exec kill -9 $PPID\nexec ${lab().tools[ws.tool]} "$@"\n`;
    fs.writeFileSync(ws.file("killer"), script, { mode: 0o755 });
    Object.assign(ws.env, { TERRAFORM_BINARY_NAME: ws.file("killer"), TMPDIR: ws.dir });
    expect((await ws.cli("apply", "--auto-approve", "--rotations-only")).ok).toBe(false);
    delete ws.env.TERRAFORM_BINARY_NAME;
    delete ws.env.TMPDIR;
    expect(await ws.failedPlan()).toContain("was killed");
    await nightly(ws);
  },
  ALL_TOOLS,
);

scenario("the restart for a copy that holds the previous login catches up too", async (ws) => {
  const site = new Site(ws);
  await site.start({ strategy: keep(7) });
  for (const resource of ["secrets", "deployments"]) {
    const before = await site.restarts();
    ws.advance(31);
    ws.kubernetes.fail(new RegExp(`^PATCH \\S*/${resource}/all`));
    await ws.failedApply();
    ws.kubernetes.heal();
    await apply(ws, 0, "--rotations-only");
    expect((await site.restarts()).filter((one) => before.includes(one))).toEqual([]);
  }
});
