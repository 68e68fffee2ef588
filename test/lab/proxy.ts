/** A loopback proxy in front of one of the lab's servers, which records requests and can refuse or hold chosen ones. */
import { once } from "events";
import * as http from "http";
import * as https from "https";
import { AddressInfo } from "net";
import { buffer } from "stream/consumers";
import { Faults } from "./faults";
import { LOOPBACK } from "./servers";

/** The header of a request that a scenario makes itself. It is not recorded, and meets no fault. */
export const OWN_REQUEST = "x-lab";

/** A request is recorded as `METHOD path x-amz-target body`. */
export class Proxy extends Faults {
  /** The token that Terraform's requests get in place of the admin's. */
  protected limitedToken?: string;

  // An idle connection stays open, or a client could send a request just as it closes.
  private readonly server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.handle(request, response).catch(() => response.destroy());
  });

  /** A bearer token means that the server is kube-apiserver, with its self-signed certificate. */
  constructor(protected readonly upstream: { port: number; token?: string }) {
    super();
  }

  get url(): string {
    return `http://${LOOPBACK}:${(this.server.address() as AddressInfo).port}`;
  }

  async listen(): Promise<this> {
    await once(this.server.listen(0, LOOPBACK).unref(), "listening");
    return this;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async handle(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const body = await buffer(request);
    const { method, url: path, headers } = request;
    if (!headers[OWN_REQUEST] && (await this.refuses(`${method} ${path} ${headers["x-amz-target"] ?? ""} ${body}`))) {
      const xml = headers["content-type"]?.includes("form-urlencoded");
      response
        .writeHead(403, { "content-type": xml ? "text/xml" : "application/json" })
        .end(xml ? XML_ERROR : JSON_ERROR);
      return;
    }

    const { port, token } = this.upstream;
    const options = { host: LOOPBACK, port, method, path, headers };
    const forwarded = token
      ? https.request({
          ...options,
          headers: { ...headers, authorization: `Bearer ${(!headers[OWN_REQUEST] && this.limitedToken) || token}` },
          rejectUnauthorized: false,
          servername: "",
        })
      : http.request({ ...options, agent: false });
    const [answer] = await once(forwarded.end(body), "response");
    await this.answered?.(`${method} ${path}`, answer.statusCode);
    answer.pipe(response.writeHead(answer.statusCode, answer.headers));
  }

  /** Runs after the server has answered a request, and before the client gets that answer. */
  protected answered?(request: string, status: number): Promise<void>;
}

const MESSAGE = "refused by the lab";
const XML_ERROR = `<ErrorResponse><Error><Code>AccessDenied</Code><Message>${MESSAGE}</Message></Error></ErrorResponse>`;
const JSON_ERROR = JSON.stringify({
  __type: "AccessDeniedException",
  kind: "Status",
  apiVersion: "v1",
  status: "Failure",
  code: 403,
  message: MESSAGE,
});
