/** When a credential was issued, when it expires, and when its provider renews it. */
import { X509Certificate } from "crypto";
import { ReadValue } from "./periods";
import { TypeFacts } from "../kit/facts";

/** In milliseconds. One that is not known is NaN. */
export interface Dates {
  readonly issued: number;
  readonly expires: number;
  /** From this time on, an apply issues another. */
  readonly renews: number;
}

/** Where a type keeps its expiry, if the catalog does not say. */
const USUAL = [
  "expires_at",
  "expires_on",
  "expires",
  "expiry",
  "expiration",
  "expiration_date",
  "expire_time",
  "end_date",
  "not_after",
  "certificate_not_after",
  "valid_until",
];

const CERTIFICATES = ["certificate", "certificate_pem", "cert_pem"];

/** Services write a date in RFC 3339, with a space for the `T`, as a day alone, or as Unix time. */
function dateOf(value: unknown): number {
  const [, day, time = "00:00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/.exec(`${value}`) ?? [];
  const offset = zone === "Z" ? zone : `${zone.slice(0, 3)}:${zone.slice(3).replace(":", "") || "00"}`;
  return day ? Date.parse(`${day}T${time}${offset}`) : /^\d{10}$/.test(`${value}`) ? Number(value) * 1000 : NaN;
}

function validityOf(pem: unknown): number[] {
  try {
    const parsed = typeof pem === "string" ? [new X509Certificate(pem)] : [];
    return parsed.flatMap(({ validFrom, validTo }) => [validFrom, validTo].map(Date.parse));
  } catch {
    return [];
  }
}

export function datesOf(facts: TypeFacts, read: ReadValue): Dates {
  const at = (path?: string): unknown => (path === undefined ? undefined : read(path));
  const first = (times: number[]): number => times.find((time) => !Number.isNaN(time)) ?? NaN;
  const [from = NaN, to = NaN] = facts.expiresAt
    ? []
    : validityOf((facts.certificate ? [facts.certificate] : CERTIFICATES).map(read).find(Boolean));
  const issued = first([dateOf(at(facts.issuedAt)), from]);
  const leaseEnds = dateOf(at(facts.lease?.from)) + (Number(at(facts.lease?.seconds)) || NaN) * 1000;
  const stated = (facts.expiresAt ? [facts.expiresAt] : USUAL).map((path) => dateOf(read(path)));
  const expires = first([to, ...stated, leaseEnds]);
  return { issued, expires, renews: expires - renewalLead(facts, read) * 1000 };
}

/** How many seconds before its expiry the provider renews a credential. NaN if it does not. */
function renewalLead({ renewal }: TypeFacts, read: ReadValue): number {
  const isOn = renewal && (renewal.when === undefined || `${read(renewal.when)}` === "true");
  return isOn ? Number(read(renewal.before) ?? renewal.defaultBefore ?? 0) * renewal.unit : NaN;
}

/** Whether each new credential with these arguments is due for renewal at once, so that every apply issues another. */
export function alwaysRenews(facts: TypeFacts, read: ReadValue): boolean {
  const { lifetime = "", unit = NaN } = facts.renewal ?? {};
  const [, count, suffix] = /^(\d+)([smhd]?)$/.exec(`${facts.renewal && read(lifetime)}`) ?? [];
  const seconds = Number(count) * ({ s: 1, m: 60, h: 3600, d: 86400 }[suffix] ?? unit);
  return renewalLead(facts, read) >= seconds;
}
