/** The wiring of the `revoke` prop, which rotations and schedules share. */
import { IResolvable, ref, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Props } from "../../props";
import { ChangeMarker, Hcl, Marker, MarkerProps, RawResource, Resources, RunMarker } from "../../terraform";
import { useProvider } from "../../terraform/bindings";
import { describeMarker, describeRecords } from "../../terraform/private/description";
import { lateString } from "../../terraform/private/expression";
import { Fragment } from "../../terraform/private/fragment";
import { Ids } from "../../terraform/private/ids";
import { perStack } from "../../terraform/private/per-stack";
import { latest, NEVER, NOW } from "../../terraform/private/times";

const movingIn = perStack((): RevocableMarker[] => []);

/**
 * The `-target` options that apply a revocation to one resource alone.
 *
 * Terraform refuses a targeted plan that leaves out a moved resource, so they also list each marker that may move.
 */
export function targetsFor(resource: TerraformResource): string {
  return lateString(() => {
    const markers = movingIn(resource).filter(({ node }) => node.scope?.node.tryFindChild(node.id));
    return [resource, ...markers].map((block) => `-target=${Resources.address(block)}`).join(" ");
  });
}

export interface Revocation {
  /** When the plan was made that last asked for it. */
  readonly at: string;
  /** Is replaced with each further revocation. */
  readonly trigger: TerraformResource;
  /** Whether `revoke` is written out. Only then does synthesis know that adding the prop asks for a revocation. */
  readonly isLiteral: boolean;
}

/** The markers that record when `revoke` was set or last changed. Undefined without the prop. */
export function revocationIn(scope: Construct, revoke: unknown, owner = scope): Revocation | undefined {
  if (revoke === undefined || revoke === null || revoke === "" || revoke === false) {
    return undefined;
  }
  if (!["string", "number"].includes(typeof revoke) && !Hcl.isToken(revoke)) {
    throw Props.error(owner, "revoke", "is not text", "give a text that is new each time, such as an incident's name");
  }
  const changed = new RunMarker(scope, Ids.revoked, { revoke: String(revoke) });
  describeMarker(changed, { role: "revocation", causes: { revoke: "revoked" } });
  return Hcl.isToken(revoke)
    ? whileNotEmpty(scope, revoke, changed)
    : { at: changed.recorded, trigger: changed, isLiteral: true };
}

/**
 * A variable is empty on the nights before and after a revocation, and becoming empty must revoke nothing.
 *
 * So a `time_offset` takes the time of each change to a text. Given null, it keeps the time that it has.
 */
function whileNotEmpty(scope: Construct, revoke: unknown, changed: RunMarker): Revocation {
  useProvider(scope, "time");
  const first = new RunMarker(scope, "RevokeAdded");
  const isSet = Hcl.of`nonsensitive(sensitive(!contains(["", "false"], try(coalesce(tostring(${revoke})), ""))))`;
  const time = Hcl.of`(${isSet} ? ${changed.recorded} : ${first.recorded} == ${NOW} ? ${NEVER} : null)`;
  const body = { base_rfc3339: time, offset_seconds: 0 };
  const kept = new RawResource(scope, "RevokedAt", { type: "time_offset", body });
  const at = kept.getStringAttribute("base_rfc3339");
  const trigger = new ChangeMarker(scope, "Revoke", { revoke: at });
  describeMarker(trigger, { role: "revocation", causes: { revoke: "revoked" } });
  describeRecords(kept);
  return { at, trigger, isLiteral: false };
}

/**
 * A marker that is replaced when `revoke` is set or changed, and that stays when the prop is removed.
 *
 * An ordinary trigger cannot do that, since removing a trigger is a change too. So while the prop is set, the marker
 * has `count = 1`:
 *
 * - When the prop is set to a text, a `moved` block takes the old marker to the index 1. Terraform destroys it there,
 *   and creates the index 0. For a token, which may be empty, Terraform itself moves the old marker to the index 0.
 * - When the prop changes, `replace_triggered_by` replaces the index 0.
 * - When the prop is removed, so is `count`. Terraform itself moves the index 0 back to the plain address.
 */
export class RevocableMarker extends Marker {
  /** The address of its one instance. */
  readonly address: string;

  constructor(scope: Construct, id: string, props: MarkerProps, revocation?: Revocation) {
    super(scope, id, props);
    const block = Resources.address(this);
    this.address = revocation ? `${block}[0]` : block;
    if (revocation) {
      this.addOverride("count", 1);
      Resources.amend(this, { replaceTriggeredBy: [revocation.trigger] });
      movingIn(this).push(this);
    }
    if (revocation?.isLiteral) {
      new Fragment(this, "Discard", { moved: [{ from: block, to: `${block}[1]` }] });
    }
  }

  interpolationForAttribute(attribute: string): IResolvable {
    return ref(`${this.address}.${attribute}`, this.cdktfStack);
  }
}

/** The later of the times that are given. */
export function latestOf(...times: (string | undefined)[]): string | undefined {
  const given = times.filter((time) => time !== undefined);
  return given.length > 1 ? latest(given) : given[0];
}
