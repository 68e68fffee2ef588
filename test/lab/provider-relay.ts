/**
 * Makes a command on a large provider several times cheaper.
 *
 * Terraform starts a provider three or four times in each command, and decodes the schemas of all its types. For the
 * aws provider that is nine tenths of the work. So the lab has Terraform attach to this relay. It answers the requests
 * for schemas from a cache, with only the types that the workspace names. All other requests go to the real provider,
 * which it starts once for the command.
 */
import { ChildProcess, spawn } from "child_process";
import { once } from "events";
import * as fs from "fs";
import * as http2 from "http2";
import { AddressInfo } from "net";
import * as os from "os";
import * as path from "path";
import { createInterface } from "readline";
import { buffer } from "stream/consumers";
import { lab } from "./lab";
import { LOOPBACK } from "./servers";

export const RELAYED = ["aws", "azuread", "azurerm", "google", "kubernetes", "vault"];

/** By gRPC method, the fields of its answer that are maps from a type's name. */
const BY_TYPE: Record<string, number[]> = {
  GetSchema: [2, 3, 8, 9, 11],
  GetProviderSchema: [2, 3, 8, 9, 11],
  GetResourceIdentitySchemas: [1],
};

const UNIMPLEMENTED = "12";

interface Answer {
  body: Buffer;
  trailers: Record<string, string>;
}

/** A running provider. */
interface Plugin {
  protocol: number;
  session: http2.ClientHttp2Session;
}

export class ProviderRelay {
  private readonly server = http2.createServer({ maxSessionMemory: 1000 });
  private readonly sockets = fs.mkdtempSync(path.join(os.tmpdir(), "plugin-"));
  private readonly cache: string;
  private child?: ChildProcess;
  private plugin?: Promise<Plugin>;

  /** @param types The words in the workspace's files, which include the names of the types that it uses. */
  constructor(
    private readonly binary: string,
    private readonly run: { cwd: string; env: Record<string, string> },
    private readonly types: Set<string>,
  ) {
    this.cache = path.join(lab().scratch, path.basename(binary));
    this.server.on("stream", (stream, headers) => {
      // Terraform may hang up at any time.
      stream.on("error", () => {});
      this.handle(stream, headers[":path"]!).catch(() => stream.destroy());
    });
  }

  /** Returns the provider's entry in `TF_REATTACH_PROVIDERS`. */
  async listen(): Promise<object> {
    const protocol = await this.cached("protocol", async () => Buffer.from(`${(await this.started()).protocol}`));
    await once(this.server.listen(0, LOOPBACK), "listening");
    const Addr = { Network: "tcp", String: `${LOOPBACK}:${(this.server.address() as AddressInfo).port}` };
    return { Protocol: "grpc", ProtocolVersion: Number(`${protocol}`), Pid: process.pid, Test: true, Addr };
  }

  close(): void {
    this.server.close();
    this.child?.kill("SIGKILL");
    fs.rmSync(this.sockets, { recursive: true, force: true });
  }

  private async handle(stream: http2.ServerHttp2Stream, method: string): Promise<void> {
    const { body, trailers } = method.startsWith("/tfplugin")
      ? await this.answer(method, await buffer(stream.iterator({ destroyOnReturn: false })))
      : { body: Buffer.alloc(0), trailers: { "grpc-status": UNIMPLEMENTED } };
    stream.respond({ ":status": 200, "content-type": "application/grpc" }, { waitForTrailers: true });
    stream.once("wantTrailers", () => stream.sendTrailers(trailers)).end(body);
  }

  private async answer(method: string, request: Buffer): Promise<Answer> {
    const name = path.basename(method);
    if (!BY_TYPE[name]) {
      return this.forward(method, request);
    }
    const whole = await this.cached(name, async () => (await this.forward(method, request)).body);
    return whole.length > 0
      ? { body: trimmed(whole, BY_TYPE[name], this.types), trailers: { "grpc-status": "0" } }
      : { body: whole, trailers: { "grpc-status": UNIMPLEMENTED } };
  }

  private async forward(method: string, request: Buffer): Promise<Answer> {
    const headers = { ":method": "POST", ":path": method, "content-type": "application/grpc", te: "trailers" };
    const stream = (await this.started()).session.request(headers);
    const trailers: Answer["trailers"] = {};
    const note = (all: object) =>
      Object.assign(trailers, Object.fromEntries(Object.entries(all).filter(([name]) => name.startsWith("grpc-"))));
    stream.on("response", note).on("trailers", note).end(request);
    return { body: await buffer(stream), trailers };
  }

  /** Shared by all workers of a run. */
  private async cached(name: string, make: () => Promise<Buffer>): Promise<Buffer> {
    const file = `${this.cache}.${name}`;
    if (!fs.existsSync(file)) {
      const draft = `${file}.${path.basename(this.sockets)}`;
      fs.writeFileSync(draft, await make());
      fs.renameSync(draft, file);
    }
    return fs.readFileSync(file);
  }

  private started(): Promise<Plugin> {
    return (this.plugin ??= this.start());
  }

  /** The handshake of HashiCorp's plugin system. The provider prints its protocol and its socket. */
  private async start(): Promise<Plugin> {
    const env = {
      ...this.run.env,
      TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
      PLUGIN_PROTOCOL_VERSIONS: "5,6",
      TMPDIR: this.sockets,
    };
    this.child = spawn(this.binary, { ...this.run, env, stdio: ["ignore", "pipe", "ignore"] });
    const [line] = await once(createInterface({ input: this.child.stdout! }), "line");
    const [, protocol, , socket] = line.split("|");
    const session = http2.connect("http://provider", { path: socket, maxSessionMemory: 1000 } as object);
    return { protocol: Number(protocol), session: session.on("error", () => {}) };
  }
}

/** A gRPC message without the entries of these map fields whose key is not wanted. All its fields have a length. */
function trimmed(message: Buffer, maps: number[], wanted: Set<string>): Buffer {
  let at = 5;
  const varint = () => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      value += (message[at] % 128) * 2 ** shift;
      more = message[at++] > 127;
    }
    return value;
  };
  const kept = [Buffer.alloc(5)];
  while (at < message.length) {
    const [start, field, length] = [at, Math.floor(varint() / 8), varint()];
    const end = at + length;
    // An entry starts with its key.
    const [, keyLength] = maps.includes(field) ? [varint(), varint()] : [];
    if (keyLength === undefined || wanted.has(message.toString("utf8", at, at + keyLength))) {
      kept.push(Buffer.from(message.subarray(start, end)));
    }
    at = end;
  }
  const result = Buffer.concat(kept);
  result.writeUInt32BE(result.length - 5, 1);
  return result;
}
