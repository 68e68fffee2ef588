/** A user and its schedule that once stood directly in the stack, and now belong to a construct. The plan only moves them. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack } from "cdktf";
import { DbEngine, Delivery, Duration, Moved, RotatingDbUser, RotationSchedule } from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

class ShopDatabase extends Construct {
  public readonly schedule: RotationSchedule;
  public readonly user: RotatingDbUser;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.schedule = new RotationSchedule(this, "Schedule", { every: Duration.days(30) });
    this.user = new RotatingDbUser(this, "User", {
      engine: DbEngine.postgreSql(),
      username: "app",
      schedule: this.schedule,
    });
    this.user.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "db" }));
  }
}

export default class Refactored extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new PostgresqlProvider(this, "postgresql");
    new KubernetesProvider(this, "kubernetes");

    const database = new ShopDatabase(this, "Shop");
    Moved.from(database.schedule, "Monthly");
    Moved.from(database.user, "App");
  }
}
