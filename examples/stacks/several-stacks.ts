/** One stack rotates a database user, and another runs the app that uses it. The password is not in the app's state. */
import { DataAwsIamRole } from "@cdktf/provider-aws/lib/data-aws-iam-role";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack } from "cdktf";
import {
  CredentialSource,
  DbEngine,
  Delivery,
  Duration,
  Grantee,
  RotatingAccessKey,
  RotatingDbUser,
  RotationSchedule,
  StoredCredential,
  Workload,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

class Database extends TerraformStack {
  public readonly schedule: RotationSchedule;
  public readonly secret = Delivery.secretsManager({ name: "shop/db" });

  constructor(scope: Construct, id: string) {
    super(scope, id);
    new PostgresqlProvider(this, "postgresql");
    new AwsProvider(this, "aws");

    this.schedule = new RotationSchedule(this, "Monthly", { every: Duration.days(30) });
    const engine = DbEngine.postgreSql();
    new RotatingDbUser(this, "App", { engine, username: "app", schedule: this.schedule }).deliverTo(this.secret);
  }
}

export default class Shop extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, "kubernetes");
    new AwsProvider(this, "aws");
    // Beside this stack, not within it. An app with more stacks would pass it in as a prop.
    const database = new Database(scope, `${id}-database`);
    const restart = [Workload.deployment("api")];

    const login = new StoredCredential(this, "Db", {
      source: CredentialSource.secretsManager({ nameOrArn: database.secret.arn }),
      fields: ["username", "password"],
    });
    const templates = { DATABASE_URL: "postgresql://{{username|url}}:{{password|url}}@db.example.com/shop" };
    login.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "db", templates, restart }));

    // A job that reads the secret by itself.
    const role = new DataAwsIamRole(this, "ReportsRole", { name: "reports-task" });
    database.secret.grantRead(new Grantee(this, "Reports", { role }));

    // A credential of this stack that rotates whenever the database's schedule fires. This one is in state.
    const schedule = new RotationSchedule(this, "WithDatabase", { trigger: database.schedule.version });
    const key = new RotatingAccessKey(this, "Uploads", { username: "uploads", schedule });
    key.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "aws", restart }));
  }
}
