/** What sets each of OVH's database users apart from the others. `DbEngine` documents them. */
import { Token } from "cdktf";
import { Construct } from "constructs";
import {
  OvhClusterOptions,
  OvhKeyValueOptions,
  OvhM3DbOptions,
  OvhOpenSearchAcl,
  OvhOpenSearchOptions,
  OvhPrometheusOptions,
  OvhRolesOptions,
  OvhUserOptions,
} from "./options";
import { OvhEngine } from "./private/engine";
import { Hcl, IDbEngine, Props } from "../../public";

const PROMETHEUS_ENGINES =
  "cassandra clickhouse kafka kafkaConnect kafkaMirrorMaker mysql opensearch postgresql redis valkey".split(" ");

export function mongoDb(options: OvhRolesOptions): IDbEngine {
  return new OvhEngine(options, {
    type: "mongodb_user",
    engine: "mongodb",
    engineName: "mongo",
    builtIn: "admin",
    uriParameters: { authSource: "admin", tls: "true" },
    arguments: (scope) => ({ roles: mongoDbRoles(scope, options.roles) }),
  });
}

export function postgreSql(options: OvhRolesOptions): IDbEngine {
  return new OvhEngine(options, {
    type: "postgresql_user",
    engine: "postgresql",
    engineName: "postgres",
    uriParameters: { sslmode: "require" },
    arguments: () => ({ roles: options.roles }),
  });
}

export function mySql(options: OvhUserOptions): IDbEngine {
  return genericUser("mysql", options);
}

export function kafka(options: OvhUserOptions): IDbEngine {
  return genericUser("kafka", options);
}

export function kafkaConnect(options: OvhUserOptions): IDbEngine {
  return genericUser("kafkaConnect", options, "https");
}

export function grafana(options: OvhUserOptions): IDbEngine {
  return genericUser("grafana", options, "https");
}

export function cassandra(options: OvhUserOptions): IDbEngine {
  return genericUser("cassandra", options);
}

export function openSearch(options: OvhOpenSearchOptions): IDbEngine {
  const { acls } = options;
  return new OvhEngine(options, {
    type: "opensearch_user",
    engine: "opensearch",
    scheme: "https",
    arguments: () => openSearchAcls(acls),
  });
}

export function valkey(options: OvhKeyValueOptions): IDbEngine {
  return keyValueUser("valkey", options);
}

export function redis(options: OvhKeyValueOptions): IDbEngine {
  return keyValueUser("redis", options);
}

export function m3Db(options: OvhM3DbOptions): IDbEngine {
  const { group } = options;
  return new OvhEngine(options, { type: "m3db_user", engine: "m3db", scheme: "https", arguments: () => ({ group }) });
}

export function clickHouse(options: OvhUserOptions): IDbEngine {
  return new OvhEngine(options, { type: "clickhouse_user", engine: "clickhouse" });
}

export function prometheus(options: OvhPrometheusOptions): IDbEngine {
  return new OvhEngine(options, {
    type: "prometheus",
    engine: "prometheus",
    scheme: "https",
    arguments: (scope) => ({ engine: Props.oneOf(scope, "engine.engine", options.engine, PROMETHEUS_ENGINES) }),
    metrics: (resource) => ({
      host: Hcl.of`try(${resource.getStringAttribute("targets[0].host")}, "")`,
      port: Token.asNumber(Hcl.of`try(${resource.getStringAttribute("targets[0].port")}, 0)`),
    }),
  });
}

export function mongoDbPrometheus(options: OvhClusterOptions): IDbEngine {
  return new OvhEngine(options, {
    type: "mongodb_prometheus",
    engine: "prometheus",
    scheme: "https",
    metrics: (resource) => ({ host: resource.getStringAttribute("srv_domain") }),
  });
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
function openSearchAcls(acls?: OvhOpenSearchAcl[]): Record<string, unknown> {
  if (!Hcl.isToken(acls) && !acls?.some(Hcl.isToken)) {
    return { acls };
  }
  const content = { pattern: Hcl.of`acls.value.pattern`, permission: Hcl.of`acls.value.permission` };
  return { dynamic: { acls: { for_each: Hcl.of`${acls}`, content } } };
}

function mongoDbRoles(scope: Construct, roles?: string[]): string[] | undefined {
  if (roles && !Hcl.isToken(roles)) {
    for (const role of roles.filter((name) => !Hcl.isToken(name))) {
      Props.requireMatch(scope, "engine.roles", role, /^[^@\s]+@[^@\s]+$/, "role@database, such as readWrite@shop");
    }
  }
  return roles;
}
