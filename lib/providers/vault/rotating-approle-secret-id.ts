import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Role } from "./private/role";
import { Ids, refuseSecretImport } from "../../kit";
import {
  Adopt,
  Adoption,
  CredentialBase,
  Expiry,
  ExpiryOptions,
  Hcl,
  Props,
  RawDataSource,
  RawResource,
  ResourceOptions,
  Rotation,
  RotationProps,
  SecretValue,
} from "../../public";

/** The props of `RotatingAppRoleSecretId`. */
export interface RotatingAppRoleSecretIdProps extends RotationProps, ExpiryOptions, ResourceOptions {
  /** The AppRole. Its other secret ids are left alone. Changing it issues a new one, and under `keepPrevious` needs `revoke`. */
  readonly roleName: string;

  /**
   * Where the auth method is mounted. Changing it has the same effect as changing `roleName`.
   *
   * @default "approle"
   */
  readonly mount?: string;

  /**
   * A live `vault_approle_auth_backend_role_secret_id` to take over by its address. It stays until the next rotation.
   *
   * A secret id cannot be imported, since Vault never shows it again.
   *
   * @default - a new secret id is created
   */
  readonly adopt?: Adoption;
}

/**
 * A secret id of a Vault AppRole that is replaced on each rotation. Needs the vault provider.
 *
 * Its fields are `role_id` and `secret_id`. State holds both.
 */
export class RotatingAppRoleSecretId extends CredentialBase {
  /** The live secret id. */
  public readonly secretId: SecretValue;

  /** The accessor under which Vault lists the live secret id. */
  public readonly accessor: string;

  constructor(scope: Construct, id: string, props: RotatingAppRoleSecretIdProps) {
    super(scope, id);
    refuseSecretImport(this, props.adopt, "Vault never shows an existing secret id", "destroy the old secret id");
    const rotation = new Rotation(this, Ids.rotation, props);
    const role = new Role(this, rotation, "approle", props);
    // Every generation is delivered with the same role id. Vault ignores the case of a role's name.
    rotation.addExclusiveTrigger("roleName", Hcl.of`format("%s/%s", ${role.mount}, lower(${role.name}))`);

    const common = { ...Props.metaArguments(this, props), body: { backend: role.mount, role_name: role.name } };
    const resource = new RawResource(this, "Resource", {
      ...common,
      type: "vault_approle_auth_backend_role_secret_id",
    });
    // The provider reads the role's `secret_id_ttl` back as an argument, and would replace the secret id in every apply.
    resource.lifecycle = { ignoreChanges: "all" };
    this.requireLasting(role, resource, props);
    const roleId = new RawDataSource(this, "RoleId", { ...common, type: "vault_approle_auth_backend_role_id" });

    Adopt.resource(this, resource, props.adopt);
    const { resource: gate } = this.issue({
      resource,
      rotation,
      replace: true,
      createFirst: true,
      adopted: props.adopt !== undefined,
      attributes: { role_id: roleId.getStringAttribute("role_id") },
      secrets: { secret_id: SecretValue.fromToken(resource.getStringAttribute("secret_id")) },
    });
    this.secretId = this.fields.secret_id;
    this.accessor = resource.getStringAttribute("accessor");

    // A live secret id keeps the time to live that its role had then.
    const ttl = resource.getStringAttribute("ttl");
    const end = Hcl.of`timeadd(${rotation.generations?.issuedAt ?? rotation.startedAt}, format("%ds", min(${ttl}, ${role.mountLimit})))`;
    const expiresAt = Hcl.of`try(${ttl} > 0 ? ${end} : "never", "never")`;
    Expiry.watch(this, props, { noun: "secret id", rotation, gate, expiresAt, acceptExpiry: props.acceptExpiry });
  }

  private requireLasting(role: Role, resource: TerraformResource, props: RotatingAppRoleSecretIdProps): void {
    Props.requireWrittenOut(this, { acceptExpiry: props.acceptExpiry });
    role.require(
      resource,
      "uses",
      Hcl.of`(${role.settings}.secret_id_num_uses == 0)`,
      "the role limits how often a secret id logs in, so consumers would soon hold a dead one",
      "set the role's secret_id_num_uses to 0",
    );
    const ttl = Hcl.of`${role.settings}.secret_id_ttl`;
    if (props.schedule?.every) {
      const inUse = Expiry.secondsInUse(props);
      role.require(
        resource,
        "ttl",
        Hcl.of`(${ttl} == 0 || min(${ttl}, ${role.mountLimit}) > ${inUse})`,
        `a secret id would expire while it is in use, which is for ${inUse} seconds`,
        "set the role's secret_id_ttl to 0, or make both that and the mount's max_lease_ttl longer; or rotate more often",
      );
    } else if (!props.acceptExpiry) {
      role.require(
        resource,
        "ttl",
        Hcl.of`(${ttl} == 0)`,
        "the role's secret ids expire, and there is no period that renews this one",
        "give it a RotationSchedule with every, or set acceptExpiry to true and renew it by hand",
      );
    }
  }
}
