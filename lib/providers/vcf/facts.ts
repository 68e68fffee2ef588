/** The vcf provider. */
import { TypeTable } from "../../kit/facts";

const VCF_ACCOUNTS = ["resource_name", "resource_type", "credentials.user_name", "credentials.credential_type"];
/** https://github.com/vmware/terraform-provider-vcf/issues/226 */
const ONCE_ONLY = { argument: "once_only", removedIn: "0.15.1" };

export const VCF: TypeTable = {
  vcf_credentials_rotate: {
    role: "credential",
    namedBy: ["resource_name", "credentials.user_name"],
    issuedAt: "last_rotate_time",
    issued: ["credentials.password"],
    replacedBy: [...VCF_ACCOUNTS, "once_only"],
    ineffective: ONCE_ONLY,
    isOperation: true,
    cure: "VcfRotation",
  },
  vcf_credentials_update: {
    role: "credential",
    namedBy: ["resource_name", "credentials.user_name"],
    issuedAt: "last_update_time",
    given: ["credentials.password"],
    replacedBy: [...VCF_ACCOUNTS, "once_only"],
    ineffective: ONCE_ONLY,
    isOperation: true,
    cure: "VcfPassword",
  },
  vcf_credentials_auto_rotate_policy: {
    namedBy: ["resource_name", "user_name"],
    serviceRotation: {
      when: "enable_auto_rotation",
      every: "auto_rotate_days",
      defaultDays: 30,
      nextAt: "auto_rotate_next_schedule",
    },
  },
  "data.vcf_credentials": { issued: ["credentials.password"] },
};
