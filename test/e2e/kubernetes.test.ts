/** The Kubernetes delivery, on the real provider and kube-apiserver. */
import { Annotations } from "@cdktf/provider-kubernetes/lib/annotations";
import { DeploymentV1 } from "@cdktf/provider-kubernetes/lib/deployment-v1";
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput, TerraformStack } from "cdktf";
import { Credential, Delivery, Rotation, SecretValue, Workload } from "../../lib";
import { ALL_PROVIDERS, control, scenario, Workspace } from "../lab";

function credential(stack: TerraformStack, id: string, trigger: string) {
  const rotation = new Rotation(stack, `${id}Rotation`, { trigger });
  const keepers = { rotation: rotation.version };
  const resource = new Password(stack, `${id}Password`, {
    length: 24,
    overrideSpecial: '" /\\',
    minSpecial: 8,
    keepers,
  });
  const secrets = { password: SecretValue.fromToken(resource.result) };
  const result = new Credential(stack, id, { resource, rotation, secrets, attributes: { username: "app" } });
  new TerraformOutput(stack, `${id}-password`, { value: resource.result, sensitive: true });
  new TerraformOutput(stack, `${id}-version`, { value: result.version });
  return result;
}

function deployment(stack: TerraformStack, ws: Workspace, name: string, image = "app") {
  const labels = { app: name };
  return new DeploymentV1(stack, name, {
    metadata: { namespace: ws.id, name },
    waitForRollout: false,
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { container: [{ name: "app", image }] } },
    },
  });
}

scenario("keys, templates and awkward text arrive byte for byte, and the Secret is updated in place", async (ws) => {
  const awkward = "a${b} %{ if c } $${d} $$ \"q\" 's' back\\slash \\n\nline\r\n\ttab é 日本 🔑 ${";
  const extra = { awkward, quoted: '"x"', dollar: "$", decomposed: "e\u0301" };
  const uids = new Set();
  for (const trigger of ["1", awkward]) {
    ws.synth((stack) =>
      credential(stack, "App", trigger).deliverTo(
        Delivery.kubernetesSecret({
          namespace: ws.id,
          name: "db",
          keys: { DB_PASSWORD: "password" },
          extra,
          templates: {
            mixed: `${awkward}{{password}}$`,
            "app.json": '{"p":{{ password | json }}}',
            url: "{{password|url}}{{{{",
          },
          annotations: { note: awkward },
        }),
      ),
    );
    await ws.converge();
    const password = ws.output("App-password");
    expect(await ws.kubernetes.secret(ws.id, "db")).toEqual({
      ...extra,
      DB_PASSWORD: password,
      mixed: `${awkward}${password}$`,
      "app.json": JSON.stringify({ p: password }),
      url: `${encodeURIComponent(password)}{{`,
    });
    const { metadata } = await ws.kubernetes.call("GET", `/api/v1/namespaces/${ws.id}/secrets/db`);
    expect(metadata.annotations.note).toBe(awkward);
    uids.add(metadata.uid);
  }
  expect(uids.size).toBe(1);
});

control("an annotation on a Deployment that Terraform manages is fought over", async (ws) => {
  ws.synth((stack) => {
    const { name } = deployment(stack, ws, "api").metadata;
    const metadata = { name, namespace: ws.id };
    new Annotations(stack, "restart", {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      templateAnnotations: { v: "1" },
    });
  });
  await ws.apply();
  expect(await ws.plan()).toContain("update kubernetes_deployment_v1.api");
});

scenario(
  "workloads restart on each rotation, after the Secret, whoever manages them",
  async (ws) => {
    const outside = [
      ["Deployment", "web"],
      ["StatefulSet", "queue"],
      ["DaemonSet", "agent"],
    ];
    for (const [kind, name] of outside) {
      await ws.kubernetes.createWorkload(ws.id, kind, name);
    }
    const versions = new Set();
    for (const [trigger, image] of [
      ["1", "app:1"],
      ["2", "app:2"],
      ["2", "app:3"],
    ]) {
      ws.synth((stack) => {
        const restart = [
          Workload.deployment("web"),
          Workload.statefulSet("queue"),
          Workload.daemonSet("agent"),
          Workload.fromResource(deployment(stack, ws, "own", image)),
          Workload.deployment("named"),
          Workload.deployment(deployment(stack, ws, "referenced", image).metadata.name),
        ];
        credential(stack, "App", trigger).deliverTo(
          Delivery.kubernetesSecret({ namespace: ws.id, name: "db", restart }),
        );
        credential(stack, "Other", "1").deliverTo(
          Delivery.kubernetesSecret({ namespace: ws.id, name: "cache", restart }),
        );
        deployment(stack, ws, "named", image);
      });
      ws.kubernetes.requests.length = 0;
      await ws.converge();
      for (const [kind, name] of [...outside, ...["own", "named", "referenced"].map((own) => ["Deployment", own])]) {
        expect(await ws.kubernetes.podAnnotations(ws.id, kind, name)).toEqual({
          "credential-lifecycle/db": ws.output("App-version"),
          "credential-lifecycle/cache": ws.output("Other-version"),
        });
      }
      const writes = ws.kubernetes.requests.filter((request) => !request.startsWith("GET"));
      const firstRestart = writes.findIndex((request) => request.includes(ws.output("App-version")));
      expect(writes.slice(firstRestart).filter((request) => /secrets.*db\b/.test(request))).toEqual([]);
      versions.add(ws.output("App-version"));
    }
    expect(versions.size).toBe(2);
  },
  ALL_PROVIDERS,
);
