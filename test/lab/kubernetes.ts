/** What a scenario sees of kube-apiserver. There are no pods: a restart shows in the pod template. */
import { Proxy } from "./proxy";

export class Kubernetes extends Proxy {
  async call(method: string, path: string, body?: object) {
    const headers = { "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json" };
    const response = await fetch(this.url + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`kube-apiserver answered ${response.status}: ${text}`);
    }
    return JSON.parse(text);
  }

  async createNamespace(name: string): Promise<void> {
    await this.call("POST", "/api/v1/namespaces", { metadata: { name } });
  }

  /** A Secret's keys, decoded. */
  async secret(namespace: string, name: string): Promise<Record<string, string>> {
    const { data = {} } = await this.call("GET", `/api/v1/namespaces/${namespace}/secrets/${name}`);
    return Object.fromEntries(
      Object.entries<string>(data).map(([key, value]) => [key, Buffer.from(value, "base64").toString()]),
    );
  }

  async deleteSecret(namespace: string, name: string): Promise<void> {
    await this.call("DELETE", `/api/v1/namespaces/${namespace}/secrets/${name}`);
  }

  /** Creates a Deployment, StatefulSet or DaemonSet behind Terraform's back. */
  async createWorkload(namespace: string, kind: string, name: string): Promise<void> {
    const labels = { app: name };
    const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "app" }] } };
    await this.call("POST", workloads(namespace, kind), {
      metadata: { name },
      spec: { selector: { matchLabels: labels }, template },
    });
  }

  async podAnnotations(namespace: string, kind: string, name: string): Promise<Record<string, string>> {
    return (await this.call("GET", `${workloads(namespace, kind)}/${name}`)).spec.template.metadata.annotations ?? {};
  }
}

function workloads(namespace: string, kind: string): string {
  return `/apis/apps/v1/namespaces/${namespace}/${kind.toLowerCase()}s`;
}
