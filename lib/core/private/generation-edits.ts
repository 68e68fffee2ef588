/**
 * Protects the live generations of resources that the library knows nothing about.
 *
 * Terraform applies each edit to every instance, and creates one again if it was deleted. An edit that forces a
 * replacement would so end all generations at once. And one that somebody ended by hand would come back.
 */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Hcl, Remedy, Resources, RunMarker } from "../../terraform";
import { describeRecords } from "../../terraform/private/description";
import { Json } from "../../terraform/private/paths";
import { NOW } from "../../terraform/private/times";
import { Generations } from "../generations";

/** Stops such a plan. An edit in place passes, and so does the repair of a current generation that was deleted. */
export function guardGenerations(owner: Construct, generations: Generations, resources: TerraformResource[]): void {
  const scope = new Construct(owner, "Generations");
  const entries = resources.map((resource) => `${Resources.address(resource)}[each.key]`);
  // A resource may have no id. `try` will not do: in Terraform 1.5 it is unknown while any generation is being created.
  const ids = entries.map((entry) => Hcl.of`join("", [for name, value in ${Hcl.code(entry)} : value if name == "id"])`);
  const created = new RunMarker(scope, "Created", { ids: Hcl.of`sha256(jsonencode(sort(${ids})))` });
  const changed = new RunMarker(scope, "Changed");
  Resources.edit(changed, {
    edit: (body) => (body.lifecycle = { ...(body.lifecycle as Json), replace_triggered_by: entries }),
  });
  const first = new RunMarker(scope, "First");
  Resources.amend(first, { dependsOn: [created, changed] });
  [created, changed, first].forEach((marker) => generations.repeat(marker));

  describeRecords(created, changed, first);
  const [isCreated, isChanged] = [created, changed].map(
    ({ recorded }) => Hcl.of`(${recorded} == ${NOW} && ${first.recorded} != ${NOW})`,
  );
  const inAny = (value: string): string => Hcl.of`anytrue(${generations.all(value)})`;
  const isEdited = inAny(Hcl.of`(${isChanged} && !${generations.isSuperseded})`);
  const consent = new RunMarker(scope, "Consent");
  const stopIf = (isHarmful: string, problem: string): void =>
    Resources.amend(consent, {
      postcondition: {
        condition: Hcl.of`(self.input == ${NOW} || !${isHarmful})`,
        message: `${owner.node.path}: ${problem}`,
        remedy: Remedy.replace(consent).withRisk("lets the plan end or bring back a generation"),
      },
    });

  stopIf(
    inAny(Hcl.of`(${isCreated} && ${isChanged})`),
    "this plan replaces a live generation, and so ends it under its consumers. To give an edit to the next generation " +
      "alone, list the argument in the resource's ignoreChanges, and change trigger. Or accept the replacement.",
  );
  stopIf(
    inAny(Hcl.of`(${generations.isSuperseded} && (${isChanged} ? !${isEdited} : ${isCreated}))`),
    "the previous generation was deleted or changed outside Terraform, and this plan would bring it back. To leave it " +
      "ended, shorten the strategy's duration for one apply, or set revoke. Or let it come back.",
  );
}
