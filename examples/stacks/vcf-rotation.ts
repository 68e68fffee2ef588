/** VCF passwords: vCenter's and all ESXi hosts' rotate every 90 days, one is given, and SDDC Manager rotates one. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import {
  Delivery,
  Duration,
  RotationSchedule,
  SecretValue,
  VcfAutoRotatePolicy,
  VcfDiscoveredRotation,
  VcfPassword,
  VcfProvider,
  VcfRotation,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class VcfPasswords extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const secret = (name: string): SecretValue =>
      SecretValue.fromToken(new TerraformVariable(this, name, { type: "string", sensitive: true }).stringValue);
    new VcfProvider(this, "vcf", {
      host: "sddc.example.com",
      username: "admin@local",
      password: secret("sddc_manager_password"),
    });
    new KubernetesProvider(this, "kubernetes");

    const schedule = new RotationSchedule(this, "Quarterly", { every: Duration.days(90) });
    const vcenter = new VcfRotation(this, "VCenter", {
      verifyRotation: true,
      accounts: [
        { key: "management", resourceType: "VCENTER", resourceName: "vc01.example.com", username: "root" },
        { key: "workload", resourceType: "VCENTER", resourceName: "vc02.example.com", username: "root" },
      ],
      schedule,
    });
    vcenter.account("workload").deliverTo(Delivery.kubernetesSecret({ namespace: "ops", name: "vcenter" }));

    const hosts = new VcfDiscoveredRotation(this, "Hosts", { resourceType: "ESXI", accountType: "USER", schedule });
    hosts.deliverTo(Delivery.kubernetesSecret({ namespace: "ops", name: "esxi" }));

    const nsx = { resourceType: "NSXT_MANAGER", resourceName: "nsx01.example.com" };
    const password = secret("nsx_audit_password");
    new VcfPassword(this, "NsxAudit", { ...nsx, username: "audit", credentialType: "AUDIT", password });
    new VcfAutoRotatePolicy(this, "NsxRoot", { ...nsx, username: "root", every: Duration.days(30) });

    new TerraformOutput(this, "next_rotation", { value: schedule.nextRotation });
  }
}
