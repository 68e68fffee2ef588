import { TerraformResource } from "cdktf";
import { ICredential, SecretValue } from "../../public";

/** A user on a system that SDDC Manager manages. Changing a prop names another account, which is then written to. */
export interface VcfUser {
  /**
   * The kind of system, in any letter case, such as `VCENTER`, `ESXI` or `NSXT_MANAGER`.
   *
   * An edge is `NSX_EDGE` up to provider 0.10.0, and `NSXT_EDGE` from 0.11.0.
   */
  readonly resourceType: string;

  /** The system's name as SDDC Manager spells it: usually its FQDN. */
  readonly resourceName: string;

  /** The user's name as SDDC Manager spells it. */
  readonly username: string;
}

/** One password of a user. */
export interface VcfAccount extends VcfUser {
  /**
   * `SSH`, `SSO`, `API`, `FTP` or `AUDIT`, in any letter case. Changing it names another account.
   *
   * @default "SSH"
   */
  readonly credentialType?: string;
}

/** The credential of one account. Its fields are `host`, `username` and `password`. */
export interface IVcfCredential extends ICredential {
  /** The `vcf_credentials_rotate` or `vcf_credentials_update` resource. */
  readonly resource: TerraformResource;

  /** The name that logs in. */
  readonly username: string;

  /** The live password. */
  readonly password: SecretValue;
}
