import { isIPv6 } from "net";
import { percentEncoded } from "../../core/private/encoding";
import { hcl, isToken } from "../../core/private/hcl";

export interface UriParts {
  readonly scheme: string;
  readonly username: string;
  readonly password: string;
  readonly host: string;
  readonly port?: number;
  readonly database?: string;
  readonly parameters: Record<string, string>;
}

export function connectionUri(parts: UriParts): string {
  const { scheme, username, password, host, port, database } = parts;
  const query = Object.entries(parts.parameters)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map((pair) => pair.map(encode).join("="))
    .join("&");
  const authority = `${encode(username)}:${percentEncoded(password)}@${hostPart(host)}${portPart(port)}`;
  const path = database === undefined && query === "" ? "" : `/${encode(database ?? "")}`;
  return `${scheme}://${authority}${path}${query && `?${query}`}`;
}

function encode(value: string): string {
  return isToken(value) ? percentEncoded(value) : encodeURIComponent(value);
}

function hostPart(host: string): string {
  if (isToken(host)) {
    return hcl`format(strcontains(${host}, ":") ? "[%s]" : "%s", trim(${host}, "[]"))`;
  }
  return isIPv6(host) ? `[${host}]` : host;
}

/** An SRV endpoint has the port 0, and its URI must name none. */
function portPart(port?: number): string {
  if (isToken(port)) {
    return hcl`(${port} > 0 ? ${`:${port}`} : "")`;
  }
  return port ? `:${port}` : "";
}
