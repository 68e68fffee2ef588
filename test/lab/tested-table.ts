/** The table of docs/reference/tested.md: what each provider of the lab talks to, with the releases that the lab installs. */
import { PROVIDER_SETS, STAND_IN_RELEASES } from "./environment";

/** By provider, what it ran against, and what that leaves open. */
const REAL: Record<string, [against: string, notShown: string]> = {
  "cyrilgdn/postgresql": [
    "**Real server:** PostgreSQL 18.6, with an admin who is no superuser. Results are judged by logging in.",
    "RDS, Cloud SQL, Azure, TLS, replicas and poolers",
  ],
  "hashicorp/kubernetes": [
    "**Real server:** kube-apiserver 1.34",
    "Pods: a restart is judged by the pod template, and the tests write a rollout's status. The External Secrets operator.",
  ],
  "hashicorp/vault": [
    "**Real server:** Vault 2.0.1 in development mode, with limited tokens. A secret id is judged by logging in, and a certificate by a handshake that checks the CRL.",
    "Namespaces and `cas_required`",
  ],
  "keycloak/keycloak": [
    "**Real server:** Keycloak 26.4.0, with an admin who may only manage one realm's clients. Results are judged by getting a token.",
    "Providers from 5.8.0 on, which adding a password store to a live client needs",
  ],
  "hashicorp/tls": ["**No server.** Node makes handshakes and verifies tokens with the results.", ""],
  "hashicorp/random": ["**No server**", ""],
  "hashicorp/time": ["**No server**", ""],
  "hashicorp/aws": [
    "**Fake:** moto 5.1.22. The tests add RDS's rotation schedules, and answer for DocumentDB. ElastiCache's users are a fake of ours.",
    "IAM policies are read back, not enforced. No request is signed with a key, no database is logged in to, no ECS task runs and nothing is encrypted. The AWS CLI did not run. Redshift was only planned. How ElastiCache spells an access string is taken from examples.",
  ],
  "hashicorp/azuread": [
    "**Fake** of Entra ID, whose token endpoint judges each login",
    "The delay before a new secret works, and a tenant's policies",
  ],
  "hashicorp/azurerm": [
    "**Fake** of Key Vault, with versions, soft deletion and role assignments",
    "A failed write after a recovery, and a vault whose `id` is unknown at plan",
  ],
  "hashicorp/google": [
    "**Fake** of IAM, with real keys, of Secret Manager, and of Cloud SQL's users",
    "The delay before `latest` moves. Grants, encryption keys and database roles are stored, not enforced.",
  ],
  "gitlabhq/gitlab": [
    "**Fake** of the API for access tokens and variables, as GitLab 16 answers",
    "Newer providers: their changelog and parts of their source were read. Permissions, and masking in a job's log.",
  ],
  "integrations/github": ["**Fake** of the API, which opens each sealed value", "Permissions, rate limits and masking"],
};

const STAND_INS: Record<string, string> = {
  "ovh/ovh":
    "Which endpoints a cluster lists, whether a server accepts the URI's parameters, how soon a new password works, and whether OVH's admin may end sessions",
  "ibm-cloud/ibm": "A create that goes unanswered",
  "vmware/vcf": "",
  "ciscodevnet/intersight": "Attaching a profile, and the MACsec policy",
  "petoju/mysql": "SQL, apart from the run by hand below. RDS, Cloud SQL, Azure and `validate_password`.",
};

export function testedTable(): string {
  const real = Object.keys(PROVIDER_SETS.pinned).map((source) => {
    const releases = new Set(Object.values(PROVIDER_SETS).map((set) => set[source]));
    return [`\`${source}\``, `real: ${[...releases].join(", ")}`, ...REAL[source]];
  });
  const standIns = Object.entries(STAND_IN_RELEASES).map(([source, releases]) => [
    `\`${source}\``,
    `**stand-in** for ${releases.join(", ")}`,
    "A JSON file",
    STAND_INS[source],
  ]);
  const head = ["Provider", "Releases", "Ran against", "Not shown"];
  const rows = [...real.sort((a, b) => (a[2] < b[2] ? 1 : -1)), ...standIns];
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}
