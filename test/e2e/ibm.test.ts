/** https://github.com/IBM-Cloud/terraform-provider-ibm/issues/5739, on the stand-in provider. */
import { Fn, TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import {
  Delivery,
  Duration,
  IbmProvider,
  OnChange,
  StableServiceCredential,
  StableServiceCredentialProps,
} from "../../lib";
import { ALL_TOOLS, control, remedies, scenario, Workspace } from "../lab";
import { VerbatimResource } from "../verbatim";

const TYPE = "ibm_sm_service_credentials_secret";
const COS = "crn:v1:bluemix:public:cloud-object-storage:global:a/1:cos::";
const role = (name: string) => `crn:v1:bluemix:public:iam::::serviceRole:${name}`;
const BASE = { instanceId: "sm", name: "cos", sourceServiceCrn: COS, roleCrn: role("Writer") };

type Props = Partial<StableServiceCredentialProps>;

const service = (ws: Workspace) => ws.standIn("ibm");
const live = (ws: Workspace) => service(ws).read().secrets[0];
const ops = (ws: Workspace) =>
  service(ws)
    .writes()
    .map((write) => write.split(" ")[0]);

function variable(ws: Workspace, stack: TerraformStack, type: string, value: unknown) {
  ws.env.TF_VAR_v = JSON.stringify(value);
  return new TerraformVariable(stack, "v", { type, sensitive: type === "any" });
}

function raw(ws: Workspace, body: object = {}, parameters?: object) {
  ws.synth((stack) => {
    new IbmProvider(stack, "ibm");
    const source = { instance: { crn: COS }, role: { crn: role("Writer") }, parameters };
    new VerbatimResource(stack, "cos", TYPE, { instance_id: "sm", name: "cos", source_service: source, ...body });
  });
}

function construct(ws: Workspace, props: Props | ((stack: TerraformStack) => Props) = {}, version = "2.5.0") {
  return ws.synth((stack) => {
    new IbmProvider(stack, "ibm", { version });
    const own = typeof props === "function" ? props(stack) : props;
    const cos = new StableServiceCredential(stack, "Cos", { ...BASE, ...own });
    new TerraformOutput(stack, "apikey", { value: cos.apiKey.unsafeUnwrap(), sensitive: true });
    new TerraformOutput(stack, "version", { value: cos.version });
    return cos;
  });
}

/** The service holds one secret, consumers hold its key, and it was issued this many times. */
function expectLive(ws: Workspace, issued: number) {
  expect(service(ws).read().secrets).toHaveLength(1);
  expect(ws.output("apikey")).toBe(live(ws).credentials.apikey);
  expect(service(ws).writes("create")).toHaveLength(issued);
  expect(ws.transcript).not.toContain(live(ws).credentials.apikey);
}

control("the resource is reissued when the default is written out, and when it is left off", async (ws) => {
  for (const parameters of [undefined, { HMAC: false }, undefined]) {
    raw(ws, {}, parameters);
    await ws.apply();
  }
  expect(ops(ws)).toEqual(["create", "delete", "create", "delete", "create"]);
});

scenario("an answer without custom_metadata shows an update in every plan, until an entry is set", async (ws) => {
  service(ws).edit((held) => (held.omits_empty = true));
  construct(ws);
  await ws.apply();
  const version = ws.output("version");
  await ws.apply();
  ws.editConfig((body) => body(TYPE, "Cos").lifecycle.ignore_changes.push("custom_metadata"));
  expect(await ws.plan()).toEqual([expect.stringMatching(/^update ibm_/)]);

  ws.synth((stack) => {
    new IbmProvider(stack, "ibm", { version: "2.5.0" });
    const cos = new StableServiceCredential(stack, "Cos", BASE);
    cos.resource.addOverride("custom_metadata", { managed_by: "terraform" });
    new TerraformOutput(stack, "version", { value: cos.version });
  });
  await ws.converge();
  expect(ops(ws)).toEqual(["create", "update"]);
  expect(ws.output("version")).toBe(version);
});

scenario(
  "equivalent parameters keep the credential, and a real change replaces it once",
  async (ws) => {
    construct(ws, {}, "1.70.0");
    await ws.apply();
    const spellings: ((stack: TerraformStack) => Props)[] = [
      () => ({ parameters: { HMAC: false } }),
      (stack) => ({ parameters: { HMAC: variable(ws, stack, "bool", false).booleanValue } }),
      (stack) => ({ parameters: variable(ws, stack, "any", { HMAC: "False" }).value }),
      () => ({ parameters: Fn.jsondecode("{}") }),
    ];
    for (const spelling of spellings) {
      construct(ws, spelling, "1.70.0");
      await ws.requireEmptyPlan();
    }
    construct(ws, (stack) => ({ parameters: variable(ws, stack, "any", { hmac: false }).value }), "1.70.0");
    expect(await ws.failedPlan()).toContain("Stack/Cos: parameters: keys are case-sensitive");
    construct(ws, { parameters: { HMAC: "false", tier: 1 }, parameterDefaults: { tier: "1" } }, "1.70.0");
    await ws.apply();
    expect(ops(ws)).toEqual(["create"]);

    const version = ws.output("version");
    construct(ws, { parameters: { HMAC: "TRUE" }, parameterDefaults: { tier: "1" } }, "1.70.0");
    await ws.converge();
    expect(ops(ws)).toEqual(["create", "delete", "create"]);
    expect(live(ws).parameters).toEqual({ HMAC: true });
    expect(ws.output("version")).not.toBe(version);
    expectLive(ws, 2);
  },
  ALL_TOOLS,
);

scenario("a secret created with the default keeps living without it, and metadata changes in place", async (ws) => {
  const lifetime = { ttl: Duration.days(90), rotateEvery: Duration.days(60) };
  const labels = ["team:shop", "a ${b} %{c}"];
  construct(ws, { parameters: { HMAC: false }, ...lifetime, labels, secretGroupId: "g1", endpointType: "Private" });
  await ws.converge();
  const rotation = { auto_rotate: true, interval: 60, unit: "day" };
  expect(live(ws)).toMatchObject({ ttl: "7776000", rotation, labels, secret_group_id: "g1" });
  const version = ws.output("version");

  construct(ws, { name: "renamed", ttl: Duration.days(30), secretGroupId: "g1" });
  await ws.converge();
  expect(live(ws)).toMatchObject({ name: "renamed", ttl: "2592000", rotation: { auto_rotate: false } });
  expect(live(ws).labels).toBeUndefined();
  expect(ops(ws)).toEqual(["create", "update"]);
  expect(ws.output("version")).toBe(version);

  construct(ws, (stack) => ({
    ttl: Duration.days(30),
    rotateEvery: Duration.days(variable(ws, stack, "number", 30).numberValue),
  }));
  expect(await ws.failedPlan()).toContain("Stack/Cos: rotateEvery: is not shorter than the ttl");
});

scenario("REFUSE stops every replacing change at plan, until the remedy or the trigger asks for it", async (ws) => {
  const onChange = OnChange.REFUSE;
  construct(ws, { onChange });
  await ws.apply();
  construct(ws, { onChange, roleCrn: role("Reader") });
  expect(await ws.failedApply()).toContain("source_service[0].role[0].crn differs from the live one");
  construct(ws, { onChange, parameters: { HMAC: true } });
  const stop = await ws.failedApply();
  expect(ops(ws)).toEqual(["create"]);
  await ws.converge(...remedies(stop));
  expectLive(ws, 2);

  construct(ws, { onChange, roleCrn: role("Reader"), trigger: "leak" });
  await ws.apply();
  expect(live(ws).role_crn).toBe(role("Reader"));
  expectLive(ws, 3);

  construct(ws, { onChange, parameters: { HMAC: true }, trigger: "leak" });
  await ws.destroy();
  expect(service(ws).read().secrets).toEqual([]);
});

scenario("CREATE_FIRST creates the successor under a new name, and a failed create keeps the old one", async (ws) => {
  const onChange = OnChange.CREATE_FIRST;
  construct(ws);
  await ws.apply();
  construct(ws, { onChange });
  await ws.apply();
  construct(ws, { onChange, parameters: { HMAC: true } });
  await ws.converge();
  expect(service(ws).writes()).toEqual(["create cos", expect.stringMatching(/^create cos-\d{14}$/), "delete cos"]);

  construct(ws, { onChange });
  service(ws).fail({ op: "create" });
  await ws.failedApply();
  expectLive(ws, 2);
  await ws.converge(...remedies(await ws.failedPlan()));
  expect(live(ws).parameters).toBeUndefined();
  expectLive(ws, 3);

  construct(ws, { onChange, name: "other" });
  expect(await ws.failedPlan()).toContain("name differs from the live one");
});

scenario("a replacement survives a failed delete and create, and one lost to -target stops the plan", async (ws) => {
  construct(ws);
  await ws.apply();
  construct(ws, { parameters: { HMAC: true } });
  for (const op of ["delete", "create"]) {
    service(ws).fail({ op });
    await ws.failedApply();
  }
  await ws.apply();
  expectLive(ws, 2);

  construct(ws);
  await ws.apply(`-target=${ws.addresses().find((address) => address.includes("Fingerprint"))}`);
  await ws.converge(...remedies(await ws.failedPlan()));
  expect(live(ws).parameters).toBeUndefined();
  expectLive(ws, 3);
});

scenario("adoption by address keeps the credential, and stops if it comes with a real change", async (ws) => {
  raw(ws);
  await ws.apply();
  const adopt = { address: `${TYPE}.cos` };
  construct(ws, { adopt, parameters: { HMAC: true } });
  expect(await ws.failedPlan()).toContain("source_service[0].parameters differs from the live one");
  construct(ws, { adopt, roleCrn: role("Reader") });
  expect(remedies(await ws.failedPlan())).toEqual([expect.stringContaining(`-replace=${TYPE}.Cos_`)]);
  construct(ws, { adopt, parameters: { HMAC: false } });
  await ws.converge();
  construct(ws);
  await ws.apply();
  expect(ops(ws)).toEqual(["create"]);
  expectLive(ws, 1);
});

scenario("an import keeps one secret, and the remedy replaces another that came with a real change", async (ws) => {
  const seeded = (name: string) => ({ name, source_crn: COS, parameters: { HMAC: false } });
  service(ws).edit((held) => (held.secrets = [seeded("kept"), seeded("changed")]));
  ws.synth((stack) => {
    new IbmProvider(stack, "ibm");
    for (const name of ["kept", "changed"]) {
      const parameters = name === "changed" ? { HMAC: true } : undefined;
      new StableServiceCredential(stack, name, { ...BASE, name, parameters, adopt: { importId: `eu-de/sm/${name}` } });
    }
  });
  await ws.converge(...remedies(await ws.failedPlan()));
  expect(service(ws).writes()).toEqual(["delete changed", "create changed"]);
});

control("the resource loses a failed change of ttl in silence", async (ws) => {
  raw(ws, { ttl: "172800" });
  await ws.apply();
  raw(ws, { ttl: "86400" });
  service(ws).fail({ op: "update" });
  await ws.failedApply();
  await ws.requireEmptyPlan();
  expect(live(ws).ttl).toBe("172800");
});

scenario(
  "a failed change of ttl stops the plan, and the remedy sends it in place however often it fails",
  async (ws) => {
    construct(ws, { ttl: Duration.days(2) });
    await ws.apply();
    construct(ws, { ttl: Duration.days(1) });
    service(ws).fail({ op: "update", times: 2 });
    await ws.failedApply();
    await ws.failedApply(...remedies(await ws.failedPlan()));
    await ws.converge(...remedies(await ws.failedPlan()));
    expect(live(ws).ttl).toBe("86400");

    construct(ws, { ttl: Duration.days(3) });
    service(ws).fail({ op: "update" });
    await ws.failedApply();
    await ws.converge(...remedies(await ws.failedPlan()));
    expect(live(ws).ttl).toBe("4320m");
    expectLive(ws, 1);
  },
);

scenario("an expired credential stops the plan, and a key that does not exist is named", async (ws) => {
  construct(ws, { ttl: Duration.days(1) });
  await ws.apply();
  service(ws).edit((held) => (held.secrets[0].expiration_date = "2020-01-01T00:00:00Z"));
  const stop = await ws.failedPlan();
  expect(stop).toContain("the credential has expired");
  await ws.apply(...remedies(stop));
  expectLive(ws, 2);

  ws.synth((stack) => {
    new IbmProvider(stack, "ibm", { version: "2.5.0" });
    const cos = new StableServiceCredential(stack, "Cos", BASE);
    new TerraformOutput(stack, "length", { value: Fn.lengthOf(cos.field("passwd").unsafeUnwrap()), sensitive: true });
  });
  expect(await ws.failedPlan()).toMatch(/Invalid index[^]*passwd/);
  expect(ws.transcript).not.toContain(live(ws).credentials.apikey);
});

scenario("one apply brings a rotation by the service to a real Kubernetes Secret", async (ws) => {
  const build = (HMAC: boolean) =>
    ws.synth((stack) => {
      new IbmProvider(stack, "ibm");
      const lifetime = { ttl: Duration.days(90), rotateEvery: Duration.days(60) };
      const props = { ...BASE, ...lifetime, parameters: { HMAC }, onChange: OnChange.CREATE_FIRST };
      const cos = new StableServiceCredential(stack, "Cos", props);
      cos.deliverTo(
        Delivery.kubernetesSecret({ namespace: ws.id, name: "cos", templates: { role: "{{iam_role_crn}}" } }),
      );
      new TerraformOutput(stack, "status", { value: [cos.version, cos.expiration, cos.nextRotation] });
    });
  const expectDelivered = async () => {
    const { credentials, expiration_date: expiration, next_rotation_date: next } = live(ws);
    const expected = { apikey: credentials.apikey, ...credentials.cos_hmac_keys, role: role("Writer") };
    expect(await ws.kubernetes.secret(ws.id, "cos")).toEqual(expected);
    expect(ws.output("status").slice(1)).toEqual([expiration, next]);
    expect(ws.transcript).not.toContain(credentials.apikey);
    return ws.output("status")[0];
  };
  build(true);
  await ws.apply();
  const version = await expectDelivered();

  service(ws).edit((held) => delete held.secrets[0].credentials);
  await ws.converge();
  expect(live(ws).versions_total).toBe(2);
  expect(await expectDelivered()).not.toBe(version);
  expect(ops(ws)).toEqual(["create"]);

  build(false);
  ws.kubernetes.fail(/^PATCH .*secrets/);
  await ws.failedApply();
  expect(ops(ws)).toEqual(["create", "create"]);
  await ws.converge();
  expect(ops(ws)).toEqual(["create", "create", "delete"]);
  await expectDelivered();
});
