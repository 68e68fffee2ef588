/** Key Vault's secrets with soft deletion, and the part of Resource Manager that lists vaults and assigns roles. */
import { randomBytes } from "crypto";
import { TerraformStack } from "cdktf";
import { callerOf, DEPLOYER, SIGN_IN, TENANT } from "./entra";
import { RawProvider } from "../../../lib";
import { CloudReply, CloudRequest, Fake } from "../cloud";

export const SUBSCRIPTION = "50b5c000-0000-4000-8000-000000000003";
export const OTHER_SUBSCRIPTION = "50b5c000-0000-4000-8000-000000000004";

const vaultIn = (subscription: string, name: string, purgeProtection = false) => ({
  name,
  purgeProtection,
  id: `/subscriptions/${subscription}/resourceGroups/lab/providers/Microsoft.KeyVault/vaults/${name}`,
});

export const VAULTS = {
  plain: vaultIn(SUBSCRIPTION, "plain"),
  guarded: vaultIn(SUBSCRIPTION, "guarded", true),
  foreign: vaultIn(OTHER_SUBSCRIPTION, "foreign"),
};
type Vault = (typeof VAULTS)["plain"];

/** The provider with its default features. It signs in at the fake of Entra ID. */
export function azurerm(stack: TerraformStack, alias?: string, more: object = {}) {
  const settings = {
    ...SIGN_IN,
    subscription_id: SUBSCRIPTION,
    resource_provider_registrations: "none",
    enhanced_validation: { locations: false, resource_providers: false },
    features: { key_vault: { purge_soft_deleted_secrets_on_destroy: true } },
    ...more,
  };
  return new RawProvider(stack, alias ?? "azurerm", {
    name: "azurerm",
    source: "hashicorp/azurerm",
    version: "~> 4.23",
    settings,
    alias,
  });
}

interface Version {
  id: string;
  value: string;
  contentType?: string;
  tags?: Record<string, string>;
}

interface Secret {
  /** As it was first spelled. */
  name: string;
  versions: Version[];
  deleted: boolean;
}

const READER = { name: "4633458b-17de-408a-b874-0445c86b69e6", properties: { roleName: "Key Vault Secrets User" } };
const AUTHORIZATION = "/providers/Microsoft.Authorization";
const error = (status: number, code: string, message = code) => ({ status, body: { error: { code, message } } });

export class KeyVault implements Fake {
  readonly hosts = ["management.azure.com", "*.vault.azure.net"];
  /** By their ids. */
  readonly assignments = new Map<string, { scope: string; principalId: string; roleDefinitionId: string }>();
  private readonly secrets = new Map<string, Secret>();

  /** Calls a vault as a principal, as in `call(vault, "GET /secrets/db")`. */
  call(vault: Vault, line: string, body?: object, caller = DEPLOYER) {
    const [method, path] = line.split(" ");
    const { status = 200, body: reply } = this.inVault(vault, caller, method, path, JSON.stringify(body ?? {}))!;
    return { status, ...(reply as Version) };
  }

  /** The JSON object in a secret's newest version. */
  read(vault: Vault, name: string, caller = DEPLOYER): Record<string, string> {
    const { status, value } = this.call(vault, `GET /secrets/${name}`, undefined, caller);
    if (status !== 200) {
      throw new Error(`Key Vault answered ${status} for ${name}`);
    }
    return JSON.parse(value);
  }

  /** The names of a vault's secrets. One that can still be recovered has `(deleted)` after it. */
  names(vault: Vault): string[] {
    const own = [...this.secrets].filter(([key]) => key.startsWith(`${vault.name}/`));
    return own.map(([, { name, deleted }]) => (deleted ? `${name} (deleted)` : name)).sort();
  }

  answer(request: CloudRequest): CloudReply | undefined {
    const { method, url, body } = request;
    const caller = callerOf(request);
    if (!caller) {
      const challenge = `Bearer authorization="https://login.microsoftonline.com/${TENANT}", resource="https://vault.azure.net"`;
      return { ...error(401, "Unauthorized"), headers: { "www-authenticate": challenge } };
    }
    const vault = Object.values(VAULTS).find(({ name }) => url.hostname === `${name}.vault.azure.net`);
    return vault ? this.inVault(vault, caller, method, url.pathname, body) : this.inResourceManager(request);
  }

  private inVault(vault: Vault, caller: string, method: string, path: string, body: string): CloudReply | undefined {
    const [, kind, name, rest = ""] = path.split("/");
    const scope = `${vault.id}/secrets/${name}`.toLowerCase();
    const isReader = [...this.assignments.values()].some(
      (one) =>
        one.principalId === caller &&
        one.roleDefinitionId.endsWith(READER.name) &&
        `${scope}/`.startsWith(`${one.scope.toLowerCase()}/`),
    );
    if (caller !== DEPLOYER && !(isReader && method === "GET" && kind === "secrets")) {
      return error(403, "ForbiddenByRbac");
    }
    const key = `${vault.name}/${name.toLowerCase()}`;
    if (`${method} ${kind}` === "PUT secrets") {
      return this.set(vault, key, name, JSON.parse(body));
    }
    const secret = this.secrets.get(key);
    const version =
      rest && kind === "secrets" ? secret?.versions.find(({ id }) => id === rest) : secret?.versions.at(-1);
    if (!secret || !version || secret.deleted !== (kind === "deletedsecrets")) {
      return error(404, "SecretNotFound");
    }
    const withoutValue = () => ({ body: { ...bundle(vault, secret, version), value: undefined } });
    switch (`${method} ${kind}`) {
      case "GET secrets":
        return { body: bundle(vault, secret, version) };
      case "PATCH secrets": {
        const { contentType, tags } = JSON.parse(body);
        Object.assign(version, { contentType, tags });
        return withoutValue();
      }
      case "DELETE secrets":
      case "POST deletedsecrets":
        secret.deleted = !secret.deleted;
        return withoutValue();
      case "GET deletedsecrets":
        return withoutValue();
      case "DELETE deletedsecrets":
        return vault.purgeProtection ? error(403, "Forbidden") : (this.secrets.delete(key), { status: 204 });
      default:
        return undefined;
    }
  }

  private set(vault: Vault, key: string, name: string, { value, contentType, tags }: Version): CloudReply {
    const secret = this.secrets.get(key) ?? { name, versions: [], deleted: false };
    if (secret.deleted) {
      return error(409, "Conflict", "ObjectIsDeletedButRecoverable");
    }
    if (!/^[\da-z-]{1,127}$/i.test(name) || Buffer.byteLength(value) > 25600 || Object.keys(tags ?? {}).length > 15) {
      return error(400, "BadParameter");
    }
    const version = { id: randomBytes(16).toString("hex"), value, contentType, tags };
    secret.versions.push(version);
    this.secrets.set(key, secret);
    return { body: bundle(vault, secret, version) };
  }

  private inResourceManager({ method, url, body }: CloudRequest): CloudReply | undefined {
    const path = url.pathname.replace(/^\/+/, "/");
    const subscription = `/subscriptions/${path.split("/")[2]}`;
    const [scope, ofRoles = ""] = path.split(AUTHORIZATION);
    if (ofRoles.startsWith("/roleDefinitions")) {
      const role = { ...READER, id: `${subscription}${AUTHORIZATION}/roleDefinitions/${READER.name}` };
      const isAsked = url.searchParams.get("$filter") === `roleName eq '${READER.properties.roleName}'`;
      return { body: ofRoles.endsWith(READER.name) ? role : { value: isAsked ? [role] : [] } };
    }
    if (ofRoles.startsWith("/roleAssignments/")) {
      return this.assignment(method, path, scope, body);
    }
    if (path === `${subscription}/providers`) {
      return { body: { value: [{ namespace: "Microsoft.KeyVault", registrationState: "Registered" }] } };
    }
    const vaults = Object.values(VAULTS).filter(({ id }) => id.startsWith(subscription));
    if (/\/(vaults|resources)$/.test(path)) {
      return { body: { value: vaults.map(description) } };
    }
    const vault = vaults.find(({ id }) => id === path);
    return vault && { body: description(vault) };
  }

  private assignment(method: string, id: string, scope: string, body: string): CloudReply {
    if (method === "PUT") {
      const given = { ...JSON.parse(body).properties, scope, principalType: "ServicePrincipal" };
      if ([...this.assignments.values()].some((one) => one.scope === scope && one.principalId === given.principalId)) {
        return error(409, "RoleAssignmentExists");
      }
      this.assignments.set(id, given);
    }
    const properties = this.assignments.get(id);
    if (method === "DELETE") {
      this.assignments.delete(id);
    }
    const found = { status: method === "PUT" ? 201 : 200, body: { id, name: id.split("/").at(-1), properties } };
    return properties ? found : error(404, "RoleAssignmentNotFound");
  }
}

function bundle(vault: Vault, { name }: Secret, version: Version) {
  const id = `https://${vault.name}.vault.azure.net/secrets/${name}/${version.id}`;
  return { ...version, id, attributes: { enabled: true } };
}

function description({ id, name, purgeProtection }: Vault) {
  const properties = {
    tenantId: TENANT,
    sku: { family: "A", name: "standard" },
    vaultUri: `https://${name}.vault.azure.net/`,
    enableRbacAuthorization: true,
    enablePurgeProtection: purgeProtection || undefined,
  };
  return { id, name, properties };
}
