/** Starts moto, PostgreSQL, etcd and kube-apiserver on loopback, and stops them. */
import { ChildProcess, execFileSync, spawn, SpawnOptions } from "child_process";
import { generateKeyPairSync, randomUUID } from "crypto";
import { once } from "events";
import * as fs from "fs";
import * as https from "https";
import * as net from "net";
import * as path from "path";
import { setTimeout as sleep } from "timers/promises";
import { Client } from "pg";
import { Environment } from "./environment";
import { authorizationFor, SERVICES } from "./moto";

export const LOOPBACK = "127.0.0.1";

export interface Servers {
  moto: { port: number };
  /** `user` is the admin. The superuser `postgres` has the same password. */
  postgres: { port: number; user: string; password: string };
  kubernetes: { port: number; token: string };
}

const running: { child: ChildProcess; stop(): boolean }[] = [];

export async function startServers(environment: Environment): Promise<Servers> {
  const [moto, postgres, kubernetes, etcd, etcdPeer] = await freePorts(5);
  const servers = {
    moto: { port: moto },
    postgres: { port: postgres, user: "admin", password: randomUUID() },
    kubernetes: { port: kubernetes, token: randomUUID() },
  };
  // Also when the run is interrupted, and so never reaches its teardown.
  process.once("exit", () => running.forEach(({ stop }) => stop()));
  process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));
  await Promise.all([
    startMoto(environment, servers.moto),
    startPostgres(environment, servers.postgres),
    startKubernetes(environment, servers.kubernetes, etcd, etcdPeer),
  ]);
  return servers;
}

export async function stopServers(): Promise<void> {
  for (const { child, stop } of running.splice(0).reverse()) {
    if (stop()) {
      await once(child, "exit");
    }
  }
}

export async function start(
  { bin, scratch }: Environment,
  program: string,
  args: string[],
  probe: () => Promise<unknown>,
  options: SpawnOptions = {},
): Promise<void> {
  const log = path.join(scratch, `${program}.log`);
  const output = fs.openSync(log, "w");
  const env = { PATH: bin, HOME: scratch, LC_ALL: "C" };
  const child = spawn(path.join(bin, program), args, {
    cwd: scratch,
    env,
    stdio: ["ignore", output, output],
    ...options,
  });
  // PostgreSQL must be told, so that it takes its own children with it. A script's children die with its process group.
  const signal = program === "postgres" ? "SIGQUIT" : "SIGKILL";
  const isGroup = () => options.detached && child.exitCode === null;
  running.push({ child, stop: () => (isGroup() ? process.kill(-child.pid!, signal) : child.kill(signal)) });
  for (let tries = 0; tries < 600 && child.exitCode === null; tries++) {
    try {
      await probe();
      return;
    } catch {
      await sleep(200);
    }
  }
  throw new Error(`${program} did not start:\n${fs.readFileSync(log, "utf8").slice(-4000)}`);
}

async function startMoto(environment: Environment, { port }: Servers["moto"]): Promise<void> {
  const url = `http://${LOOPBACK}:${port}`;
  await start(environment, "moto_server", ["-H", LOOPBACK, "-p", `${port}`], () => fetch(`${url}/moto-api/`));
  // moto imports a service's code at its first call, and two imports at once can deadlock. So call each once, in turn.
  for (const service of SERVICES) {
    await fetch(`${url}/load`, { headers: { authorization: authorizationFor(service) } });
  }
}

async function startPostgres(environment: Environment, { port, user, password }: Servers["postgres"]): Promise<void> {
  const home = path.join(environment.scratch, "postgres");
  fs.mkdirSync(home);
  fs.writeFileSync(`${home}/password`, password);
  // PostgreSQL refuses to run as root.
  const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (nobody) {
    fs.chownSync(home, nobody.uid, nobody.gid);
  }
  const init = [
    "-D",
    `${home}/data`,
    "-U",
    "postgres",
    "--pwfile",
    `${home}/password`,
    "-A",
    "scram-sha-256",
    "-E",
    "UTF8",
    "--no-sync",
  ];
  execFileSync(path.join(environment.bin, "initdb"), init, { cwd: home, env: { LC_ALL: "C" }, ...nobody });
  const settings = [
    `listen_addresses=${LOOPBACK}`,
    `port=${port}`,
    "unix_socket_directories=",
    "fsync=off",
    "max_connections=300",
  ];
  const probe = async () => {
    const client = new Client({ host: LOOPBACK, port, user: "postgres", password, database: "postgres" });
    await client.connect();
    // The admin is no superuser, as on RDS, Cloud SQL and Azure.
    await client.query(`CREATE ROLE ${user} LOGIN CREATEROLE CREATEDB PASSWORD '${password}';
      GRANT pg_monitor, pg_signal_backend TO ${user} WITH ADMIN OPTION;
      ALTER DATABASE postgres OWNER TO ${user}`);
    await client.end();
  };
  await start(environment, "postgres", ["-D", `${home}/data`, ...settings.flatMap((s) => ["-c", s])], probe, nobody);
}

async function startKubernetes(
  environment: Environment,
  { port, token }: Servers["kubernetes"],
  etcd: number,
  peer: number,
) {
  const home = path.join(environment.scratch, "kubernetes");
  const [clientUrl, peerUrl] = [etcd, peer].map((p) => `http://${LOOPBACK}:${p}`);
  fs.mkdirSync(home);
  fs.writeFileSync(`${home}/tokens.csv`, `${token},lab,lab,system:masters\n`);
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  fs.writeFileSync(`${home}/account.key`, privateKey.export({ type: "pkcs1", format: "pem" }));

  const etcdArgs = [
    `--data-dir=${home}/etcd`,
    "--unsafe-no-fsync",
    `--listen-client-urls=${clientUrl}`,
    `--advertise-client-urls=${clientUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ];
  await start(environment, "etcd", etcdArgs, () => fetch(`${clientUrl}/health`));

  const args = [
    `--etcd-servers=${clientUrl}`,
    `--cert-dir=${home}/certs`,
    `--bind-address=${LOOPBACK}`,
    `--advertise-address=${LOOPBACK}`,
    `--secure-port=${port}`,
    `--token-auth-file=${home}/tokens.csv`,
    `--service-account-key-file=${home}/account.key`,
    `--service-account-signing-key-file=${home}/account.key`,
    `--service-account-issuer=https://${LOOPBACK}`,
    "--service-cluster-ip-range=10.0.0.0/24",
    "--authorization-mode=RBAC",
    "--endpoint-reconciler-type=none",
  ];
  const probe = async () => {
    const headers = { authorization: `Bearer ${token}` };
    const [response] = await once(
      https.get({ host: LOOPBACK, port, path: "/readyz", headers, rejectUnauthorized: false }),
      "response",
    );
    if (response.resume().statusCode !== 200) {
      throw new Error("not ready");
    }
  };
  await start(environment, "kube-apiserver", args, probe);
}

export async function freePorts(count: number): Promise<number[]> {
  const listeners = Array.from({ length: count }, () => net.createServer().listen(0, LOOPBACK));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((listener) => (listener.address() as net.AddressInfo).port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}
