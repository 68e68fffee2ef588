/** The users of ElastiCache. moto cannot modify one. */
import { CloudReply, CloudRequest, Fake } from "../cloud";
import { REGION } from "../moto";
import type { Workspace } from "../workspace";

const HOST = `elasticache.${REGION}.amazonaws.com`;

interface User {
  name: string;
  engine: string;
  access: string;
  passwords: string[];
}

/** Sends a workspace's calls of ElastiCache to the fake, and the others still to moto. */
export function elastiCache(ws: Workspace): ElastiCache {
  ws.env.AWS_ENDPOINT_URL_ELASTICACHE = `https://${HOST}`;
  return ws.cloud.fake(ElastiCache);
}

const tags = (values: Record<string, unknown>) =>
  Object.entries(values)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join("");

const error = (Code: string, Message: string): CloudReply => ({
  status: Code === "UserNotFound" ? 404 : 400,
  xml: tags({ ErrorResponse: tags({ Error: tags({ Type: "Sender", Code, Message }) }) }),
});

/** Like the service, it answers with rules of its own spelling. */
function spelled(access: string): string {
  const text = access.replace("allkeys", "~*");
  return /[+-]@all/.test(text) ? text : text.replace(/ (?=[+-])|$/, " -@all ").trim();
}

export class ElastiCache implements Fake {
  readonly hosts = [HOST];
  /** By id. */
  readonly users = new Map<string, User>();

  logsIn({ username, password }: Record<string, string>): boolean {
    return [...this.users.values()].some(({ name, passwords }) => name === username && passwords.includes(password));
  }

  answer({ body }: CloudRequest): CloudReply | undefined {
    const form = new URLSearchParams(body);
    const [action, id] = [form.get("Action"), `${form.get("UserId")}`.toLowerCase()];
    const result = (xml: string) => ({ xml: tags({ [`${action}Response`]: tags({ [`${action}Result`]: xml }) }) });
    if (action === "ListTagsForResource") {
      return result("<TagList/>");
    }
    const user = this.users.get(id);
    if (action === "CreateUser" ? user : !user) {
      return user ? error("UserAlreadyExists", `User ${id} already exists.`) : error("UserNotFound", `No user ${id}.`);
    }
    if (action === "CreateUser" || action === "ModifyUser") {
      const given = [...form].flatMap(([key, value]) => (/Passwords($|\.member)/.test(key) ? value : []));
      const passwords = given.length > 0 ? given : (user?.passwords ?? []);
      if (![1, 2].includes(passwords.length) || passwords.some((one) => !/^[^\s,"/@]{16,128}$/.test(one))) {
        return error("InvalidParameterValue", "A user needs one or two passwords of 16 to 128 characters.");
      }
      const read = (key: string, otherwise?: string) => form.get(key) ?? `${otherwise}`;
      const [name, engine] = [read("UserName", user?.name), read("Engine", user?.engine).toLowerCase()];
      this.users.set(id, { name, engine, access: spelled(read("AccessString", user?.access)), passwords });
    }
    const shown = this.shown(id);
    if (action === "DeleteUser") {
      this.users.delete(id);
    }
    return result(action === "DescribeUsers" ? tags({ Users: tags({ member: shown }) }) : shown);
  }

  private shown(id: string): string {
    const { name, engine, access, passwords } = this.users.get(id)!;
    return tags({
      UserId: id,
      UserName: name,
      Status: "active",
      Engine: engine,
      AccessString: access.replaceAll("&", "&amp;"),
      Authentication: tags({ Type: "password", PasswordCount: passwords.length }),
      ARN: `arn:aws:elasticache:${REGION}:123456789012:user:${id}`,
    });
  }
}
