/** A PostgreSQL user, rotated in place, with a copy in Kubernetes, in Secrets Manager and in SSM. */
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack, TerraformVariable } from "cdktf";
import { DbEngine, Delivery, Duration, RotatingDbUser, RotationSchedule } from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class PostgreSql extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const host = new TerraformVariable(this, "host", { type: "string" }).stringValue;
    new PostgresqlProvider(this, "postgresql", { host });
    new KubernetesProvider(this, "kubernetes");
    new AwsProvider(this, "aws");

    const user = new RotatingDbUser(this, "Reports", {
      engine: DbEngine.postgreSql({ roles: ["pg_read_all_data"] }),
      username: "reports",
      endpoint: { host },
      database: "shop",
      schedule: new RotationSchedule(this, "Monthly", { every: Duration.days(30) }),
    });

    user.deliverTo(Delivery.kubernetesSecret({ namespace: "reports", name: "db", keys: { DATABASE_URL: "uri" } }));
    user.deliverTo(Delivery.ssmParameter({ name: "/reports/db/password", field: "password" }));
    const secret = Delivery.secretsManager({ name: "reports/db" });
    user.deliverTo(secret);
    secret.grantRead({ name: "reports-task" });
  }
}
