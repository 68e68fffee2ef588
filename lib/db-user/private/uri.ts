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
  if (maps.some(isToken)) {
    const pair = hcl`format("%s=%s", ${percentEncoded(hcl`k`)}, ${percentEncoded(hcl`v`)})`;
    const pairs = hcl`[for k, v in merge(${maps}...) : ${pair} if v != null]`;
    return hcl`(length(${pairs}) == 0 ? "" : format("%s%s", ${opening}, join("&", ${pairs})))`;
  }
  const query = Object.entries<string>(Object.assign({}, ...maps))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map((pair) => pair.map(encode).join("="))
    .join("&");
  return query && opening + query;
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
