/** Checks the names in a certificate, and gives each set of them one spelling. */
import { isIP } from "net";
import { Token } from "cdktf";
import { Construct } from "constructs";
import { IPattern, Props } from "../props";
import { Hcl } from "../terraform";

export interface CertificateNames {
  readonly dnsNames: string[];
  readonly ipAddresses: string[];
  readonly commonName: string;
}

const HOST = /^(?=.{1,253}$)(\*\.)?((?!-)[\w-]{1,63}(?<!-)(\.(?!$)|$))+$/;

export function certificateNames(scope: Construct, props: Partial<CertificateNames>): CertificateNames {
  const isHost = { test: (name: string) => HOST.test(name) && isIP(name) === 0 };
  const hosts = "host names in ASCII, such as api.internal or *.api.internal, and put addresses into ipAddresses";
  const dnsNames = sorted(scope, "dnsNames", props.dnsNames, isHost, hosts);
  // A token within an address stands here as "x".
  const isAddress = { test: (text: string) => isIP(text.replace(/\bx\b/g, "1")) !== 0 && !text.includes("%") };
  const ipAddresses = sorted(scope, "ipAddresses", props.ipAddresses, isAddress, "addresses such as 10.0.0.1 or ::1");
  if (props.commonName !== undefined) {
    Props.requireMatch(scope, "commonName", props.commonName, /^(?=.*\S).{1,64}$/u, "1 to 64 characters on one line");
    return { dnsNames, ipAddresses, commonName: props.commonName };
  }
  const all = [...dnsNames, ...ipAddresses];
  if (all.length === 0) {
    const fix = 'list some, such as ["api.internal"], or give a CA or a client a commonName';
    throw Props.error(scope, "dnsNames", "the certificate has no name", fix);
  }
  const commonName = [dnsNames, ipAddresses].some(Hcl.isToken)
    ? Hcl.of`substr(concat(${dnsNames}, ${ipAddresses})[0], 0, 64)`
    : all[0].slice(0, 64);
  return { dnsNames, ipAddresses, commonName };
}

function sorted(scope: Construct, prop: string, names: string[] = [], pattern: IPattern, allowed: string): string[] {
  if (!Hcl.isToken(names)) {
    if (!Array.isArray(names)) {
      throw Props.error(scope, prop, "is not a list", `use a list of ${allowed}`);
    }
    names.forEach((name) => Props.requireMatch(scope, prop, name, pattern, allowed));
    if (!names.some(Hcl.isToken)) {
      return [...new Set(names.map((name) => name.toLowerCase()))].sort();
    }
  }
  return Token.asList(Token.asAny(Hcl.of`sort(distinct([for name in ${names} : lower(name)]))`));
}
