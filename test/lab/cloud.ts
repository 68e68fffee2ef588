/**
 * Lets an unmodified cloud provider talk to fakes of its vendor's services.
 *
 * It is an HTTPS proxy on loopback that forwards nothing. It answers each `CONNECT` itself, with a certificate that
 * names the vendor's hosts, and hands each request to the fake that has its host.
 */
import { execFileSync } from "child_process";
import { once } from "events";
import * as fs from "fs";
import * as http from "http";
import * as https from "https";
import { AddressInfo } from "net";
import * as path from "path";
import { text } from "stream/consumers";
import { Faults } from "./faults";
import { lab } from "./lab";
import { LOOPBACK } from "./servers";

export interface CloudRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: string;
}

export interface CloudReply {
  /** 200, unless it is given. */
  readonly status?: number;
  readonly headers?: http.OutgoingHttpHeaders;
  /** Sent as JSON. */
  readonly body?: unknown;
  /** Sent as it is, in place of `body`. */
  readonly xml?: string;
}

export interface Fake {
  /** The hosts that it answers for. One may start with `*.`. */
  readonly hosts: string[];
  /** Undefined for a request that it does not know. */
  answer(request: CloudRequest): CloudReply | undefined | Promise<CloudReply | undefined>;
}

/** The fields in which the vendors' clients look for an error. */
const failure = (status: number, message: string): CloudReply => ({ status, body: { message, error: { message } } });

/** A request is recorded as `METHOD url body`. */
export class Cloud extends Faults {
  private readonly fakes = new Map<new () => Fake, Fake>();
  private readonly secure = https.createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.handle(request, response).catch(() => response.destroy());
  });
  private readonly proxy = http.createServer().on("connect", (_, socket) => {
    socket.on("error", () => socket.destroy()).write("HTTP/1.1 200 OK\r\n\r\n");
    this.secure.emit("connection", socket);
  });

  constructor(private readonly dir: string) {
    super();
  }

  /** What sends a run's HTTPS requests here. Empty until a fake is in use. */
  get env(): Record<string, string> {
    const url = `http://${LOOPBACK}:${(this.proxy.address() as AddressInfo).port}`;
    const env = { HTTPS_PROXY: url, NO_PROXY: LOOPBACK, SSL_CERT_FILE: path.join(this.dir, "cloud.crt") };
    return this.fakes.size > 0 ? env : {};
  }

  async listen(): Promise<void> {
    await once(this.proxy.listen(0, LOOPBACK).unref(), "listening");
  }

  close(): void {
    this.proxy.close();
    this.secure.closeAllConnections();
  }

  /** This workspace's fake of a service. It answers from the first call on. */
  fake<T extends Fake>(Service: new () => T): T {
    if (!this.fakes.has(Service)) {
      this.fakes.set(Service, new Service());
      this.certify([...this.fakes.values()].flatMap(({ hosts }) => hosts));
    }
    return this.fakes.get(Service) as T;
  }

  private certify(hosts: string[]): void {
    const [key, cert] = ["cloud.key", "cloud.crt"].map((name) => path.join(this.dir, name));
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=lab".split(" ");
    const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join()}`;
    const args = [...request, "-addext", names, "-keyout", key, "-out", cert];
    execFileSync(path.join(lab().bin, "openssl"), args, { stdio: "pipe" });
    this.secure.setSecureContext({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) });
  }

  private async handle(incoming: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { method = "", headers } = incoming;
    const request = {
      method,
      headers,
      url: new URL(`https://${headers.host}${incoming.url}`),
      body: await text(incoming),
    };
    const isRefused = await this.refuses(`${method} ${request.url} ${request.body}`);
    const reply = isRefused ? failure(403, "refused by the lab") : await this.answer(request);
    response.writeHead(reply.status ?? 200, {
      "content-type": reply.xml ? "text/xml" : "application/json",
      ...reply.headers,
    });
    response.end(reply.xml ?? JSON.stringify(reply.body));
  }

  /** A fake's own mistake is answered with 400, so that the provider prints it and does not retry. */
  private async answer(request: CloudRequest): Promise<CloudReply> {
    const { hostname } = request.url;
    const isFor = ({ hosts }: Fake) => hosts.includes(hostname) || hosts.includes(hostname.replace(/^[^.]*/, "*"));
    try {
      for (const fake of [...this.fakes.values()].filter(isFor)) {
        const reply = await fake.answer(request);
        if (reply) {
          return reply;
        }
      }
      return failure(400, `no fake knows ${request.method} ${request.url}`);
    } catch (error) {
      return failure(400, `the fake failed: ${(error as Error).stack}`);
    }
  }
}
