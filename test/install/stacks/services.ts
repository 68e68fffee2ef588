/** PostgreSQL with no bindings, and AWS with them. */
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { TerraformStack } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RawProvider,
  RotatingAccessKey,
  RotatingDbUser,
  RotationStrategy,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class Services extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "aws", { region: "eu-west-1" });
    new RawProvider(this, "postgresql", {
      name: "postgresql",
      source: "cyrilgdn/postgresql",
      version: "~> 1.26",
      settings: { host: "db.internal", superuser: false },
    });
    const engine = DbEngine.postgreSql({
      roles: ["readers"],
      connectionLimit: 5,
      searchPath: ["shop"],
      createDatabase: false,
      statementTimeout: Duration.seconds(30),
      idleInTransactionTimeout: Duration.seconds(60),
    });
    const strategy = RotationStrategy.overlap({ grace: Duration.minutes(1) });
    new RotatingDbUser(this, "App", { engine, username: "app", strategy }).deliverTo(
      Delivery.secretsManager({ name: "shop/db" }),
    );
    const passwordStore = PasswordStore.secretsManager({ name: "shop/store" });
    new RotatingDbUser(this, "Stored", { engine: DbEngine.postgreSql(), username: "stored", passwordStore });
    new RotatingAccessKey(this, "Key", { username: "ci", propagationDelay: Duration.seconds(10) }).deliverTo(
      Delivery.ssmParameter({ name: "/shop/key" }),
    );
  }
}
