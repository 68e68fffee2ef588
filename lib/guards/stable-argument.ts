import { createHash } from "crypto";
import { IResolvable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { OnChange } from "./on-change";
import { Props } from "../props";
import { AttributePath } from "./private/attribute-path";
import { canonicalMap, canonicalScalar } from "./private/canonical";
import { createFirst, requireOnChange } from "./private/on-change";
import { pin } from "./private/pin";
import { requireScalar } from "../props/private/values";
import { ChangeMarker, Hcl, Resources, Synthesis } from "../terraform";
import { describeMarker } from "../terraform/private/description";
import { isStructure } from "../terraform/private/expression";

/** The props of `StableArgument`. Give one of `defaults` and `defaultValue`. */
export interface StableArgumentProps {
  /** The resource to guard. Adding or removing the guard does not replace it. */
  readonly resource: TerraformResource;

  /** The argument, as in `ignore_changes`: such as `source_service[0].parameters`. The provider must read it back. */
  readonly path: string;

  /**
   * For a map of single values: the entries that mean the same as leaving their key out. May be `{}`.
   *
   * Editing the defaults does not replace the resource.
   *
   * @default - the argument is a single value; give `defaultValue`
   */
  readonly defaults?: Record<string, unknown> | IResolvable;

  /**
   * For a single value: the one that means the same as leaving the argument out. Editing it does not replace the resource.
   *
   * @default - the argument is a map; give `defaults`
   */
  readonly defaultValue?: unknown;

  /**
   * What a real change does. Changing this does not replace the resource.
   *
   * @default OnChange.REPLACE
   */
  readonly onChange?: OnChange;
}

/**
 * Replaces a resource when the meaning of an argument changes, and not when only its spelling does.
 *
 * Some providers replace a resource when a default is written out or left off
 * (https://github.com/IBM-Cloud/terraform-provider-ibm/issues/5739). Here absent, null, empty and the defaults are
 * all the same, as are `false` and `"false"`. A real change that no replacement is planned for stops the plan.
 */
export class StableArgument extends Construct {
  constructor(scope: Construct, id: string, props: StableArgumentProps) {
    super(scope, id);
    const { resource, defaults, defaultValue } = props;
    Props.requireSingleResource(this, "resource", resource);
    const onChange = requireOnChange(this, props.onChange ?? OnChange.REPLACE);
    const isMap = defaults !== undefined;
    if (isMap === (defaultValue !== undefined)) {
      const fix = "give defaults for a map, even if that is {}, and defaultValue for a single value";
      throw Props.error(this, "defaults", "needs exactly one of defaults and defaultValue", fix);
    }
    Props.requireFlatMap(this, "defaults", defaults);
    requireScalar(this, "defaultValue", defaultValue);
    const path = new AttributePath(this, "path", resource, props.path);
    Synthesis.whenComplete(this, {
      run: () => (isMap ? Props.requireFlatMap : requireScalar)(this, `path: ${path.source}`, path.read()),
    });

    const canonical = (value: string): string =>
      isMap ? canonicalMap(value, defaults) : canonicalScalar(value, defaultValue);
    pin(resource, path, canonical, "configure the live value, or declare what the service filled in as a default");

    // Editing the defaults changes the fingerprint of the same value, and that must not replace the resource. So the
    // marker's id depends on the defaults. An edit then creates a new marker, whose creation fires nothing.
    const marker = new ChangeMarker(this, `Fingerprint-${nameOf(isMap ? defaults : defaultValue)}`, {
      value: Hcl.fingerprint(canonical(path.configured)),
    });
    describeMarker(marker, { role: "fingerprint" });
    // The marker exists even while changes are refused, so that allowing one later takes a single apply.
    Resources.amend(
      resource,
      onChange === OnChange.REFUSE ? { dependsOn: [marker] } : { replaceTriggeredBy: [marker] },
    );
    if (onChange === OnChange.CREATE_FIRST) {
      createFirst(this, resource);
    }
  }
}

/** Part of an address in users' state. Up to 1.1.0 a plain marker had the SHA-256 here, so that must not be used again. */
function nameOf(defaults: unknown): string {
  const spelled = (value: unknown): string => (Hcl.isToken(value) ? "<token>" : String(value));
  const entries = isStructure(defaults)
    ? Object.entries(defaults).map(([key, value]) => JSON.stringify([spelled(key), spelled(value)]))
    : [spelled(defaults)];
  return createHash("sha512").update(entries.sort().join()).digest("hex").slice(0, 8);
}
