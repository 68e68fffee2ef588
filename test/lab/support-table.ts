/** Writes the tables of docs/start/support.md from the uses that the lab has recorded, and that of docs/reference/tested.md. */
import * as fs from "fs";
import * as path from "path";
import { testedTable } from "./tested-table";
import { Use, USES_FILE } from "./uses";

/** By the start of `<class> <type>`, the row. A scenario's own credentials have none. */
const ROWS: Record<string, string> = {
  "RotatingDbUser postgresql_": "[PostgreSQL user](../credentials/postgresql.md)",
  "RotatingDbUser mysql_": "[MySQL user](../credentials/mysql.md)",
  "RotatingDbUser google_sql_": "[Cloud SQL user](../credentials/cloud-sql.md)",
  "RotatingDbUser aws_elasticache_": "[ElastiCache user](../credentials/elasticache.md)",
  "RotatingDbUser ovh_cloud_project_database_mongodb_user": "[OVH MongoDB user](../credentials/ovh.md)",
  "RotatingDbUser ovh_": "[Other OVH users](../credentials/ovh.md)",
  "RotatingAccessKey ": "[IAM access key](../credentials/access-key.md)",
  "RotatingClientSecret ": "[Entra ID client secret](../credentials/azure-client-secret.md)",
  "RotatingServiceAccountKey ": "[Google service account key](../credentials/service-account-key.md)",
  "RotatingGitLabToken ": "[GitLab token](../credentials/gitlab-token.md)",
  "RotatingKeycloakSecret ": "[Keycloak client secret](../credentials/keycloak.md)",
  "RotatingAppRoleSecretId ": "[AppRole secret id](../credentials/vault-approle.md)",
  "RotatingVaultCertificate ": "[Certificate from Vault](../credentials/vault-certificate.md)",
  "SuppliedSecret ": "[Supplied secret](../credentials/supplied-secret.md)",
  "RotatingSecret ": "[Secret](../credentials/secret.md)",
  "RotatingSigningKey ": "[Signing key](../credentials/signing-key.md)",
  "RotatingCertificate ": "[Certificate](../credentials/certificate.md)",
  "RotatingCredential ": "[A resource of your own](../guides/any-resource.md)",
  "StableServiceCredential ": "[IBM service credential](../credentials/stable-service-credential.md)",
  Vcf: "[VCF account](../credentials/vcf.md)",
  "RotatedAccount ": "[VCF account](../credentials/vcf.md)",
};

/** By a column's heading, what a use must have. */
const TABLES: Record<string, Record<string, RegExp>> = {
  Strategies: { "In place": /^inPlace/, Overlap: /^overlap/, "Keep previous": /^keepPrevious/ },
  Deliveries: {
    Kubernetes: /^kubernetes_secret/,
    "Secrets Manager": /^aws_secretsmanager/,
    SSM: /^aws_ssm/,
    Vault: /^vault_/,
    "Key Vault": /^azurerm_key_vault/,
    Google: /^google_secret_manager/,
    GitHub: /^github_/,
    GitLab: /^gitlab_/,
  },
  "Password stores": {
    "Secrets Manager": /^ephemeral\.aws_secretsmanager_secret/,
    Vault: /^ephemeral\.vault_/,
    "Key Vault": /^ephemeral\.azurerm_key_vault/,
    Google: /^ephemeral\.google_secret_manager/,
  },
};

export function tablesOf(uses: Use[]): string {
  const rowOf = ({ kind, type }: Use) =>
    Object.entries(ROWS).find(([start]) => `${kind} ${type}`.startsWith(start))?.[1];
  const tables = Object.entries(TABLES).map(([title, columns]) => {
    const rows = [...new Set(Object.values(ROWS))].map((row) => {
      const ran = uses.filter((use) => rowOf(use) === row).flatMap((use) => use.with);
      return [row, ...Object.values(columns).map((column) => (ran.some((item) => column.test(item)) ? "ran" : ""))];
    });
    const head = ["Credential", ...Object.keys(columns)];
    const lines = [head, head.map(() => "---"), ...rows.filter((row) => row.includes("ran"))];
    return `## ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("")}`;
  });
  return tables.join("\n");
}

if (require.main === module) {
  const tested = path.join(__dirname, "../../docs/reference/tested.md");
  fs.writeFileSync(tested, fs.readFileSync(tested, "utf8").replace(/(^\|.*\n)+/m, testedTable()));
  const lines = fs.readFileSync(USES_FILE, "utf8").trim().split("\n");
  const page = path.join(__dirname, "../../docs/start/support.md");
  const [introduction] = fs.readFileSync(page, "utf8").split(/^## Strategies$/m);
  fs.writeFileSync(page, introduction + tablesOf(lines.map((line) => JSON.parse(line))));
}
