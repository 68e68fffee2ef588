/** A Cloud Object Storage credential with HMAC keys that the service rotates, delivered to a Kubernetes Secret. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Delivery, Duration, IbmProvider, StableServiceCredential, Workload } from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class IbmServiceCredential extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new IbmProvider(this, "ibm", { region: "eu-de" });
    new KubernetesProvider(this, "kubernetes");

    const cos = new StableServiceCredential(this, "Cos", {
      instanceId: new TerraformVariable(this, "secrets_manager_id", { type: "string" }).stringValue,
      name: "cos-writer",
      sourceServiceCrn: new TerraformVariable(this, "cos_crn", { type: "string" }).stringValue,
      roleCrn: "crn:v1:bluemix:public:iam::::serviceRole:Writer",
      parameters: { HMAC: true },
      // The previous version lives for 30 days after a rotation: apply at least that often.
      ttl: Duration.days(90),
      rotateEvery: Duration.days(60),
    });
    cos.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "cos", restart: [Workload.deployment("api")] }));

    new TerraformOutput(this, "apply_before", { value: cos.expiration });
  }
}
