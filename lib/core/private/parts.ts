import { Construct } from "constructs";
import { AfterApply } from "../../guards";
import { Props } from "../../props";
import { Hcl } from "../../terraform";
import type { CredentialProps } from "../credential";

/**
 * What consumers read a credential of several resources through.
 *
 * It is a second marker behind that of the main resource. The first must change only in a rotation, because that is
 * how a failed write is noticed, whereas a certificate may be renewed at any time.
 */
export function afterParts(scope: Construct, written: AfterApply, props: CredentialProps): AfterApply {
  const { parts = [], secrets, attributes, rotation } = props;
  parts.forEach((part) => Props.requireSingleResource(scope, "parts", part));
  const values = Object.entries(secrets).map(([name, secret]) => [
    name,
    secret.ephemeralVersion ?? secret.unsafeUnwrap(),
  ]);
  const applied = new AfterApply(scope, "Parts", {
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
