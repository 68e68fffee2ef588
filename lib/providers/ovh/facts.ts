/** The ovh provider. */
import { TypeFacts, TypeTable } from "../../kit/facts";

/** https://github.com/ovh/terraform-provider-ovh/issues/559 */
const ovhUser = (fault?: { fixedIn?: string }): TypeFacts => ({
  role: "credential",
  namedBy: ["name"],
  issued: ["password"],
  rotatedBy: ["password_reset"],
  replacedBy: ["service_name", "cluster_id", "engine", "name"],
  stale: fault && { attribute: "password", after: ["password_reset"], ...fault },
  cure: "RotatingDbUser",
});

const PROMETHEUS: TypeFacts = { ...ovhUser({}), namedBy: ["username"] };

export const OVH: TypeTable = {
  ovh_cloud_project_database_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_mongodb_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_postgresql_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_opensearch_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_redis_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_m3db_user: ovhUser({ fixedIn: "0.38.0" }),
  ovh_cloud_project_database_valkey_user: ovhUser(),
  ovh_cloud_project_database_clickhouse_user: ovhUser(),
  ovh_cloud_project_database_prometheus: PROMETHEUS,
  ovh_cloud_project_database_mongodb_prometheus: PROMETHEUS,
};
