/** The modules for the five reports: each example as it stands, and a live resource that moves in. */
import * as fs from "fs";
import { example, movingIn, reviewedApply, setVariables, withArguments } from "./support";
import { ALL_TOOLS, remedies, scenario, Workspace } from "../../lab";
import { accountScenario } from "../managed-master/account";
import { rotated, Vcf } from "../vcf-lab";

describe("ovh-mongodb-user", () => {
  const text = example("ovh-mongodb-user", "0.37.0");
  const start = (ws: Workspace) => setVariables(ws, { namespace: ws.id, service_name: "p", cluster_id: "c" });
  const expectLive = async (ws: Workspace, resets: number) => {
    const [{ password }] = ws.standIn("ovh").read().users;
    expect(await ws.kubernetes.secret(ws.id, "db")).toEqual({ username: "app", password });
    expect(ws.standIn("ovh").writes("reset")).toHaveLength(resets);
    expect(ws.transcript).not.toContain(password);
  };

  scenario(
    "a reset reaches the caller's Secret in one apply, and a failed one stops with a remedy that works",
    async (ws) => {
      start(ws).writeHcl(text);
      await ws.converge();
      await ws.converge("-var=reset=");
      await setVariables(ws, { reset: 1 }).converge();
      await expectLive(ws, 1);

      ws.standIn("ovh").fail({ op: "reset", mode: "fail-after" });
      await setVariables(ws, { reset: 2 }).failedApply();
      const stop = await ws.failedPlan();
      expect(stop).toContain("For MODULE, write the address");
      await ws.converge(...remedies(stop.replace(/'MODULE\.(.*?)'/g, "module.user.$1")));
      await expectLive(ws, 3);
    },
    ALL_TOOLS,
  );

  scenario("a live user moves in with no reset, and rotates later", async (ws) => {
    const body = 'service_name = "p"\ncluster_id = "c"\nname = "app"\nroles = ["readWrite@shop"]\npassword_reset = "x"';
    const { before, after } = movingIn("ovh-mongodb-user", text, body);
    start(ws).writeHcl(before);
    await ws.apply();
    ws.writeHcl(withArguments(after, 'current_password_reset = "x"'));
    await reviewedApply(ws);
    await expectLive(ws, 0);
    ws.advance(91);
    await reviewedApply(ws, "--rotations-only");
    await expectLive(ws, 1);
  });
});

accountScenario(
  "rds-master-secret: the switch to a managed password reaches the policy in one apply",
  async (ws, aws) => {
    setVariables(ws, { password: "raw-password" }).writeHcl(example("rds-master-secret"));
    await ws.apply();
    await setVariables(ws, { managed: true }).converge();
    const { SecretList } = await aws.call("secretsmanager", "ListSecrets");
    const [policy] = ws.state().resources.find(({ type }: { type: string }) => type === "aws_iam_policy").instances;
    expect([JSON.parse(policy.attributes.policy).Statement[0].Resource]).toEqual(
      SecretList.map(({ ARN }: { ARN: string }) => ARN),
    );
  },
);

describe("ibm-service-credential", () => {
  const text = example("ibm-service-credential", "1.70.0");
  const crn = "crn:v1:bluemix:public:cloud-object-storage:global:a/1:cos::";
  const start = (ws: Workspace) => setVariables(ws, { instance_id: "sm", storage_crn: crn });
  const expectLive = (ws: Workspace, issued: number) => {
    expect([ws.output("apikey")]).toEqual(
      ws
        .standIn("ibm")
        .read()
        .secrets.map((one: { credentials: { apikey: string } }) => one.credentials.apikey),
    );
    expect(ws.standIn("ibm").writes("create")).toHaveLength(issued);
  };

  scenario("a default that is written out keeps the credential, and a real change issues one", async (ws) => {
    start(ws).writeHcl(text);
    await ws.converge();
    await setVariables(ws, { parameters: "{HMAC=false}" }).converge();
    expectLive(ws, 1);
    await setVariables(ws, { parameters: "{HMAC=true}" }).converge();
    expectLive(ws, 2);
  });

  scenario("a live secret moves in", async (ws) => {
    const source = `instance {\ncrn = "${crn}"\n}\nrole {\ncrn = "crn:v1:bluemix:public:iam::::serviceRole:Writer"\n}`;
    const body = `instance_id = "sm"\nname = "storage"\nsource_service {\n${source}\n}`;
    const { before, after } = movingIn("ibm-service-credential", text, body);
    start(ws).writeHcl(before);
    await ws.apply();
    ws.writeHcl(after);
    await reviewedApply(ws);
    expectLive(ws, 1);
  });
});

describe("vcf-rotation", () => {
  const text = example("vcf-rotation", "0.10.0");

  scenario("the password rotates again and again", async (ws) => {
    const vcf = new Vcf(ws).seed("a");
    setVariables(ws, { vcenter: "a" }).writeHcl(text);
    for (let round = 0; round < 3; round++) {
      await ws.converge();
      expect([vcf.newWrites(), ws.output("password")]).toEqual([rotated("a"), vcf.held("a").password]);
      ws.advance(91);
    }
  });

  scenario("a live rotation moves in with no new password", async (ws) => {
    const vcf = new Vcf(ws).seed("a");
    const body =
      'resource_type = "VCENTER"\nresource_name = "a"\ncredentials {\ncredential_type = "SSH"\nuser_name = "root"\n}';
    const { before, after } = movingIn("vcf-rotation", text, body);
    setVariables(ws, { vcenter: "a" }).writeHcl(before);
    await ws.apply();
    ws.writeHcl(after);
    await reviewedApply(ws);
    expect([vcf.newWrites(), ws.output("password")]).toEqual([rotated("a"), vcf.held("a").password]);
  });
});

scenario("intersight-drive-policy: no endless diff, and the password survives each edit", async (ws) => {
  const held = () => {
    const { auth_credentials, primary_server } = ws.standIn("intersight").read().policies[0].key_setting.remote_key;
    return [auth_credentials.password, primary_server.ip_address];
  };
  const first = { organization_moid: "abc", kmip_server: "10.0.0.1", kmip_certificate: "CERT" };
  setVariables(ws, { ...first, kmip_password: "Secret-one" }).writeHcl(example("intersight-drive-policy", "1.0.58"));
  await ws.converge();
  await setVariables(ws, { kmip_password: "Secret-two" }).converge();
  await setVariables(ws, { kmip_server: "10.0.0.2" }).converge();
  expect(held()).toEqual(["Secret-two", "10.0.0.2"]);

  // The policy alone in state, under a raw address, is what a live resource is.
  const state = ws.state();
  const policy = state.resources.find(({ type }: { type: string }) => type.startsWith("intersight_"));
  const instances = policy.instances.map((one: object) => ({ ...one, dependencies: [] }));
  const resources = [{ ...policy, module: undefined, name: "live", instances }];
  fs.writeFileSync(ws.file("terraform.tfstate"), JSON.stringify({ ...state, resources, check_results: null }));
  ws.writeHcl(movingIn("intersight-drive-policy", example("intersight-drive-policy", "1.0.58"), "").after);
  await ws.converge();
  expect([held(), ws.standIn("intersight").writes("create").length]).toEqual([["Secret-two", "10.0.0.2"], 1]);
  expect(ws.transcript).not.toContain("Secret-");
});
