/** An OVH MongoDB user that rotates every 90 days, into a Kubernetes Secret, and restarts the Deployment that reads it. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  OvhProvider,
  RotatingDbUser,
  RotationSchedule,
  Workload,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class OvhMongoDb extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new OvhProvider(this, "ovh", { endpoint: "ovh-eu" });
    new KubernetesProvider(this, "kubernetes");
    const serviceName = new TerraformVariable(this, "service_name", { type: "string" }).stringValue;
    const clusterId = new TerraformVariable(this, "cluster_id", { type: "string" }).stringValue;

    const schedule = new RotationSchedule(this, "Quarterly", { every: Duration.days(90) });
    const user = new RotatingDbUser(this, "App", {
      engine: DbEngine.ovhMongoDb({ serviceName, clusterId, roles: ["readWrite@shop"], lookUpEndpoint: true }),
      username: "app",
      database: "shop",
      schedule,
    });
    user.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "db", restart: [Workload.deployment("api")] }));

    new TerraformOutput(this, "next_rotation", { value: schedule.nextRotation });
  }
}
