import { TerraformOutput, TerraformVariable } from "cdktf";
import {
  Delivery,
  Duration,
  IbmProvider,
  OnChange,
  SecretValue,
  StableServiceCredential,
  StableServiceCredentialProps,
} from "../../../lib";
import { synth } from "../synth";

const TYPE = "ibm_sm_service_credentials_secret";
const BASE = {
  instanceId: "0f1e",
  name: "cos-writer",
  sourceServiceCrn: "crn:v1:bluemix:public:cloud-object-storage:global:a/1:cos::",
  roleCrn: "crn:v1:bluemix:public:iam::::serviceRole:Writer",
};

type Props = Partial<StableServiceCredentialProps>;

const build = (props: Props = {}, use?: (cos: StableServiceCredential) => void) =>
  synth((stack) => {
    const cos = new StableServiceCredential(stack, "Cos", { ...BASE, ...props });
    use?.(cos);
    return cos;
  });

test("the addresses and triggers in users' state stay as they are", () => {
  const { json } = build({ ttl: Duration.days(1), parameters: { HMAC: false } });
  const markers = Object.entries<{ triggers_replace: unknown }>(json.resource.terraform_data);
  expect({
    secret: Object.keys(json.resource[TYPE]),
    ...Object.fromEntries(markers.map(([name, body]) => [name, body.triggers_replace])),
  }).toMatchSnapshot();
});

test("parameters go out as strings, without nulls, and text stays text", () => {
  const { only } = build({ parameters: { HMAC: "TRUE", size: 2, gone: null, note: "${x}" } });
  expect(only(TYPE).source_service.parameters).toEqual({ HMAC: "true", size: "2", note: '${"\\u0024{x}"}' });
});

test("a delivery gets the HMAC keys only if there are some, and any other key by name", () => {
  const keys = (props: Props, named?: Record<string, string>) =>
    build(props, (cos) => cos.deliverTo(Delivery.kubernetesSecret({ name: "cos", keys: named }))).only(
      "kubernetes_secret_v1",
    ).data;
  expect(Object.keys(keys({}))).toEqual(["apikey"]);
  expect(keys({ parameters: { HMAC: true } })).toEqual({
    apikey: expect.stringContaining('credentials["apikey"]'),
    access_key_id: expect.stringContaining('credentials["cos_hmac_keys.access_key_id"]'),
    secret_access_key: expect.stringContaining('credentials["cos_hmac_keys.secret_access_key"]'),
  });
  expect(keys({}, { URL: "connection.postgres.composed.0" })).toEqual({
    URL: expect.stringMatching(/^\$\{sensitive\(.*credentials\["connection.postgres.composed.0"\]/),
  });
});

test("names a field that cannot exist", () => {
  const { built } = build();
  expect(() => built.secretAccessKey).toThrow("without HMAC keys; set parameters: { HMAC: true }");
  expect(() => built.field("apiKey")).toThrow('there is no field "apiKey"; use apikey');
});

test("takes tokens and a provider alias", () => {
  const { only, json } = synth((stack) => {
    const token = new TerraformVariable(stack, "v", {});
    const { stringValue: value } = token;
    const provider = new IbmProvider(stack, "ibm", { alias: "eu", apiKey: SecretValue.fromToken(value) });
    const cos = new StableServiceCredential(stack, "Cos", {
      instanceId: value,
      name: `cos-${value}`,
      sourceServiceCrn: `crn:v1:${value}`,
      roleCrn: value,
      labels: token.listValue,
      parameters: { HMAC: token.booleanValue },
      ttl: Duration.days(token.numberValue),
      provider,
    });
    new TerraformOutput(stack, "id", { value: cos.accessKeyId.unsafeUnwrap(), sensitive: true });
  });
  expect(only(TYPE)).toMatchObject({ provider: "ibm.eu", name: "cos-${var.v}", labels: "${var.v}" });
  expect(json.provider.ibm).toEqual([{ alias: "eu", ibmcloud_api_key: "${sensitive(var.v)}" }]);
});

test.each<[Props, string]>([
  [{ name: "cos writer" }, 'name: "cos writer" is not valid'],
  [{ name: "x".repeat(242), onChange: OnChange.CREATE_FIRST }, "use 2 to 241 letters"],
  [{ instanceId: BASE.sourceServiceCrn }, "use the instance's GUID, not its CRN"],
  [{ sourceServiceCrn: "crn:v1:bluemix:public:cos:global:a/1:cos" }, "use the CRN of the instance"],
  [{ sourceServiceCrn: BASE.roleCrn }, "sourceServiceCrn: "],
  [{ roleCrn: "Writer" }, 'roleCrn: "Writer" is not valid; use the CRN of the role'],
  [{ parameters: { serviceid_crn: "ServiceId-1" } }, "parameters.serviceid_crn: "],
  [{ parameters: { hmac: true } }, 'keys are case-sensitive, so "hmac" is not HMAC; write HMAC'],
  [{ parameters: { HMAC: "yes" } }, 'parameters.HMAC: "yes" is not known; use one of true, false'],
  [{ parameters: { nested: { a: 1 } } }, "parameters.nested: is not a single value"],
  [{ parameterDefaults: { a: Duration.days(1) } }, "parameterDefaults.a: is not a single value"],
  [{ ttl: Duration.hours(23) }, "ttl: 23 hours cannot be used; use a whole number of minutes, from 1 day to 90 days"],
  [{ ttl: Duration.days(91) }, "ttl: 91 days cannot be used"],
  [{ rotateEvery: Duration.hours(36) }, "rotateEvery: 36 hours cannot be used"],
  [{ ttl: Duration.hours(48), rotateEvery: Duration.days(2) }, "2 days is not shorter than the ttl of 48 hours"],
  [{ endpointType: "direct" }, 'endpointType: "direct" is not known; use one of public, private'],
  [{ onChange: "ask" as OnChange }, 'onChange: "ask" is not known'],
  [{ labels: ["a", " "] }, "labels[1]: "],
  [{ region: "EU-DE" }, "use a region in lower case"],
  [{ secretGroupId: "my group" }, "use the group's id"],
])("refuses %j", (props, message) => {
  expect(() => build(props)).toThrow(/Cos: /);
  expect(() => build(props)).toThrow(message);
});
