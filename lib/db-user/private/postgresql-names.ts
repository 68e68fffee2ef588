/** The names that PostgreSQL and its provider can take. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { roomForBase } from "./generation";
import { amend } from "../../core/private/amend";
import { hcl, isToken, withoutTokens } from "../../core/private/hcl";
import { inputError, requireExactText, requireMatch, shown } from "../../core/private/input";
import { byteLength, inputCondition } from "../../core/private/input-condition";

/** PostgreSQL cuts a longer name in silence. */
export const MAX_NAME_BYTES = 63;

export function requireUsername(scope: Construct, username: string): void {
  const allowed = "a name without control characters or outer spaces that is not public, none or pg_*";
  requireMatch(scope, "username", username, /^(?!pg_|(public|none)$|\s)\P{Cc}+(?<!\s)$/u, allowed);
  requireExactText(scope, "username", username);
  if (Buffer.byteLength(withoutTokens(username, "")) > MAX_NAME_BYTES) {
    throw inputError(scope, "username", `${shown(username)} is too long`, `use at most ${MAX_NAME_BYTES} bytes`);
  }
}

export interface Names {
  readonly name: string;
  readonly roles?: string[];
  readonly searchPath?: string[];
  readonly overlaps: boolean;
}

/** Refuses what the provider would write and then fail to read back: at synth, or at plan where it is a token. */
export function checkNames(scope: Construct, role: TerraformResource, names: Names): void {
  const { name, roles = [], searchPath = [], overlaps } = names;
  const checks = new Construct(scope, "Names");
  const stopUnless = (id: string, prop: string, valid: string, problem: string, fix: string): void => {
    const { condition } = inputCondition(checks, id, valid, problem, fix);
    amend(role, { precondition: { condition, message: inputError(scope, prop, problem, fix).message } });
  };

  if (isToken(name)) {
    // A login's name is cut by characters, so what is left of a name that is not ASCII can still be too long.
    const room = roomForBase(MAX_NAME_BYTES);
    const cutFits = overlaps ? hcl`(${byteLength(hcl`substr(${name}, 0, ${room})`)} <= ${room})` : true;
    const fix = `use at most ${MAX_NAME_BYTES} bytes${overlaps ? `, or ${room} if it is not ASCII` : ""}`;
    stopUnless("length", "username", hcl`(${byteLength(name)} <= ${MAX_NAME_BYTES} && ${cutFits})`, "is too long", fix);
  }

  // With overlap, the name is among each login's roles and settings.
  const lists = { username: overlaps ? [name] : [], "engine.roles": roles, "engine.searchPath": searchPath };
  for (const [prop, list] of Object.entries(lists)) {
    const [problem, fix] = ["the postgresql provider cannot read back a name that has a backslash", "use another name"];
    if (!isToken(list) && list.some((entry) => entry.includes("\\"))) {
      throw inputError(scope, prop, problem, fix);
    }
    if (isToken(list) || list.some(isToken)) {
      stopUnless(prop, prop, hcl`(!strcontains(try(join("", ${list}), ""), ${"\\"}))`, problem, fix);
    }
  }
}

/**
 * Stops the plan that renames the shared role. The old login knows that role by name, so during the grace period it
 * would act as itself, and own the tables that it creates.
 */
export function refuseRename(scope: Construct, shared: TerraformResource): void {
  const problem = "cannot change under overlap, since the old login would stop acting as the shared role";
  const fix =
    "restore it; or switch overlap off and apply, then rename the user and apply, then switch overlap on again";
  // The plan of a rename still shows the old name as the id.
  const condition = hcl`(self.id == self.name)`;
  amend(shared, { postcondition: { condition, message: inputError(scope, "username", problem, fix).message } });
}
