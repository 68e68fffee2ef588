/** Ways to keep a time in state so that it is known at plan, as the keys of a `for_each` must be. */
import { TerraformLocal, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { keepRemovalOrder } from "./removal-order";
import { Hcl, Marker, RawResource, Resources } from "../../../terraform";
import { useProvider } from "../../../terraform/bindings";
import { NOW } from "../../../terraform/private/times";

/** Within a block that `markersFor` made, the time that the instance is for. */
export const EACH = Hcl.of`each.key`;

/** Names an expression, so that it is written once. */
export const named = (scope: Construct, id: string, value: string): string =>
  new TerraformLocal(scope, id, value).asString;

/**
 * Makes `count` latches, and returns the list of their times.
 *
 * A latch is a resource that remembers one time. Given a time, it stores that. Given null, it keeps the one that it
 * has. It must be given a time in the run that creates it.
 *
 * A `time_offset` behaves like this, because its `base_rfc3339` is optional and computed. It is updated in place, so an
 * interrupted run cannot lose it.
 *
 * @param count A number, or an expression for one.
 * @param time An expression that may use `count.index`.
 */
export function latches(scope: Construct, id: string, count: number | string, time: string): string {
  useProvider(scope, "time");
  const body = { base_rfc3339: time, offset_seconds: 0 };
  const resource = new RawResource(scope, id, { type: "time_offset", body });
  resource.addOverride("count", count);
  if (typeof count === "string") {
    keepRemovalOrder(resource);
  }
  return Hcl.of`${Hcl.code(Resources.address(resource))}[*].base_rfc3339`;
}

/** The list of what a marker with `count` has recorded. */
export const recordsOf = (marker: TerraformResource): string => Hcl.of`${Hcl.code(Resources.address(marker))}[*].input`;

/** A marker with `for_each`, which has one instance for each generation's time. */
export interface Markers {
  readonly resource: TerraformResource;
  /** What the marker of one time has recorded. */
  recorded(time: string): string;
}

/** Makes a marker for each of `times`, which records a value when it is created and whenever `trigger` changes. */
export function markersFor(
  scope: Construct,
  id: string,
  times: string | string[],
  record: unknown,
  trigger?: string,
): Markers {
  const resource = new Marker(scope, id, { record: Hcl.of`${record}`, triggers: { trigger } });
  resource.addOverride("for_each", Hcl.of`toset(${times})`);
  keepRemovalOrder(resource);
  return { resource, recorded: (time) => Hcl.of`${Hcl.code(Resources.address(resource))}[${time}].input` };
}

/**
 * What a marker records to start a wait. It has both times, since a saved plan may be applied days after it was made.
 */
export const START = { planned: NOW, applied: Hcl.of`timestamp()` };
