/** A real Keycloak server on loopback, for the test file that needs one. Only the full grid starts it. */
import { execFileSync } from "child_process";
import { randomUUID } from "crypto";
import * as fs from "fs";
import * as path from "path";
import { TerraformStack } from "cdktf";
import { HOME, requireProgram } from "./environment";
import { lab } from "./lab";
import { OWN_REQUEST, Proxy } from "./proxy";
import { freePorts, LOOPBACK, start, stopServers } from "./servers";
import { RawProvider } from "../../lib";

const VERSION = "26.4.0";

/** The realm in which Terraform may manage clients, and nothing else. */
export const REALM = "shop";

/** The server is not on conda-forge, so Maven fetches its makers' archive. */
function archive(): string {
  const file = path.join(HOME, `keycloak-quarkus-dist-${VERSION}.tar.gz`);
  if (!fs.existsSync(file)) {
    requireProgram("mvn", "--version", "https://maven.apache.org/install.html");
    const artifact = `-Dartifact=org.keycloak:keycloak-quarkus-dist:${VERSION}:tar.gz`;
    execFileSync("mvn", ["--quiet", "dependency:copy", artifact, `-DoutputDirectory=${HOME}`], { cwd: HOME });
  }
  return file;
}

export class Keycloak extends Proxy {
  /** Starts a server before the tests of this file, and stops it after them. */
  static forThisFile(): Keycloak {
    const keycloak = new Keycloak({ port: 0 });
    beforeAll(() => keycloak.start(), 900_000);
    afterAll(() => (keycloak.close(), stopServers()));
    return keycloak;
  }

  private readonly password = randomUUID();

  private constructor(private readonly address: { port: number }) {
    super(address);
  }

  provider(stack: TerraformStack): RawProvider {
    const login = { client_id: "terraform", client_secret: this.password };
    const settings = { url: this.url, ...login };
    return new RawProvider(stack, "keycloak", {
      name: "keycloak",
      source: "keycloak/keycloak",
      version: ">= 5.7",
      settings,
    });
  }

  /** Whether a client gets a token with its secret. */
  async logsIn({ client_id, client_secret }: Record<string, string>): Promise<boolean> {
    const { status } = await this.token(REALM, { grant_type: "client_credentials", client_id, client_secret });
    expect([200, 401]).toContain(status);
    return status === 200;
  }

  /** Calls the admin API behind Terraform's back, at a path below `/admin/realms`. */
  async call(method: string, api: string, body?: object) {
    const login = { grant_type: "password", client_id: "admin-cli", username: "admin", password: this.password };
    const { access_token } = (await (await this.token("master", login)).json()) as Record<string, string>;
    const headers = { [OWN_REQUEST]: "1", authorization: `Bearer ${access_token}`, "content-type": "application/json" };
    const response = await fetch(`${this.url}/admin/realms${api}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`Keycloak answered ${response.status}: ${text}`);
    }
    return text && JSON.parse(text);
  }

  /** A client as Keycloak has it. Undefined if there is none. */
  async client(clientId: string) {
    return (await this.call("GET", `/${REALM}/clients?clientId=${clientId}`))[0];
  }

  private token(realm: string, form: Record<string, string>): Promise<Response> {
    const request = { method: "POST", headers: { [OWN_REQUEST]: "1" }, body: new URLSearchParams(form) };
    return fetch(`${this.url}/realms/${realm}/protocol/openid-connect/token`, request);
  }

  private async start(): Promise<void> {
    [this.address.port] = await freePorts(1);
    const home = fs.mkdtempSync(path.join(lab().scratch, "keycloak-"));
    execFileSync("tar", ["-xzf", archive(), "-C", home, "--strip-components=1"]);
    const admin = { KC_BOOTSTRAP_ADMIN_USERNAME: "admin", KC_BOOTSTRAP_ADMIN_PASSWORD: this.password };
    const env = { PATH: process.env.PATH, HOME: home, ...admin };
    // The first start compiles the server, which can take longer than `start` waits.
    execFileSync(path.join(home, "bin/kc.sh"), ["build", "--db=dev-file"], { env, stdio: "pipe" });
    const listen = [`--http-host=${LOOPBACK}`, `--http-port=${this.address.port}`, "--http-enabled=true"];
    const args = ["start", "--optimized", "--cache=local", "--hostname-strict=false", ...listen];
    await this.listen();
    await start({ ...lab(), bin: path.join(home, "bin"), scratch: home }, "kc.sh", args, () => this.call("GET", ""), {
      env,
      detached: true,
    });

    const terraform = { clientId: "terraform", secret: this.password, serviceAccountsEnabled: true };
    const account = {
      username: "service-account-terraform",
      enabled: true,
      serviceAccountClientId: "terraform",
      clientRoles: { [`${REALM}-realm`]: ["manage-clients"] },
    };
    await this.call("POST", "", { realm: REALM, enabled: true });
    // In the master realm, since the provider asks for the server's version, which Keycloak tells nobody else.
    await this.call("POST", "/master/partialImport", {
      ifResourceExists: "OVERWRITE",
      clients: [terraform],
      users: [account],
    });
  }
}
