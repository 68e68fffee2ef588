/** An application's client secret and a PostgreSQL password, both kept in Azure Key Vault for a managed identity. */
import { PostgresqlProvider } from "@cdktf/provider-postgresql/lib/provider";
import { TerraformStack, TerraformVariable } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RawProvider,
  RotatingClientSecret,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
} from "cdktf-credential-lifecycle";
import { Construct } from "constructs";

export default class Azure extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    // Prebuilt or generated provider constructs work too. Both sign in as the ARM_ variables say.
    new RawProvider(this, "azuread", { name: "azuread", source: "hashicorp/azuread", version: "~> 3.8", settings: {} });
    // Without this flag the provider purges a secret that it deletes, and a store could not be recovered.
    const settings = { features: { key_vault: { purge_soft_deleted_secrets_on_destroy: false } } };
    new RawProvider(this, "azurerm", { name: "azurerm", source: "hashicorp/azurerm", version: "~> 4.74", settings });
    new PostgresqlProvider(this, "postgresql", { superuser: false });

    const input = (name: string) => new TerraformVariable(this, name, { type: "string" }).stringValue;
    const vault = { id: input("vault_id") };
    const api = { principalId: input("api_principal_id") };
    const schedule = new RotationSchedule(this, "Monthly", { every: Duration.days(30) });

    // Each secret is in use for 37 days. The other 53 leave room for an apply that comes late.
    const secret = new RotatingClientSecret(this, "Billing", {
      application: { id: input("application_object_id"), clientId: input("application_client_id") },
      schedule,
      strategy: RotationStrategy.keepPrevious({ duration: Duration.days(7) }),
      validity: Duration.days(90),
    });
    const delivery = Delivery.keyVault({ vault, name: "billing-client-secret", field: "AZURE_CLIENT_SECRET" });
    secret.deliverTo(delivery);
    delivery.grantRead(api);

    const passwordStore = PasswordStore.keyVault({ vault, name: "shop-db" });
    new RotatingDbUser(this, "App", { engine: DbEngine.postgreSql(), username: "app", schedule, passwordStore });
    passwordStore.grantRead(api);
  }
}
