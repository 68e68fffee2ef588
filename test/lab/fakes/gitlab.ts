/** The access tokens and CI/CD variables of one project and one group on GitLab. */
import { randomBytes } from "crypto";
import { TerraformStack } from "cdktf";
import { RawProvider } from "../../../lib";
import { CloudReply, CloudRequest, Fake } from "../cloud";

export const PROJECT = "acme/shop";
export const GROUP = "acme";

const NOT_FOUND: CloudReply = { status: 404, body: { message: "404 Not Found" } };
const invalid = (message: unknown): CloudReply => ({ status: 400, body: { message } });

type Json = ReturnType<typeof JSON.parse>;

export function gitlabProvider(stack: TerraformStack): RawProvider {
  const settings = { base_url: "https://gitlab.example.com/api/v4/", token: "lab", early_auth_check: false };
  return new RawProvider(stack, "gitlab", { name: "gitlab", source: "gitlabhq/gitlab", version: ">= 16.4", settings });
}

export class GitLab implements Fake {
  readonly hosts = ["gitlab.example.com"];
  /** A token that Terraform revokes is deleted, as in GitLab 16. One that a scenario revokes stays listed. */
  readonly tokens: Json[] = [];
  readonly variables: Json[] = [];
  private lastId = 0;

  /** How many days the lab's clock is ahead. */
  daysAhead = () => 0;

  logsIn(token: string): boolean {
    return this.tokens.some((one) => one.token === token && this.shown(one).active);
  }

  variable(key: string, environment = "*"): Json {
    return this.variables.find((one) => one.key === key && one.environment_scope === environment);
  }

  answer({ method, url, body }: CloudRequest): CloudReply | undefined {
    const route = /^\/api\/v4\/(projects|groups)\/([^/]+)\/(access_tokens|variables)(?:\/(\w+))?$/.exec(url.pathname);
    if (!route) {
      return undefined;
    }
    const [, kind, encoded, collection, id] = route;
    const owner = decodeURIComponent(encoded);
    const given = body ? JSON.parse(body) : {};
    if (owner !== (kind === "projects" ? PROJECT : GROUP)) {
      return NOT_FOUND;
    }
    const isToken = collection === "access_tokens";
    if (method === "POST") {
      return isToken ? this.issue(owner, given) : this.write({ owner }, given);
    }
    const all = isToken ? this.tokens : this.variables;
    const show = (one: Json) => (isToken ? this.shown(one) : one);
    const owned = all.filter((one) => one.owner === owner);
    if (id === undefined) {
      return { body: owned.map(show) };
    }
    const scope = url.searchParams.get("filter[environment_scope]") ?? given.filter?.environment_scope;
    const found = owned.filter((one) =>
      isToken ? `${one.id}` === id : one.key === id && (scope ?? one.environment_scope) === one.environment_scope,
    );
    if (found.length !== 1) {
      return found.length === 0 ? NOT_FOUND : { status: 409, body: { message: "There are multiple variables" } };
    }
    if (method === "DELETE") {
      all.splice(all.indexOf(found[0]), 1);
      return { status: 204 };
    }
    return method === "PUT" ? this.write(found[0], given) : { body: show(found[0]) };
  }

  private today(days = 0): string {
    return new Date(Date.now() + (this.daysAhead() + days) * 864e5).toISOString().slice(0, 10);
  }

  private shown(token: Json): Json {
    return { ...token, token: undefined, active: !token.revoked && token.expires_at > this.today() };
  }

  private issue(owner: string, given: Json): CloudReply {
    if (given.expires_at > this.today(365)) {
      return invalid("Expiration date must be before the end of a year");
    }
    const id = ++this.lastId;
    const token = `glpat-${randomBytes(15).toString("base64url")}`;
    const created_at = new Date(Date.now() + this.daysAhead() * 864e5).toISOString();
    this.tokens.push({ ...given, owner, id, user_id: id, revoked: false, created_at, token });
    return { status: 201, body: { ...this.shown(this.tokens.at(-1)), token } };
  }

  private write(variable: Json, given: Json): CloudReply {
    const next = { environment_scope: "*", variable_type: "env_var", ...variable, ...given };
    const isNew = !this.variables.includes(variable);
    if (isNew && this.variable(next.key, next.environment_scope)?.owner === next.owner) {
      return invalid({ key: [`(${next.key}) has already been taken`] });
    }
    if (next.masked && !(next.raw ? /^\S{8,}$/ : /^[\w+=/@:.~-]{8,}$/).test(next.value)) {
      return invalid({ value: ["is invalid"] });
    }
    this.variables.push(...(isNew ? [variable] : []));
    return { status: isNew ? 201 : 200, body: Object.assign(variable, next) };
  }
}
