/** Two users that are managed through a cloud's API. The cache's keeps its previous password for a day, under one name. */
import { ElasticacheUserGroup } from "@cdktf/provider-aws/lib/elasticache-user-group";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { TerraformStack } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  RawProvider,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class Shop extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "aws");
    new RawProvider(this, "google", { name: "google", source: "hashicorp/google", version: "~> 7.18", settings: {} });
    const schedule = new RotationSchedule(this, "Monthly", { every: Duration.days(30) });

    const cache = new RotatingDbUser(this, "Cache", {
      engine: DbEngine.elastiCacheValkey({ accessString: "on ~shop:* +@read +@write" }),
      username: "shop",
      schedule,
      strategy: RotationStrategy.keepPrevious({ duration: Duration.days(1) }),
    });
    cache.deliverTo(Delivery.secretsManager({ name: "shop/cache" }));
    new ElasticacheUserGroup(this, "Users", { engine: "valkey", userGroupId: "shop", userIds: [cache.grantee] });

    const reports = new RotatingDbUser(this, "Reports", {
      engine: DbEngine.cloudSqlPostgreSql({ instance: "shop", roles: ["pg_read_all_data"] }),
      username: "reports",
      schedule,
    });
    reports.deliverTo(Delivery.googleSecretManager({ name: "reports-db" }));
  }
}
