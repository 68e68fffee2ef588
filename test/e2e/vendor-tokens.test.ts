/** A variable in each prop of the OVH, IBM, VCF and Intersight constructs reaches the stand-in service as its value. */
import { TerraformOutput, TerraformStack, TerraformVariable, Token } from "cdktf";
import { Vcf } from "./vcf-lab";
import {
  DbEngine,
  DriveSecurityPolicy,
  Duration,
  IbmProvider,
  IDbEngine,
  IntersightProvider,
  OvhOpenSearchAcl,
  OvhProvider,
  RotatingDbUser,
  SecretValue,
  StableServiceCredential,
  VcfAutoRotatePolicy,
  VcfDiscoveredRotation,
  VcfPassword,
  VcfProvider,
  VcfRotation,
} from "../../lib";
import { scenario, Workspace } from "../lab";

/** Turns values into variables of each kind of token. */
function variables(ws: Workspace, stack: TerraformStack) {
  let count = 0;
  const variable = (type: string, value: unknown) => {
    const name = `v${count++}`;
    // Terraform reads any value but a string as an expression.
    ws.env[`TF_VAR_${name}`] = type === "string" ? `${value}` : JSON.stringify(value).replaceAll("$", "\\u0024");
    return new TerraformVariable(stack, name, { type });
  };
  const str = (value: string) => variable("string", value).stringValue;
  return {
    str,
    secret: (value: string) => SecretValue.fromToken(str(value)),
    num: (value: number) => variable("number", value).numberValue,
    list: (...value: string[]) => variable("list(string)", value).listValue,
    map: (value: Record<string, string>) => Token.asStringMap(variable("map(string)", value).value),
    any: <T>(value: T) => variable("any", value).value as T,
  };
}

scenario("OVH's options take tokens", async (ws) => {
  const acl: OvhOpenSearchAcl = { pattern: "logs-${x}", permission: "read" };
  ws.synth((stack) => {
    const { str, secret, list, any } = variables(ws, stack);
    const keys = { applicationKey: str("k"), applicationSecret: secret("s"), consumerKey: secret("c") };
    const oauth = { clientId: str("i"), clientSecret: secret("s") };
    new OvhProvider(stack, "ovh", { version: "2.16.1", endpoint: str("ovh-eu"), ...keys, ...oauth });
    const at = (id: string) => ({ serviceName: str("p"), clusterId: str(id) });
    const user = (id: string, engine: IDbEngine) => new RotatingDbUser(stack, id, { engine, username: str("app") });
    user("A", DbEngine.ovhMongoDb({ ...at("a"), roles: list("read@shop") }));
    user("B", DbEngine.ovhPostgreSql({ ...at("b"), roles: [str("replication")] }));
    user("C", DbEngine.ovhOpenSearch({ ...at("c"), acls: any([acl]) }));
    user("D", DbEngine.ovhOpenSearch({ ...at("d"), acls: [any(acl), acl] }));
    user("E", DbEngine.ovhOpenSearch({ ...at("e"), acls: [{ pattern: str(acl.pattern), permission: str("read") }] }));
    const rules = { categories: list("+@read"), commands: list("+get"), keys: list("k*"), channels: list("news") };
    user("F", DbEngine.ovhValkey({ ...at("f"), ...rules }));
    user("G", DbEngine.ovhM3Db({ ...at("g"), group: str("readers") }));
    const kafka = user(
      "H",
      DbEngine.ovhKafka({ ...at("h"), lookUpEndpoint: true, endpointComponent: str("kafkaSASL") }),
    );
    new RotatingDbUser(stack, "I", { engine: DbEngine.ovhPrometheus({ ...at("i"), engine: str("mysql") }) });
    new TerraformOutput(stack, "port", { value: kafka.port });
  });
  await ws.converge();
  const users: { cluster_id: string }[] = ws.standIn("ovh").read().users;
  expect(Object.fromEntries(users.map((user) => [user.cluster_id, user]))).toMatchObject({
    a: { service_name: "p", name: "app", roles: ["read@shop"] },
    b: { roles: ["replication"] },
    c: { acls: [acl] },
    d: { acls: [acl] },
    e: { acls: [acl] },
    f: { categories: ["+@read"], commands: ["+get"], keys: ["k*"], channels: ["news"] },
    g: { group: "readers" },
    i: { engine: "mysql" },
  });
  expect(ws.output("port")).toBe(20186);
});

scenario("IBM's and Intersight's props take tokens", async (ws) => {
  const source = "crn:v1:bluemix:public:cloud-object-storage:global:a/1:cos::";
  const role = "crn:v1:bluemix:public:iam::::serviceRole:Reader";
  ws.synth((stack) => {
    const { str, secret, num, list, map } = variables(ws, stack);
    new IbmProvider(stack, "ibm", { region: str("eu-gb"), apiKey: secret("k") });
    const cos = new StableServiceCredential(stack, "Cos", {
      instanceId: str("sm"),
      name: str("cos"),
      sourceServiceCrn: str(source),
      roleCrn: str(role),
      parameters: map({ HMAC: "True" }),
      trigger: str("1"),
      ttl: Duration.days(num(2)),
      rotateEvery: Duration.hours(num(24)),
      secretGroupId: str("group"),
      labels: list("team:shop"),
      description: str("A ${text}"),
      region: str("eu-de"),
      endpointType: str("private"),
    });
    new TerraformOutput(stack, "role", { value: cos.field(str("iam_role_crn")).unsafeUnwrap(), sensitive: true });

    new IntersightProvider(stack, "intersight", { endpoint: str("e"), apiKey: str("k"), secretKey: secret("s") });
    new DriveSecurityPolicy(stack, "Drives", {
      name: str("drives"),
      organizationMoid: str("org"),
      description: str("Drives"),
      tags: { [str("team")]: str("shop"), size: `${num(3)}` },
      remoteKey: {
        primaryServer: { address: str("10.0.0.1"), port: num(5697), timeout: Duration.minutes(num(2)) },
        serverCertificate: str("CERT"),
        username: str("kmip"),
        password: secret("login"),
        existingKey: secret("existing"),
      },
    });
  });
  await ws.converge();
  expect(ws.output("role")).toBe(role);
  expect(ws.standIn("ibm").read().secrets).toMatchObject([
    {
      instance_id: "sm",
      name: "cos",
      source_crn: source,
      parameters: { HMAC: true },
      ttl: "172800",
      rotation: { interval: 1 },
      secret_group_id: "group",
      labels: ["team:shop"],
      description: "A ${text}",
    },
  ]);
  expect(ws.standIn("intersight").read().policies).toMatchObject([
    {
      name: "drives",
      organization: { moid: "org" },
      description: "Drives",
      tags: [
        { key: "size", value: "3" },
        { key: "team", value: "shop" },
      ],
      key_setting: {
        remote_key: {
          primary_server: { ip_address: "10.0.0.1", port: 5697, timeout: 120 },
          server_certificate: "CERT",
          auth_credentials: { username: "kmip", password: "login" },
          existing_key: "existing",
        },
      },
    },
  ]);
});

scenario("VCF's props take tokens", async (ws) => {
  const vcf = new Vcf(ws).seed("a", "b", "c", "d");
  ws.synth((stack) => {
    const { str, secret, num, any } = variables(ws, stack);
    const login = { host: str("h"), username: str("u"), password: secret("p") };
    new VcfProvider(stack, "vcf", { ...login, allowUnverifiedTls: any(true) });
    const user = (name: string) => ({ resourceType: str("vCenter"), resourceName: str(name), username: str("root") });
    const ssh = { credentialType: str("ssh") };
    const accounts = [{ ...user("a"), ...ssh, key: "a", trigger: str("1") }];
    new VcfRotation(stack, "A", { accounts, trigger: str("1"), verifyRotation: true });
    new VcfPassword(stack, "B", { ...user("b"), ...ssh, password: secret("given secret") });
    const filters = { domainName: str("management"), accountType: str("user"), username: str("root"), ...ssh };
    const rest = new VcfDiscoveredRotation(stack, "C", { resourceType: str("vcenter"), ...filters, maxAccounts: 2 });
    new VcfAutoRotatePolicy(stack, "D", { ...user("d"), resourceId: str("d-id"), every: Duration.hours(num(48)) });
    const value = rest.passwordOf(str("c"), str("root"), str("ssh")).unsafeUnwrap();
    new TerraformOutput(stack, "c", { value, sensitive: true });
  });
  await ws.converge();
  expect(vcf.newWrites()).toEqual(["rotate a", "update b", "rotate c", "rotate d", "policy d"]);
  expect(ws.output("c")).toBe(vcf.held("c").password);
  expect([vcf.held("b").password, vcf.held("d").auto_rotate_days]).toEqual(["given secret", 2]);
});
