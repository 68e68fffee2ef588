/** A PostgreSQL user and an IAM access key in one Kubernetes Secret, each on its own schedule. */
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack } from "cdktf";
import {
  CredentialGroup,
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

export default class OneSecret extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new PostgresqlProvider(this, "postgresql");
    new KubernetesProvider(this, "kubernetes");
    new AwsProvider(this, "aws");

    const strategy = RotationStrategy.overlap({ grace: Duration.minutes(5) });
    const user = new RotatingDbUser(this, "App", {
      engine: DbEngine.postgreSql(),
      username: "app",
      schedule: new RotationSchedule(this, "Monthly", { every: Duration.days(30) }),
      strategy,
    });
    const key = new RotatingAccessKey(this, "Uploads", {
      username: "uploads",
      schedule: new RotationSchedule(this, "Quarterly", { every: Duration.days(90) }),
      strategy,
    });

    const env = new CredentialGroup(this, "Env", {
      members: [{ credential: user, keys: { PGUSER: "username", PGPASSWORD: "password" } }, { credential: key }],
    });
    env.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "api", restart: [Workload.deployment("api")] }));
  }
}
