/** Tries a login by reading a data source through a configuration of the provider that logs in as the user. */
import { ref, TerraformElement, TerraformProvider, TerraformResource, Token } from "cdktf";
import { Construct } from "constructs";
import { grantsBefore } from "./grants";
import { providersIn } from "../../../kit";
import { DbLogin, Hcl, ILoginCheck, Resources, Synthesis } from "../../../public";

const DATA_SOURCE = "postgresql_schemas";

/** The provider's driver knows neither `allow` nor `prefer`. */
const SSL_MODES = "^(?:disable|require|verify-ca|verify-full)$";

type Settings = Record<string, unknown>;

export interface LoginCheckOptions {
  /** The database that every server of this kind has. */
  readonly defaultDatabase: string;
  /** A resource whose provider is the admin of the same server, and so knows how Terraform reaches it. */
  readonly managed?: TerraformResource;
}

export class PostgreSqlLoginCheck implements ILoginCheck {
  constructor(private readonly options: LoginCheckOptions) {}

  bind(scope: Construct, login: DbLogin): string {
    // When the login fails, the data source's name is the only text of ours in the provider's error. So the name says
    // what to do.
    return new Attempt(scope, "IfPasswordFailsSetRevoke", login, this.options).id;
  }
}

/**
 * The provider's configuration and the data source.
 *
 * It is no `TerraformProvider`, since cdktf would count that as the stack's postgresql provider: it would no longer
 * report that the admin's is missing, and might take this one's version constraint over the user's.
 */
class Attempt extends TerraformElement {
  private readonly grants: TerraformResource[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly login: DbLogin,
    private readonly options: LoginCheckOptions,
  ) {
    super(scope, id, `data.${DATA_SOURCE}`);
    Synthesis.whenComplete(this, { run: () => this.grants.push(...grantsBefore(this, login.resources)) });
  }

  get id(): string {
    return Token.asString(ref(`data.${DATA_SOURCE}.${this.friendlyUniqueId}.id`, this.cdktfStack));
  }

  toTerraform(): unknown {
    const { login, friendlyUniqueId: name } = this;
    const providers = providersIn(this).filter((other) => other.terraformResourceType === "postgresql");
    const admin = this.adminAmong(providers);
    const database = Hcl.optionalText(login.database) ?? admin.database ?? this.options.defaultDatabase;
    const ownMode = Hcl.of`regex(${SSL_MODES}, ${login.uriParameters}.sslmode)`;
    // The user, password, host, port and database are all set. The provider would fill any gap from the PG* environment
    // variables, which are meant for the admin.
    const settings = {
      alias: name,
      host: Hcl.of`format(strcontains(${login.host}, ":") ? "[%s]" : "%s", trim(${login.host}, "[]"))`,
      port: login.port ?? 5432,
      username: Hcl.text(login.username),
      password: login.password.unsafeUnwrap(),
      database,
      superuser: false,
      sslmode: Hcl.of`try(${ownMode}, ${admin.sslmode ?? admin.ssl_mode})`,
      sslrootcert: admin.sslrootcert,
      connect_timeout: admin.connect_timeout,
    };
    const read = {
      provider: `postgresql.${name}`,
      database: Hcl.after((login.database ?? database) as string, login.version),
      // Keeps the names of the database's schemas out of state.
      like_all_patterns: ["public"],
      depends_on: [...new Set([...login.resources, ...this.grants].map(Resources.address))],
    };
    const required = { postgresql: { source: "cyrilgdn/postgresql", version: ">= 1.26.0" } };
    return {
      ...(providers.length === 0 && { terraform: { required_providers: required } }),
      provider: { postgresql: [settings] },
      data: { [DATA_SOURCE]: { [name]: read } },
    };
  }

  private adminAmong(providers: TerraformProvider[]): Settings {
    const { managed } = this.options;
    const admin = managed && (managed.provider ?? providers.find(({ alias }) => alias === undefined));
    return admin?.toTerraform().provider.postgresql[0] ?? {};
  }
}
