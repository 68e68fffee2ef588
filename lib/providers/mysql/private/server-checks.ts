/** What only SQL can find out. The provider runs a `mysql_sql` when it creates it, and saves nothing if that fails. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { DbEngineBindOptions, Hcl, RawResource, Resources } from "../../../public";

/**
 * A statement that fails with a message of ours. `SIGNAL` is allowed only in a stored program, but the error for a bad
 * `sql_mode` quotes up to 200 characters of it, as far as the first comma.
 */
const failIf = (condition: string, message: string): string =>
  `SET SESSION sql_mode = IF(${condition}, '${message}', @@SESSION.sql_mode)`;

const NOTHING = "DO 0";

/** MariaDB would create the user, and then refuse the statement that each rotation sends. */
export function requireMySql(scope: Construct, { provider, dependsOn }: DbEngineBindOptions): TerraformResource {
  const sql = failIf(
    "VERSION() LIKE '%MariaDB%'",
    "DbEngine.mySql cannot rotate a user on MariaDB: it needs MySQL 8.0.14 or newer",
  );
  const body = { name: "server", create_sql: sql, delete_sql: NOTHING };
  const check = new RawResource(scope, "Server", { type: "mysql_sql", body, provider, dependsOn });
  Resources.amend(check, { ignoreChanges: ["create_sql"] });
  return check;
}

const DEFINERS = ["views", "routines", "triggers", "events"]
  .map((table) => `SELECT CAST(definer AS BINARY) AS definer FROM information_schema.${table}`)
  .join(" UNION ALL ");

/**
 * Keeps an older login while it is the `DEFINER` of a view, a routine, a trigger or an event, which would break without
 * it. The server protects such a login only from an admin who lacks certain privileges. A revocation is not held up.
 *
 * @param names Each was checked to hold only characters that mean nothing within SQL's quotes.
 * @param membership What the old login must keep meanwhile.
 */
export function keepDefiners(
  scope: Construct,
  { provider, rotation }: DbEngineBindOptions,
  names: { user: string; login: string; role: string },
  membership: TerraformResource,
): void {
  const older =
    "SELECT CAST(CONCAT(to_user, '@', to_host) AS BINARY) FROM mysql.role_edges " +
    `WHERE from_user = '${names.role}' AND to_user <> '${names.login}' ` +
    `AND (to_user = '${names.user}' OR RIGHT(to_user, 9) RLIKE '^_[0-9a-f]{8}$')`;
  const isInUse = `EXISTS (SELECT 1 FROM (${DEFINERS}) AS objects WHERE definer IN (${older}))`;
  const check = failIf(
    isInUse,
    `The old login was kept since it is the DEFINER of a view or routine or trigger or event. As the admin: create that again with DEFINER = ${names.role} and apply again`,
  );
  const sql = Hcl.of`(${rotation.isRevocation} ? ${NOTHING} : ${check})`;
  const body = { name: names.login, create_sql: sql, delete_sql: NOTHING };
  const resource = new RawResource(scope, "Definers", { type: "mysql_sql", body, provider, dependsOn: [membership] });
  Resources.amend(resource, { ignoreChanges: ["create_sql"] });
  rotation.waitFor(resource);
}
