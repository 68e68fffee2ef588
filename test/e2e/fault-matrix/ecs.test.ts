import { EcsService, EcsServiceConfig } from "@cdktf/provider-aws/lib/ecs-service";
import { Consumer, delivered, secret, secretsManager } from "./consumers";
import { postgreSqlUser } from "./issuers";
import { faultMatrix } from "./matrix";
import { Delivery, Workload } from "../../../lib";
import { ONCE_IN_GRID } from "../../lab";

/** By copy, the arguments that put its service into its cluster. */
const clusters = new Map<string, Partial<EcsServiceConfig>>();

/** By deployment, the password that its tasks started with. */
const passwords = new Map<string, string>();

const restartedService: Consumer = {
  ...secretsManager,
  seed: async ({ ws, name }) => clusters.set(name, await ws.aws.createCluster(name)),
  deliver(credential, { name }) {
    const service = new EcsService(credential.node.scope!, "Service", { name, ...clusters.get(name) });
    credential.deliverTo(Delivery.secretsManager({ name, restart: [Workload.fromResource(service)] }));
  },
  writes: {
    ...secretsManager.writes,
    restart: ({ ws, name }) => ws.aws.fail(new RegExp(`UpdateService.*/${name}"`)),
  },
  async read(copy) {
    const fields = await secretsManager.read(copy);
    const deployment = await copy.ws.aws.deployment(copy.name, copy.name);
    passwords.set(deployment, passwords.get(deployment) ?? fields.password);
    expect(passwords.get(deployment)).toBe(fields.password);
    return fields;
  },
};

const user = { ...postgreSqlUser({ overlap: true }), name: "ECS service", writes: {} };

faultMatrix("ECS", { coverage: ONCE_IN_GRID, subjects: [delivered(user, secret, restartedService)] });
