/** An Intersight drive security policy whose key is held by two KMIP servers. */
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { DriveSecurityPolicy, IntersightProvider, SecretValue } from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class IntersightDriveSecurity extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new IntersightProvider(this, "intersight");
    const password = new TerraformVariable(this, "kmip_password", { type: "string", sensitive: true });

    const policy = new DriveSecurityPolicy(this, "Drives", {
      name: "encrypted-drives",
      organizationMoid: new TerraformVariable(this, "organization_moid", { type: "string" }).stringValue,
      remoteKey: {
        primaryServer: { address: "192.0.2.10" },
        secondaryServer: { address: "192.0.2.11" },
        serverCertificate: new TerraformVariable(this, "kmip_certificate", { type: "string" }).stringValue,
        username: "intersight",
        password: SecretValue.fromToken(password.stringValue),
      },
    });

    new TerraformOutput(this, "policy_moid", { value: policy.moid });
  }
}
