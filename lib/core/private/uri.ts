import { isIPv6 } from "net";
import { percentEncoded } from "./encoding";
import { Hcl } from "../../terraform";

export interface UriParts {
  readonly scheme: string;
  readonly username: string;
  readonly password: string;
  readonly host: string;
  readonly port?: number;
  readonly database?: string;
  /** Later maps win. A map may be a token. */
  readonly parameters: Record<string, string>[];
}

export function connectionUri(parts: UriParts): string {
  const { scheme, username, password, host, port, database } = parts;
  const authority = `${encode(username)}:${percentEncoded(password)}@${hostPart(host)}${portPart(port)}`;
  const path = database === undefined ? "" : `/${encode(database)}`;
  return `${scheme}://${authority}${path}${queryPart(parts.parameters, path === "" ? "/?" : "?")}`;
}

/** The parameters in the order of their names, after `opening`; nothing if there are none. */
function queryPart(maps: Record<string, string>[], opening: string): string {
  if (maps.some(Hcl.isToken)) {
    const pair = Hcl.of`format("%s=%s", ${percentEncoded(Hcl.of`k`)}, ${percentEncoded(Hcl.of`v`)})`;
    const pairs = Hcl.of`[for k, v in merge(${maps}...) : ${pair} if v != null]`;
    return Hcl.of`(length(${pairs}) == 0 ? "" : format("%s%s", ${opening}, join("&", ${pairs})))`;
  }
  const query = Object.entries<string>(Object.assign({}, ...maps))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map((pair) => pair.map(encode).join("="))
    .join("&");
  return query && opening + query;
}

function encode(value: string): string {
  return Hcl.isToken(value) ? percentEncoded(value) : encodeURIComponent(value);
}

function hostPart(host: string): string {
  if (Hcl.isToken(host)) {
    return Hcl.of`format(strcontains(${host}, ":") ? "[%s]" : "%s", trim(${host}, "[]"))`;
  }
  return isIPv6(host) ? `[${host}]` : host;
}

/** An SRV endpoint has the port 0, and its URI must name none. */
function portPart(port?: number): string {
  if (Hcl.isToken(port)) {
    return Hcl.of`(${port} > 0 ? ${`:${port}`} : "")`;
  }
  return port ? `:${port}` : "";
}
