/** No stop catches an ordinary stack. Each stack here has what a stop looks at, rotates twice unattended, and is revoked. */
import { DeploymentV1 } from "@cdktf/provider-kubernetes/lib/deployment-v1";
import { GrantRole } from "@cdktf/provider-postgresql/lib/grant-role";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformStack, TerraformVariable } from "cdktf";
import { Strategy, strategyOf } from "./support";
import * as lib from "../../../lib";
import { BOTH_TOOLS, Coverage, ONCE_IN_GRID, ORDINARY, postgres, scenario, Workspace } from "../../lab";
import { azuread, Entra } from "../../lab/fakes/entra";
import { googleProvider } from "../../lab/fakes/google";
import { GoogleIam } from "../../lab/fakes/google-iam";
import { GoogleSecrets } from "../../lab/fakes/google-secrets";
import { mySqlProvider } from "../../lab/mysql";
import { MOUNT as mount, Vault } from "../../lab/vault";
import { apply } from "../apply/support";
import { held } from "../generated/support";

const { DbEngine, Delivery, Duration, RotatingDbUser, Workload } = lib;

const vault = Vault.forThisFile();

interface Site {
  ws: Workspace;
  stack: TerraformStack;
  /** The props of a credential on the shared schedule. */
  on(strategy?: Strategy): lib.RotationProps;
  /** Delivers to a Secret that is named as the construct. */
  deliver(credential: lib.ICredential, options?: Partial<lib.KubernetesSecretOptions>): void;
}

function healthy(
  name: string,
  coverage: Coverage,
  build: (site: Site) => void,
  prepare?: (ws: Workspace) => Promise<unknown>,
) {
  scenario(
    `${name} rotate twice unattended, and are revoked`,
    async (ws) => {
      await prepare?.(ws);
      ws.synth((stack) => {
        const revoke = new TerraformVariable(stack, "revoke", { default: "" }).stringValue;
        const schedule = new lib.RotationSchedule(stack, "Schedule", { every: Duration.days(30), revoke });
        build({
          ws,
          stack,
          on: (strategy) => ({ schedule, strategy: strategyOf(lib, strategy) }),
          deliver: (credential, options) =>
            credential.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: credential.node.id, ...options })),
        });
      });
      await ws.apply();
      let before = await held(ws);
      for (const revoke of ["", "", "leak"]) {
        ws.advance(revoke ? 1 : 31);
        ws.env.TF_VAR_revoke = revoke;
        expect(await apply(ws, 0, ...(revoke ? [] : ["--rotations-only"]))).not.toContain("Ran the remedy");
        const now = await held(ws);
        expect(Object.keys(now).filter((key) => JSON.stringify(now[key]) === JSON.stringify(before[key]))).toEqual([]);
        before = now;
      }
      expect(before).not.toEqual({});
    },
    coverage,
  );
}

healthy(
  "PostgreSQL users with memberships and workloads",
  BOTH_TOOLS,
  ({ ws, stack, on, deliver }) => {
    const user = (id: string, strategy?: Strategy, options = {}, props = {}) =>
      new RotatingDbUser(stack, id, {
        engine: DbEngine.postgreSql(options),
        username: ws.id + id,
        ...on(strategy),
        ...props,
      });
    const granted = user("granted");
    new GrantRole(stack, "monitor", { role: granted.grantee, grantRole: "pg_monitor" });
    deliver(granted);

    const adopt = { importId: `${ws.id}adopted`, currentPassword: lib.SecretValue.unsafePlainText("current") };
    deliver(user("adopted", undefined, { acceptMemberships: ["pg_monitor"] }, { adopt }), {
      adopt: { importId: `${ws.id}/adopted` },
    });

    const labels = { app: "own" };
    const own = new DeploymentV1(stack, "own", {
      metadata: { namespace: ws.id, name: "own" },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { container: [{ name: "app", image: "app" }] } },
      },
    });
    deliver(user("overlap", "overlap", { roles: ["pg_monitor"] }), { restart: [Workload.fromResource(own)] });
    deliver(user("kept", "keepPrevious"), { restart: [Workload.deployment("api")] });
  },
  async (ws) => {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    await ws.kubernetes.call("POST", `/api/v1/namespaces/${ws.id}/secrets`, { metadata: { name: "adopted" } });
    await postgres.sql(`CREATE ROLE ${ws.id}adopted LOGIN NOINHERIT PASSWORD 'current' IN ROLE pg_monitor`);
  },
);

healthy(
  "a resource of one's own, a certificate, and users of MySQL and OVH",
  ORDINARY,
  ({ ws, stack, on, deliver }) => {
    const factory: lib.ICredentialFactory = {
      create(scope) {
        const resource = new Password(scope, "Token", { length: 20 });
        return { resource, secrets: { value: lib.SecretValue.fromToken(resource.result) } };
      },
    };
    const late = new TerraformVariable(stack, "template", { default: "{{previous_value}}" }).stringValue;
    const own = new lib.RotatingCredential(stack, "own", { factory, ...on("keepPrevious") });
    deliver(own, { keys: { value: "value" }, templates: { late } });
    vault.provider(stack);
    own.deliverTo(Delivery.vaultKv({ mount, path: ws.id }));
    deliver(new lib.RotatingCertificate(stack, "tls", { dnsNames: ["api.internal"], ...on("overlap") }));

    mySqlProvider(stack);
    deliver(new RotatingDbUser(stack, "mysql-user", { engine: DbEngine.mySql(), username: ws.id, ...on("overlap") }));
    new lib.OvhProvider(stack, "ovh", { version: "2.19.0" });
    const engine = DbEngine.ovhPostgreSql({ serviceName: "p", clusterId: "c" });
    deliver(new RotatingDbUser(stack, "ovh-user", { engine, username: "app", ...on() }));
  },
);

healthy(
  "keys of IAM, Entra ID and Google, and a named store",
  ONCE_IN_GRID,
  ({ ws, stack, on, deliver }) => {
    deliver(new lib.RotatingAccessKey(stack, "iam", { username: ws.id, ...on() }));
    const passwordStore = lib.PasswordStore.secretsManager({ name: ws.id });
    deliver(new lib.RotatingSecret(stack, "stored", { passwordStore, ...on() }));
    azuread(stack);
    deliver(
      new lib.RotatingClientSecret(stack, "entra", {
        application: ws.cloud.fake(Entra).application("app"),
        validity: Duration.days(90),
        ...on(),
      }),
    );
    googleProvider(stack);
    ws.cloud.fake(GoogleSecrets);
    const serviceAccount = ws.cloud.fake(GoogleIam).addAccount("app");
    const key = new lib.RotatingServiceAccountKey(stack, "key", { serviceAccount, ...on() });
    deliver(key);
    key.deliverTo(Delivery.googleSecretManager({ name: "key" }));
  },
  (ws) => ws.aws.query("iam", "CreateUser", { UserName: ws.id }),
);
