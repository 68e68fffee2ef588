/** Notices that a plan updates a role, and stops the updates that would do harm. */
import { TerraformElement, TerraformLocal, TerraformResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { Hcl, Props, Resources, Rotation, RunMarker, Synthesis } from "../../../public";

export interface Memberships {
  readonly name: string;
  /** The engine's `roles`. */
  readonly roles?: string[];
  readonly accepted: string[];
}

export class RoleUpdates {
  /** Has the conditions. It is created once, just after the marker that each update replaces. */
  private readonly first: RunMarker;
  /** An expression that is true if this plan updates the role, unless it is the first to have these markers. */
  private readonly isUpdated: string;

  constructor(
    private readonly scope: Construct,
    private readonly role: TerraformResource,
    private readonly rotation: Rotation,
  ) {
    const updated = new RunMarker(scope, "Updated");
    Resources.amend(updated, { replaceTriggeredBy: [role] });
    this.first = new RunMarker(scope, "Updates");
    Resources.amend(this.first, { dependsOn: [updated] });
    this.isUpdated = Hcl.of`(${updated.recorded} == plantimestamp() && self.input != plantimestamp())`;
  }

  /**
   * Each update revokes all the role's memberships and grants them again with the default options, which nothing can
   * read. So it is stopped unless the stack declares each membership with no option, or the user has accepted it.
   */
  keepMemberships(memberships: Memberships): void {
    const { scope, rotation } = this;
    const run = (): void => {
      const risky = new TerraformLocal(scope, "Memberships", this.atRisk(memberships)).asString;
      const [isSafe, names] = [Hcl.of`(length(${risky}) == 0)`, Hcl.of`join(", ", ${risky})`];
      // The first plan with these markers updates the role if it adopts it, or rotates it in place.
      const isWritten = Hcl.of`(${rotation.overlaps ? rotation.createdAt : rotation.startedAt} == plantimestamp())`;
      const isRevoking = Hcl.of`(${rotation.isRevocation} && ${rotation.startedAt} == plantimestamp())`;
      const lost = `the role's memberships in ${names} are granted again without WITH ADMIN OPTION, INHERIT FALSE or SET FALSE`;
      const fix =
        "check them with \\drg in psql. If they have no such option, or you will restore it after each update, name " +
        "them in engine.acceptMemberships. With overlap or keepPrevious, a rotation does not update the role";
      Resources.amend(this.first, {
        postcondition: {
          condition: Hcl.of`(${isSafe} || ${isRevoking} || !(${this.isUpdated} || ${isWritten}))`,
          message: Props.message(scope, "engine.acceptMemberships", `in this update, ${lost}`, fix),
        },
      });
      if (rotation.revokedAt && !rotation.overlaps) {
        const message = `${scope.node.path}: in this revocation, ${lost}. Restore any such option afterwards.`;
        Props.warnAtPlan(scope, "Regranting", { condition: Hcl.of`(${isSafe} || !${isRevoking})`, message });
      }
    };
    Synthesis.whenComplete(scope, { run });
  }

  /** While the role's own password is the previous credential, an update would undo a `NOLOGIN` that was set by hand. */
  keepEnded(isPrevious: string): void {
    const message =
      `${this.scope.node.path}: this plan updates the role while its own password is the previous credential, and would ` +
      "let it log in again if somebody has disabled it. To end that password now, shorten the strategy's duration for " +
      "one apply. If you have edited the engine's options, you can instead wait with that until the duration is over.";
    Resources.amend(this.first, {
      postcondition: { condition: Hcl.of`!(${this.isUpdated} && ${isPrevious})`, message },
    });
  }

  /** An expression for the sorted names of the memberships whose options an update may change. */
  private atRisk({ name, roles, accepted }: Memberships): string {
    const all = grantsIn(this.role.cdktfStack).flatMap(({ grant, isRepeated }) =>
      isRepeated ? Hcl.of`[for one in ${grant.fqn} : one]` : [],
    );
    const own = [Synthesis.peek(this.scope, name), this.role].flatMap(
      (key) => singleGrantsIn(this.role.cdktfStack).get(key) ?? [],
    );
    const grants = Hcl.of`[for grant in concat(${[own.map(({ fqn }) => fqn), ...all]}...) : grant if grant.role == ${name}]`;
    const granted = (withOption: boolean): string =>
      Hcl.of`[for grant in ${grants} : grant.grant_role if (grant.with_admin_option == true) == ${withOption}]`;
    const isDeclared = roles ? true : Hcl.of`contains(${granted(false)}, parent)`;
    const isPlain = Hcl.of`(${isDeclared} && !contains(${granted(true)}, parent))`;
    const live = Hcl.of`try(sort(${this.role.getStringAttribute("roles")}), [])`;
    return Hcl.of`nonsensitive(sensitive([for parent in ${live} : parent if !${isPlain} && !contains(${accepted}, parent)]))`;
  }
}

const listed = new WeakMap<TerraformStack, { grant: TerraformResource; isRepeated: boolean }[]>();
const indexed = new WeakMap<TerraformStack, Map<unknown, TerraformResource[]>>();

function grantsIn(stack: TerraformStack): { grant: TerraformResource; isRepeated: boolean }[] {
  const grants =
    listed.get(stack) ??
    stack.node
      .findAll()
      .filter(TerraformResource.isTerraformResource)
      .filter(
        ({ terraformResourceType, node }) =>
          terraformResourceType === "postgresql_grant_role" && node.id !== "Membership",
      )
      .map((grant) => ({
        grant,
        isRepeated: ["count", "for_each"].some((key) => Resources.body(grant)[key] !== undefined),
      }));
  listed.set(stack, grants);
  return grants;
}

/** The grants with neither `count` nor `for_each`: by the text of their `role`, and by each element that they refer to. */
function singleGrantsIn(stack: TerraformStack): Map<unknown, TerraformResource[]> {
  let index = indexed.get(stack);
  if (!index) {
    indexed.set(stack, (index = new Map()));
    for (const { grant } of grantsIn(stack).filter(({ isRepeated }) => !isRepeated)) {
      const keys: (TerraformElement | unknown)[] = [
        Synthesis.peek(stack, Resources.body(grant).role),
        ...Synthesis.dependencies(grant),
      ];
      for (const key of new Set(keys)) {
        index.set(key, [...(index.get(key) ?? []), grant]);
      }
    }
  }
  return index;
}
