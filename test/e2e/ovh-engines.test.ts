/** Every OVH user resource, on the stand-in provider. */
import { TerraformOutput } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  IDbEngine,
  OvhProvider,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
} from "../../lib";
import { control, scenario, Workspace } from "../lab";
import { VerbatimResource } from "../verbatim";

const at = (clusterId: string) => ({ serviceName: "p", clusterId, lookUpEndpoint: true });
const ENGINES: Record<string, (cluster: ReturnType<typeof at>) => IDbEngine> = {
  mongodb: (c) => DbEngine.ovhMongoDb({ ...c, roles: ["read@shop"] }),
  postgresql: (c) => DbEngine.ovhPostgreSql({ ...c, roles: ["replication"] }),
  mysql: DbEngine.ovhMySql,
  kafka: (options) => DbEngine.ovhKafka({ ...options, endpointComponent: "kafka" }),
  kafkaConnect: DbEngine.ovhKafkaConnect,
  grafana: DbEngine.ovhGrafana,
  cassandra: DbEngine.ovhCassandra,
  opensearch: (c) => DbEngine.ovhOpenSearch({ ...c, acls: [{ pattern: "logs-*", permission: "read" }] }),
  redis: (c) => DbEngine.ovhRedis({ ...c, categories: ["+@read"], keys: ["shop:*"] }),
  m3db: (c) => DbEngine.ovhM3Db({ ...c, group: "readers" }),
  valkey: (c) => DbEngine.ovhValkey({ ...c, commands: ["+get"], channels: ["news"] }),
  clickhouse: DbEngine.ovhClickHouse,
  prometheus: (c) => DbEngine.ovhPrometheus({ ...c, engine: "PostgreSQL" }),
  mongoPrometheus: DbEngine.ovhMongoDbPrometheus,
};
const MISSING = {
  "0.37.0": ["valkey", "clickhouse", "prometheus", "mongoPrometheus"],
  "2.16.1": [],
  "2.19.0": ["cassandra", "redis", "m3db"],
};

const users = (ws: Workspace): Record<string, string>[] => ws.standIn("ovh").read().users;

for (const [version, missing] of Object.entries<string[]>(MISSING)) {
  scenario(`every engine of ${version} hands on the live password, in a URI too`, async (ws) => {
    const names = Object.keys(ENGINES).filter((name) => !missing.includes(name));
    const passwords = new Set();
    for (const trigger of ["1", "2"]) {
      ws.synth((stack) => {
        new OvhProvider(stack, "ovh", { version });
        const schedule = new RotationSchedule(stack, "Schedule", { trigger });
        for (const name of names) {
          const username = /prometheus/i.test(name) ? undefined : name === "grafana" ? "avnadmin" : "app";
          const user = new RotatingDbUser(stack, name, { engine: ENGINES[name](at(name)), username, schedule });
          // A resource, not an output: an output is evaluated late, and would hide a stale plan.
          new VerbatimResource(stack, `${name}-consumer`, "terraform_data", {
            triggers_replace: user.uri!.unsafeUnwrap(),
          });
        }
      });
      await ws.converge();
      for (const name of names) {
        const consumer = ws
          .state()
          .resources.find((resource: { name: string }) => resource.name === `${name}-consumer`);
        const uri = new URL(consumer.instances[0].attributes.triggers_replace.value);
        const user = users(ws).find(({ cluster_id }) => cluster_id === name)!;
        expect([uri.username, decodeURIComponent(uri.password)]).toEqual([user.name, user.password]);
        expect(uri.hostname).toContain(name.toLowerCase());
        passwords.add(user.password);
        if (name === "mongodb") {
          expect([uri.protocol, uri.port, uri.search]).toEqual(["mongodb+srv:", "", "?authSource=admin&tls=true"]);
        } else if (name === "postgresql") {
          expect([uri.protocol, uri.port]).toEqual(["postgres:", "20184"]);
        }
      }
    }
    expect(passwords.size).toBe(2 * names.length);
  });
}

control("the Prometheus resource is still one apply late on the latest release", async (ws) => {
  for (const reset of ["1", "2"]) {
    ws.synth((stack) => {
      new OvhProvider(stack, "ovh", { version: "2.19.0" });
      const body = { service_name: "p", cluster_id: "c", engine: "mysql", password_reset: reset };
      const user = new VerbatimResource(stack, "user", "ovh_cloud_project_database_prometheus", body);
      new VerbatimResource(stack, "consumer", "terraform_data", {
        triggers_replace: user.getStringAttribute("password"),
      });
    });
    await ws.apply();
  }
  expect(await ws.plan()).toEqual(["replace terraform_data.consumer"]);
});

scenario("with overlap, MongoDB gets the next user before it loses the last, until it is switched off", async (ws) => {
  const overlap = RotationStrategy.overlap({ grace: Duration.seconds(0) });
  const username = "a-name-that-is-too-long-for-a-suffix";
  const seen: string[] = [];
  for (const [trigger, strategy] of [["1"], ["1", overlap], ["2", overlap], ["2"]] as [string, RotationStrategy?][]) {
    ws.synth((stack) => {
      new OvhProvider(stack, "ovh", { version: "0.37.0" });
      const user = new RotatingDbUser(stack, "App", { engine: ENGINES.mongodb(at("c")), username, trigger, strategy });
      new TerraformOutput(stack, "login", { value: [user.username, user.password.unsafeUnwrap()], sensitive: true });
    });
    await ws.converge();
    expect(users(ws).map(({ name, password, roles }) => [name, password, roles])).toEqual([
      [...ws.output("login"), ["read@shop"]],
    ]);
    seen.push(users(ws)[0].name);
  }
  const [first, second, third] = seen;
  expect(third).toMatch(/^a-name-that-is-too-long_[\da-f]{8}$/);
  const order = [`create ${first}`, `create ${second}`, `delete ${first}`, `create ${third}`, `delete ${second}`];
  expect(ws.standIn("ovh").writes().slice(0, order.length)).toEqual(order);
});

scenario("an unfinished overlap cannot be switched off until an apply has finished it", async (ws) => {
  const user = (trigger: string, strategy?: RotationStrategy) =>
    ws.synth((stack) => {
      new OvhProvider(stack, "ovh", { version: "0.37.0" });
      new RotatingDbUser(stack, "App", {
        engine: ENGINES.mongodb(at("c")),
        username: "app",
        trigger,
        strategy,
      }).deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
    });
  const overlap = RotationStrategy.overlap({ grace: Duration.seconds(0) });
  user("1", overlap);
  await ws.apply();
  user("2", overlap);
  ws.kubernetes.fail(/^PATCH .*secrets/);
  await ws.failedApply();

  user("2");
  expect(await ws.failedApply()).toContain("Error: Cycle");
  expect(users(ws)).toHaveLength(2);

  user("2", overlap);
  await ws.apply();
  user("2");
  await ws.converge();
  const { password } = await ws.kubernetes.secret(ws.id, "db");
  expect(users(ws)).toMatchObject([{ name: expect.stringMatching(/^app\b/), password }]);
});

scenario("a Prometheus user of Redis is rejected at plan by the releases that dropped Redis", async (ws) => {
  const metrics = (version: string) =>
    ws.synth((stack) => {
      new OvhProvider(stack, "ovh", { version });
      new RotatingDbUser(stack, "Metrics", { engine: DbEngine.ovhPrometheus({ ...at("c"), engine: "redis" }) });
    });
  metrics("2.16.1");
  expect(await ws.plan()).toContainEqual(expect.stringMatching(/^create ovh_/));
  metrics("2.19.0");
  expect(await ws.failedPlan()).toContain("got redis");
});
