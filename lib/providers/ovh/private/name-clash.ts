/**
 * From 2.14.0, when OVH refuses to create a user because the name is taken, the provider puts the existing user in
 * state instead, with an empty password. Nothing can prevent that, as no data source lists a cluster's user names.
 * So these conditions stop every run that would use that user or reset its password.
 *
 * Terraform checks no condition of a resource that it destroys. So a marker that is destroyed just before the user has a
 * provisioner, which fails if the user is such a one. Removing the construct removes that provisioner too.
 */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { describeRecords } from "../../../kit";
import { Adoption, Hcl, Marker, Props, Resources, Rotation } from "../../../public";

/** The allowance for clocks: a user that is this much older than a run was surely not created by that run. */
const CLOCK_MARGIN = "24h";

export interface NameClashProps {
  readonly resource: TerraformResource;
  readonly rotation: Rotation;
  readonly name: string;
  /** The account that comes with the cluster, which is taken over on purpose. */
  readonly builtIn: string;
  /** The form of the resource's import id, up to the user's own id. */
  readonly importPrefix: string;
  readonly adopt?: Adoption;
}

/** Returns the user's id, read after the check. */
export function stopOnNameClash(scope: Construct, props: NameClashProps): string | undefined {
  const { resource, rotation, name, builtIn, adopt } = props;
  if (name === builtIn) {
    return undefined;
  }
  const id = resource.getStringAttribute("id");
  // If the provisioner fails, its error has no text of ours but the marker's name.
  const guard = new Marker(scope, "NotOurUserSoRunStateRm", { triggers: { user: id } });
  const isImported = adopt?.importId !== undefined && Hcl.of`(basename(${adopt.importId}) == ${id})`;
  const isWanted = Hcl.of`(${name} == ${builtIn} || ${isImported})`;
  // These conditions have no `Remedy`, since only a person can tell whose user this is.
  const message =
    `${scope.node.path}: username: the cluster already had a user ${Props.shown(name)}, and Terraform's state now holds ` +
    "that user instead of a new one. It may be someone else's. Before any other change, make Terraform forget it: " +
    `terraform state rm ${Resources.address(resource)} ${Resources.address(guard)} (until then, removing the construct ` +
    "DELETES that user). Then choose another username. Only if the user is yours, and its password may be reset, " +
    `keep the name, set adopt: { importId: "${props.importPrefix}/${id}", rotate: true } and change trigger.`;

  const isOurs = Hcl.of`nonsensitive(sensitive(${resource.getStringAttribute("password")} != "" || ${isWanted}))`;
  guard.addOverride("input", isOurs);
  describeRecords(guard);
  guard.addOverride("provisioner", [
    { "local-exec": { when: "destroy", command: `exit ${Hcl.of`(self.input ? 0 : 1)`}` } },
  ]);
  Resources.amend(guard, { postcondition: { condition: Hcl.of`self.input`, message } });
  const checkedId = Hcl.of`[${id}, ${guard.id}][0]`;
  // The check below refuses an old user that is new to this construct. An adopted user is exactly that, on purpose.
  if (adopt?.address !== undefined) {
    return checkedId;
  }

  // A rotation plans the password as unknown, which gets past the condition above, and would reset the password of the
  // other user. That condition has stopped every earlier run, so the construct still counts the user as new. A user
  // that is new to the construct, but was created long before this run, must be one that already existed.
  const createdAt = resource.getStringAttribute("created_at");
  const isNew = Hcl.of`try(timecmp(timeadd(${createdAt}, ${CLOCK_MARGIN}), plantimestamp()) > 0, true)`;
  const isMovedIn = adopt?.byCaller ? Hcl.of`(${isWanted} || ${adopt.byCaller})` : isWanted;
  rotation.requireOfNewAccount({ condition: Hcl.of`(${isNew} || ${isMovedIn})`, message });
  return checkedId;
}
