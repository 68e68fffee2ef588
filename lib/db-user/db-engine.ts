import { Token } from "cdktf";
import { Construct } from "constructs";
import { IDbEngine } from "./engine";
import {
  OvhClusterOptions,
  OvhKeyValueOptions,
  OvhM3DbOptions,
  OvhOpenSearchAcl,
  OvhOpenSearchOptions,
  OvhPrometheusOptions,
  OvhRolesOptions,
  OvhUserOptions,
} from "./ovh-options";
import { PostgreSqlEngine, PostgreSqlOptions } from "./postgresql";
import { OvhEngine } from "./private/ovh-engine";
import { Body } from "../core/private/amend";
import { hcl, isToken } from "../core/private/hcl";
import { oneOf, requireMatch } from "../core/private/input";

const PROMETHEUS_ENGINES =
  "cassandra clickhouse kafka kafkaConnect kafkaMirrorMaker mysql opensearch postgresql redis valkey".split(" ");

/** The built-in kinds of database user. For another, implement `IDbEngine`. */
export class DbEngine {
  /** A role on any PostgreSQL server, with a generated password. Needs `@cdktf/provider-postgresql`. */
  public static postgreSql(options: PostgreSqlOptions = {}): IDbEngine {
    return new PostgreSqlEngine(options);
  }

  /** A user of OVH's MongoDB. */
  public static ovhMongoDb(options: OvhRolesOptions): IDbEngine {
    return new OvhEngine(options, {
      type: "mongodb_user",
      engine: "mongodb",
      engineName: "mongo",
      builtIn: "admin",
      uriParameters: { authSource: "admin", tls: "true" },
      arguments: (scope) => ({ roles: mongoDbRoles(scope, options.roles) }),
    });
  }

  /** A user of OVH's PostgreSQL. */
  public static ovhPostgreSql(options: OvhRolesOptions): IDbEngine {
    return new OvhEngine(options, {
      type: "postgresql_user",
      engine: "postgresql",
      engineName: "postgres",
      uriParameters: { sslmode: "require" },
      arguments: () => ({ roles: options.roles }),
    });
  }

  /** A user of OVH's MySQL. */
  public static ovhMySql(options: OvhUserOptions): IDbEngine {
    return genericUser("mysql", options);
  }

  /** A user of OVH's Kafka. */
  public static ovhKafka(options: OvhUserOptions): IDbEngine {
    return genericUser("kafka", options);
  }

  /** A user of OVH's Kafka Connect. */
  public static ovhKafkaConnect(options: OvhUserOptions): IDbEngine {
    return genericUser("kafkaConnect", options, "https");
  }

  /** The `avnadmin` user of OVH's Grafana. */
  public static ovhGrafana(options: OvhUserOptions): IDbEngine {
    return genericUser("grafana", options, "https");
  }

  /** A user of OVH's Cassandra, up to provider 2.16.1. */
  public static ovhCassandra(options: OvhUserOptions): IDbEngine {
    return genericUser("cassandra", options);
  }

  /** A user of OVH's OpenSearch. */
  public static ovhOpenSearch(options: OvhOpenSearchOptions): IDbEngine {
    const { acls } = options;
    return new OvhEngine(options, {
      type: "opensearch_user",
      engine: "opensearch",
      scheme: "https",
      arguments: () => openSearchAcls(acls),
    });
  }

  /** A user of OVH's Valkey, from provider 2.4.0. */
  public static ovhValkey(options: OvhKeyValueOptions): IDbEngine {
    return keyValueUser("valkey", options);
  }

  /** A user of OVH's Redis, up to provider 2.16.1. */
  public static ovhRedis(options: OvhKeyValueOptions): IDbEngine {
    return keyValueUser("redis", options);
  }

  /** A user of OVH's M3DB, up to provider 2.16.1. */
  public static ovhM3Db(options: OvhM3DbOptions): IDbEngine {
    const { group } = options;
    return new OvhEngine(options, { type: "m3db_user", engine: "m3db", scheme: "https", arguments: () => ({ group }) });
  }

  /** A user of OVH's ClickHouse, from provider 2.12.0. */
  public static ovhClickHouse(options: OvhUserOptions): IDbEngine {
    return new OvhEngine(options, { type: "clickhouse_user", engine: "clickhouse" });
  }

  /** The user that scrapes a cluster's metrics, from provider 1.5.0. Its endpoint is the cluster's first target. */
  public static ovhPrometheus(options: OvhPrometheusOptions): IDbEngine {
    return new OvhEngine(options, {
      type: "prometheus",
      engine: "prometheus",
      scheme: "https",
      arguments: (scope) => ({ engine: oneOf(scope, "engine.engine", options.engine, PROMETHEUS_ENGINES) }),
      metrics: (resource) => ({
        host: hcl`try(${resource.getStringAttribute("targets[0].host")}, "")`,
        port: Token.asNumber(hcl`try(${resource.getStringAttribute("targets[0].port")}, 0)`),
      }),
    });
  }

  /** The user that scrapes a MongoDB cluster's metrics, from provider 1.5.0. Its host is the cluster's SRV domain. */
  public static ovhMongoDbPrometheus(options: OvhClusterOptions): IDbEngine {
    return new OvhEngine(options, {
      type: "mongodb_prometheus",
      engine: "prometheus",
      scheme: "https",
      metrics: (resource) => ({ host: resource.getStringAttribute("srv_domain") }),
    });
  }

  private constructor() {}
}

function genericUser(engine: string, options: OvhUserOptions, scheme?: string): IDbEngine {
  return new OvhEngine(options, { type: "user", engine, scheme, arguments: () => ({ engine }) });
}

function keyValueUser(engine: string, options: OvhKeyValueOptions): IDbEngine {
  const { categories, commands, keys, channels } = options;
  const rules = { categories, commands, keys, channels };
  return new OvhEngine(options, {
    type: `${engine}_user`,
    engine,
    scheme: "rediss",
    builtIn: "default",
    arguments: () => rules,
  });
}

/** Each rule is a block, which cannot be given as an expression. */
function openSearchAcls(acls?: OvhOpenSearchAcl[]): Body {
  if (!isToken(acls) && !acls?.some(isToken)) {
    return { acls };
  }
  const content = { pattern: hcl`acls.value.pattern`, permission: hcl`acls.value.permission` };
  return { dynamic: { acls: { for_each: hcl`${acls}`, content } } };
}

function mongoDbRoles(scope: Construct, roles?: string[]): string[] | undefined {
  if (roles && !isToken(roles)) {
    for (const role of roles.filter((name) => !isToken(name))) {
      requireMatch(scope, "engine.roles", role, /^[^@\s]+@[^@\s]+$/, "role@database, such as readWrite@shop");
    }
  }
  return roles;
}
