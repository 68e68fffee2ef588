/** How many applies each of the five vendor reports takes until all is right and the plan is empty. */
import { DbInstance } from "@cdktf/provider-aws/lib/db-instance";
import { SsmParameter } from "@cdktf/provider-aws/lib/ssm-parameter";
import { SecretV1 } from "@cdktf/provider-kubernetes/lib/secret-v1";
import { StaticResource } from "@cdktf/provider-time/lib/static-resource";
import { TerraformStack } from "cdktf";
import { printTable } from "./measure";
import * as lib from "../lib";
import { managedObject } from "../lib/providers/intersight/private/objects";
import { Workspace } from "../test/lab";
import { VerbatimResource } from "../test/verbatim";

/** Builds the stack before or after the report's change. */
type Build = (stack: TerraformStack, ws: Workspace, changed: boolean) => unknown;

interface Report {
  name: string;
  /** The provider, and what the service holds beforehand. */
  prepare?: Build;
  raw: Build;
  construct: Build;
  /** What is wrong, if anything. */
  fault(ws: Workspace): Promise<string | false> | string | false;
}

const MAX_APPLIES = 4;
const COS = "crn:v1:bluemix:public:cloud-object-storage:global:a/1:2::";
const ACCOUNT = { resourceType: "VCENTER", resourceName: "vc", username: "root" };

function database(stack: TerraformStack, ws: Workspace, managed: boolean): DbInstance {
  const size = { engine: "postgres", instanceClass: "db.t3.micro", allocatedStorage: 20, skipFinalSnapshot: true };
  const login = managed ? { manageMasterUserPassword: true } : { password: "known-password" };
  return new DbInstance(stack, "db", { identifier: ws.id, username: "boss", ...size, ...login });
}

const REPORTS: Report[] = [
  {
    name: "OVH: reset a password",
    prepare: (stack) => new lib.OvhProvider(stack, "ovh", { version: "0.37.0" }),
    raw(stack, ws, changed) {
      const body = { service_name: "p", cluster_id: "c", name: "app", password_reset: `${changed}` };
      const password = new VerbatimResource(
        stack,
        "app",
        "ovh_cloud_project_database_mongodb_user",
        body,
      ).getStringAttribute("password");
      new SecretV1(stack, "db", { metadata: { namespace: ws.id, name: "db" }, data: { password } });
    },
    construct(stack, ws, changed) {
      const engine = lib.DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c" });
      const user = new lib.RotatingDbUser(stack, "App", { engine, username: "app", trigger: `${changed}` });
      user.deliverTo(lib.Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
    },
    fault: async (ws) =>
      (await ws.kubernetes.secret(ws.id, "db")).password !== ws.standIn("ovh").read().users[0].password &&
      "stale Secret",
  },
  {
    name: "RDS: turn the managed password on",
    raw(stack, ws, changed) {
      const db = database(stack, ws, changed);
      new SsmParameter(stack, "arn", {
        name: ws.id,
        type: "String",
        value: changed ? db.masterUserSecret.get(0).secretArn : "none",
      });
    },
    construct(stack, ws, changed) {
      const knownPassword = lib.SecretValue.unsafePlainText("known-password");
      new lib.ManagedMasterSecretRef(stack, "Master", {
        database: database(stack, ws, changed),
        knownPassword,
      }).publishArn({ name: ws.id });
    },
    fault: async (ws) => !(await ws.aws.parameter(ws.id)).includes("rds!") && "wrong ARN",
  },
  {
    name: "IBM: write out `HMAC = false`",
    prepare: (stack) => new lib.IbmProvider(stack, "ibm"),
    raw(stack, _, changed) {
      const source = { instance: { crn: COS }, parameters: changed ? { HMAC: "false" } : undefined };
      new VerbatimResource(stack, "cos", "ibm_sm_service_credentials_secret", {
        instance_id: "sm",
        name: "cos",
        source_service: source,
      });
    },
    construct(stack, _, changed) {
      const parameters = changed ? { HMAC: false } : undefined;
      new lib.StableServiceCredential(stack, "Cos", {
        instanceId: "sm",
        name: "cos",
        sourceServiceCrn: COS,
        parameters,
      });
    },
    fault: (ws) => ws.standIn("ibm").writes("delete").length > 0 && "the live credential is destroyed",
  },
  {
    name: "VCF: 90 days pass",
    prepare(stack, ws, changed) {
      new lib.VcfProvider(stack, "vcf");
      return changed ? ws.age(91) : ws.standIn("vcf").edit((service) => (service.accounts = [{ resource_name: "vc" }]));
    },
    raw(stack) {
      new StaticResource(stack, "clock");
      const body = {
        resource_type: "VCENTER",
        resource_name: "vc",
        credentials: [{ credential_type: "SSH", user_name: "root" }],
      };
      new VerbatimResource(stack, "vc", "vcf_credentials_rotate", body).lifecycle = {
        replaceTriggeredBy: ["time_static.clock"],
      };
    },
    construct(stack) {
      const schedule = new lib.RotationSchedule(stack, "Quarterly", { every: lib.Duration.days(90) });
      new lib.VcfRotation(stack, "VCenter", { accounts: [ACCOUNT], schedule, verifyRotation: false });
    },
    fault: (ws) => ws.standIn("vcf").writes("rotate").length < 2 && "no rotation",
  },
  {
    name: "Intersight: change a nested secret",
    prepare: (stack) => new lib.IntersightProvider(stack, "intersight", { version: "1.0.54" }),
    raw(stack, _, changed) {
      const key = managedObject({
        new_key: `Drive-Key-${changed}`,
        existing_key: null,
        is_existing_key_set: null,
        is_new_key_set: null,
      });
      const setting = managedObject({ key_type: "Manual", manual_key: key, remote_key: null });
      new VerbatimResource(stack, "drives", "intersight_storage_drive_security_policy", {
        name: "drives",
        key_setting: setting,
      });
    },
    construct(stack, _, changed) {
      const manualKey = { newKey: lib.SecretValue.unsafePlainText(`Drive-Key-${changed}`) };
      const legacy = { legacyProvider: true, allowReplacement: true };
      new lib.DriveSecurityPolicy(stack, "Drives", {
        name: "drives",
        organizationMoid: "default",
        manualKey,
        ...legacy,
      });
    },
    fault: (ws) =>
      ws.standIn("intersight").read().policies[0].key_setting.manual_key.new_key !== "Drive-Key-true" && "old key",
  },
];

async function applies(report: Report, build: Build): Promise<string> {
  const ws = await Workspace.create("terraform");
  const synth = (changed: boolean) =>
    ws.synth((stack) => [report.prepare, build].forEach((step) => step?.(stack, ws, changed)));
  synth(false);
  await ws.apply();
  synth(true);
  let fault;
  for (let count = 1; count <= MAX_APPLIES; count++) {
    const { ok, output } = await ws.tryApply();
    fault = ok
      ? (await report.fault(ws)) || ((await ws.plan()).length > 0 && "the plan is not empty")
      : /Error: (.*?)(\n| {2})/.exec(output)?.[1];
    if (fault === false) {
      await ws.destroy();
      return `${count}`;
    }
  }
  // moto cannot hold two instances at once.
  synth(false);
  await ws.destroy();
  return `never: ${fault}`;
}

export async function convergence(): Promise<void> {
  const rows = [];
  for (const report of REPORTS) {
    rows.push([report.name, await applies(report, report.raw), await applies(report, report.construct)]);
  }
  printTable(["Report", "Raw", "Construct"], rows);
}
