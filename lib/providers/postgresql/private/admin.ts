import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { providerSettings, upgradeError } from "../../../kit";
import { Synthesis } from "../../../public";

const HOSTED =
  /rds\.amazonaws\.com|\.database\.azure\.com|\baws_(db_instance|rds_cluster)\.|\b(aws|gcp)postgres\b|\b(google_sql_database_instance|azurerm_postgresql\w*_server)\./;

/** Unless told that its admin is no superuser, the provider sets a password and then fails to read it back. */
export function requireKnownAdmin(scope: Construct, role: TerraformResource): void {
  const run = (): void => {
    const { host, scheme, superuser } = providerSettings(role);
    if (superuser === undefined && HOSTED.test(`${host} ${scheme}`)) {
      const problem =
        "the admin of a hosted database is no superuser, so the apply would fail after it set the password";
      throw upgradeError(scope, "provider", problem, "set superuser: false on the postgresql provider", "superuser");
    }
  };
  Synthesis.whenComplete(scope, { run });
}
