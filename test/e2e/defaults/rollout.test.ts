/** The old credential outlives the pods that use it. The lab plays the controller that reports a rollout. */
import { setTimeout as sleep } from "timers/promises";
import { DeploymentV1 } from "@cdktf/provider-kubernetes/lib/deployment-v1";
import { applies, mended, printed, secret, Strategy, strategyOf, user } from "./support";
import * as lib from "../../../lib";
import { ALL_PROVIDERS, ALL_TOOLS, confirmed, postgres, scenario, Workspace } from "../../lab";
import { Library } from "../../releases/releases";
import { apply } from "../apply/support";

/** The timeout only shortens the test. */
const byName = (ws: Workspace, library: Library, strategy: Strategy, props = {}, seconds = 1) =>
  user(ws, library, {
    strategy,
    delivery: { restart: [library.Workload.deployment("api")], rolloutTimeout: lib.Duration.seconds(seconds) },
    ...props,
  });

const logins = async (ws: Workspace) => (await postgres.roles(`${ws.id}_`)).length;

for (const strategy of ["overlap", "keepPrevious"] as const) {
  mended(`with ${strategy}, the old login outlives a Deployment that cannot roll out`, {
    async steps(ws, library) {
      await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
      ws.kubernetes.stuck.add("api");
      await byName(ws, library, strategy).apply();
      const old = await secret(ws);
      const first = await applies(byName(ws, library, strategy, { trigger: "2" }));
      ws.advance(8);
      return { applied: [first, await applies(ws)], oldWorks: await postgres.logsIn(old) };
    },
    released: { applied: [true, true], oldWorks: false },
    now: { applied: [false, false], oldWorks: true },
    async afterwards(ws) {
      expect(printed(ws)).toContain(`the Deployment ${ws.id}/api has not rolled out within`);
      const pods = await ws.kubernetes.podTemplates(ws.id);
      await ws.kubernetes.rollOut(ws.id, "Deployment", "api");
      await apply(ws, 0);
      ws.advance(8);
      await ws.converge();
      expect([await logins(ws), await ws.kubernetes.podTemplates(ws.id)]).toEqual([1, pods]);

      const leaked = await secret(ws);
      ws.kubernetes.stuck.add("api");
      await byName(ws, lib, strategy, { trigger: "2", revoke: "leak" }).converge();
      expect([await postgres.logsIn(leaked), await postgres.logsIn(await secret(ws))]).toEqual([false, true]);
    },
    coverage: strategy === "overlap" ? ALL_TOOLS : ALL_PROVIDERS,
  });
}

function ofThisStack(ws: Workspace, library: Library, props = {}) {
  ws.synth((stack) => {
    const labels = { app: "api" };
    const api = new DeploymentV1(stack, "api", {
      metadata: { namespace: ws.id, name: "api" },
      timeouts: { update: "3s" },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { container: [{ name: "app", image: "app" }] } },
      },
    });
    const all = { engine: library.DbEngine.postgreSql(), username: ws.id, strategy: strategyOf(library, "overlap") };
    const restart = [library.Workload.fromResource(api)];
    new library.RotatingDbUser(stack, "App", { ...all, ...props }).deliverTo(
      library.Delivery.kubernetesSecret({ namespace: ws.id, name: "db", restart }),
    );
  });
  return ws;
}

mended("the provider's failed wait does not count as done, with a token for one namespace", {
  async steps(ws, library) {
    await ws.kubernetes.limitTo(ws.id);
    await ofThisStack(ws, library).apply();
    const old = await secret(ws);
    ws.kubernetes.stuck.add("api");
    const first = await applies(ofThisStack(ws, library, { trigger: "2" }));
    return { applied: [first, await applies(ws)], oldWorks: await postgres.logsIn(old) };
  },
  released: { applied: [false, true], oldWorks: false },
  now: { applied: [false, false], oldWorks: true },
  async afterwards(ws) {
    await apply(ws, 1);
    expect(await logins(ws)).toBe(2);
    await ws.kubernetes.rollOut(ws.id, "Deployment", "api");
    expect(await confirmed(ws)).toContain("the Deployment Stack/api was not seen to roll out");
    expect(await logins(ws)).toBe(1);

    const leaked = await secret(ws);
    ws.kubernetes.stuck.add("api");
    await ofThisStack(ws, lib, { trigger: "2", revoke: "leak" }).converge();
    expect(await postgres.logsIn(leaked)).toBe(false);
  },
  coverage: ALL_PROVIDERS,
});

scenario("a slow rollout is waited for, and by name that needs the right to list CRDs", async (ws) => {
  await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
  await ws.kubernetes.limitTo(ws.id);
  await byName(ws, lib, "overlap").converge();
  expect(await byName(ws, lib, "overlap", { trigger: "2" }).failedApply()).toContain("customresourcedefinitions");
  expect(await logins(ws)).toBe(2);

  const rule = { apiGroups: ["apiextensions.k8s.io"], resources: ["customresourcedefinitions"], verbs: ["list"] };
  await ws.kubernetes.limitTo(ws.id, [rule]);
  await apply(ws, 0);
  const [old, pods] = [await secret(ws), JSON.stringify(await ws.kubernetes.podTemplates(ws.id))];
  ws.kubernetes.stuck.add("api");
  const applied = byName(ws, lib, "overlap", { trigger: "3" }, 120).apply();
  const isRestarted = async () => JSON.stringify(await ws.kubernetes.podTemplates(ws.id)) !== pods;
  while (!(await Promise.race([applied, sleep(200).then(isRestarted)])));
  await sleep(2000);
  const worksMeanwhile = await postgres.logsIn(old);
  await ws.kubernetes.rollOut(ws.id, "Deployment", "api");
  await applied;
  expect([worksMeanwhile, await postgres.logsIn(old)]).toEqual([true, false]);
});

mended("pods follow a new host, and their annotation is no digest", {
  async steps(ws, library) {
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    const annotations = [];
    for (const host of ["old.internal", "new.internal"]) {
      await byName(ws, library, "inPlace", { endpoint: { host } }).converge();
      annotations.push(...Object.values(await ws.kubernetes.podAnnotations(ws.id, "Deployment", "api")));
    }
    expect(annotations).toEqual(Array(2).fill(expect.stringMatching(/^[\da-f-]{36}$/)));
    return { restarted: annotations[0] !== annotations[1] };
  },
  released: { restarted: false },
  now: { restarted: true },
});
