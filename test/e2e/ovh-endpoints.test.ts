/** `lookUpEndpoint`, on the stand-in provider. */
import { TerraformOutput } from "cdktf";
import { DbEndpoint, DbEngine, IDbEngine, OvhProvider, RotatingDbUser } from "../../lib";
import { ALL_TOOLS, scenario, Workspace } from "../lab";

const at = (clusterId: string) => ({ serviceName: "p", clusterId, lookUpEndpoint: true });

/** Gives each cluster these components, each on a host of its own name. */
function offer(ws: Workspace, clusters: Record<string, string[]>) {
  const endpoints = Object.entries(clusters).map(([id, components]) => [
    id,
    components.map((component) => ({ component, domain: component, port: 1 })),
  ]);
  ws.standIn("ovh").edit((service) => (service.endpoints = Object.fromEntries(endpoints)));
}

function users(ws: Workspace, engines: IDbEngine[], endpoint?: DbEndpoint) {
  ws.synth((stack) => {
    new OvhProvider(stack, "ovh", { version: "2.16.1" });
    const all = engines.map(
      (engine, i) => new RotatingDbUser(stack, `User${i}`, { engine, username: "app", endpoint }),
    );
    new TerraformOutput(stack, "hosts", { value: all.map(({ host }) => host) });
  });
}

scenario("the engine's own component comes first, then its other name, unless one is asked for", async (ws) => {
  const kafka = ["kafkaSASL", "kafka"];
  offer(ws, { a: ["mongodbSrv", "mongodb"], b: ["mongodbSrv"], c: ["graphite", "m3coordinator"], d: kafka, e: kafka });
  users(ws, [
    DbEngine.ovhMongoDb(at("a")),
    DbEngine.ovhMongoDb(at("b")),
    DbEngine.ovhM3Db(at("c")),
    DbEngine.ovhKafka({ ...at("d"), endpointComponent: "kafka" }),
    DbEngine.ovhKafka({ ...at("e"), endpointComponent: "kafkasasl" }),
  ]);
  await ws.converge();
  expect(ws.output("hosts")).toEqual(["mongodb", "mongodbSrv", "m3coordinator", "kafka", "kafkaSASL"]);
});

scenario(
  "a missing component stops the plan with a list of those found",
  async (ws) => {
    const message = /Stack\/User0: engine.lookUpEndpoint: .* no endpoint "mysql", only these: mysqlx, mysqlRead;/;
    offer(ws, { c: ["mysqlx", "mysqlRead"] });
    users(ws, [DbEngine.ovhMySql(at("c"))]);
    expect(await ws.failedPlan()).toMatch(message);

    ws.editConfig((body) => delete body("ovh_cloud_project_database_user", "User0").lifecycle);
    const bare = await ws.failedPlan();
    expect(bare).toContain("Invalid index");
    expect(bare).not.toContain("mysqlx");

    users(ws, [DbEngine.ovhMySql(at("c"))], { host: "db.example.com" });
    await ws.apply();
    expect(ws.output("hosts")).toEqual(["db.example.com"]);
  },
  ALL_TOOLS,
);
