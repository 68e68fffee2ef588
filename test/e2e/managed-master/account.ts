/**
 * A moto account of one scenario's own: moto gives every RDS instance the same resource id, by which the provider finds it.
 *
 * Four gaps of moto are filled on the way. It keeps no schedule expression or window. It cancels only a rotation that
 * has a Lambda function. It gives every cluster an empty scaling configuration, which the provider plans to fill in.
 * And it knows no DocumentDB engine, for which an Aurora cluster stands in.
 */
import { randomInt } from "crypto";
import { once } from "events";
import * as http from "http";
import { AddressInfo } from "net";
import { text } from "stream/consumers";
import { Coverage, lab, scenario, Workspace } from "../../lab";
import { Aws } from "../../lab/aws";
import { LOOPBACK } from "../../lab/servers";

function accountServer(): http.Server {
  const account = `${randomInt(1e11, 1e12)}`;
  const rules = new Map<string, object | undefined>();
  const handle = async (request: http.IncomingMessage, response: http.ServerResponse) => {
    const { method, url: path } = request;
    const headers: http.OutgoingHttpHeaders = { ...request.headers, "x-moto-account-id": account };
    const action = `${headers["x-amz-target"]}`.replace("secretsmanager.", "");
    const body = (await text(request)).replace("Engine=docdb", "Engine=aurora-postgresql");
    headers["content-length"] = Buffer.byteLength(body);
    if (action === "CancelRotateSecret") {
      headers["x-amz-target"] = "secretsmanager.DescribeSecret";
    }
    const forwarded = http.request({ host: LOOPBACK, port: lab().moto.port, method, path, headers, agent: false });
    const [answer] = await once(forwarded.end(body), "response");
    let reply = (await text(answer)).replace(
      /<ScalingConfigurationInfo(\s*\/>|>.*?<\/ScalingConfigurationInfo>)/gs,
      "",
    );
    if (answer.statusCode === 200 && action.endsWith("RotateSecret")) {
      rules.set(JSON.parse(body).SecretId, JSON.parse(body).RotationRules);
    } else if (answer.statusCode === 200 && action === "DescribeSecret") {
      const secret = JSON.parse(reply);
      const RotationRules = rules.get(secret.ARN);
      reply = JSON.stringify({ ...secret, RotationRules, RotationEnabled: RotationRules !== undefined });
    } else if (`${headers["user-agent"]}`.includes("api/docdb")) {
      reply = reply
        .replace("<Engine>aurora-postgresql<", "<Engine>docdb<")
        .replace("<StorageType>gp2</StorageType>", "");
    }
    response.writeHead(answer.statusCode, { "content-type": answer.headers["content-type"] ?? "text/xml" }).end(reply);
  };
  return http.createServer((request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
}

/** Like `scenario`, but in a new account, and beside the file's other ones, since the provider's waiters mostly sleep. */
export function accountScenario(
  name: string,
  body: (ws: Workspace, aws: Aws) => Promise<void>,
  coverage?: Coverage,
): void {
  const inAccount = async (ws: Workspace) => {
    const server = accountServer();
    await once(server.listen(0, LOOPBACK).unref(), "listening");
    const aws = await new Aws({ port: (server.address() as AddressInfo).port }).listen();
    ws.env.AWS_ENDPOINT_URL = aws.url;
    ws.env.TF_CLI_ARGS_apply = "-parallelism=40";
    try {
      await body(ws, aws);
    } finally {
      aws.close();
      server.close().closeAllConnections();
    }
  };
  scenario(name, inAccount, coverage, test.concurrent);
}
