/** A vendor's key that a person pastes in. `status` reports it as due 90 days after it last changed. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformStack, TerraformVariable } from "cdktf";
import { Delivery, Duration, SecretValue, SuppliedSecret, Workload } from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class Shop extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, "kubernetes");

    const key = new TerraformVariable(this, "vendor_key", { type: "string", sensitive: true });
    const vendor = new SuppliedSecret(this, "Vendor", {
      value: SecretValue.fromToken(key.stringValue),
      replaceEvery: Duration.days(90),
    });
    vendor.deliverTo(
      Delivery.kubernetesSecret({ namespace: "shop", name: "vendor", restart: [Workload.deployment("api")] }),
    );
  }
}
