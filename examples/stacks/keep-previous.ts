/** A PostgreSQL user and an IAM access key whose previous credentials work for a week after each rotation. */
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  RotatingAccessKey,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
  Workload,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class KeepPrevious extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new PostgresqlProvider(this, "postgresql", { superuser: false });
    new KubernetesProvider(this, "kubernetes");
    new AwsProvider(this, "aws");

    // After a leak, add revoke: "incident-7" here. Both credentials are then issued anew, and all older ones end.
    const schedule = new RotationSchedule(this, "Monthly", { every: Duration.days(30) });
    const strategy = RotationStrategy.keepPrevious({ duration: Duration.days(7) });

    const user = new RotatingDbUser(this, "App", {
      engine: DbEngine.postgreSql(),
      username: "app",
      schedule,
      strategy,
    });
    user.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "db", restart: [Workload.deployment("api")] }));

    // A partner fetches this key once a week. The secret also names the key that is about to end.
    const key = new RotatingAccessKey(this, "Partner", { username: "partner", schedule, strategy });
    key.deliverTo(
      Delivery.secretsManager({ name: "partner/key", templates: { ending: "{{previous_AWS_ACCESS_KEY_ID}}" } }),
    );
  }
}
