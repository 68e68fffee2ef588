/**
 * For state from 1.1.0 and earlier, in which a `ReplaceOnChange` has a plain marker called `Trigger`.
 *
 * An upgrade creates the guard's `ChangeMarker`, and creating that fires nothing. A rotation that is due in the same
 * apply must still replace the resource. So the old marker stays, with the values that it has, and is replaced along
 * with the markers that the triggers refer to. It then loses its values, and the resource is replaced for that loss.
 * A new `Trigger` never has any values, and so never fires.
 */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Hcl, Marker, Resources, Synthesis } from "../../terraform";
import { describeMarker } from "../../terraform/private/description";
import { Ids } from "../../terraform/private/ids";
import { Json, stringsIn } from "../../terraform/private/paths";
import { scan } from "../../terraform/private/scan";

/** Returns a condition for the guard's receipt: the resource was created under the old marker, and nothing has changed. */
export function keepFormerTrigger(
  scope: Construct,
  resource: TerraformResource,
  triggers: Record<string, string>,
  current: Marker,
): string {
  const former = new Marker(scope, Ids.trigger);
  describeMarker(former, { role: "trigger" });
  Resources.amend(former, { ignoreChanges: ["triggers_replace"] });
  Resources.edit(former, { edit: (body) => addEntries(body, markersIn(Synthesis.peek(scope, triggers))) });

  const keys = Object.keys(triggers).filter((name) => /^[A-Za-z_][\w-]*$/.test(name));
  const entries = keys.slice(0, 1).map((key) => `${Resources.address(former)}.triggers_replace.${key}`);
  Resources.edit(resource, { edit: (body) => addEntries(body, entries) });

  const [was, is] = [former, current].map((marker) => marker.getStringAttribute("triggers_replace"));
  return Hcl.of`(self.input == ${former.id} && nonsensitive(sensitive(${was} == ${is})))`;
}

/** The markers whose `id` a resolved value reads. */
function markersIn(value: unknown): string[] {
  return stringsIn(value)
    .flatMap((text) => scan(text).traversals)
    .filter(({ steps }) => steps[0] === "terraform_data" && steps.at(-1) === "id")
    .map(({ steps }) => `${steps[0]}.${steps.slice(1, -1).join("")}`);
}

function addEntries(body: Json, entries: string[]): void {
  const lifecycle = body.lifecycle as Json | undefined;
  if (entries.length > 0) {
    const all = [lifecycle?.replace_triggered_by ?? [], entries].flat();
    body.lifecycle = { ...lifecycle, replace_triggered_by: [...new Set(all)] };
  }
}
