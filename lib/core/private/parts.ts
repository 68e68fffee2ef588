import { Construct } from "constructs";
import { AfterApply } from "../../guards";
import { Props } from "../../props";
import { Hcl } from "../../terraform";
import { Ids } from "../../terraform/private/ids";
import type { CredentialProps } from "../credential";

/**
 * The marker through which consumers read a credential of several resources.
 *
 * The main resource has a marker of its own, `written`. That one must change only in a rotation, because that is how a
 * failed write is noticed. But a part such as a certificate may be renewed at any time. So this second marker follows
 * both `written` and the parts.
 */
export function afterParts(scope: Construct, written: AfterApply, props: CredentialProps): AfterApply {
  const { parts = [], secrets, attributes, rotation } = props;
  parts.forEach((part) => Props.requireSingleResource(scope, "parts", part));
  const values = Object.entries(secrets).map(([name, secret]) => [
    name,
    secret.ephemeralVersion ?? secret.unsafeUnwrap(),
  ]);
  const applied = new AfterApply(scope, Ids.parts, {
    resource: written.resource,
    triggers: {
      // Sorted, so that the order of the list changes nothing.
      parts: Hcl.fingerprint(Hcl.of`sort(${parts.map((part) => part.getStringAttribute("id"))})`),
      // For a part that is updated, and so keeps its id.
      values: Hcl.fingerprint(written.read(Hcl.of`${{ ...attributes, ...Object.fromEntries(values) }}`)),
    },
  });
  rotation?._addParts(parts, applied.version);
  return applied;
}
