/** A real Vault server on loopback, for the test file that needs one, and what a scenario sees of it. */
import { randomUUID } from "crypto";
import * as fs from "fs";
import * as path from "path";
import { TerraformStack } from "cdktf";
import { lab } from "./lab";
import { Proxy } from "./proxy";
import { freePorts, LOOPBACK, start, stopServers } from "./servers";
import { RawProvider } from "../../lib";

/** The KV version 2 engine of a development server. */
export const MOUNT = "secret";

/** A KV version 1 engine. */
export const OLD_MOUNT = "old";

/** What Terraform's token may do. docs/deliveries/vault.md lists the same. */
const TERRAFORM = {
  [`${MOUNT}/data/*`]: ["create", "read", "update", "delete"],
  [`${MOUNT}/metadata/*`]: ["read", "update", "delete"],
  "sys/policies/acl/read-*": ["create", "read", "update", "delete"],
  [`${OLD_MOUNT}/*`]: ["create", "read", "update", "delete"],
  // These are in docs/credentials/vault-approle.md and vault-certificate.md.
  "auth/approle/role/+": ["read"],
  "auth/approle/role/+/role-id": ["read"],
  "auth/approle/role/+/secret-id": ["update"],
  "auth/approle/role/+/secret-id-accessor/*": ["update"],
  "sys/mounts/auth/approle/tune": ["read"],
  "pki/roles/+": ["read"],
  "pki/issue/+": ["update"],
  "pki/revoke-with-key": ["update"],
  "sys/mounts/pki": ["read"],
  "sys/mounts/pki/tune": ["read"],
};

export class Vault extends Proxy {
  /** Starts a server before the tests of this file, and stops it after them. */
  static forThisFile(): Vault {
    const vault = new Vault({ port: 0 });
    beforeAll(() => vault.start(), 120_000);
    afterAll(() => (vault.close(), stopServers()));
    return vault;
  }

  private readonly root = randomUUID();
  private terraform = "";

  private constructor(private readonly address: { port: number }) {
    super(address);
  }

  /** Configures the provider, by default with a token that is not root. */
  provider(stack: TerraformStack, token = this.terraform): RawProvider {
    const settings = { address: this.url, token, skip_child_token: true };
    return new RawProvider(stack, "vault", { name: "vault", source: "hashicorp/vault", version: "~> 5.9", settings });
  }

  /** Calls the API behind Terraform's back, by default as root. */
  async call(method: string, api: string, body?: object, token: string = this.root) {
    const url = `http://${LOOPBACK}:${this.address.port}/v1/${api.split("/").map(encodeURIComponent).join("/")}`;
    const response = await fetch(url, { method, headers: { "x-vault-token": token }, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`Vault answered ${response.status}: ${text}`);
    }
    return text && JSON.parse(text);
  }

  /** The newest version of a secret. */
  async secret(name: string, token?: string): Promise<Record<string, string>> {
    return (await this.call("GET", `${MOUNT}/data/${name}`, undefined, token)).data.data;
  }

  async put(name: string, data: object): Promise<void> {
    await this.call("POST", `${MOUNT}/data/${name}`, { data });
  }

  /** Each version of a secret, oldest first, as `live`, `deleted` or `destroyed`. */
  async versions(name: string): Promise<string[]> {
    const { versions } = (await this.call("GET", `${MOUNT}/metadata/${name}`)).data;
    return Object.values<{ destroyed: boolean; deletion_time: string }>(versions).map(({ destroyed, deletion_time }) =>
      destroyed ? "destroyed" : Date.parse(deletion_time) <= Date.now() ? "deleted" : "live",
    );
  }

  /** The paths of the secrets in a folder that are not deleted. */
  async liveBelow(folder: string): Promise<string[]> {
    const { data } = await this.call("LIST", `${MOUNT}/metadata/${folder}`).catch((error) => {
      expect(error.message).toContain("answered 404");
      return { data: { keys: [] } };
    });
    const paths: string[] = data.keys.map((key: string) => `${folder}/${key}`);
    const versions = await Promise.all(paths.map((one) => this.versions(one)));
    return paths.filter((_, i) => versions[i].at(-1) === "live");
  }

  /** Mounts the AppRole method, and a PKI engine whose intermediate CA a root has signed. */
  async mountIssuers(): Promise<void> {
    await this.call("POST", "sys/auth/approle", { type: "approle" });
    for (const mount of ["root", "pki"]) {
      await this.call("POST", `sys/mounts/${mount}`, { type: "pki", config: { max_lease_ttl: "87600h" } });
    }
    const ca = (common_name: string, ttl: string) => ({ common_name, ttl, key_type: "ec" });
    await this.call("POST", "root/root/generate/internal", ca("Root", "87600h"));
    const { csr } = (await this.call("POST", "pki/intermediate/generate/internal", ca("Issuer", "43800h"))).data;
    const signed = await this.call("POST", "root/root/sign-intermediate", { csr, ...ca("Issuer", "43800h") });
    await this.call("POST", "pki/intermediate/set-signed", { certificate: signed.data.ca_chain.join("\n") });
  }

  /** Whether an AppRole's login is accepted. */
  logsIn({ role_id, secret_id }: Record<string, string>): Promise<boolean> {
    return this.call("POST", "auth/approle/login", { role_id, secret_id }, "").then(
      () => true,
      (error) => (expect(error.message).toContain("invalid role or secret ID"), false),
    );
  }

  /** The revocation lists of both CAs, as PEM. */
  revocationLists(): Promise<string[]> {
    return Promise.all(
      ["root", "pki"].map(async (mount) => (await this.call("GET", `${mount}/cert/crl`)).data.certificate),
    );
  }

  async tokenWith(...policies: string[]): Promise<string> {
    return (await this.call("POST", "auth/token/create", { policies })).auth.client_token;
  }

  private async start(): Promise<void> {
    [this.address.port] = await freePorts(1);
    const home = fs.mkdtempSync(path.join(lab().scratch, "vault-"));
    const listen = `-dev-listen-address=${LOOPBACK}:${this.address.port}`;
    const args = ["server", "-dev", "-dev-no-store-token", `-dev-root-token-id=${this.root}`, listen];
    await start({ ...lab(), bin: lab().furtherBin, scratch: home }, "vault", args, () => this.put("ready", {}));
    await this.listen();
    await this.call("POST", `sys/mounts/${OLD_MOUNT}`, { type: "kv", options: { version: "1" } });
    const rules = Object.entries(TERRAFORM).map(([api, capabilities]) => [api, { capabilities }]);
    await this.call("PUT", "sys/policies/acl/terraform", {
      policy: JSON.stringify({ path: Object.fromEntries(rules) }),
    });
    this.terraform = await this.tokenWith("terraform");
  }
}
