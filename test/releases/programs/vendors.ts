/** The constructs for OVH, IBM, Intersight and VCF, on the stand-in provider. */
import { TerraformOutput, TerraformStack } from "cdktf";
import { added, overlap, Program, raw, schedule, variable } from "./program";
import type { ICredential, IDbEngine } from "../../../lib";
import { ORDINARY, Workspace } from "../../lab";
import { Library } from "../releases";

function expose(stack: TerraformStack, credential: ICredential): void {
  const fields = Object.entries(credential.fields).map(([name, secret]) => [name, secret.unsafeUnwrap()]);
  new TerraformOutput(stack, `${credential.node.id}-out`, { value: Object.fromEntries(fields), sensitive: true });
}

/** Requires that each exposed secret is one that the service holds, and returns them. */
function among(ws: Workspace, held: string[], secretsOf: (fields: Record<string, string>) => string[]): string[] {
  const secrets = Object.keys(ws.state().outputs).flatMap((name) => secretsOf(ws.output(name)));
  expect(secrets.filter((secret) => !held.includes(secret))).toEqual([]);
  return secrets;
}

const OVH_USER = "ovh_cloud_project_database_mongodb_user";
const ovhProvider = (lib: Library, stack: TerraformStack, version = "0.37.0") =>
  new lib.OvhProvider(stack, "ovh", { version });

function liveOvhPasswords(ws: Workspace): string[] {
  const users: { password: string }[] = ws.standIn("ovh").read().users;
  const held = users.map(({ password }) => password);
  return among(ws, held, ({ password }) => [password]);
}

export const ovh: Program = {
  build(lib, stack, { trigger }) {
    const { DbEngine } = lib;
    ovhProvider(lib, stack, "2.16.1");
    const shared = schedule(lib, stack, trigger);
    const at = (clusterId: string) => ({ serviceName: "p", clusterId, lookUpEndpoint: true });
    const add = (id: string, engine: IDbEngine, props: object = { username: "app" }) =>
      expose(stack, new lib.RotatingDbUser(stack, id, { engine, schedule: shared, ...props }));

    add("mongodb", DbEngine.ovhMongoDb({ ...at("mongodb"), roles: ["read@shop"] }));
    add("admin", DbEngine.ovhMongoDb(at("admin")), { username: "admin" });
    add("postgresql", DbEngine.ovhPostgreSql({ ...at("postgresql"), roles: ["replication"] }));
    add("mysql", DbEngine.ovhMySql(at("mysql")));
    add("kafka", DbEngine.ovhKafka({ ...at("kafka"), ...added(lib, { endpointComponent: "kafka" }) }));
    add("connect", DbEngine.ovhKafkaConnect(at("connect")));
    add("grafana", DbEngine.ovhGrafana(at("grafana")), { username: "avnadmin" });
    add("cassandra", DbEngine.ovhCassandra(at("cassandra")));
    add("search", DbEngine.ovhOpenSearch({ ...at("search"), acls: [{ pattern: "logs-*", permission: "read" }] }));
    add("redis", DbEngine.ovhRedis({ ...at("redis"), categories: ["+@read"], keys: ["shop:*"] }));
    add("valkey", DbEngine.ovhValkey({ ...at("valkey"), commands: ["+get"], channels: ["news"] }));
    add("m3db", DbEngine.ovhM3Db({ serviceName: "p", clusterId: "m3db", group: "readers" }));
    add("clickhouse", DbEngine.ovhClickHouse(at("clickhouse")));
    add("metrics", DbEngine.ovhPrometheus({ serviceName: "p", clusterId: "metrics", engine: "postgresql" }), {});
    add("mongometrics", DbEngine.ovhMongoDbPrometheus({ serviceName: "p", clusterId: "mongometrics" }), {});
  },
  run: {
    due: ORDINARY,
    // The first release finds only an endpoint that has the engine's name.
    prepare(ws) {
      const endpoints = [{ component: "mongodb", domain: "db.example.com", port: 27017 }];
      ws.standIn("ovh").edit((service) => (service.endpoints = { mongodb: endpoints, admin: endpoints }));
    },
    live: liveOvhPasswords,
  },
};

export const ovhAdopted: Program = {
  build(lib, stack, { trigger }) {
    ovhProvider(lib, stack);
    const engine = lib.DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c" });
    const user = (username: string, props: object) =>
      expose(stack, new lib.RotatingDbUser(stack, username, { engine, username, trigger, ...props }));
    const rotate = added(lib, { rotate: true });
    user("overlap", { strategy: overlap(lib) });
    user("kept", { adopt: { address: `${OVH_USER}.old-kept`, currentPasswordReset: "old" } });
    user("moved", { adopt: { address: `${OVH_USER}.old-moved`, ...rotate } });
    user("replaced", { adopt: { address: `${OVH_USER}.old-replaced`, ...rotate }, strategy: overlap(lib) });
    user("imported", { adopt: { importId: "p/c/imported", ...rotate } });
  },
  run: {
    async prepare(ws, lib) {
      ws.standIn("ovh").edit((service) => (service.users = [{ name: "imported", password: "unknown" }]));
      ws.synth((stack) => {
        ovhProvider(lib, stack);
        for (const name of ["kept", "moved", "replaced"]) {
          raw(stack, OVH_USER, `old-${name}`, { service_name: "p", cluster_id: "c", name, password_reset: "old" });
        }
      });
      await ws.apply();
    },
    live: liveOvhPasswords,
  },
};

const IBM_SECRET = "ibm_sm_service_credentials_secret";
const COS = "crn:v1:bluemix:public:cloud-object-storage:global:a/1:cos::";

export const ibm: Program = {
  build(lib, stack, { trigger }) {
    new lib.IbmProvider(stack, "ibm", { region: "eu-de" });
    const add = (name: string, props: object) => {
      const base = { instanceId: "sm", name, sourceServiceCrn: COS, trigger };
      expose(stack, new lib.StableServiceCredential(stack, name, { ...base, ...props }));
    };
    for (const onChange of Object.values(lib.OnChange)) {
      add(onChange.replace("_", "-"), { onChange, parameters: { HMAC: true, tier: 1 } });
    }
    add("full", {
      roleCrn: "crn:v1:bluemix:public:iam::::serviceRole:Reader",
      parameters: variable(stack, "parameters", { tier: "standard" }).value,
      parameterDefaults: { tier: "standard" },
      ttl: lib.Duration.days(30),
      rotateEvery: lib.Duration.days(7),
      labels: ["shop"],
      description: "For the shop",
    });
    add("moved", { adopt: { address: `${IBM_SECRET}.old` } });
    add("imported", { adopt: { importId: "eu-de/sm/imported" } });
  },
  run: {
    async prepare(ws, lib) {
      ws.standIn("ibm").edit((service) => (service.secrets = [{ name: "imported", source_crn: COS }]));
      ws.synth((stack) => {
        new lib.IbmProvider(stack, "ibm", { region: "eu-de" });
        raw(stack, IBM_SECRET, "old", { instance_id: "sm", name: "moved", source_service: { instance: { crn: COS } } });
      });
      await ws.apply();
    },
    live(ws) {
      const secrets: { credentials: { apikey: string } }[] = ws.standIn("ibm").read().secrets;
      const held = secrets.map(({ credentials }) => credentials.apikey);
      return among(ws, held, ({ apikey }) => [apikey]);
    },
  },
};

function drivePolicies(version: string, props: object): Program {
  return {
    build(lib, stack, { trigger }) {
      new lib.IntersightProvider(stack, "intersight", { version });
      const secret = lib.SecretValue.fromToken(variable(stack, "key", `Drive-Key-${trigger}`).stringValue);
      const add = (name: string, own: object) => new lib.DriveSecurityPolicy(stack, name, { name, ...props, ...own });
      const manualKey = { newKey: secret };
      add("manual", { manualKey, organizationMoid: "default", description: "Drives", tags: { team: "shop" } });
      add("remote", {
        remoteKey: {
          primaryServer: { address: "kmip.internal" },
          secondaryServer: { address: "spare.internal", port: 5697, timeout: lib.Duration.seconds(30) },
          serverCertificate: "CERT",
          username: "kmip",
          password: secret,
        },
      });
      add("imported", { manualKey, adopt: { importId: "imported" } });
      const fixed = { newKey: lib.SecretValue.unsafePlainText("Fixed-Key-1"), existingKey: undefined };
      add("fixed", { manualKey: fixed, allowReplacement: undefined });
    },
    run: {
      isEdit: true,
      prepare(ws) {
        const setting = { key_type: "Manual", manual_key: { new_key: "Drive-Key-1" } };
        ws.standIn("intersight").edit((service) => (service.policies = [{ name: "imported", key_setting: setting }]));
      },
      live(ws) {
        const { policies } = ws.standIn("intersight").read();
        const setting = (name: string) => policies.find((policy: { name: string }) => policy.name === name).key_setting;
        const keys = ["manual", "imported"].map((name) => setting(name).manual_key.new_key);
        keys.push(setting("remote").remote_key.auth_credentials.password);
        expect(keys).toEqual(Array(3).fill(expect.stringMatching(/^Drive-Key-\d$/)));
        return keys;
      },
    },
  };
}

export const intersight = drivePolicies("1.0.58", {});
export const intersightLegacy = drivePolicies("1.0.54", { legacyProvider: true, allowReplacement: true });

const root = (resourceName: string) => ({ resourceType: "VCENTER", resourceName, username: "root" });

export const vcf: Program = {
  build(lib, stack, { trigger }) {
    new lib.VcfProvider(stack, "vcf");
    const shared = schedule(lib, stack, trigger);
    const accounts = [
      root("plain"),
      { ...root(variable(stack, "system", "token").stringValue), key: "token", trigger: "own" },
      { ...root("moved"), adopt: { address: "vcf_credentials_rotate.old" } },
    ];
    expose(
      stack,
      new lib.VcfRotation(stack, "Rotation", { schedule: shared, accounts, ...added(lib, { verifyRotation: false }) }),
    );
    expose(stack, new lib.VcfDiscoveredRotation(stack, "Found", { trigger, resourceType: "ESXI", maxAccounts: 2 }));
    const password = lib.SecretValue.unsafePlainText(`Given-password-${trigger}`);
    expose(stack, new lib.VcfPassword(stack, "Given", { ...root("given"), password }));
    new lib.VcfAutoRotatePolicy(stack, "On", { ...root("on"), every: lib.Duration.days(10) });
    new lib.VcfAutoRotatePolicy(stack, "Off", { ...root("off"), enabled: false, resourceId: "off-id" });
  },
  run: {
    due: ORDINARY,
    async prepare(ws, lib) {
      ws.standIn("vcf").edit((service) => {
        service.accounts = ["plain", "token", "moved", "given", "on", "off"].map((name) => ({ resource_name: name }));
        service.accounts.push({ resource_name: "host", resource_type: "ESXI" });
      });
      ws.synth((stack) => {
        new lib.VcfProvider(stack, "vcf");
        const credentials = [{ credential_type: "SSH", user_name: "root" }];
        raw(stack, "vcf_credentials_rotate", "old", { resource_name: "moved", resource_type: "VCENTER", credentials });
      });
      await ws.apply();
    },
    live(ws) {
      const accounts: { password: string }[] = ws.standIn("vcf").read().accounts;
      const held = accounts.map(({ password }) => password);
      return among(ws, held, (fields) =>
        fields.password ? [fields.password] : Object.values(fields.passwords ? JSON.parse(fields.passwords) : fields),
      );
    },
  },
};
