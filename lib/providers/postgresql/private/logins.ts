/** The logins of a user with overlap or `keepPrevious`. Each acts as the shared role. */
import type { GrantRoleConfig } from "@cdktf/provider-postgresql/lib/grant-role";
import type { RoleConfig } from "@cdktf/provider-postgresql/lib/role";
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Generations, Hcl, KeptSettings, Props, Resources, Rotation, Synthesis } from "../../../public";
import { flatResource } from "../../../terraform/bindings";

/** The limits of an adopted role that PostgreSQL does not pass on to its members. */
const LIMITS = [
  "connection_limit",
  "valid_until",
  "search_path",
  "statement_timeout",
  "idle_in_transaction_session_timeout",
];

export interface Logins {
  readonly login: TerraformResource;
  readonly membership: TerraformResource;
}

export function loginsOf(
  scope: Construct,
  rotation: Rotation,
  shared: TerraformResource,
  kept: KeptSettings,
  config: RoleConfig,
): Logins {
  const { generations } = rotation;
  const { provider } = shared;
  const owner = shared.getStringAttribute("name");
  const login = flatResource<RoleConfig>(scope, "Login", "postgresql_role", {
    ...config,
    provider,
    roles: [owner],
    assumeRole: owner,
    // Otherwise the drop gives the admin what the login owns, and its SECURITY DEFINER functions then run as the admin.
    skipReassignOwned: true,
  });
  const run = (): void => {
    const body = Resources.body(login);
    LIMITS.filter((limit) => body[limit] === undefined).forEach((limit) => login.addOverride(limit, kept.value(limit)));
  };
  Synthesis.whenComplete(login, { run });

  // The membership once more, as a resource of its own. Terraform then revokes it before it drops the old login, so a
  // login that cannot be dropped has at least lost the shared role's privileges.
  const membership = flatResource<GrantRoleConfig>(scope, "Membership", "postgresql_grant_role", {
    provider,
    role: login.getStringAttribute("name"),
    grantRole: owner,
  });
  if (generations) {
    generations.repeat(membership);
    keepEnded(scope, login, generations);
  } else {
    Resources.amend(membership, { createBeforeDestroy: true });
    // An update would rename the live login or change its password. Only a replacement may bring in new values.
    Resources.amend(login, { ignoreChanges: ["name", "password", "password_wo_version"] });
  }
  adviseOnFailedDrop(scope, owner, rotation);
  return { login, membership };
}

/** A previous login that somebody has dropped, disabled or let expire stays unable to log in. */
function keepEnded(scope: Construct, login: TerraformResource, { isSuperseded }: Generations): void {
  login.addOverride("login", Hcl.of`!${isSuperseded}`);
  const lastDay = Hcl.of`format("%sT23:59:59Z", substr(self.valid_until, 0, 10))`;
  const isValid = Hcl.of`try(timecmp(${lastDay}, plantimestamp()) > 0, self.valid_until == "infinity")`;
  Resources.amend(login, {
    ignoreChanges: ["valid_until"],
    postcondition: {
      condition: Hcl.of`(${isSuperseded} || (self.login && ${isValid}))`,
      message: `${scope.node.path}: the login in use was disabled outside Terraform, or has expired. Undo that with ALTER ROLE, or set revoke to replace it.`,
    },
  });
}

/** The provider's error for a login that cannot be dropped gives no remedy. So the plan that revokes prints one. */
function adviseOnFailedDrop(scope: Construct, shared: string, { revokedAt }: Rotation): void {
  if (revokedAt !== undefined) {
    const owner = `"${Hcl.of`replace(${shared}, ${'"'}, ${'""'})`}"`;
    Props.warnAtPlan(scope, "Drop", {
      condition: Hcl.of`(${revokedAt} != plantimestamp())`,
      // Terraform does not wrap a line that starts with a space.
      message:
        `${scope.node.path}: if the apply says that an old login cannot be dropped, it has lost the user's privileges, but ` +
        "its password still works. Then look at what it owns, run this in each such database with its name for OLD, and " +
        `apply again:\n\n  ALTER ROLE OLD NOLOGIN; GRANT OLD, ${owner} TO CURRENT_USER; REASSIGN OWNED BY OLD TO ${owner}; DROP OWNED BY OLD;`,
    });
  }
}
