/** A PostgreSQL user and an IAM access key that rotate with no downtime. The user's password never enters state. */
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RotatingAccessKey,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
  Workload,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class ZeroDowntime extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new PostgresqlProvider(this, "postgresql", { superuser: false });
    new KubernetesProvider(this, "kubernetes");
    new AwsProvider(this, "aws");

    const schedule = new RotationSchedule(this, "Monthly", { every: Duration.days(30) });
    const strategy = RotationStrategy.overlap({ grace: Duration.minutes(5) });
    const restart = [Workload.deployment("api")];

    const user = new RotatingDbUser(this, "App", {
      engine: DbEngine.postgreSql(),
      username: "app",
      schedule,
      strategy,
      passwordStore: PasswordStore.secretsManager(),
    });
    user.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "db", restart }));

    const key = new RotatingAccessKey(this, "Uploads", { username: "uploads", schedule, strategy });
    key.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "aws", restart }));
  }
}
