/**
 * Stops a change of strategy that would take something from consumers, until a person confirms it.
 *
 * A program does not know its former strategy, so a marker brings that from state. Under the new strategy the marker's
 * `input` is configured as empty and ignored, and a condition requires that it is empty. That holds for a new
 * credential, and after the marker was replaced, which is how a person confirms.
 */
import { addressBeside } from "./former-addresses";
import { Hcl, Marker, RawResource, Remedy, Resources } from "../../terraform";
import { Fragment } from "../../terraform/private/fragment";
import type { Rotation } from "../rotation";

/** For the strategies other than `keepPrevious`. They take over a marker that only `keepPrevious` has. */
export function stopAfterKeepPrevious(rotation: Rotation, path: string): void {
  const marker = stop(
    rotation,
    "Switch",
    `${path}: strategy: leaving keepPrevious ends the current and the previous credential before the new one exists. ` +
      "Keep that strategy, with a short duration if you like. Or accept the gap.",
    "ends every live credential before it issues the new one",
  );
  new Fragment(marker, "Moves", { moved: [{ from: addressBeside(marker, "Since"), to: Resources.address(marker) }] });
}

/** For a credential that loses something when it is no longer rotated in place. */
export function stopAfterInPlace(rotation: Rotation, message: string, risk: string): void {
  if (rotation.overlaps) {
    stop(rotation, "InPlace", message, risk);
  } else {
    new RawResource(rotation, "InPlace", { type: "terraform_data", body: { input: "in place" } });
  }
}

function stop(rotation: Rotation, id: string, message: string, risk: string): Marker {
  const { revokedAt, startedAt } = rotation;
  const marker = new Marker(rotation, id, { record: "" });
  const remedy = Remedy.replace(marker).withRisk(risk);
  Resources.amend(marker, { postcondition: { condition: Hcl.of`(self.input == "")`, message, remedy } });
  if (revokedAt === undefined) {
    Resources.amend(marker, { ignoreChanges: ["triggers_replace"] });
  } else {
    // A revocation replaces the marker, and so is never stopped.
    const triggers = Hcl.of`[{}, {revoked = ${revokedAt}}][${revokedAt} == ${startedAt} ? 1 : 0]`;
    marker.addOverride("triggers_replace", triggers);
  }
  return marker;
}
