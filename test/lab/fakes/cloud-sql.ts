/** The built-in users of two Cloud SQL instances, which are named `postgres` and `mysql`. */
import { googleError, PROJECT } from "./google";
import { CloudReply, CloudRequest, Fake } from "../cloud";

const VERSIONS: Record<string, string> = { postgres: "POSTGRES_17", mysql: "MYSQL_8_4" };

interface User {
  instance: string;
  name: string;
  host: string;
  password: string;
  roles: string[];
  passwordPolicy?: object;
}

export class CloudSql implements Fake {
  readonly hosts = ["sqladmin.googleapis.com"];
  readonly users: User[] = [];

  user(name: string): User | undefined {
    return this.users.find((user) => user.name === name);
  }

  logsIn({ username, password }: Record<string, string>): boolean {
    return this.user(username)?.password === password;
  }

  answer({ method, url, body }: CloudRequest): CloudReply | undefined {
    const done = { body: { kind: "sql#operation", name: "operation", status: "DONE", targetProject: PROJECT } };
    const [, instance, ofUsers] = /\/instances\/(\w+)(\/users)?$/.exec(url.pathname) ?? [];
    if (!VERSIONS[instance]) {
      return url.pathname.includes("/operations/") ? done : googleError("NOT_FOUND", "The instance does not exist.");
    }
    if (!ofUsers) {
      return {
        body: { name: instance, databaseVersion: VERSIONS[instance], settings: { activationPolicy: "ALWAYS" } },
      };
    }
    const own = this.users.filter((user) => user.instance === instance);
    if (method === "GET") {
      return {
        body: { items: own.map(({ name, host, passwordPolicy }) => ({ instance, name, host, passwordPolicy })) },
      };
    }
    const query = url.searchParams;
    const given = body ? JSON.parse(body) : {};
    const [name, host] = [query.get("name") ?? given.name, query.get("host") ?? given.host ?? ""];
    const user = own.find((one) => one.name === name && one.host === host);
    if (method === "POST" ? user : !user) {
      return googleError("INVALID_ARGUMENT", `The user ${name} ${user ? "already exists" : "does not exist"}.`);
    }
    if (!user) {
      const { password, databaseRoles: roles = ["cloudsqlsuperuser"] } = given;
      this.users.push({ instance, name, host, password, roles });
    } else if (method === "DELETE") {
      this.users.splice(this.users.indexOf(user), 1);
    } else {
      const kept = query.get("revokeExistingRoles") === "true" ? [] : user.roles;
      user.roles = [...new Set([...kept, ...query.getAll("databaseRoles")])];
      user.password = given.password ?? user.password;
    }
    return done;
  }
}
