/** What a scenario sees of kube-apiserver. There are no pods: a restart shows in the pod template, and the lab writes the status of a rollout. */
import { OWN_REQUEST, Proxy } from "./proxy";

export class Kubernetes extends Proxy {
  /** The names of the workloads whose new pods do not start. All others roll out as soon as they were written. */
  readonly stuck = new Set<string>();

  /** Statuses are written one at a time, or a slow write could put back an older generation. */
  private lastWrite: Promise<unknown> = Promise.resolve();

  async call(method: string, path: string, body?: object) {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { "content-type": type, [OWN_REQUEST]: "1" };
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

  /** Lets a workload that was stuck finish its rollout. */
  async rollOut(namespace: string, kind: string, name: string): Promise<void> {
    this.stuck.delete(name);
    await this.writeStatus(workloads(namespace, kind), name);
  }

  /** The pod template of every workload. A workload was restarted if its template has changed. */
  async podTemplates(namespace: string): Promise<unknown[]> {
    const lists = await Promise.all(KINDS.map((kind) => this.call("GET", workloads(namespace, kind))));
    return lists.flatMap(({ items }) => items.map(({ spec }: { spec: { template: unknown } }) => spec.template));
  }

  /** From now on Terraform may do everything within one namespace, and nothing outside it but what `clusterRules` allow. */
  async limitTo(namespace: string, clusterRules: object[] = []): Promise<void> {
    const name = `${namespace}-${clusterRules.length}`;
    const metadata = { name };
    const rbac = "/apis/rbac.authorization.k8s.io/v1";
    const subjects = [{ kind: "ServiceAccount", name, namespace }];
    const bind = (kind: string, role: string) => ({ metadata, subjects, roleRef: { kind, name: role } });
    await this.call("POST", `/api/v1/namespaces/${namespace}/serviceaccounts`, { metadata });
    await this.call("POST", `${rbac}/namespaces/${namespace}/rolebindings`, bind("ClusterRole", "cluster-admin"));
    await this.call("POST", `${rbac}/clusterroles`, { metadata, rules: clusterRules });
    await this.call("POST", `${rbac}/clusterrolebindings`, bind("ClusterRole", name));
    const { status } = await this.call("POST", `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`, {});
    this.limitedToken = status.token;
  }

  protected async answered(request: string, status: number): Promise<void> {
    const [, list, name] =
      /^(?:POST|PUT|PATCH) (\/apis\/apps\/v1\/namespaces\/[^/]+\/\w+)(?:\/([^/?]+))?(?:\?|$)/.exec(request) ?? [];
    if (list && status < 300) {
      const names = name
        ? [name]
        : (await this.call("GET", list)).items.map(({ metadata }: { metadata: { name: string } }) => metadata.name);
      const write = () => Promise.all(names.map((one: string) => this.writeStatus(list, one)));
      await (this.lastWrite = this.lastWrite.then(write, write));
    }
  }

  /** What a controller would report. While a workload is stuck, its old pods run beside one new pod that is not ready. */
  private async writeStatus(list: string, name: string): Promise<void> {
    const { metadata, spec } = await this.call("GET", `${list}/${name}`);
    const [pods, isStuck] = [spec.replicas ?? 1, this.stuck.has(name)];
    const updated = isStuck ? 0 : pods;
    const counts = {
      deployments: {
        replicas: isStuck ? pods + 1 : pods,
        updatedReplicas: 1,
        readyReplicas: pods,
        availableReplicas: pods,
        ...(!isStuck && { updatedReplicas: pods }),
      },
      statefulsets: {
        replicas: pods,
        updatedReplicas: updated,
        readyReplicas: pods,
        currentRevision: "a",
        updateRevision: isStuck ? "b" : "a",
      },
      daemonsets: {
        desiredNumberScheduled: 1,
        currentNumberScheduled: 1,
        updatedNumberScheduled: updated,
        numberAvailable: 1,
      },
    }[list.replace(/.*\//, "")];
    await this.call("PATCH", `${list}/${name}/status`, {
      status: { observedGeneration: metadata.generation, ...counts },
    });
  }

  async podAnnotations(namespace: string, kind: string, name: string): Promise<Record<string, string>> {
    return (await this.call("GET", `${workloads(namespace, kind)}/${name}`)).spec.template.metadata.annotations ?? {};
  }
}

const KINDS = ["Deployment", "StatefulSet", "DaemonSet"];

function workloads(namespace: string, kind: string): string {
  return `/apis/apps/v1/namespaces/${namespace}/${kind.toLowerCase()}s`;
}
