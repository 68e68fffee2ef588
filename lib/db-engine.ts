import { IDbEngine } from "./core";
import { ElastiCacheOptions } from "./providers/aws";
import { ElastiCacheEngine } from "./providers/aws/elasticache-engine";
import { CloudSqlMySqlOptions, CloudSqlOptions } from "./providers/google";
import { CloudSqlEngine } from "./providers/google/cloud-sql-engine";
import { MySqlOptions } from "./providers/mysql";
import { MySqlEngine } from "./providers/mysql/engine";
import {
  OvhClusterOptions,
  OvhKeyValueOptions,
  OvhM3DbOptions,
  OvhOpenSearchOptions,
  OvhPrometheusOptions,
  OvhRolesOptions,
  OvhUserOptions,
} from "./providers/ovh";
import * as ovh from "./providers/ovh/engines";
import { PostgreSqlOptions } from "./providers/postgresql";
import { PostgreSqlEngine } from "./providers/postgresql/engine";
import { HostedPostgreSqlEngine } from "./providers/postgresql/hosted";

/** The built-in kinds of database user. For another, implement `IDbEngine`. */
export class DbEngine {
  /** A role on any PostgreSQL server, with a generated password. The stack needs a `postgresql` provider. */
  public static postgreSql(options: PostgreSqlOptions = {}): IDbEngine {
    return new PostgreSqlEngine(options);
  }

  /** An account on any server of MySQL 8.0.14 or newer, with a generated password. Needs the provider `petoju/mysql`. */
  public static mySql(options: MySqlOptions = {}): IDbEngine {
    return new MySqlEngine(options);
  }

  /** A user of Cloud SQL for PostgreSQL, through Google's API. The stack needs a `google` provider. */
  public static cloudSqlPostgreSql(options: CloudSqlOptions): IDbEngine {
    return new CloudSqlEngine("postgres", options);
  }

  /** A user of Cloud SQL for MySQL, through Google's API. The stack needs a `google` provider. */
  public static cloudSqlMySql(options: CloudSqlMySqlOptions): IDbEngine {
    return new CloudSqlEngine("mysql", options);
  }

  /** A user of ElastiCache for Valkey. It keeps its name under `keepPrevious`. Needs `@cdktf/provider-aws`. */
  public static elastiCacheValkey(options: ElastiCacheOptions): IDbEngine {
    return new ElastiCacheEngine("valkey", options);
  }

  /** A user of ElastiCache for Redis OSS. It keeps its name under `keepPrevious`. Needs `@cdktf/provider-aws`. */
  public static elastiCacheRedis(options: ElastiCacheOptions): IDbEngine {
    return new ElastiCacheEngine("redis", options);
  }

  /** A user of OVH's MongoDB. */
  public static ovhMongoDb(options: OvhRolesOptions): IDbEngine {
    return ovh.mongoDb(options);
  }

  /** A user of OVH's PostgreSQL. */
  public static ovhPostgreSql(options: OvhRolesOptions): IDbEngine {
    return new HostedPostgreSqlEngine(ovh.postgreSql(options), "defaultdb");
  }

  /** A user of OVH's MySQL. */
  public static ovhMySql(options: OvhUserOptions): IDbEngine {
    return ovh.mySql(options);
  }

  /** A user of OVH's Kafka. */
  public static ovhKafka(options: OvhUserOptions): IDbEngine {
    return ovh.kafka(options);
  }

  /** A user of OVH's Kafka Connect. */
  public static ovhKafkaConnect(options: OvhUserOptions): IDbEngine {
    return ovh.kafkaConnect(options);
  }

  /** The `avnadmin` user of OVH's Grafana. */
  public static ovhGrafana(options: OvhUserOptions): IDbEngine {
    return ovh.grafana(options);
  }

  /** A user of OVH's Cassandra, up to provider 2.16.1. */
  public static ovhCassandra(options: OvhUserOptions): IDbEngine {
    return ovh.cassandra(options);
  }

  /** A user of OVH's OpenSearch. */
  public static ovhOpenSearch(options: OvhOpenSearchOptions): IDbEngine {
    return ovh.openSearch(options);
  }

  /** A user of OVH's Valkey, from provider 2.4.0. */
  public static ovhValkey(options: OvhKeyValueOptions): IDbEngine {
    return ovh.valkey(options);
  }

  /** A user of OVH's Redis, up to provider 2.16.1. */
  public static ovhRedis(options: OvhKeyValueOptions): IDbEngine {
    return ovh.redis(options);
  }

  /** A user of OVH's M3DB, up to provider 2.16.1. */
  public static ovhM3Db(options: OvhM3DbOptions): IDbEngine {
    return ovh.m3Db(options);
  }

  /** A user of OVH's ClickHouse, from provider 2.12.0. */
  public static ovhClickHouse(options: OvhUserOptions): IDbEngine {
    return ovh.clickHouse(options);
  }

  /** The user that scrapes a cluster's metrics, from provider 1.5.0. Its endpoint is the cluster's first target. */
  public static ovhPrometheus(options: OvhPrometheusOptions): IDbEngine {
    return ovh.prometheus(options);
  }

  /** The user that scrapes a MongoDB cluster's metrics, from provider 1.5.0. Its host is the cluster's SRV domain. */
  public static ovhMongoDbPrometheus(options: OvhClusterOptions): IDbEngine {
    return ovh.mongoDbPrometheus(options);
  }

  private constructor() {}
}
