/** The value of a pod annotation, which must change with a copy's content and at no other time. */
import { Construct } from "constructs";
import { Hcl, Marker, Resources } from "../../terraform";
import { describeRecords } from "../../terraform/private/description";

export interface Copy {
  /** The credential's version. */
  readonly version: string;
  /** A digest of that version and of the content. It is secret, since a reader could test guesses against it. */
  readonly digest: string;
  /** An expression that is true in the first run if consumers already hold this content. */
  readonly isHeld?: string;
}

/**
 * It is the credential's version for as long as the content is what it was when that version was first delivered. After
 * an edit it is a salted digest. It is null until the content first changes, if consumers held it from the start.
 */
export function restartVersion(scope: Construct, { version, digest, isHeld }: Copy): string {
  const noted = { digest: Hcl.of`sensitive(${digest})`, salt: Hcl.of`sensitive(uuid())`, held: isHeld ?? false };
  const baseline = new Marker(scope, "Baseline", { triggers: { version, ...noted } });
  Resources.amend(baseline, { ignoreChanges: Object.keys(noted).map((key) => `triggers_replace.${key}`) });
  const first = baseline.getStringAttribute("triggers_replace");

  // In 1.1.0 with restartOnAnyChange, the annotation was this marker's id. It stays so until the content changes.
  const former = new Marker(scope, "Content");
  Resources.amend(former, { ignoreChanges: ["triggers_replace"] });
  describeRecords(baseline, former);
  const isFormer = Hcl.of`(try(${former.getStringAttribute("triggers_replace")}.digest, "") == ${digest})`;

  const edited = Hcl.of`uuidv5("oid", jsonencode([${first}.salt, ${digest}]))`;
  const unedited = Hcl.of`(${first}.held ? null : ${version})`;
  return Hcl.of`nonsensitive(sensitive(${isFormer} ? ${former.id} : ${first}.digest == ${digest} ? ${unedited} : ${edited}))`;
}
