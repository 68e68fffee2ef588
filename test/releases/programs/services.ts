/** The credentials, deliveries, stores and sources of Vault, Azure, Google, GitHub, MySQL and ECS, under each strategy. */
import { EcsService, EcsServiceConfig } from "@cdktf/provider-aws/lib/ecs-service";
import { TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { working } from "./credentials";
import { added, Program, removed, schedule, strategies } from "./program";
import type { ICredentialSource, IPasswordStore, RotationProps } from "../../../lib";
import { Coverage, GRID_ONLY, Workspace } from "../../lab";
import { azuread, Entra } from "../../lab/fakes/entra";
import { GitHub, githubProvider } from "../../lab/fakes/github";
import { googleProvider, PROJECT } from "../../lab/fakes/google";
import { GoogleIam } from "../../lab/fakes/google-iam";
import { GoogleSecrets } from "../../lab/fakes/google-secrets";
import { azurerm, KeyVault, VAULTS } from "../../lab/fakes/key-vault";
import { Login, MySql, mySqlProvider } from "../../lab/mysql";
import type { Vault } from "../../lab/vault";
import type { Library } from "../releases";

type Run = NonNullable<Program["run"]>;

interface Service extends Pick<Run, "coverage" | "providers"> {
  build(lib: Library, scope: Construct, name: string, props: RotationProps, ws?: Workspace): void;
  prepare?(ws: Workspace, name: string): unknown;
  live(ws: Workspace, name: string, vault: Vault): Promise<string[]>;
}

const WAYS = ["plain", "overlap", "keep"];

/** The providers are slow, and the order of an upgrade's changes is compared on both programs elsewhere. */
const ONCE: Coverage = { grid: ["terraform"], always: [] };

/** A program that builds the same constructs once for each strategy, each time under another name. */
const forEachStrategy = ({ build, prepare, live, providers, coverage = ONCE }: Service): Program => ({
  build(lib, stack, { id, trigger, ws }) {
    const shared = schedule(lib, stack, trigger);
    for (const [way, strategy] of Object.entries({ ...strategies(lib), plain: undefined })) {
      build(lib, new Construct(stack, way), `${id}${way}`, { schedule: shared, strategy }, ws);
    }
  },
  run: {
    coverage,
    due: { grid: ["opentofu"], always: [] },
    providers,
    prepare: (ws) => Promise.all(WAYS.map((way) => prepare?.(ws, ws.id + way))),
    live: async (ws, server) => (await Promise.all(WAYS.map((way) => live(ws, ws.id + way, server)))).flat(),
  },
});

const storedUser = (
  lib: Library,
  scope: Construct,
  username: string,
  props: RotationProps,
  passwordStore: IPasswordStore,
) => new lib.RotatingDbUser(scope, "User", { ...props, engine: lib.DbEngine.postgreSql(), username, passwordStore });

const VAULT = VAULTS.plain;
const GUID = "11111111-2222-3333-4444-555555555555";

export const vault = forEachStrategy({
  build(lib, scope, name, props) {
    const copy = lib.Delivery.vaultKv({ mount: "secret", path: `copies/${name}` });
    storedUser(lib, scope, name, props, lib.PasswordStore.vault({ mount: "secret", path: name })).deliverTo(copy);
    copy.grantRead();
  },
  coverage: { ...ONCE, always: ONCE.grid },
  providers: (stack, server) => server.provider(stack),
  live: async (_, name, server) => working([await server.secret(`copies/${name}`)]),
});

export const azure = forEachStrategy({
  build(lib, scope, name, props, ws) {
    if (ws) {
      ws.cloud.fake(Entra).daysAhead = ws.daysAhead;
    }
    const application = ws?.cloud.fake(Entra).application(name) ?? {
      id: `/applications/${GUID}`,
      clientId: GUID.replace("1", "6"),
    };
    const copy = lib.Delivery.keyVault({ vault: VAULT, name: `${name}-secret` });
    new lib.RotatingClientSecret(scope, "Secret", { ...props, application }).deliverTo(copy);
    copy.grantRead({ principalId: GUID });
    storedUser(lib, scope, name, props, lib.PasswordStore.keyVault({ vault: VAULT, name })).deliverTo(
      lib.Delivery.keyVault({ vault: VAULT, name: `${name}-login` }),
    );
  },
  providers: (stack) => [azuread(stack), azurerm(stack)],
  prepare: (ws) => ws.cloud.fake(KeyVault),
  async live(ws, name) {
    const [secret, login] = ["secret", "login"].map((kind) => ws.cloud.fake(KeyVault).read(VAULT, `${name}-${kind}`));
    expect(ws.cloud.fake(Entra).login(secret)).toBe("ok");
    return [secret.AZURE_CLIENT_SECRET, ...(await working([login]))];
  },
});

export const google = forEachStrategy({
  build(lib, scope, name, props) {
    const serviceAccount = `${name}@${PROJECT}.iam.gserviceaccount.com`;
    const copy = lib.Delivery.googleSecretManager({ name: `${name}-key` });
    new lib.RotatingServiceAccountKey(scope, "Key", { ...props, serviceAccount }).deliverTo(copy);
    copy.grantRead(`serviceAccount:${serviceAccount}`);
    storedUser(lib, scope, name, props, lib.PasswordStore.googleSecretManager({ name })).deliverTo(
      lib.Delivery.googleSecretManager({
        name: `${name}-login`,
        ...removed(lib, () => ({ keepOldVersions: !props.strategy })),
      }),
    );
  },
  providers: (stack) => googleProvider(stack),
  prepare: (ws, name) => [ws.cloud.fake(GoogleIam).addAccount(name), ws.cloud.fake(GoogleSecrets)],
  async live(ws, name) {
    const secrets = ws.cloud.fake(GoogleSecrets);
    const key = secrets.latest(`${name}-key`);
    expect([ws.cloud.fake(GoogleIam).logsIn(key), secrets.secrets.get(`${name}-key`)!.outages]).toEqual([true, 0]);
    return [key, ...(await working([JSON.parse(secrets.latest(`${name}-login`))]))];
  },
});

export const mySqlToGitHub = forEachStrategy({
  build(lib, scope, name, props) {
    const user = new lib.RotatingDbUser(scope, "User", { ...props, engine: lib.DbEngine.mySql(), username: name });
    const secret = { name, ...added(lib, { keys: { engine: "engine", username: "username", password: "password" } }) };
    user.deliverTo(lib.Delivery.githubActionsSecret({ ...secret, repository: "shop" }));
    user.deliverTo(lib.Delivery.githubActionsSecret({ ...secret, repository: "shop", environment: "production" }));
    user.deliverTo(lib.Delivery.githubActionsOrganizationSecret({ ...secret, visibility: "private" }));
  },
  providers: (stack) => [mySqlProvider(stack), githubProvider(stack)],
  prepare: (ws) => ws.cloud.fake(GitHub),
  live: async (ws, name) =>
    ["shop", "shop/production", "acme"].map((holder) => {
      const login: Login = JSON.parse(ws.cloud.fake(GitHub).value(`${holder}:${name.toUpperCase()}`)!);
      expect(new MySql(ws).access(login)).toBe("no privileges");
      return login.password;
    }),
});

/** By service, the arguments that put it into its cluster. */
const clusters = new Map<string, Partial<EcsServiceConfig>>();

export const ecs = forEachStrategy({
  build(lib, scope, name, props) {
    // The service is the user's own resource, so it is not below the construct that a test moves.
    const service = new EcsService(TerraformStack.of(scope), name, {
      name,
      cluster: "shop",
      taskDefinition: "api",
      ...clusters.get(name),
    });
    const restart = [lib.Workload.fromResource(service)];
    new lib.RotatingAccessKey(scope, "Key", { ...props, username: name }).deliverTo(
      lib.Delivery.secretsManager({ name, restart }),
    );
    storedUser(lib, scope, name, props, lib.PasswordStore.secretsManager({})).deliverTo(
      lib.Delivery.ssmParameter({ name, restart }),
    );
  },
  async prepare(ws, name) {
    await ws.aws.query("iam", "CreateUser", { UserName: name });
    clusters.set(name, await ws.aws.createCluster(name));
  },
  async live(ws, name) {
    const key = await ws.aws.secret(name);
    expect(await ws.aws.accessKeys(name)).toContain(key.AWS_ACCESS_KEY_ID);
    const passwords = await working([JSON.parse(await ws.aws.parameter(name))]);
    return [key.AWS_SECRET_ACCESS_KEY, ...passwords, await ws.aws.deployment(name, name)];
  },
});

const SOURCES = ["ephemeral", "plain"].flatMap((way) =>
  ["secret", "parameter", "vault", "google"].map((kind) => `${kind}-${way}`),
);

/** It reads the secrets that are named after the trigger, so a new trigger brings in another value. */
export const sources: Program = {
  build(lib, stack, { id, trigger }) {
    const read = (name: string, source: ICredentialSource, writeOnly: boolean) =>
      new lib.StoredCredential(stack, name, { source, fields: ["password"], writeOnly }).deliverTo(
        lib.Delivery.kubernetesSecret({ namespace: id, name, restart: [lib.Workload.deployment("api")] }),
      );
    const name = `${id}-${trigger}`;
    for (const [way, writeOnly] of Object.entries({ ephemeral: true, plain: false })) {
      read(`secret-${way}`, lib.CredentialSource.secretsManager({ nameOrArn: name }), writeOnly);
      read(`parameter-${way}`, lib.CredentialSource.ssmParameter({ nameOrArn: name }), writeOnly);
      read(`vault-${way}`, lib.CredentialSource.vaultKv({ mount: "secret", path: name }), writeOnly);
      read(`google-${way}`, lib.CredentialSource.googleSecretManager({ name }), writeOnly);
    }
    read("azure", lib.CredentialSource.keyVault({ vault: VAULT, name }), false);
  },
  run: {
    coverage: { ...GRID_ONLY, grid: ["terraform"] },
    providers: (stack, server) => [server.provider(stack), googleProvider(stack), azurerm(stack)],
    async prepare(ws, _, server) {
      await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
      ws.cloud.fake(Entra);
      for (const name of ["1", "2"].map((trigger) => `${ws.id}-${trigger}`)) {
        const value = JSON.stringify({ password: name });
        await ws.aws.call("secretsmanager", "CreateSecret", { Name: name, SecretString: value });
        await ws.aws.call("ssm", "PutParameter", { Name: name, Type: "SecureString", Value: value });
        await server.put(name, { password: name });
        ws.cloud.fake(GoogleSecrets).create(name);
        ws.cloud.fake(GoogleSecrets).add(name, value);
        ws.cloud.fake(KeyVault).call(VAULT, `PUT /secrets/${name}`, { value });
      }
    },
    live: (ws) =>
      Promise.all([...SOURCES, "azure"].map(async (name) => (await ws.kubernetes.secret(ws.id, name)).password)),
  },
};
