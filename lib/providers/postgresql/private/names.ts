/** The names that PostgreSQL and its provider can take. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Hcl, Props, Resources } from "../../../public";

/** PostgreSQL cuts a longer name in silence. */
export const MAX_NAME_BYTES = 63;

export function requireUsername(scope: Construct, username: string): void {
  const allowed = "a name without control characters or outer spaces that is not public, none or pg_*";
  Props.requireMatch(scope, "username", username, /^(?!pg_|(public|none)$|\s)\P{Cc}+(?<!\s)$/u, allowed);
  Props.requireExactText(scope, "username", username);
  if (Buffer.byteLength(Hcl.withoutTokens(username, "")) > MAX_NAME_BYTES) {
    throw Props.error(scope, "username", `${Props.shown(username)} is too long`, `use at most ${MAX_NAME_BYTES} bytes`);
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
    const { condition } = Props.condition(checks, id, valid, problem, fix);
    Resources.amend(role, { precondition: { condition, message: Props.message(scope, prop, problem, fix) } });
  };

  if (Hcl.isToken(name)) {
    // A login's name is cut by characters, so what is left of a name that is not ASCII can still be too long.
    const room = MAX_NAME_BYTES - "_12345678".length;
    const cutFits = overlaps ? Hcl.of`(${Hcl.byteLength(Hcl.of`substr(${name}, 0, ${room})`)} <= ${room})` : true;
    const fix = `use at most ${MAX_NAME_BYTES} bytes${overlaps ? `, or ${room} if it is not ASCII` : ""}`;
    stopUnless(
      "length",
      "username",
      Hcl.of`(${Hcl.byteLength(name)} <= ${MAX_NAME_BYTES} && ${cutFits})`,
      "is too long",
      fix,
    );
  }

  // With overlap, the name is among each login's roles and settings.
  const lists = { username: overlaps ? [name] : [], "engine.roles": roles, "engine.searchPath": searchPath };
  for (const [prop, list] of Object.entries(lists)) {
    const [problem, fix] = ["the postgresql provider cannot read back a name that has a backslash", "use another name"];
    if (!Hcl.isToken(list) && list.some((entry) => entry.includes("\\"))) {
      throw Props.error(scope, prop, problem, fix);
    }
    if (Hcl.isToken(list) || list.some(Hcl.isToken)) {
      stopUnless(prop, prop, Hcl.of`(!strcontains(try(join("", ${list}), ""), ${"\\"}))`, problem, fix);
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
  const condition = Hcl.of`(self.id == self.name)`;
  Resources.amend(shared, { postcondition: { condition, message: Props.message(scope, "username", problem, fix) } });
}
