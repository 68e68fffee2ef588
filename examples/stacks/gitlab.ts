/** A group's token with which a cluster pulls images, and a project's pipelines do too. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformStack } from "cdktf";
import { Delivery, Duration, RawProvider, RotatingGitLabToken, RotationSchedule } from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class Shop extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, "kubernetes");
    // It reads GITLAB_TOKEN.
    new RawProvider(this, "gitlab", { name: "gitlab", source: "gitlabhq/gitlab", version: ">= 17.7.1", settings: {} });

    const schedule = new RotationSchedule(this, "Quarterly", { every: Duration.days(90) });
    const token = new RotatingGitLabToken(this, "Pull", {
      group: "acme",
      name: "images",
      scopes: ["read_registry"],
      schedule,
    });
    token.deliverTo(
      Delivery.imagePullSecret({ namespace: "shop", name: "registry", registry: "registry.example.com" }),
    );
    token.deliverTo(Delivery.gitlabVariable({ project: "acme/shop", name: "REGISTRY_TOKEN", field: "token" }));
  }
}
