/** What the scenarios of secrets, signing keys and certificates share. */
import { createPrivateKey, sign, verify } from "crypto";
import { once } from "events";
import { AddressInfo } from "net";
import * as tls from "tls";
import { Delivery, Duration, ICredential, KeepPreviousOptions, RotationStrategy } from "../../../lib";
import { Workspace } from "../../lab";
import { LOOPBACK } from "../../lab/servers";

export type Keys = Record<string, string>;

export const { days } = Duration;
export const overlap = RotationStrategy.overlap({ grace: Duration.seconds(0) });
export const keep = (options?: Partial<KeepPreviousOptions>) =>
  RotationStrategy.keepPrevious({ duration: days(7), ...options });

/** Delivers a credential's default fields to a Secret that is named as the construct. */
export function deliver<T extends ICredential>(ws: Workspace, credential: T): T {
  credential.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: credential.node.id }));
  return credential;
}

/** The keys of every Secret in the workspace's namespace, by its name. */
export async function held(ws: Workspace): Promise<Record<string, Keys>> {
  const { items } = await ws.kubernetes.call("GET", `/api/v1/namespaces/${ws.id}/secrets`);
  const names: string[] = items.map(({ metadata }: { metadata: Keys }) => metadata.name);
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await ws.kubernetes.secret(ws.id, name)])),
  );
}

/** Applies, requires an empty plan, and returns what the Secrets then hold. */
export async function converged(ws: Workspace): Promise<Record<string, Keys>> {
  await ws.converge();
  return held(ws);
}

/** A line of a private key's PEM that holds secret bytes. The first lines of an RSA key are its public modulus. */
export function privatePart(pem: string): string {
  const lines = pem.split("\n");
  return lines[lines.length > 20 ? 10 : 1];
}

const digestOf = (alg: string) => (alg === "EdDSA" ? null : `sha${alg.slice(2)}`);

/** A JWT as a service would issue it from its Secret. */
export function jwt({ private_key, key_id, algorithm }: Keys): string {
  const parts = [{ alg: algorithm, kid: key_id, typ: "JWT" }, { sub: "someone" }];
  const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  const key = createPrivateKey(private_key);
  const signature = sign(digestOf(algorithm), Buffer.from(text), { key, dsaEncoding: "ieee-p1363" });
  return `${text}.${signature.toString("base64url")}`;
}

/** Whether a service that knows `public_keys` accepts a JWT. */
export function accepts({ public_keys }: Keys, token: string): boolean {
  const [header, claims, signature] = token.split(".");
  const { alg, kid } = JSON.parse(Buffer.from(header, "base64url").toString());
  const key = JSON.parse(public_keys)[kid];
  const [text, bytes] = [Buffer.from(`${header}.${claims}`), Buffer.from(signature, "base64url")];
  return key !== undefined && verify(digestOf(alg), text, { key, dsaEncoding: "ieee-p1363" }, bytes);
}

/** Whether a client with one Secret's `ca.crt` completes a handshake with a server on loopback that has another's. */
export async function trusts(
  client: Keys,
  server: Keys,
  servername = "api.internal",
  crl?: string[],
): Promise<boolean> {
  const listener = tls.createServer({ cert: server["tls.crt"], key: server["tls.key"] }, (socket) => socket.end("hi"));
  await once(listener.listen(0, LOOPBACK), "listening");
  const { port } = listener.address() as AddressInfo;
  const socket = tls.connect({ host: LOOPBACK, port, servername, ca: client["ca.crt"], crl });
  try {
    return String(await once(socket, "data")) === "hi";
  } catch {
    return false;
  } finally {
    socket.destroy();
    listener.close();
  }
}
