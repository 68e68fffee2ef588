/** A service's three logins: a secret id and a certificate from Vault, and a Keycloak client whose secret is not in state. */
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformStack } from "cdktf";
import {
  Delivery,
  Duration,
  PasswordStore,
  RawProvider,
  RotatingAppRoleSecretId,
  RotatingKeycloakSecret,
  RotatingVaultCertificate,
  RotationSchedule,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class Shop extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, "kubernetes");
    // Both read their address and their login from the environment.
    new RawProvider(this, "vault", { name: "vault", source: "hashicorp/vault", version: "~> 5.9", settings: {} });
    new RawProvider(this, "keycloak", {
      name: "keycloak",
      source: "keycloak/keycloak",
      version: "~> 5.7",
      settings: {},
    });
    const schedule = new RotationSchedule(this, "Monthly", { every: Duration.days(30) });

    const login = new RotatingAppRoleSecretId(this, "Login", { roleName: "orders", schedule });
    login.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "vault-login" }));

    const certificate = new RotatingVaultCertificate(this, "Tls", {
      roleName: "internal",
      dnsNames: ["orders.internal"],
      schedule,
    });
    certificate.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "orders-tls" }));

    const passwordStore = PasswordStore.vault({ mount: "secret", path: "terraform/orders" });
    const client = new RotatingKeycloakSecret(this, "Client", {
      realm: "shop",
      clientId: "orders",
      passwordStore,
      schedule,
    });
    client.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "oidc" }));
  }
}
