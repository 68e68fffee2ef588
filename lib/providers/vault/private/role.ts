/** The role that issues a secret id or a certificate, and the limits that Vault applies to it in silence. */
import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { answerAt } from "./engine";
import { trimmed } from "./place";
import { Hcl, Props, ResourceOptions, Resources, Rotation } from "../../../public";

export class Role {
  readonly mount: string;
  readonly name: string;
  /** An expression for the role's settings. It is sensitive. */
  readonly settings: string;
  /** An expression for the longest life that the mount allows, in seconds. */
  readonly mountLimit: string;

  constructor(
    private readonly scope: Construct,
    private readonly rotation: Rotation,
    kind: "approle" | "pki",
    options: ResourceOptions & { mount?: string; roleName: string },
  ) {
    const given = trimmed(options.mount ?? kind);
    const mount = kind === "approle" ? given.replace(/^auth\//, "") : given;
    const allowed = `the path at which it is mounted, such as ${kind}`;
    Props.requireMatch(scope, "mount", mount, /^\w[\w.-]*(\/\w[\w.-]*)*$/, allowed);
    Props.requireMatch(scope, "roleName", options.roleName, /^\w([\w.-]*\w)?$/, "letters, digits and ._-");
    this.mount = Hcl.isToken(mount) ? Hcl.of`trim(${mount}, "/")` : mount;
    this.name = options.roleName;

    const home = kind === "approle" ? `auth/${this.mount}` : this.mount;
    this.settings = answerAt(scope, "Role", `${home}/${kind === "approle" ? "role" : "roles"}/${this.name}`, options);
    this.mountLimit = Hcl.of`nonsensitive(${answerAt(scope, "Mount", `sys/mounts/${home}/tune`, options)}.max_lease_ttl)`;
  }

  /** Stops the plan of a resource unless the role is fit for it. A revocation is never stopped. */
  require(resource: TerraformResource, id: string, holds: string, problem: string, fix: string): void {
    const { isRevocation, startedAt } = this.rotation;
    const isFit = Hcl.of`nonsensitive(sensitive(${holds} || (${isRevocation} && ${startedAt} == plantimestamp())))`;
    const { condition } = Props.condition(this.scope, id, isFit, problem, fix);
    Resources.amend(resource, {
      precondition: { condition, message: Props.message(this.scope, "roleName", problem, fix) },
    });
  }
}
