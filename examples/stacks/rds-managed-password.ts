/**
 * An existing RDS instance whose password a variable hands to AWS and takes back. An IAM policy and an SSM parameter
 * name whichever secret holds the live password.
 */
import { DbInstance } from "@cdktf/provider-aws/lib/db-instance";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Duration, ManagedMasterSecretRef, SecretValue } from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class RdsManagedPassword extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, "aws");
    const managed = new TerraformVariable(this, "managed", { type: "bool", default: false });
    const password = new TerraformVariable(this, "known_password", { type: "string", sensitive: true });

    const database = new DbInstance(this, "shop", {
      identifier: "shop",
      engine: "postgres",
      instanceClass: "db.t4g.micro",
      allocatedStorage: 20,
      username: "shop_admin",
      manageMasterUserPassword: managed.booleanValue,
      applyImmediately: true,
    });
    // The instance was created outside Terraform. Without this line, it is created.
    this.addOverride("import", [{ to: "aws_db_instance.shop", id: "shop" }]);

    const master = new ManagedMasterSecretRef(this, "Master", {
      database,
      knownPassword: SecretValue.fromToken(password.stringValue),
      rotation: { every: Duration.days(30) },
    });
    master.grantRead({ name: "shop-task-execution" });
    master.publishArn({ name: "/shop/db/secret-arn" });

    new TerraformOutput(this, "ecs_password", { value: master.ecsValueFrom("password") });
  }
}
