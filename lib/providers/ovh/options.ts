/** The OVH cluster that a user belongs to. Changing the cluster issues a new credential. */
export interface OvhClusterOptions {
  /**
   * The id of the Public Cloud project.
   *
   * @default - the provider reads `OVH_CLOUD_PROJECT_SERVICE`
   */
  readonly serviceName?: string;

  /** The id of the database cluster. */
  readonly clusterId: string;
}

/** What every OVH user but the Prometheus ones takes. */
export interface OvhUserOptions extends OvhClusterOptions {
  /**
   * Whether to read host and port from the cluster, which adds the fields `host`, `port` and `uri`. Not a token.
   *
   * @default false
   */
  readonly lookUpEndpoint?: boolean;

  /**
   * Which of the cluster's endpoints `lookUpEndpoint` reads: OVH's name for its component, in any letter case, such as
   * `kafkaSASL` or `postgresqlRead`. Changing it issues no new credential.
   *
   * @default - the one with the engine's name, or else `mongodbSrv` or `m3coordinator`. Kafka requires this option
   */
  readonly endpointComponent?: string;
}

/** The options of `DbEngine.ovhMongoDb` and `DbEngine.ovhPostgreSql`. */
export interface OvhRolesOptions extends OvhUserOptions {
  /**
   * The user's roles; on MongoDB each as `role@database`. Changing them issues no new credential.
   *
   * @default - MongoDB: none, but the built-in `admin` keeps its own. PostgreSQL: left as they are
   */
  readonly roles?: string[];
}

/** One access rule of an OpenSearch user. */
export interface OvhOpenSearchAcl {
  /** The indexes that the rule covers, such as `logs-*`. */
  readonly pattern: string;

  /** What the user may do there, such as `read`. */
  readonly permission: string;
}

/** The options of `DbEngine.ovhOpenSearch`. */
export interface OvhOpenSearchOptions extends OvhUserOptions {
  /**
   * The user's access rules. Changing them issues no new credential.
   *
   * @default - none, but the built-in account keeps what it has
   */
  readonly acls?: OvhOpenSearchAcl[];
}

/** The options of `DbEngine.ovhValkey` and `DbEngine.ovhRedis`. Changing a rule issues no new credential. */
export interface OvhKeyValueOptions extends OvhUserOptions {
  /**
   * Rules for command categories, such as `+@read`.
   *
   * @default - none, but the built-in account keeps what it has
   */
  readonly categories?: string[];

  /**
   * Rules for single commands, such as `-flushall`.
   *
   * @default - none, but the built-in account keeps what it has
   */
  readonly commands?: string[];

  /**
   * The patterns of the keys that the user may touch.
   *
   * @default - none, but the built-in account keeps what it has
   */
  readonly keys?: string[];

  /**
   * The patterns of the channels that the user may use.
   *
   * @default - left as they are
   */
  readonly channels?: string[];
}

/** The options of `DbEngine.ovhM3Db`. */
export interface OvhM3DbOptions extends OvhUserOptions {
  /**
   * The user's group. Changing it issues no new credential.
   *
   * @default - none, but the built-in account keeps what it has
   */
  readonly group?: string;
}

/** The options of `DbEngine.ovhPrometheus`. */
export interface OvhPrometheusOptions extends OvhClusterOptions {
  /**
   * The cluster's engine, such as `postgresql` or `kafka`. Changing it issues a new credential.
   *
   * Text may have any letter case; a token must be spelt as OVH spells it. From 2.17.0 the provider rejects `redis` and
   * `cassandra`.
   */
  readonly engine: string;
}
