/** The names and labels that Google accepts. */
import { Construct } from "constructs";
import { Hcl, Props } from "../../../public";

export const SECRET_ID = String.raw`[\w-]{1,255}`;

/** An id, which may follow a domain, or a number. */
const PROJECT = /^(([a-z\d.-]+:)?[a-z][a-z\d-]{0,29}|\d+)$/;

export function requireProject(scope: Construct, project?: string, prop = "project"): void {
  if (project !== undefined) {
    Props.requireMatch(scope, prop, project, PROJECT, "the project's id or number alone");
  }
}

export function requireLabels(scope: Construct, labels: Record<string, string> = {}): void {
  Props.requireFlatMap(scope, "labels", labels);
  const entries = Hcl.isToken(labels) ? [] : Object.entries(labels);
  if (entries.length > 64) {
    throw Props.error(scope, "labels", `there are ${entries.length}`, "use at most 64");
  }
  const text = "up to 63 lower-case letters, digits, - and _";
  for (const [key, value] of entries) {
    const keys = /^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u;
    Props.requireMatch(scope, "labels", key, keys, `a key of ${text} that starts with a letter`);
    if (value !== "") {
      Props.requireMatch(scope, `labels.${key}`, String(value), /^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u, text);
    }
  }
}

/** Requires one principal or a named set of them, so that a grant cannot make a secret public. */
export function requireMember(scope: Construct, member: string): void {
  const allowed =
    "the kind and the name, such as serviceAccount:api@shop.iam.gserviceaccount.com or group:ops@example.com";
  Props.requireMatch(scope, "member", member, /^(user|serviceAccount|group|domain|principal(Set)?):\S+$/, allowed);
}

export function requireServiceAccount(scope: Construct, account: string): void {
  // A token may stand for the whole address.
  const email = Hcl.isToken(account) ? "[\\w.@-]+" : "[\\w.-]+@[\\w.-]+";
  const pattern = new RegExp(`^(projects/[^/\\s]+/serviceAccounts/)?${email}$`);
  const allowed = "the account's email address, such as uploads@shop.iam.gserviceaccount.com";
  Props.requireMatch(scope, "serviceAccount", account, pattern, allowed);
}
