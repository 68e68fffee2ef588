import { Construct } from "constructs";
import { PostgreSqlLoginCheck } from "./private/login-check";
import { warnOfOpenSessions } from "./private/sessions";
import { DbEngineBindOptions, DbEngineConfig, IDbEngine } from "../../public";

/** Adds what holds for every PostgreSQL server to an engine that manages its users through a vendor's API. */
export class HostedPostgreSqlEngine implements IDbEngine {
  /** @param defaultDatabase The database that the vendor creates with each server. */
  constructor(
    private readonly vendor: IDbEngine,
    private readonly defaultDatabase: string,
  ) {}

  public bind(scope: Construct, options: DbEngineBindOptions): DbEngineConfig {
    const user = this.vendor.bind(scope, options);
    warnOfOpenSessions(scope, options.rotation, options.username ?? user.username);
    return { ...user, loginCheck: new PostgreSqlLoginCheck({ defaultDatabase: this.defaultDatabase }) };
  }
}
