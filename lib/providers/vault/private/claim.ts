import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { apiPath, Place } from "./place";
import { Hcl, Marker, Props, RawResource, Resources } from "../../../public";
import { VaultWriteOptions } from "../types";

/**
 * Fails the apply that would first write a secret, if its path holds one.
 *
 * The provider has no look-up that succeeds for a missing secret. So an empty version is written first, with a
 * check-and-set that Vault refuses unless the path is new.
 *
 * @param history A marker that state from 1.1.0 has too, with a time as its `input`. Such a secret is ours already, and
 * is not claimed. A new marker gets another `input` here.
 * @param isUsed Whether the secret is at this path now, and not below it. A claim that was made stays either way.
 */
export function claimPath(
  scope: Construct,
  secret: TerraformResource,
  place: Place,
  options: VaultWriteOptions,
  history: Marker,
  isUsed = true,
): void {
  const { overwrite } = options;
  Props.requireWrittenOut(scope, { overwrite });
  const edit = (body: Record<string, unknown>): void => {
    body.input = overwrite || !isUsed ? "unclaimed" : "claimed";
    body.lifecycle = { ignore_changes: ["triggers_replace", ...(overwrite ? [] : ["input"])] };
  };
  Resources.edit(history, { edit });

  // Vault's error has no text of ours but this name.
  const claim = new RawResource(scope, "IfCheckAndSetFailsThePathIsTaken", {
    ...Props.metaArguments(scope, options),
    type: "vault_generic_endpoint",
    body: {
      path: apiPath(place, "data"),
      data_json: JSON.stringify({ options: { cas: 0 }, data: {} }),
      disable_read: true,
      disable_delete: true,
    },
  });
  claim.addOverride("count", Hcl.of`(${history.recorded} == "claimed" ? 1 : 0)`);
  Resources.amend(secret, { dependsOn: [claim] });
}
